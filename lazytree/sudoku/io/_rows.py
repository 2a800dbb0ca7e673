"""One line of a grid that is drawn over several, or saved from a spreadsheet."""

import re
from dataclasses import dataclass
from functools import cached_property

from lazytree._support.text import NOT_TEXT, undecoded
from lazytree.sudoku._alphabets import numbers
from lazytree.sudoku._ruleset import BOXES
from lazytree.sudoku.io._cells import BARS, cells_of, is_cell, is_small
from lazytree.sudoku.io._symbols import BLANKS, MARKS, clues_in

FRAME, EMPTY, TITLE = 1, 10, 1000  # what a line that is no row adds to the next row's gap

is_date = re.compile(r" *(\d\d?([./-])\d\d?\2\d{4}|\d{4}-\d\d-\d\d)([ T]\d\d?:\S+)?").fullmatch
WORD = re.compile(r"[^\W\d_xX][^\W\d_]|[^\W\d_][^\W\d_xX]")
_NUMBERING = re.compile(r"\(?\d{1,7}[.):]?|\d+ ?[xX×, ] ?\d+")
_STROKE = re.compile("[=~'`\u2013\u2014\u2500-\u257f]")
_ROW_LABEL = re.compile(r"\s*(?:row|line) ?\d\d?(?: ?[:=)]\s?|\.? (?!\|))(?=.*\S)", re.IGNORECASE)
# A number between dashes, one in a spreadsheet's corner, markup, and the names of columns.
_TITLE = re.compile(
    r"[-*_+]{2,} \d [-*_+]{2,}|\d{3,}[,;\t]{3,}|.*</\w+>|\W*([A-Za-z]+)1\W+\1(?:2)\W.*"
)
_STRING = re.compile(r"""(?:[^"=]*=|\s*\+)?\s*"([^"]{4,}?)(?:\\n)?"[\s+,;)\\]*""")  # in source
_LIKELY_SIDES = [9, 16, 25, 4, 6, *BOXES]


@dataclass
class Row:
    """A line that may be a row. Only its neighbours can tell, unless it is `sure`."""

    line: int
    text: str
    cells: list[str]
    sure: bool = True
    gap: int = 0  # how firmly it is set off from the row before

    @cached_property
    def segments(self) -> list[str]:
        """What stands between its bars."""
        return parts if len(parts := BARS.split(self.text)) > 1 else []

    @cached_property
    def blanks(self) -> set[str]:
        """Those that are written out. The 0 of a header that counts from 0 is none."""
        if tuple(self.cells) == numbers(len(self.cells), 0):
            return set()
        return {cell for cell in set(self.cells) if cell and cell.upper() in BLANKS}

    @cached_property
    def letters(self) -> int:
        """How many different letters it has for clues."""
        return sum(map(str.isalpha, clues_in(self.cells)))

    @cached_property
    def mark(self) -> str | None:
        """The one blank that is all it holds, as a line of a frame might."""
        marks = set(self.cells) - {""}
        return "".join(marks) if len(marks) < 2 and marks <= MARKS else None

    @cached_property
    def small(self) -> bool:
        """Could it be a whole 4×4 or 6×6?"""
        return is_small(self.cells) and len(self.segments) != 6 and cells_of(self.text)[1]

    @cached_property
    def width(self) -> int:
        spaced = self.segments and not self.blanks
        fits = (side for side in _LIKELY_SIDES if spaced and self.by_position(side))
        return max(next(fits, 0), len(self.cells))

    @cached_property
    def shape(self) -> tuple[int, bool]:
        """Its width, and whether its cells touch."""
        return self.width, "".join(self.cells) == self.text.strip(" ")

    def by_position(self, side: int, framed: bool = False) -> list[str]:
        """The cells of a row with spaces for blanks, by where they stand between its bars."""
        readings = [self.segments]
        if not self.segments[0].strip() and not self.segments[-1].strip():
            readings = [self.segments[1:-1]] + readings * (not framed)
        for segments in (each for one in readings for each in (one, [*filter(None, one)])):
            cells = [segment.strip() for segment in segments]
            if len(cells) == side and all(map(is_cell, cells)):
                return cells
            if 1 < len(segments) <= side // len(segments) <= 6 and not side % len(segments):
                cells = _slots(segments, side // len(segments))
                if cells and "".join(cells) == "".join("".join(segments).split()):
                    return cells
        return []


def _slots(segments: list[str], count: int) -> list[str]:
    """Each segment cut into `count` equal slots, if its cells line up in them."""
    width = max(map(len, segments[1:-1] or segments))
    steps = {2 * count - 1: 2, 2 * count + 1: 2, 3 * count: 3, 3 * count + 1: 3, 4 * count - 1: 4}
    step = (steps | {count: 1}).get(width)
    first, *middle, last = segments
    padded = [first.lstrip().rjust(width), *middle, last.rstrip().ljust(width)]
    if not step or any(len(segment) != width for segment in padded):
        return []
    margin = int(width > step * count)
    slots = [segment[margin + i * step :][:step] for segment in padded for i in range(count)]
    ends = {len(slot.rstrip()) for slot in slots if slot.strip()}
    aligned = ends <= {1} if width == 2 * count - 1 else len(ends) < 2
    cells = [slot.strip() for slot in slots]
    return cells if aligned and all(map(is_cell, cells)) else []


def uncommented(line: str) -> str:
    return re.sub(r"(?:^|\s)(?:#|//|%).*", "", line)


def row_of(number: int, line: str) -> Row | int:
    """The row that a line may be; or, if it is none, the gap that it makes."""
    text = uncommented(line)
    if label := _ROW_LABEL.match(text):
        text = text[label.end() :]
    if string := _STRING.fullmatch(text):
        text = string[1]
    cells, even = cells_of(text)
    row = Row(number, text, cells, False)
    if not text.strip(" "):
        return EMPTY
    if not any(map(str.isalnum, text)) and not undecoded(text):
        stroked = _STROKE.search(BARS.sub("", text)) or "|:-" in text  # Markdown aligns with colons
        return FRAME if row.mark is None or stroked else row
    words = re.findall(r"[^\s,;\"|]+", text)
    prose = (
        not even
        and WORD.search(text)
        and sum(not is_cell(word) for word in words) > (len(words) > 5)
    )
    named = 2 * sum(not is_cell(cell) and any(map(str.isalpha, cell)) for cell in cells) >= len(
        words
    )
    if undecoded(text) and not re.search("[A-Za-z]{2}", text):
        raise ValueError(NOT_TEXT)
    if prose or named or _TITLE.fullmatch(text):
        return TITLE
    bare = text.strip().rstrip(",;\t")
    doubtful = WORD.search(text) or _NUMBERING.fullmatch(bare) or is_date(bare)
    drawn = len(row.segments) > 2 or "|" in text or "│" in text
    blanked = bool(MARKS & set(cells)) and len(cells) > 10 and even
    regular = even or len(cells) == len(words)
    row.sure = blanked or (not doubtful and (drawn or (len(cells) > 3 and regular)))
    return row
