"""What all parsers share: how text splits into cells, and the puzzles and faults they yield."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import islice
from math import isqrt
from typing import Any, NamedTuple, TypeAlias

from more_itertools import all_equal, collapse, peekable

from lazytree.sudoku._heading import NO_HEADING, Heading
from lazytree.sudoku._ruleset import BOXES
from lazytree.sudoku.io._symbols import clues_in, is_pencilled

Cells = Sequence[str]

FEWEST_CELLS, MAX_CELLS = 4 * 4, 36 * 36
LONGEST_ROW = 40  # cells; a row of the largest grid, with a label and a margin
MAX_TEXT_LINE = 100_000  # characters of a line or a string that is split into cells
TOO_LONG = f"longer than the limit of {MAX_TEXT_LINE:,} characters"

BARS = re.compile("[|!/:¦│┃║┆┇┊┋╎╏]")
is_cell = re.compile(r"\S?|(?:-1|\+?\d\d?)(?:\.0*)?|null|none|nan", re.IGNORECASE).fullmatch
# A plain line is a 9×9 of digits, with one kind of blank and nothing else.
is_plain = re.compile(r"[.1-9]{81}\s*|[0-9]{81}\s*").fullmatch
# The forums put + before a digit that has been placed. In a row, another blank must show that + is
# not the blank.
has_placed_digits = re.compile(
    r"(?=.*\+)((\+?[1-9]|[.0]){81}|(?=.*[.0])(\+?[1-9]|[.0]){9})"
).fullmatch
_SCIENTIFIC = re.compile(r"(?<![\w.])\d(?:\.\d+e|(?:\.\d+)?E)\+0[01]\b")  # as NumPy saves a cell


PLAIN: dict[str, Any] = {}  # the options of a plain line; `is PLAIN` selects a fast path


class Notes(NamedTuple):
    """What a file says about a puzzle, as it is written there."""

    heading: Heading = NO_HEADING
    solution: Cells = ()
    played: Cells = ()  # the grid with the digits that a player has entered
    ignored: str = ""  # what may hold a rule, and that only a person can read
    is_paired: bool = True  # False for a solution that may belong to any puzzle of the file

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
    """What is wrong with a puzzle of so many cells."""
    if cells > MAX_CELLS:
        return f"more cells than the {MAX_CELLS:,} of a 36×36, the largest puzzle"

    def distance(side: int) -> int:
        head_start = 8 if side == 9 else 0  # most puzzles are 9×9
        return abs(side * side - cells) - head_start

    side = min(BOXES, key=distance)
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
    box, regions, symbols = options.get("box"), options.get("regions"), options.get("symbols")
    try:
        if box is not None:
            return int(box[0]) * int(box[1])
        if regions is not None:
            return _side_of_regions(regions)
        if symbols is not None:
            words = symbols.replace(",", " ").split() if isinstance(symbols, str) else symbols
            return len(words) if len(words) > 1 else len(symbols)
    except (TypeError, ValueError, LookupError, OverflowError):
        pass
    return None


def _side_of_regions(regions: Any) -> int:
    """A region's label is a word, or else each character of the words is one."""
    words = " ".join(map(str, islice(collapse(regions), MAX_CELLS))).split()
    side = isqrt(len(words))
    if side >= 4 and side * side == len(words) and len(words[0]) < 4:
        return side
    return isqrt(len("".join(words)))


@lru_cache(maxsize=8)  # a line is looked at as a record, and then as a row
def cells_of(text: str) -> tuple[list[str], bool]:
    """The cells, and whether they are set out evenly, as those of a row or a puzzle are.

    A cell is a field between delimiters if that fits; else a word; and failing that, a character.
    """
    text = _SCIENTIFIC.sub(lambda match: f"{float(match[0]):.12g}", text)
    if fields := _delimited_cells(text):
        return fields, True
    words = re.sub('[,;"]', " ", BARS.sub(" ", text)).split()
    is_framed = bool(BARS.search(text))
    has_spaces_for_blanks = is_framed and ("   " in text or "| |" in BARS.sub("|", text))
    # In a short row, "12" is the two cells of a narrow box.
    has_long_numbers = has_spaces_for_blanks or len(words) > 7
    may_be_pencilled = is_framed and len(words) == 9

    def is_one_cell(word: str) -> bool:
        if may_be_pencilled and is_pencilled(word):
            return True
        return bool(is_cell(word)) and (has_long_numbers or len(word) != 2 or word[0] in "0-+")

    single_cells = sum(map(is_one_cell, words))
    if (has_spaces_for_blanks or len(words) > 3) and 2 * single_cells > len(words):
        return words, single_cells == len(words)
    packed = "".join(words)
    if has_placed_digits(packed):
        return re.findall(r"\+?.", packed), True
    return list(packed), all_equal(map(len, words))


def _delimited_cells(text: str) -> list[str]:
    """The fields, if a delimiter splits the text so that over three quarters of them are cells."""
    for delimiter in ";,\t":
        if text.count(delimiter) > 2:
            fields = (field.strip().strip("\"'") for field in text.split(delimiter))
            cells = [field.strip() for field in fields if not BARS.fullmatch(field)]
            if 4 * sum(not is_cell(cell) for cell in cells) < len(cells):
                return cells
    return []


def is_small(cells: Sequence[str]) -> bool:
    """Could these be a 4×4 or 6×6 on one line, rather than a row of a 16×16 or 36×36?"""
    if len(cells) not in (16, 36):
        return False
    side, clues = isqrt(len(cells)), clues_in(cells)
    return clues <= set("123456"[:side]) or clues <= set("ABCDEF"[:side])


def is_whole(cells: Sequence[str], side: int | None, small: bool = False) -> bool:
    """Are these a puzzle's worth of cells? A 4×4 or 6×6 counts only if `small`, or by `side`."""
    root = isqrt(len(cells))
    if root * root != len(cells) or root < 4:
        return False
    is_ruled_line = not any(map(str.isalnum, cells)) and set(cells) != {"."}
    if is_ruled_line and not (side and clues_in(cells)):  # the user's own symbols may look so
        return False
    has_few_symbols = side is not None or len(clues_in(cells)) <= root + 3
    is_large = root > 6 and root in (*BOXES, 27)  # 27² characters are a 9×9's pencil marks
    return root == side or (is_large and has_few_symbols) or (small and is_small(cells))
