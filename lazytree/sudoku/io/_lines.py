"""What one line of text is: a whole puzzle, a row, a frame or a heading."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import isqrt
from typing import Any, NamedTuple

from lazytree.sudoku._rules import BOXES
from lazytree.sudoku.io._symbols import BLANKS, FLOAT, MARKS

MAX_TEXT_LINE = 100_000  # characters, outside JSON and XML

_BARS = re.compile("[|!/:¦│┃║┆┇┊┋╎╏]")
_FRAME = re.compile("[=~'`\u2013\u2014\u2500-\u257f]")
_FIELDS = re.compile(r"""[^\s,;:|="'()\[\]<>#&?]+""")
_COMMENT = re.compile(r"""(?:^["']?|\s)(?:#|//|%).*""")
_CELL = re.compile(r"\S?|\d\d?(?:\.0*)?|null|none|nan", re.IGNORECASE)
# A framed row with spaces for blanks, in which "10" is one cell.
_SPACED_NUMBERS = re.compile(r"(?=.*\|)(?=.*(?:   |\| \|))(?:[ |]|[1-9]\d?\b)*")
_SCIENTIFIC = re.compile(r"(?<![\w.])\d(?:\.\d+e|(?:\.\d+)?E)\+0[01]\b")  # as NumPy saves a cell
_WORD = re.compile(r"[^\W\d_xX][^\W\d_]|[^\W\d_][^\W\d_xX]")
_NUMBERING = re.compile(
    r"\(?\d{1,7}[.):]?|\d+ ?[xX×, ] ?\d+|\d\d?([./-])\d\d?\1\d{4}|\d{4}-\d\d-\d\d(?:[ T][\d:.]+)?"
)


class Puzzle(NamedTuple):
    """A puzzle as it is written, before its symbols are read."""

    lines: Sequence[int]  # where it starts, or where each of its rows is
    tokens: Sequence[str]
    options: dict[str, Any]  # of `Grid.parse`, where the text states them


@dataclass
class Row:
    """A line that may be a row of a grid. Only its neighbours can tell, unless it is `sure`."""

    line: int
    cells: list[str]
    sure: bool = True
    segments: list[str] = field(default_factory=list)  # between its bars
    mark: str | None = None  # if it holds just this blank, it may be part of a frame
    packed: bool = False  # is there nothing between its cells?
    gap: int = 0  # how firmly it is set off from the row before


FRAME, HEADING = "frame", "heading"


def uncommented(line: str) -> str:
    return _COMMENT.sub("", line).rstrip("\r\n")


def classify(number: int, line: str, side: int | None) -> Puzzle | Row | str:
    """Read a line on its own. `side` is given if the options fix it."""
    if len(line) > MAX_TEXT_LINE:
        raise ValueError(f"longer than the limit of {MAX_TEXT_LINE:,} characters")
    line = _SCIENTIFIC.sub(lambda match: f"{float(match[0]):.12g}", line)
    fields = _FIELDS.findall(line)
    if whole := _whole_field(fields, line, side):
        return Puzzle([number], whole, {})
    if FLOAT.search(line) and any(int(n) > 12 for n in re.findall(r"\d[eE]\+(\d{1,4})\b", line)):
        raise ValueError("a spreadsheet turned this grid into a float; save the column as text")
    cells, even = _cells(line)
    if not any(map(str.isalnum, line)) and not (side and set(cells) - BLANKS and even):
        return _unwritten(number, line, cells, side)
    if even and _is_area(len(cells), side) and _is_puzzle_like(cells, side):
        return Puzzle([number], cells, {})
    wordy = not even and any(map(_is_prose, cells))
    for text in fields:
        if len(text) > 36 or (wordy and len(text) >= 20):
            _refuse_if_nearly_a_puzzle(text)
    if wordy or _mostly_prose(cells):
        return HEADING
    if len(cells) > 40 and even and _is_puzzle_like(cells, side):
        raise ValueError(miscount(len(cells)))
    segments = _segments(line)
    doubtful = _WORD.search(line) or _NUMBERING.fullmatch(line.strip().rstrip(",;\t"))
    sure = not doubtful and (len(cells) >= 4 or len(segments) > 2 or "|" in line or "│" in line)
    sure = sure or (bool(MARKS & set(cells)) and len(cells) > 10)
    return Row(number, cells, sure, segments, packed="".join(cells) == line.strip(" "))


def _unwritten(number: int, line: str, cells: list[str], side: int | None) -> Puzzle | Row | str:
    """A line with no letter or digit is part of a frame, an empty row or an empty puzzle."""
    marks = set(cells) or {""}
    if len(marks) > 1 or not marks <= BLANKS or _FRAME.search(_BARS.sub("", line)):
        return FRAME
    if marks == {"."} and _is_area(len(cells), side):
        return Puzzle([number], cells, {})
    if marks == {"."} and set(line.strip()) == marks and len(cells) in (79, 80, 82):
        raise ValueError(miscount(len(cells)))
    packed = "".join(cells) == line.strip(" ")
    return Row(number, cells, False, _segments(line), marks.pop(), packed)


