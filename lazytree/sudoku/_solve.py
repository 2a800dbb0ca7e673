"""The quickest search of a grid: the 9×9 twin, the exact cover twin, or the Python tree."""

from collections.abc import Callable
from functools import cached_property, partial
from time import perf_counter

from lazytree._native import twins
from lazytree._walk import PAUSE, SOLUTION, Event, Meter, Walk, charge
from lazytree.cover._tree import cover_twin
from lazytree.search import _PLENTY
from lazytree.strategies._depth_first import DepthFirst, Twinned, fastest
from lazytree.sudoku._grid import CLASSIC, DIGITS, Grid, Rows
from lazytree.sudoku._trees import filled

_SLICE = 20_000  # nodes between returns to Python: a few milliseconds
_AT_ROOT = None, tuple  # as a twin's link: nothing is settled, so its place is ()


def _nowhere() -> None:
    return None


_SOLVED: Event = SOLUTION, (None, _nowhere), 0


def only_solution(grid: Grid) -> Grid | None:
    """The solution of a unique 9×9, if the twin settles it within a millisecond."""
    solution = twins and grid._rules.classic and twins.settle(grid._cells)[2]
    return Grid(solution, grid._rules, grid._symbols) if solution else None


def search_grid(puzzle: Grid | str | Rows, quota: int | None = None) -> DepthFirst[Grid]:
    """As `fastest`, which says what a `quota` means."""
    if cells := twins and twins.parse(puzzle):
        grid = Grid(cells, CLASSIC, DIGITS)
    else:
        grid = puzzle if isinstance(puzzle, Grid) else Grid.parse(puzzle)
        if not (twins and grid._rules.classic):
            return fastest(grid.tree(), quota=quota)
    if quota is None:
        return _Nine(grid)
    meter = Meter(_PLENTY)
    return Twinned(grid, meter, _nine(grid, meter, quota))


class _Nine(Twinned[Grid]):
    """Most callers take a 9×9's one solution and leave, so a meter and a walk are made late."""

    _problem: Grid
    _untouched = True
    _nodes = 0  # that the shortcut visited

    def __init__(self, grid: Grid) -> None:
        self._problem = grid

    def __next__(self) -> Grid:
        if self._untouched and self._failure is None:
            self._untouched, grid, began = False, self._problem, perf_counter()
            _, nodes, solution = twins.settle(grid._cells)
            if solution:
                self._event, self._nodes, self._seconds = _SOLVED, nodes, perf_counter() - began
                return Grid(solution, grid._rules, grid._symbols)
        return super().__next__()

    @cached_property
    def _meter(self) -> Meter:  # type: ignore[override]
        self._untouched = False
        meter = Meter(_PLENTY - self._nodes)
        meter.solutions = int(self._event is _SOLVED)
        return meter

    @cached_property
    def _walk(self) -> Walk:  # type: ignore[override]
        return iter(()) if self._event is _SOLVED else _nine(self._problem, self._meter, None)


def _nine(grid: Grid, meter: Meter, quota: int | None) -> Walk:
    """The 9×9 twin has an order of its own, so it only counts, or finds an only solution."""
    found, nodes, solution = twins.settle(grid._cells)
    limit = 2 if quota is None else min(quota, 2**62)
    left, paid, counter = int(found < 0 or found == 2 < limit), 0, None
    if left:
        counter, found, nodes = twins.Counter(grid._cells), 0, 0
    while quota is not None or found < 2:
        yield from charge(meter, nodes - paid, _AT_ROOT)
        paid = nodes
        if quota is not None:
            meter.solutions = found
        elif solution:
            yield SOLUTION, (grid._with(solution), _nowhere), 0
        if not left or not counter:
            return
        yield PAUSE, _AT_ROOT, 0
        left, found, nodes, solution = counter.run(limit, min(meter.fuel, _SLICE))
    rules = grid._rules
    present: Callable[[tuple[int, ...]], Grid] = partial(filled, 9, grid._with)
    yield from cover_twin(rules.matrix, rules.givens(grid._cells), present, meter, (), None, None)
