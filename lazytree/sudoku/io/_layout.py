"""From a run of rows to the grids that they form."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby, product
from string import ascii_uppercase

from more_itertools import chunked, sliding_window, split_before

from lazytree.sudoku._rules import BOXES
from lazytree.sudoku.io._lines import Puzzle, Row, is_small_puzzle, miscount
from lazytree.sudoku.io._symbols import BLANKS, numbers

FRAME_GAP, BLANK_GAP, HEADING_GAP = 1, 10, 1000  # each counts towards a row's `gap`
_LIKELY_SIDES = [9, 16, 25, 4, 6, *BOXES]


def grids(run: list[Row], side: int | None) -> Iterator[Puzzle | ValueError]:
    """One puzzle or one error for each grid of a run, so that results stay aligned."""
    rows = _without_headings(_without_frames(run))
    if not rows:
        return
    puzzle = _square(rows, side)
    if _are_small_puzzles(rows, puzzle, side):
        for row in rows:
            if len(row.cells) in (16, 36):
                yield Puzzle([row.line], row.cells, {})
            else:
                yield ValueError(f"line {row.line}: {miscount(len(row.cells))}")
    else:
        yield from [puzzle] if puzzle else _between_empty_rows(rows, side) or _split(rows, side)


def _between_empty_rows(rows: list[Row], side: int | None) -> list[Puzzle]:
    """The grids of a spreadsheet, where a row between two looks like a row with no clue.

    They are told apart by standing at a regular distance, if only one distance fits.
    """
    width, readings = _usual_width(rows), []
    for top, space in product(range(4), range(1, 4)):
        blocks = list(chunked(rows[top:], width + space))
        between = chain(rows[:top], *(block[width:] for block in blocks))
        if len(blocks) > 1 and all(row.mark == "" for row in between):
            squares = (len(block) >= width and _square(block[:width], side) for block in blocks)
            readings.append([square or None for square in squares])
    whole = [[*filter(None, reading)] for reading in readings if all(reading)]
    return whole[0] if len(whole) == 1 else []


def _drop(rows: list[Row], keep: list[bool], gap: int) -> list[Row]:
    kept, pending = [], 0
    for row, wanted in zip(rows, keep, strict=True):
        if wanted:
            kept.append(replace(row, gap=row.gap + pending) if pending else row)
        pending = 0 if wanted else pending + row.gap + gap
    return kept


def _without_frames(rows: list[Row]) -> list[Row]:
    """A line of one blank is a row only where rows are that wide and use that blank."""
    written = [row for row in rows if row.mark is None and (row.sure or len(row.cells) > 3)]
    packed = all(row.packed for row in rows)  # if not, the 0 of a title like 2024 is no blank
    marks = _marks([row for row in written if packed or row.sure or not row.packed])
    widths = {len(row.cells) for row in written if row.sure} or {len(row.cells) for row in rows}

    def is_row(row: Row) -> bool:
        if row.mark is None or (row.mark == "" and not marks):
            return True
        return len(row.cells) in widths and (row.mark in marks or row.mark == "." or not marks)

    kept = _drop(rows, [*map(is_row, rows)], FRAME_GAP)
    if not marks and any(row.sure and row.segments and _spaced(row) for row in kept):
        return _drop(kept, [not row.mark for row in kept], FRAME_GAP)
    return kept


def _marks(rows: list[Row]) -> set[str]:
    """The blanks that are written out."""
    return {cell for row in rows for cell in row.cells if cell and cell.upper() in BLANKS}


def _without_headings(rows: list[Row]) -> list[Row]:
    """A word or a number is a row only among rows like it."""
    keep = []
    for (width, _), alike in groupby(rows, lambda row: (len(row.cells), row.packed)):
        group = list(alike)
        sure = [row for row in group if row.sure]
        written = sum(row.mark is None for row in group)
        data = width > 3 and (bool(sure) or written > 2 or len(group) >= width)
        lettered = (
            2 * sum(map(_lettered, group)) > written or any(map(_lettered, sure)) or width > 9
        )
        for row in group:
            # One word among many values is a damaged cell, which deserves to be named.
            damaged = sum(map(str.isdigit, row.cells)) == width - 1 and len(group) == width
            fits = data and (lettered or damaged or not _lettered(row))
            keep.append(row.sure or fits or row.mark == "" or is_small_puzzle(row.cells))
    kept = _drop(rows, keep, HEADING_GAP)
    only_marks = all(row.mark is not None for row in kept)
    if only_marks and not (_square(kept, None) or all(row.mark == "." for row in kept)):
        return []
    return kept


def _lettered(row: Row) -> bool:
    return any(cell.isalpha() and cell.upper() not in BLANKS for cell in row.cells)


def _are_small_puzzles(rows: list[Row], square: Puzzle | None, side: int | None) -> bool:
    small = [row for row in rows if is_small_puzzle(row.cells) and len(row.segments) != 6]
    if side in (16, 36) or not small:
        return False
    clued = sum(bool({cell.upper() for cell in row.cells} - BLANKS) for row in small)
    if square:
        plain = not any(row.segments for row in rows) and len({*map(len, square.tokens)}) == 1
        return plain and len(small) == len(rows) and 2 * clued > len(rows)
    return len(small) == len(rows) or 2 * clued >= len(rows)


def _split(rows: list[Row], side: int | None) -> Iterator[Puzzle | ValueError]:
    """Cut at the firmest gaps, so that a short grid never borrows a row from the next."""
    width = _usual_width(rows)
    firmest = max((row.gap for row in rows[1:]), default=0)
    pieces: list[list[Row]] = []
    if firmest and len(rows) > width:
        for piece in split_before(rows, lambda row: row.gap == firmest):
            if pieces and _belong_together(pieces[-1], piece):
                pieces[-1] += piece
            else:
                pieces.append(piece)
    elif firmest and len({*map(_width, rows)}) > 1:
        pieces = list(split_before(rows, lambda row: row.gap == firmest))
        pieces = pieces if any(_square(piece, side) for piece in pieces) else []
    elif len(rows) > width > 3 and not len(rows) % width:
        pieces = list(chunked(rows, width))
    if len(pieces) > 1:
        for piece in pieces:
            puzzle = _square(piece, side)
            yield from [puzzle] if puzzle else _split(piece, side)
    else:
        yield from [_fault(rows, width)] * max(1, round(len(rows) / max(width, 4)))


def _belong_together(first: list[Row], second: list[Row]) -> bool:
    width = _usual_width(first)
    if _square(first, None):
        return False
    return len(first) + len(second) <= max(width, _usual_width(second))


def _fault(rows: list[Row], width: int) -> ValueError:
    for row in rows:
        if any(len(cell) > 1 + (width > 9) and cell.isdigit() for cell in row.cells):
            cause = "a cell holds several digits; pencil marks are not read"
            return ValueError(f"line {row.line}: {cause}")
    for row in rows:
        if _width(row) != width:
            cause = f"a row of {_width(row)} cells, among rows of {width}"
            return ValueError(f"line {row.line}: {cause}")
    if len(rows) == 1:
        cause = f"{width} cells on their own: too few for a puzzle, and no grid around them"
    elif not _without_margin(rows, None):
        cause = "the empty rows at the edge may be a margin; remove it, or write blanks as 0"
    elif len(rows) == width:
        cause = f"no box from 2x2 to 6x6 fits a {width}×{width} grid"
    else:
        cause = f"{len(rows)} rows of {width} cells; a row is missing or extra"
    return ValueError(f"line {rows[0].line}: {cause}")


def _usual_width(rows: list[Row]) -> int:
    return Counter(map(_width, rows)).most_common(1)[0][0]


def _width(row: Row) -> int:
    return _spaced(row) or len(row.cells)


def _spaced(row: Row) -> int:
    """The width of a row that has spaces for blanks; else 0."""
    if not row.segments or _marks([row]):
        return 0
    width = next((side for side in _LIKELY_SIDES if _by_position(row, side)), 0)
    return width if width > len(row.cells) else 0


def _square(rows: list[Row], side: int | None) -> Puzzle | None:
    """The grid that these rows form, with or without their doubtful lines, or their labels."""
    if len(rows) >= 80 or not (rows := _without_margin(rows, side)):
        return None
    bodies = [rows, [row for row in rows if row.mark in (None, ".")]]
    if len(rows[0].cells) < 9 and all(map(str.isdigit, rows[0].segments or rows[0].cells)):
        bodies.pop()  # a number above the grid would take the place of an empty row
    elif any(all(map(_is_drawn_empty, four)) for four in sliding_window(rows, 4)):
        bodies.pop()  # no frame is this thick: it is an empty grid
    for body in bodies:
        header = [cell for cell in body[0].cells if cell] if body else []
        for kept in [body[1:], body] if _are_labels(header[1 - len(body) :], body[1:]) else [body]:
            size = len(kept)
            if (size in BOXES or size == side) and (table := _table(kept)):
                tokens = [cell for cells in table for cell in cells]
                return Puzzle([row.line for row in kept], tokens, _drawn_box(kept))
    return None


def _is_drawn_empty(row: Row) -> bool:
    return row.mark is not None and bool(row.mark or row.segments)


def _without_margin(rows: list[Row], side: int | None) -> list[Row]:
    """A grid away from a spreadsheet's corner may pass for a larger one. In doubt, no rows."""
    if not rows or _marks(rows) or any(row.segments for row in rows):
        return rows
    height, width = len(rows), min(len(row.cells) for row in rows)
    filled = [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row.cells) if cell]
    values = {rows[r].cells[c] for r, c in filled}
    highest = max((int(v) for v in values if v.isdecimal() and len(v) < 3), default=0)
    # A unique puzzle has all of its values, or all but one.
    sizes = [n for n in (len(values), len(values) + 1) if n in BOXES and highest <= n <= width]
    size = side or (9 if 9 in sizes else min(sizes, default=height))
    if size >= height or not filled:
        return rows
    down, across = zip(*filled, strict=True)
    tops = range(max(0, down[-1] + 1 - size), min(down[0], height - size) + 1)
    if not tops or max(across) - min(across) >= size:
        return rows
    rival = height in BOXES and height <= width and size not in (9, side)
    return [] if rival or len(tops) > 1 else rows[tops[0] :][:size]


