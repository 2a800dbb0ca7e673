"""The native 9×9 engine, for plain grids. This is the one place in Sudoku that looks for C.

Its order is its own, so it only counts, or finds an only solution.
"""

from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial
from typing import Any

from lazytree._meter import PLENTY, Meter
from lazytree._native import sudoku9
from lazytree._spec import Spec
from lazytree._walk import PAUSED, Event
from lazytree.sudoku._rules import Rules

_SLICE = 20_000  # nodes between returns to Python: a few milliseconds
_WORTHWHILE = 15_000  # nodes that make the Python around one call negligible
_MOST = 600_000  # nodes, some tens of milliseconds, after which a subtree is given up
_WINDOW = 16  # calls between adjustments


def _declined(_: object) -> None:
    return None


# The cells of a puzzle on one line; and whether it is unique, if a millisecond shows that.
plain_cells: Callable[[object], bytes | None] = sudoku9.parse if sudoku9 else _declined
plainly_unique: Callable[[object], bool | None] = sudoku9.unique if sudoku9 else _declined


def serves(rules: Rules) -> bool:
    return bool(sudoku9) and rules.classic


def with_engine(spec: Spec, cells: bytes, wrap: Callable[[bytes], Any]) -> Spec:
    """A plain grid's exact cover tree, as the 9×9 engine serves it."""
    return replace(spec, counter=partial(count, cells))


def settled(cells: bytes, rules: Rules) -> tuple[int, int, bytes | None]:
    """Solutions up to 2 (-1 if a millisecond does not tell), nodes, and the only solution."""
    return sudoku9.settle(cells) if sudoku9 and rules.classic else (-1, 0, None)


def count(cells: bytes, meter: Meter, limit: int) -> Generator[Event, None, bytes | None]:
    """Count into the meter, and return the solution if it is the only one."""
    found, nodes, solution = sudoku9.settle(cells)
    meter.max_dose = PLENTY
    if 0 <= found < 2 or found >= limit:
        yield from meter.charge(nodes)
        meter.solutions = min(found, limit)
        return solution
    counter, left, nodes = sudoku9.Counter(cells), 1, 0
    while left and meter.solutions < limit:
        yield PAUSED
        paid = nodes
        left, found, nodes, solution = counter.run(min(limit, 2**62), min(meter.fuel, _SLICE))
        yield from meter.charge(nodes - paid)
        meter.solutions = min(found, limit)
    return solution


class Bulk:
    """Counts a whole subtree, or declines. It learns how many empty cells it can take on.

    What it has learnt changes only the time: a subtree that it declines is walked instead.
    """

    def __init__(self, cells_of: Callable[[Any], bytes]) -> None:
        self._cells_of = cells_of
        self._most_empty = 40
        self._calls = self._nodes = 0

    def __call__(self, node: Any, limit: int) -> tuple[int, int] | None:
        cells = self._cells_of(node)  # a worker may lack the C that its coordinator has
        if not sudoku9 or (empty := cells.count(0)) > self._most_empty:
            return None
        left, found, nodes, _ = sudoku9.Counter(cells).run(min(limit + 1, 2**62), _MOST)
        self._calls, self._nodes = self._calls + 1, self._nodes + nodes
        if found > limit:
            return None
        if left:
            self._most_empty = empty - 1
            return None
        if self._calls >= _WINDOW:
            self._most_empty += self._nodes < self._calls * _WORTHWHILE
            self._calls = self._nodes = 0
        return found, nodes
