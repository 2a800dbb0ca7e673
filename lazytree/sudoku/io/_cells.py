"""What all parsers share: how text splits into cells, and the puzzles and faults they yield."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import islice
from math import isqrt
from typing import Any, NamedTuple, TypeAlias

from more_itertools import collapse, peekable

from lazytree.sudoku._heading import NO_HEADING, Heading
from lazytree.sudoku._ruleset import BOXES
from lazytree.sudoku.io._symbols import clues_in, is_pencilled

Cells = Sequence[str]

MAX_CELLS = 36 * 36
LONGEST_ROW = 40  # cells; a row of the largest grid, with a label and a margin
MAX_TEXT_LINE = 100_000  # characters of a line or a string that is split into cells
TOO_LONG = f"longer than the limit of {MAX_TEXT_LINE:,} characters"

BARS = re.compile("[|!/:¦│┃║┆┇┊┋╎╏]")
is_cell = re.compile(r"\S?|(?:-1|\+?\d\d?)(?:\.0*)?|null|none|nan", re.IGNORECASE).fullmatch
is_plain = re.compile(r"[.1-9]{81}\s*|[0-9]{81}\s*").fullmatch
# The forums put + before a digit that has been placed. In a row, another blank must show that + is
# not the blank.
has_placed_digits = re.compile(
    r"(?=.*\+)((\+?[1-9]|[.0]){81}|(?=.*[.0])(\+?[1-9]|[.0]){9})"
).fullmatch
_SCIENTIFIC = re.compile(r"(?<![\w.])\d(?:\.\d+e|(?:\.\d+)?E)\+0[01]\b")  # as NumPy saves a cell


PLAIN: dict[str, Any] = {}  # the options of a text that is just a 9×9, known by their identity


class Notes(NamedTuple):
    """What a file says about a puzzle, as it is written there."""

    heading: Heading = NO_HEADING
    solution: Cells = ()
    played: Cells = ()  # the grid with the digits that a player has entered
    ignored: str = ""  # what may hold a rule, and that only a person can read

    def added(self, more: "Notes") -> "Notes":
        """These notes, with `more` wherever they are silent."""
        return Notes(
            self.heading if any(self.heading) else more.heading,
            self.solution or more.solution,
            self.played or more.played,
            self.ignored or more.ignored,
        )


NO_NOTES = Notes()


class Puzzle(NamedTuple):
    """A puzzle as it is written, before its symbols are read as values."""

    lines: Sequence[int]  # where it starts, or where each of its rows is
    tokens: Sequence[str]
    options: dict[str, Any]  # of `Grid.parse`, where the text states them
    notes: Notes = NO_NOTES


Found: TypeAlias = Puzzle | ValueError
Lines: TypeAlias = "peekable[tuple[int, str]]"


def fault(line: int, cause: object) -> ValueError:
    return ValueError(f"line {line}: {cause}")


def miscount(cells: int) -> str:
    if cells > MAX_CELLS:
        return f"more cells than the {MAX_CELLS:,} of a 36×36, the largest puzzle"
    side = min(BOXES, key=lambda side: abs(side * side - cells) - 8 * (side == 9))
    if cells == side * side:
        return f"{cells} cells, among text that hides which are the values of a puzzle"
    article = "an" if side in (8, 18) else "a"
    return f"{cells} cells, and {article} {side}×{side} puzzle has {side * side}"


def merged(stated: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    """`options` outrank those `stated`, but lists of rules add up, so that none is lost."""
    if not options:
        return stated
    lists = [each.get("rules") for each in (stated, options)]
    if all(isinstance(each, Collection) and not isinstance(each, str | dict) for each in lists):
        return stated | options | {"rules": [*stated["rules"], *options["rules"]]}
    return stated | options


def side_fixed_by(options: dict[str, Any]) -> int | None:
    """The side that these options imply, if any. `make_rules` finds their faults."""
    try:
        if options.get("box") is not None:
            return int(options["box"][0]) * int(options["box"][1])
        if (regions := options.get("regions")) is not None:
            words = " ".join(map(str, islice(collapse(regions), MAX_CELLS))).split()
            flat = len(words) > 15 and isqrt(len(words)) ** 2 == len(words) and len(words[0]) < 4
            return isqrt(len(words) if flat else len("".join(words)))
        if (symbols := options.get("symbols")) is not None:
            words = symbols.replace(",", " ").split() if isinstance(symbols, str) else symbols
            return len(words) if len(words) > 1 else len(symbols)
    except (TypeError, ValueError, LookupError, OverflowError):
        pass
    return None


@lru_cache(maxsize=8)  # a line is looked at as a record, and then as a row
def cells_of(text: str) -> tuple[list[str], bool]:
    """The cells, and whether they are set out evenly, as those of a row or a puzzle are."""
    text = _SCIENTIFIC.sub(lambda match: f"{float(match[0]):.12g}", text)
    for delimiter in ";,\t":
        if text.count(delimiter) > 2:
            fields = (field.strip().strip("\"'") for field in text.split(delimiter))
            cells = [field.strip() for field in fields if not BARS.fullmatch(field)]
            if 4 * sum(not is_cell(cell) for cell in cells) < len(cells):
                return cells, True
    words = re.sub('[,;"]', " ", BARS.sub(" ", text)).split()
    # In a short row, "12" is the two cells of a narrow box, unless spaces stand for blanks.
    sparse = bool(BARS.search(text)) and ("   " in text or "| |" in BARS.sub("|", text))
    wide = sparse or len(words) > 7
    single = [bool(is_cell(w)) and (wide or len(w) != 2 or w[0] in "0-+") for w in words]
    if len(words) == 9 and BARS.search(text):
        single = [one or bool(is_pencilled(word)) for one, word in zip(single, words, strict=True)]
    if (sparse or len(words) > 3) and 2 * sum(single) > len(words):
        return words, all(single)
    packed = "".join(words)
    if has_placed_digits(packed):
        return re.findall(r"\+?.", packed), True
    return list(packed), len({*map(len, words)}) < 2


def is_small(cells: Sequence[str]) -> bool:
    """Could these be a 4×4 or 6×6 on one line, rather than a row of a 16×16 or 36×36?"""
    if len(cells) not in (16, 36):
        return False
    side, clues = isqrt(len(cells)), clues_in(cells)
    return clues <= set("123456"[:side]) or clues <= set("ABCDEF"[:side])


def is_whole(cells: Sequence[str], side: int | None, small: bool = False) -> bool:
    """Are these a puzzle's worth of cells? Only if `small` does a row's worth count."""
    root = isqrt(len(cells))
    if root * root != len(cells) or root < 4:
        return False
    ruled = not any(map(str.isalnum, cells)) and set(cells) != {"."}
    if ruled and not (side and clues_in(cells)):
        return False
    alike = side is not None or len(clues_in(cells)) <= root + 3
    large = root > 6 and root in (*BOXES, 27)  # 27² characters are a 9×9's pencil marks
    return root == side or (large and alike) or (small and is_small(cells))