def _table(rows: list[Row]) -> list[list[str]] | None:
    size, table = len(rows), [row.cells for row in rows]
    if not _marks(rows) and all(row.segments for row in rows):
        framed = not any(row.segments[0] or row.segments[-1] for row in rows)
        placed = [_by_position(row, size, framed) for row in rows]
        if all(placed):
            return placed
    flush_right = any(cells and cells[-1] for cells in table)
    while all(len(c) > size and not c[0] for c in table) and (flush_right or _marks(rows)):
        table = [cells[1:] for cells in table]
    if all(len(cells) > size for cells in table) and _are_labels([c[0] for c in table], rows):
        table = [cells[1:] for cells in table]
    # Spreadsheets pad rows on the right. Where empty cells are blanks, that must be beyond doubt.
    if _marks(rows) or (size >= 9 and any(cells and cells[0] for cells in table)):
        table = [cells if any(cells[size:]) else cells[:size] for cells in table]
    return table if all(len(cells) == size for cells in table) else None


def _are_labels(cells: list[str], rows: list[Row]) -> bool:
    labels = tuple(re.sub(r"^\D+(?=\d)", "", cell).upper() for cell in cells)
    size = len(rows)
    return labels in (numbers(size), numbers(size, 0), tuple(ascii_uppercase[:size]))


