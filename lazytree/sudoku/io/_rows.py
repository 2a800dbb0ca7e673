"""One line of a grid that is drawn over several, or saved from a spreadsheet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from lazytree._support.text import NOT_TEXT, undecoded
from lazytree.sudoku._alphabets import numbers
from lazytree.sudoku._ruleset import BOXES
from lazytree.sudoku.io._cells import BARS, cells_of, is_cell, is_small
from lazytree.sudoku.io._names import puzzle_names
from lazytree.sudoku.io._symbols import BLANKS, MARKS, clues_in

# What a line that is no row adds to the gap before the next row. A title is the firmest.
FRAME, EMPTY, TITLE = 1, 10, 1000

is_date = re.compile(r" *(\d\d?([./-])\d\d?\2\d{4}|\d{4}-\d\d-\d\d)([ T]\d\d?:\S+)?").fullmatch
# Two letters in a row make a word, unless both are x, which is also a blank.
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
        parts = BARS.split(self.text)
        return parts if len(parts) > 1 else []

    @cached_property
    def blanks(self) -> set[str]:
        """The blanks that are written out. The 0 of a header that counts from 0 is none."""
        if tuple(self.cells) == numbers(len(self.cells), 0):
            return set()
        return {cell for cell in set(self.cells) if cell and cell.upper() in BLANKS}

    @cached_property
    def letters(self) -> int:
        """How many different letters it has for clues."""
        return sum(map(str.isalpha, clues_in(self.cells)))

    @cached_property
    def mark(self) -> str | None:
        """The one blank that is all it holds, as a line of a frame might.

        It is "" if every cell is empty, and None if the row holds anything more.
        """
        marks = set(self.cells) - {""}
        return "".join(marks) if len(marks) < 2 and marks <= MARKS else None

    @cached_property
    def small(self) -> bool:
        """Could it be a whole 4×4 or 6×6?"""
        return is_small(self.cells) and len(self.segments) != 6 and cells_of(self.text)[1]

    @cached_property
    def width(self) -> int:
        """Its number of cells, counting any blanks that are written as spaces."""
        if self.blanks or not self.segments:
            return len(self.cells)
        fits = (side for side in _LIKELY_SIDES if self.by_position(side))
        return max(next(fits, 0), len(self.cells))

    @cached_property
    def shape(self) -> tuple[int, bool]:
        """Its width, and whether its cells touch."""
        return self.width, "".join(self.cells) == self.text.strip(" ")

    def by_position(self, side: int, framed: bool = False) -> list[str]:
        """The cells of a row with spaces for blanks, by where they stand between its bars."""
        for segments in self._readings(framed):
            cells = [segment.strip() for segment in segments]
            if len(cells) == side and all(map(is_cell, cells)):  # a bar after every cell
                return cells
            boxes = len(segments)
            if 1 < boxes <= side // boxes <= 6 and side % boxes == 0:  # a bar after every box
                cells = _slots(segments, side // boxes)
                if cells and "".join(cells) == "".join("".join(segments).split()):
                    return cells
        return []

    def _readings(self, framed: bool) -> Iterator[list[str]]:
        """The segments that may hold cells. A bar at either end may be a frame, or be doubled."""
        readings = []
        has_outer_bars = not self.segments[0].strip() and not self.segments[-1].strip()
        if has_outer_bars:
            readings.append(self.segments[1:-1])
        if not (has_outer_bars and framed):
            readings.append(self.segments)
        for segments in readings:
            yield segments
            yield [segment for segment in segments if segment]


def _slots(segments: list[str], count: int) -> list[str]:
    """Each segment cut into `count` equal slots, if its cells line up in them."""
    width = max(map(len, segments[1:-1] or segments))
    # The characters that a cell takes, for each width of a segment, as in the examples.
    step = {
        2 * count - 1: 2,  # |1 2 3|
        2 * count + 1: 2,  # | 1 2 3 |
        3 * count: 3,  # | 1  2  3 |
        3 * count + 1: 3,  # | 10 11 12 |
        4 * count - 1: 4,  # | 1   2   3 |
        count: 1,  # |123|
    }.get(width)
    first, *middle, last = segments
    padded = [first.lstrip().rjust(width), *middle, last.rstrip().ljust(width)]
    if not step or any(len(segment) != width for segment in padded):
        return []
    margin = 1 if width > step * count else 0
    starts = range(margin, margin + count * step, step)
    slots = [segment[start : start + step] for segment in padded for start in starts]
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
    if not text.strip(" "):
        return EMPTY
    cells, is_even = cells_of(text)
    row = Row(number, text, cells, sure=False)
    if undecoded(text):
        if not re.search("[A-Za-z]{2}", text):  # a title may be in any encoding
            raise ValueError(NOT_TEXT)
    elif not any(map(str.isalnum, text)):
        # Markdown aligns its columns with colons.
        has_strokes = _STROKE.search(BARS.sub("", text)) or "|:-" in text
        return FRAME if row.mark is None or has_strokes else row
    words = re.findall(r"[^\s,;\"|]+", text)
    if _is_title(row, words, is_even):
        return TITLE
    row.sure = _is_surely_a_row(row, words, is_even)
    return row


def _is_title(row: Row, words: list[str], is_even: bool) -> bool:
    slips_allowed = 1 if len(words) > 5 else 0
    if not is_even and WORD.search(row.text):
        strays = sum(not is_cell(word) for word in words)
        if strays > slips_allowed:
            return True
    names = sum(not is_cell(cell) and any(map(str.isalpha, cell)) for cell in row.cells)
    # In a spreadsheet, a title of many words fills one cell.
    if 2 * names >= len(words) or 0 < names == sum(map(bool, row.cells)):
        return True
    return bool(_TITLE.fullmatch(row.text) or puzzle_names([row.text.lower()]))


def _is_surely_a_row(row: Row, words: list[str], is_even: bool) -> bool:
    if is_even and len(row.cells) > 10 and MARKS & set(row.cells):
        return True  # it is long and has blanks, so its letters are values
    bare = row.text.strip().rstrip(",;\t")
    if WORD.search(row.text) or _NUMBERING.fullmatch(bare) or is_date(bare):
        return False
    is_framed = len(row.segments) > 2 or "|" in row.text or "│" in row.text
    is_regular = is_even or len(row.cells) == len(words)
    return is_framed or (is_regular and len(row.cells) > 3)
