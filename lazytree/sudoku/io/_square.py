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
    if not 4 <= len(rows) < TALLEST:
        return None
    for body in _bodies(rows):
        body = inside_margins(body, side)
        if body and len(body) in (*BOXES, side) and (table := _table(body)):
            return Puzzle([row.line for row in body], [*flatten(table)], _drawn_box(body))
    return None


def _bodies(rows: list[Row]) -> Iterator[list[Row]]:
    """The rows as they may be meant: below a header, after labels, and between ruled lines."""
    bands = [band for band in split_at(rows, _may_be_ruled) if band]
    ruled = bands and all_equal(map(len, bands)) and (rows[0].sure or not rows[0].text.isdigit())
    ruled = ruled and len(rows) - sum(map(len, bands)) <= 2 * len(bands) + 1
    for body in [rows, [*flatten(bands)]] if ruled else [rows]:
        header = [cell for cell in body[0].cells if cell]
        headed = len(body) > 4 and _are_labels(header[1 - len(body) :], len(body) - 1)
        if not header and [row.gap > 0 for row in body[1:]] == [True] + [False] * (len(body) - 2):
            body = body[bool(body[0].segments) :]  # Markdown needs a header, even an empty one
        for kept in [body[1:], body] if headed else [body]:
            yield kept
            labels = [label for row in kept if (label := _LABEL.match(row.text))]
            if _are_labels([label[1] for label in labels], len(kept)):
                rests = [label.string[label.end() :] for label in labels]
                yield [
                    replace(row, text=rest, cells=cells_of(rest)[0])
                    for row, rest in zip(kept, rests, strict=True)
                ]


def _may_be_ruled(row: Row) -> bool:
    return row.mark not in (None, ".") and bool(row.mark or row.segments)


def _are_labels(cells: Sequence[str], count: int) -> bool:
    labels = tuple(re.sub(r"^\D+(?=\d)", "", cell).strip("*").upper() for cell in cells)
    return labels in (numbers(count), numbers(count, 0), tuple(ascii_uppercase[:count]))


def inside_margins(rows: list[Row], side: int | None) -> list[Row]:
    """A spreadsheet's grid without the empty cells around it. In doubt, no rows."""
    filled = [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row.cells) if cell]
    if not filled or not any("" in row.cells for row in rows):
        return rows
    height, width = len(rows), min(len(row.cells) for row in rows)
    down, across = zip(*filled, strict=True)
    size = height
    if not any(row.blanks for row in rows):
        # Such a grid may pass for a larger one. A unique puzzle lacks one of its values at most.
        values = {rows[r].cells[c] for r, c in filled}
        highest = max((int(v) for v in values if v.isdecimal() and len(v) < 3), default=0)
        sizes = [n for n in (len(values), len(values) + 1) if n in BOXES and highest <= n <= width]
        size = side or (9 if 9 in sizes else min(sizes, default=height))
        if not (size < height and _starts(down, size, height) and _starts(across, size, width)):
            size = height
        elif height in BOXES and height <= width and size not in (9, side):
            return []
        if size < min(9, width) and size != side and max(across) < width - 1:
            return rows  # the top of a wider grid
    tops, lefts = _starts(down, size, height), _starts(across, size, width)
    if not lefts:
        return rows
    if len(tops) > 1 or len(lefts) > 1:
        return []
    return [replace(row, cells=row.cells[lefts[0] :][:size]) for row in rows[tops[0] :][:size]]


def _starts(used: Sequence[int], size: int, room: int) -> range:
    """Where `size` rows or columns can start, and hold all that are used."""
    return range(max(0, max(used) + 1 - size), min(min(used), room - size) + 1)


def _table(rows: list[Row]) -> list[list[str]] | None:
    if all(row.segments and not row.blanks for row in rows):
        framed = not any(row.segments[0] or row.segments[-1] for row in rows)
        if all(placed := [row.by_position(len(rows), framed) for row in rows]):
            return placed
    return [row.cells for row in rows] if all(len(r.cells) == len(rows) for r in rows) else None


def _drawn_box(rows: list[Row]) -> dict[str, tuple[int, int]]:
    """The box that the bars show."""
    counts = {sum(bool(segment.strip()) for segment in row.segments) for row in rows}
    across, side = max(counts), len(rows)
    shown = len(counts) == 1 and side == len(rows[0].cells) and 2 <= across <= 6
    fits = shown and not side % across and 2 <= side // across <= 6
    return {"box": (across, side // across)} if fits else {}
