"""The one grid that some rows form, without their labels and their margins."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import ascii_uppercase

from more_itertools import all_equal, flatten, split_at

from lazytree.sudoku._alphabets import numbers
from lazytree.sudoku._ruleset import BOXES
from lazytree.sudoku.io._cells import Puzzle, cells_of
from lazytree.sudoku.io._rows import Row

TALLEST = 80  # lines of one grid, with a frame between each two rows
_LABEL = re.compile(
    r"""[\s|"*]*([A-Za-z]*\d+|[A-Za-z])["*]*(?:[.:)]? *(?=\|)|[.:)]?[,;\t ]|[.:)])"""
)


def square(rows: list[Row], side: int | None) -> Puzzle | None:
    """The grid that these rows form, if they form exactly one."""
    if not 4 <= len(rows) < TALLEST:
        return None
    for body in _bodies(rows):
        body = inside_margins(body, side)
        if body and len(body) in (*BOXES, side) and (table := _table(body)):
            return Puzzle([row.line for row in body], [*flatten(table)], _drawn_box(body))
    return None


def _bodies(rows: list[Row]) -> Iterator[list[Row]]:
    """The rows as they may be meant: between ruled lines, below a header, and after labels."""
    for unruled in _without_ruled_lines(rows):
        for body in _without_header(unruled):
            unlabelled = _without_labels(body)
            if unlabelled and _has_an_index(unruled[0], body):
                yield unlabelled
            yield body
            if unlabelled:
                yield unlabelled


def _has_an_index(top: Row, body: list[Row]) -> bool:
    """Are the labels before the rows surely no clues? An empty last column would hide that.

    They are if the header starts to the right of them, or if they hold the only 0.
    """
    is_below_a_corner = top is not body[0] and _are_labels(top.cells[1:], len(body))
    counts_from_0 = body[0].cells[:1] == ["0"] and not any(row.blanks for row in body[1:])
    return is_below_a_corner or counts_from_0


def _without_ruled_lines(rows: list[Row]) -> Iterator[list[Row]]:
    """All the rows; and then only the bands, if lines of one blank part them evenly."""
    yield rows
    bands = [band for band in split_at(rows, _may_be_ruled) if band]
    kept = [*flatten(bands)]
    starts_with_a_number = not rows[0].sure and rows[0].text.isdigit()
    has_few_lines = len(rows) - len(kept) <= 2 * len(bands) + 1
    if bands and all_equal(map(len, bands)) and has_few_lines and not starts_with_a_number:
        yield kept


def _without_header(rows: list[Row]) -> Iterator[list[Row]]:
    """The rows below the first, if that labels the columns; and then all the rows."""
    top, *below = rows
    header = [cell for cell in top.cells if cell]
    if len(below) >= 4 and _are_labels(header[-len(below) :], len(below)):
        yield below
    # Markdown needs a header, even an empty one, and rules it off.
    is_ruled_off = bool(below) and below[0].gap > 0 and not any(row.gap for row in below[1:])
    yield below if not header and top.segments and is_ruled_off else rows


def _without_labels(rows: list[Row]) -> list[Row]:
    """The rows without the labels before them, or no rows if they have none."""
    labels = [label for row in rows if (label := _LABEL.match(row.text))]
    if not _are_labels([label[1] for label in labels], len(rows)):
        return []
    rests = [row.text[label.end() :] for row, label in zip(rows, labels, strict=True)]
    return [
        replace(row, text=rest, cells=cells_of(rest)[0])
        for row, rest in zip(rows, rests, strict=True)
    ]


def _may_be_ruled(row: Row) -> bool:
    return row.mark not in (None, ".") and bool(row.mark or row.segments)


def _are_labels(cells: Sequence[str], count: int) -> bool:
    labels = tuple(re.sub(r"^\D+(?=\d)", "", cell).strip("*").upper() for cell in cells)
    return labels in (numbers(count), numbers(count, 0), tuple(ascii_uppercase[:count]))


def inside_margins(rows: list[Row], side: int | None) -> list[Row]:
    """A spreadsheet's grid without the empty cells around it. In doubt, no rows."""
    if not any("" in row.cells for row in rows) or not any(any(row.cells) for row in rows):
        return rows
    filled = [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row.cells) if cell]
    height, width = len(rows), min(len(row.cells) for row in rows)
    down, across = zip(*filled, strict=True)
    size = height
    if not any(row.blanks for row in rows):
        # With no blank written out, a grid and its margin may pass for a larger grid.
        likely = side or _size_by_values({rows[r].cells[c] for r, c in filled}, width) or height
        if likely < height and _starts(down, likely, height) and _starts(across, likely, width):
            size = likely
            if height in BOXES and height <= width and size not in (9, side):
                return []
        if size < min(9, width) and size != side and max(across) < width - 1:
            return rows  # the top of a wider grid
    tops, lefts = _starts(down, size, height), _starts(across, size, width)
    if not lefts:
        return rows
    if len(tops) > 1 or len(lefts) > 1:
        return []
    top, left = tops[0], lefts[0]
    return [replace(row, cells=row.cells[left : left + size]) for row in rows[top : top + size]]


def _size_by_values(values: set[str], width: int) -> int | None:
    """A unique puzzle shows all its values, or all but one."""
    highest = max((int(text) for text in values if text.isdecimal() and len(text) < 3), default=0)
    sizes = [n for n in (len(values), len(values) + 1) if n in BOXES and highest <= n <= width]
    return 9 if 9 in sizes else min(sizes, default=None)


def _starts(used: Sequence[int], size: int, room: int) -> range:
    """Where `size` rows or columns can start, and hold all that are used."""
    return range(max(0, max(used) + 1 - size), min(min(used), room - size) + 1)


def _table(rows: list[Row]) -> list[list[str]] | None:
    """The cells of each row, if they are as many as the rows."""
    if all(row.segments and not row.blanks for row in rows):  # the blanks may be spaces
        framed = not any(row.segments[0] or row.segments[-1] for row in rows)
        table = [row.by_position(len(rows), framed) for row in rows]
        if all(table):
            return table
    table = [row.cells for row in rows]
    return table if all(len(cells) == len(rows) for cells in table) else None


def _drawn_box(rows: list[Row]) -> dict[str, tuple[int, int]]:
    """The box that the bars show, as an option of `Grid.parse`."""
    counts = {sum(bool(segment.strip()) for segment in row.segments) for row in rows}
    boxes_across, side = max(counts), len(rows)
    if len(counts) > 1 or side != len(rows[0].cells) or not 2 <= boxes_across <= 6:
        return {}
    box_width, rest = divmod(side, boxes_across)
    return {"box": (boxes_across, box_width)} if not rest and 2 <= box_width <= 6 else {}
