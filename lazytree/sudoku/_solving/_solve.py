"""Searching and counting a grid. A plain 9×9 goes straight to its engine, with no tree."""

from lazytree._core.cursors import counting
from lazytree._core.meter import NO_LIMIT, Meter
from lazytree._core.spec import spec_of
from lazytree._core.walk import Walk
from lazytree.search import OutOfBudget, Search
from lazytree.strategies._depth_first import search_at
from lazytree.sudoku._alphabets import DIGITS
from lazytree.sudoku._grid import Grid, Rows
from lazytree.sudoku._ruleset import CLASSIC
from lazytree.sudoku._solving import _jigsaw, _nine
from lazytree.sudoku._solving._lazy import constraints_of

_REFUTATION = 100_000  # nodes

plainly_unique = _nine.plainly_unique
_plain_grid = _nine.grid_maker(Grid, CLASSIC, DIGITS)


def as_grid(puzzle: Grid | str | Rows) -> Grid:
    if cells := _nine.plain_cells(puzzle):
        return _plain_grid(cells)
    return puzzle if isinstance(puzzle, Grid) else Grid.parse(puzzle)


def only_solution(grid: Grid) -> Grid | None:
    """The solution of a unique 9×9, if a millisecond of search finds and proves it."""
    _, _, solution = _nine.quick_count(grid._cells, grid._rules)
    return Grid(solution, grid._rules, grid._symbols) if solution else None


def is_impossible_jigsaw(grid: Grid, timeout: float | None) -> bool:
    """Does a short search show that this is a jigsaw with no solution?

    A search in another order, or one that is split over workers, would never find that out.
    """
    if not _jigsaw.serves(grid._rules):
        return False
    meter = Meter()
    meter.set_budget(_REFUTATION, timeout)
    try:
        meter.finish(counting_grid(grid, meter, 1))
    except OutOfBudget:
        return False
    return not meter.solutions


def search_grid(puzzle: Grid | str | Rows) -> Search[Grid]:
    meter = Meter()
    if cells := _nine.plain_cells(puzzle):
        cursor = _nine.NineCursor(cells, _plain_grid, meter)
    elif _nine.serves((grid := as_grid(puzzle))._rules):
        wrap = _nine.grid_maker(Grid, grid._rules, grid._symbols)
        cursor = _nine.NineCursor(grid._cells, wrap, meter)
    else:
        return search_at(spec_of(grid), meter)
    # This cursor also serves as the search's problem and its walk, which saves making them.
    return Search(cursor, meter, cursor, None, None, cursor)


def counting_grid(puzzle: Grid | str | Rows, meter: Meter, limit: int | None) -> Walk:
    grid, most = as_grid(puzzle), NO_LIMIT if limit is None else limit
    if _nine.serves(grid._rules):
        return _nine.count(grid._cells, meter, most)
    if not grid._rules.only_units:
        return constraints_of(grid._rules).count(grid._cells, meter, limit)
    return counting(spec_of(grid), meter, most)


def count_grid(grid: Grid, limit: int = NO_LIMIT, timeout: float | None = None) -> int:
    meter = Meter()
    if timeout is not None:
        meter.set_budget(None, timeout)
    meter.finish(counting_grid(grid, meter, limit))
    return meter.solutions