def _by_position(row: Row, side: int, framed: bool = False) -> list[str]:
    """The cells of a row with spaces for blanks, by where they stand between its bars."""
    readings = [row.segments, [segment for segment in row.segments if segment]]
    if not row.segments[0].strip() and not row.segments[-1].strip():
        readings = [row.segments[1:-1], [s for s in row.segments[1:-1] if s], row.segments]
    for segments in readings[: 2 if framed else 3]:
        if len(segments) == side and all(len(s.split()) < 2 > len(s.strip()) - 1 for s in segments):
            return [segment.strip() for segment in segments]
        if len(segments) < 2 or side % len(segments):
            continue
        count, width = side // len(segments), max(map(len, segments[1:-1] or segments))
        pitch = {2 * count + 1: 2, 3 * count: 3, 3 * count + 1: 3, 4 * count - 1: 4, count: 1}
        pitch.setdefault(2 * count - 1, 2)
        if not len(segments) <= count <= 6 or width not in pitch:
            continue
        first, *middle, last = segments
        padded = [first.lstrip().rjust(width), *middle, last.rstrip().ljust(width)]
        step = pitch[width]
        margin = int(width > step * count)
        slots = [s[margin + i * step :][:step] for s in padded for i in range(count)]
        cells = [slot.strip() for slot in slots]
        ends = {len(slot.rstrip()) for slot in slots if slot.strip()}
        aligned = ends <= {1} if width == 2 * count - 1 else len(ends) < 2
        whole = "".join(cells) == "".join(row.cells) and all(" " not in cell for cell in cells)
        if aligned and whole and all(len(segment) == width for segment in padded):
            return cells
    return []


def _drawn_box(rows: list[Row]) -> dict[str, tuple[int, int]]:
    """The box that the bars show."""
    counts = {sum(bool(segment.strip()) for segment in row.segments) for row in rows}
    across, side = max(counts), len(rows)
    if len(counts) == 1 and 2 <= across <= 6 and not side % across and 2 <= side // across <= 6:
        return (
            {"box": (across, side // across)} if _marks(rows) or side == len(rows[0].cells) else {}
        )
    return {}
