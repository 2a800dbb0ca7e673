"""Grids over several lines: which lines are rows, and where one grid ends and the next begins."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, product

from more_itertools import all_equal, chunked, flatten, split_before

from lazytree.sudoku._ruleset import BOXES
from lazytree.sudoku.io._cells import Found, Puzzle, fault, miscount
from lazytree.sudoku.io._region_maps import REGION_MAP, is_region_map
from lazytree.sudoku.io._rows import EMPTY, FRAME, TITLE, WORD, Row, is_date, row_of
from lazytree.sudoku.io._square import TALLEST, inside_margins, square
from lazytree.sudoku.io._symbols import clues_in

_LONGEST_RUN = 5_000  # rows held back, since one missing among them would shift all the rest


def assembled(items: Iterable[Found | Row | int], side: int | None) -> Iterator[Found]:
    """The items in order, with their rows made into grids, each as soon as that is safe.

    Lines that may be rows gather in a *run*. A line that is no row comes as a number, and adds to
    the *gap* before the next row. The firmer a gap, the likelier it is to end a grid.
    """
    run: list[Row] = []
    before: list[Row] = []  # the end of the last run
    gap = firmest = 0  # the gap since the last row, and the firmest inside the run
    next_try = 0  # a try reads the whole run, so a long one that fails must double before the next
    for item in items:
        if isinstance(item, int):
            gap += item
        elif isinstance(item, Row):
            if (gap >= EMPTY or len(run) >= next_try) and _may_end(run, item, gap, firmest):
                found: Iterable[Found] = _grids(run, before, side)
                if _is_past_hope(run, gap) or (found := _if_all_sound(found)):
                    yield from found
                    run, before, next_try = [], run[-TALLEST:], 0
                elif len(run) >= TALLEST:
                    next_try = min(2 * len(run), _LONGEST_RUN)
            item.gap, gap = gap, 0
            firmest = max(firmest, item.gap) if run else 0
            run.append(item)
        else:
            if run:
                yield from _grids(run, [], side)
            yield item
            run, before, next_try = [], [], 0
    yield from _grids(run, before, side)


def _if_all_sound(found: Iterable[Found]) -> list[Found]:
    """The puzzles, or none of them if there is a fault. The first fault ends the work."""
    puzzles: list[Found] = []
    for each in found:
        if isinstance(each, ValueError):
            return []
        puzzles.append(each)
    return puzzles


def _is_past_hope(run: list[Row], gap: int) -> bool:
    """Has a run that does not divide into grids grown so long that more rows will not mend it?"""
    if gap >= EMPTY:
        return len(run) >= TALLEST
    one_more_grid = min(TALLEST, 2 * run[-1].width + 2)  # with a frame between each two rows
    return len(run) >= _LONGEST_RUN + one_more_grid


def one_drawn(text: str, side: int | None) -> Sequence[str]:
    """The cells of the one grid that a field holds over several lines, if it does."""
    found = [*assembled(map(row_of, range(2 * TALLEST), text.splitlines()), side)]
    return found[0].tokens if len(found) == 1 and isinstance(found[0], Puzzle) else ()


def _may_end(run: list[Row], after: Row, gap: int, firmest: int) -> bool:
    """Might the run end here, before the row `after` and the `gap` above that?"""
    if len(run) < 4:
        return False
    if run[-1].small:  # if they are too many for the rows of a large grid, they are small puzzles
        return len(run) > len(run[-1].cells) and all(row.small for row in run[1:])
    if not after.sure and after.mark is None and after.shape != run[-1].shape:
        gap += TITLE  # which it probably is
    return gap >= max(EMPTY, firmest) or len(run) >= _LONGEST_RUN


def _grids(run: list[Row], before: list[Row], side: int | None) -> Iterator[Found]:
    """One puzzle or one fault for each grid of a run, so that results stay aligned."""
    rows = _only_rows(run, before)
    if len(run) - len(rows) >= 4:
        yield from _maps_among_titles(run, rows)
    grid = square(rows, side)
    is_decoration = not grid and not before and all(row.mark not in (None, ".") for row in rows)
    if is_decoration or not rows:
        return
    if _are_small_puzzles(rows, grid, side):
        yield from map(_small_puzzle, rows)
    elif grid:
        yield grid
    else:
        yield from _between_empty_rows(rows, side) or _split(rows, side)


def _small_puzzle(row: Row) -> Found:
    width, cells_touch = row.shape
    if row.small or (cells_touch and width in (16, 36)):
        return Puzzle([row.line], row.cells, {})
    return fault(row.line, miscount(len(row.cells)))


def _maps_among_titles(run: list[Row], rows: list[Row]) -> Iterator[ValueError]:
    """Beside rows of digits, the rows of a map of lettered regions would pass for words."""
    kept = {row.line for row in rows}
    titles = [row for row in run if row.line not in kept and row.letters]
    for start, top in enumerate(titles):
        block = titles[start : start + len(top.cells)]
        if len(block) == len(top.cells) and is_region_map([*flatten(row.cells for row in block)]):
            yield fault(top.line, REGION_MAP)


def _only_rows(run: list[Row], before: list[Row]) -> list[Row]:
    """The lines of a run that are rows. The others become gaps."""
    written = [row for row in run if row.mark is None]
    shapes = Counter(row.shape for row in written)
    models = [row for row in written if row.sure or (row.width > 3 and shapes[row.shape] > 2)]
    borrowed = not models and bool(before)  # then the grid before shows what a row is
    if borrowed:
        models = _only_rows(before, [])
    is_like_them = _likeness_to(models, borrowed)
    rows, gap = [], 0
    for row in run:
        gap += row.gap
        if row.sure or is_like_them(row) or (borrowed and row is run[-1] and _is_cut(row, models)):
            rows.append(replace(row, gap=gap) if gap != row.gap else row)
            gap = 0
        else:
            gap += TITLE if row.mark is None else FRAME
    return rows


def _likeness_to(models: list[Row], borrowed: bool) -> Callable[[Row], bool]:
    """A test for a word, a number or a line of one blank, which is a row only among its like."""
    shapes, widths = {row.shape for row in models}, {row.width for row in models}
    blanks = {blank for row in models for blank in row.blanks}
    has_unwritten_blanks = any(row.width > len(row.cells) or "" in row.cells for row in models)
    lettered = [row for row in models if row.letters]
    has_letters = any(row.sure for row in lettered) or 2 * len(lettered) > len(models)

    def is_like(row: Row) -> bool:
        if row.mark is None:  # a word or a number
            is_word = row.letters > 1 and row.width < 10 and not has_letters
            return row.small or (row.shape in shapes and not is_word)
        if row.mark == "":  # empty cells
            return not (blanks or borrowed)
        if row.mark == ".":
            return row.width in widths or (not models and row.width > 3)
        # A line of dashes or stars is a frame, unless the other rows may have that blank.
        may_be_blank = row.mark in blanks or not (blanks or has_unwritten_blanks)
        return not models or (row.shape in shapes and may_be_blank)

    return is_like


def _is_cut(row: Row, models: list[Row]) -> bool:
    """Is this line, which titles nothing, the start of a row like those before?"""
    is_page_or_year = re.fullmatch(r"[1-9]\d{0,3}", row.text)
    if not models or is_page_or_year or is_date(row.text) or WORD.search(row.text):
        return False
    if row.mark is not None and not any(row.mark in model.blanks for model in models):
        return False
    return _layout(models[-1]).startswith(_layout(row))


def _layout(row: Row) -> str:
    """The text of a row, with 0 in every cell."""
    return re.sub(r"[\w.*+?-]", "0", row.text)


def _are_small_puzzles(rows: list[Row], grid: Puzzle | None, side: int | None) -> bool:
    """Is each of these a whole 4×4 or 6×6? `grid` is the large one that they might form instead."""
    small = [row for row in rows if row.small]
    if side in (16, 36) or not small:
        return False
    with_clues = sum(bool(clues_in(row.cells)) for row in small)
    if grid:
        is_bare = not any(row.segments for row in rows) and all_equal(map(len, grid.tokens))
        return is_bare and len(small) == len(rows) and 2 * with_clues > len(rows)
    return len(small) == len(rows) or 2 * with_clues >= len(rows)


def _between_empty_rows(rows: list[Row], side: int | None) -> list[Puzzle]:
    """The grids of a spreadsheet, where a row between two looks like a row with no clue.

    They are told apart by standing at a regular distance, if only one distance fits.
    """
    width, readings = _usual_width(rows), []
    for top, space in product(range(4), range(1, 4)):  # empty rows above the first, and after each
        blocks = list(chunked(rows[top:], width + space))
        if len(blocks) < 2 or len(blocks[-1]) < width:
            continue
        between = chain(rows[:top], *(block[width:] for block in blocks))
        if all(row.mark == "" for row in between):
            grids = [grid for block in blocks if (grid := square(block[:width], side))]
            if len(grids) == len(blocks):
                readings.append(grids)
    return readings[0] if len(readings) == 1 else []


def _split(rows: list[Row], side: int | None) -> Iterator[Found]:
    """Cut at the firmest gaps, so that a short grid never borrows a row from the next."""
    width, firmest = _usual_width(rows), max((row.gap for row in rows[1:]), default=0)
    pieces: list[list[Row]] = []
    if firmest:
        for piece in split_before(rows, lambda row: row.gap == firmest):
            if pieces and _belong_together(pieces[-1], piece, side):
                pieces[-1] += piece
            else:
                pieces.append(piece)
    elif width > 3 and not len(rows) % width:
        pieces = list(chunked(rows, width))
    if len(pieces) > 1:
        for piece in pieces:
            grid = square(piece, side)
            yield from [grid] if grid else _split(piece, side)
    else:
        grids_lost = max(1, round(len(rows) / max(width, 4)))
        yield from [_fault(rows, width)] * grids_lost


def _belong_together(first: list[Row], second: list[Row], side: int | None) -> bool:
    """Are these bands of one grid?"""
    room = max(_usual_width(first), _usual_width(second))
    return len(first) + len(second) <= room and not square(first, side)


def _usual_width(rows: list[Row]) -> int:
    return Counter(row.width for row in rows).most_common(1)[0][0]


def _fault(rows: list[Row], width: int) -> ValueError:
    for row in rows:
        if row.width != width:
            return fault(row.line, f"a row of {row.width} cells, among rows of {width}")
    for row in rows[1:]:
        if row.gap >= TITLE:
            return fault(row.line - 1, "this is no row, and the grid around it lacks one")
    if len(rows) == 1:
        cause = f"{width} cells on their own: too few for a puzzle, and no grid around them"
    elif not inside_margins(rows, None):
        cause = "the empty cells at the edge may be a margin; remove it, or write blanks as 0"
    elif len(rows) == width and width in BOXES:
        cause = "these rows do not line up as a grid"
    elif len(rows) == width:
        cause = f"no box from 2x2 to 6x6 fits a {width}×{width} grid"
    else:
        cause = f"{len(rows)} rows of {width} cells; a row is missing or extra"
    return fault(rows[0].line, cause)
