"""Searching and counting a grid. A plain 9×9 is settled before its tree is made, if it can be."""

from lazytree._meter import NO_LIMIT, Meter
from lazytree._spec import Cursor, Spec, spec_of
from lazytree._walk import SOLUTION, Position, Walk
from lazytree.search import Search
from lazytree.strategies._depth_first import PythonCursor
from lazytree.strategies._engines import counting, search_at
from lazytree.sudoku import _nine
from lazytree.sudoku._grid import Grid, Rows
from lazytree.sudoku._trees import cover_cursor
from lazytree.sudoku.io._parse import CLASSIC, DIGITS

plainly_unique = _nine.plainly_unique


def as_grid(puzzle: Grid | str | Rows) -> Grid:
    if cells := _nine.plain_cells(puzzle):
        return Grid(cells, CLASSIC, DIGITS)
    return puzzle if isinstance(puzzle, Grid) else Grid.parse(puzzle)


def only_solution(grid: Grid) -> Grid | None:
    """The solution of a unique 9×9, if it can be settled within a millisecond."""
    solution = _nine.settled(grid._cells, grid._rules)[2]
    return Grid(solution, grid._rules, grid._symbols) if solution else None


def search_grid(puzzle: Grid | str | Rows) -> Search[Grid]:
    grid, meter = as_grid(puzzle), Meter()
    if not _nine.serves(grid._rules):
        return search_at(spec_of(grid), meter)
    cursor = _Settling(grid, meter)
    return Search(grid, meter, cursor.run(), None, None, cursor)


def counting_grid(puzzle: Grid | str | Rows, meter: Meter, limit: int) -> Walk:
    grid = as_grid(puzzle)
    if _nine.serves(grid._rules):
        return _nine.count(grid._cells, meter, limit)
    return counting(spec_of(grid), meter, limit)


def count_grid(grid: Grid, limit: int = NO_LIMIT, timeout: float | None = None) -> int:
    meter = Meter()
    if timeout is not None:
        meter.set_budget(None, timeout)
    meter.finish(counting_grid(grid, meter, limit))
    return meter.solutions


class _Settling:
    """A `Cursor` that walks the tree only if there are several solutions to put in order."""

    _settled = False
    _rest: Cursor | None = None

    def __init__(self, grid: Grid, meter: Meter) -> None:
        self._grid, self._meter = grid, meter

    def run(self) -> Walk:
        grid, meter = self._grid, self._meter
        found, nodes, solution = _nine.settled(grid._cells, grid._rules)
        if 0 <= found < 2 and nodes <= meter.fuel:
            meter.fuel -= nodes
        elif found < 2:
            solution = yield from _nine.count(grid._cells, meter, 2)
            found, meter.solutions = meter.solutions, 0
        self._settled = found < 2
        if solution:
            yield SOLUTION, Grid(solution, grid._rules, grid._symbols), None, 0
        elif found:
            yield from self._walker().run()

    def count(self, limit: int) -> Walk:
        return self._walker().count(limit)

    def position(self) -> Position | None:
        return self._rest.position() if self._rest else None if self._settled else ()

    def traced(self, spec: Spec) -> Cursor:
        return PythonCursor(spec, self._meter, self.position())

    def _walker(self) -> Cursor:
        self._rest = cover_cursor(
            self._grid._cells, self._grid._rules, self._grid._with, self._meter
        )
        return self._rest