def miscount(cells: int) -> str:
    side = min(BOXES, key=lambda side: abs(side * side - cells) - 8 * (side == 9))
    article = "an" if side in (8, 18) else "a"
    return f"{cells} cells, and {article} {side}×{side} puzzle has {side * side}"


def is_small_puzzle(cells: Sequence[str]) -> bool:
    """Could these be a 4×4 or 6×6 on one line, rather than a row of a 16×16 or 36×36?"""
    if len(cells) not in (16, 36):
        return False
    side, clues = isqrt(len(cells)), {cell.upper() for cell in cells} - BLANKS
    return clues <= set("123456"[:side]) or clues <= set("ABCDEF"[:side])


def _is_area(cells: int, side: int | None) -> bool:
    root = isqrt(cells)
    return root * root == cells and (root == side or (root in BOXES and root > 6))


def _is_puzzle_like(cells: Sequence[str], side: int | None) -> bool:
    """Do these come from an alphabet no larger than their number allows?"""
    clues = {cell.upper() for cell in cells} - BLANKS
    return len(clues) <= isqrt(len(cells)) + 3 or side is not None


def _whole_field(fields: list[str], line: str, side: int | None) -> str | None:
    """The puzzle among a line's fields: not its id, its rating or its solution."""
    whole = [
        text
        for text in fields
        if (_is_area(len(text), side) and _is_puzzle_like(text, side))
        or (len(fields) > 1 and is_small_puzzle(text))
        if any(map(str.isalnum, text)) or set(text) == {"."} or (side and set(text) - BLANKS)
    ]
    if not whole:
        return None
    area = max(map(len, whole))
    whole = sorted({text for text in whole if len(text) == area}, key=_blanks)
    puzzle = whole.pop()
    if any(_blanks(other) > isqrt(area) * ("0" in other and area > 81) for other in whole):
        raise ValueError("several puzzles on one line; put each on a line of its own")
    rest = [text for text in fields if text != puzzle and text not in whole]
    if not _blanks(puzzle) or area < 64:  # perhaps the solution, beside a damaged puzzle
        if FLOAT.search(line) and not _blanks(puzzle) and "E+" in line.upper():
            return None
        stray = sum(len(text) for text in rest if 4 * _digits(text) > 3 * len(text))
        if stray > 0.7 * area and not _blanks(puzzle):
            raise ValueError(miscount(stray))
        if area < 64 and any(len(text) > 36 for text in rest):
            return None
    return puzzle


def _blanks(text: str) -> int:
    return (
        sum(map(text.count, MARKS)) + text.count("0") + (len(text) < 576) * text.lower().count("x")
    )


def _digits(text: str) -> int:
    return sum(char.isdigit() or char.upper() in BLANKS for char in text)


def _refuse_if_nearly_a_puzzle(text: str) -> None:
    if any(map(str.isalnum, text)) and (
        4 * _digits(text) > 3 * len(text) or (len(text) > 60 and _is_puzzle_like(text, None))
    ):
        odd = next((char for char in text if not _digits(char)), None)
        if odd and _is_area(len(text), None):
            raise ValueError(f"{odd!r} is neither a blank nor a value")
        raise ValueError(miscount(len(text)))


def _cells(line: str) -> tuple[list[str], bool]:
    """A line's cells, and whether they are regular enough to be a row or a puzzle."""
    for delimiter in ";,\t":
        cells = [cell.strip().strip("\"'").strip() for cell in line.split(delimiter)]
        if len(cells) > 3 and 2 * sum(not _CELL.fullmatch(cell) for cell in cells) < len(cells) / 2:
            return cells, True
    words = re.sub('[,;"]', " ", _BARS.sub(" ", line)).split()
    if len(words) >= 8 and all(map(_CELL.fullmatch, words)):
        return words, True
    if len(words) >= 4 and all(_is_one_cell(word) for word in words):
        return words, True
    if _SPACED_NUMBERS.fullmatch(_BARS.sub("|", line.strip())):
        return words, True
    if len(set(map(len, words))) > 1:
        if len(words) > 2 and len(words[0]) == 1 and len(set(map(len, words[1:]))) == 1:
            return list("".join(words)), not _WORD.search(line)  # the first labels the row
        return words, False
    return list("".join(words)), True


def _is_one_cell(word: str) -> bool:
    """In a short row, "12" is the two cells of a narrow box, and "02" is a padded number."""
    return bool(_CELL.fullmatch(word)) and (len(word) != 2 or word[0] == "0")


def _segments(line: str) -> list[str]:
    segments = _BARS.split(line)
    return segments if len(segments) > 1 else []


def _is_prose(word: str) -> bool:
    return bool(_WORD.search(word)) and not _CELL.fullmatch(word)


def _mostly_prose(cells: list[str]) -> bool:
    """A title or a header in a table."""
    filled = [cell for cell in cells if cell]
    odd = sum(not _CELL.fullmatch(cell) and any(map(str.isalpha, cell)) for cell in filled)
    return 2 * odd >= len(filled) > 0
