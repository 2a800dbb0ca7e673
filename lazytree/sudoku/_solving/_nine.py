"""The native 9×9 engine, for plain grids.

It counts in an order of its own, and walks the exact cover tree when the order matters.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from lazytree._core.cursors import PythonCursor, count_in_steps
from lazytree._core.meter import PLENTY, Meter
from lazytree._core.spec import Cursor, Spec
from lazytree._core.walk import PAUSED, Event, Position, Walk
from lazytree._native import sudoku9
from lazytree.sudoku._ruleset import Ruleset

G = TypeVar("G")

_SLICE = 20_000  # nodes between returns to Python: a few milliseconds


def _declined(*_: object) -> Any:
    """It stands in for a function of the engine where there is no C, and never has an answer."""
    return None


# The cells of a puzzle on one line; and whether it is unique, if a millisecond shows that.
plain_cells: Callable[[object], bytes | None] = sudoku9.parse if sudoku9 else _declined
plainly_unique: Callable[[object], bool | None] = sudoku9.unique if sudoku9 else _declined


def serves(rules: Ruleset) -> bool:
    return bool(sudoku9) and rules.classic


def with_engine(spec: Spec, cells: bytes, wrap: Callable[[bytes], Any]) -> Spec:
    """A plain grid's exact cover tree, as the 9×9 engine serves it."""
    native = partial(_open_cursor, spec, cells, wrap)
    return replace(spec, native=native, counter=partial(count, cells))


def _open_cursor(
    spec: Spec,
    cells: bytes,
    wrap: Callable[[bytes], Any],
    meter: Meter,
    start: Position,
    stop: Position | None,
) -> Cursor:
    if not sudoku9:  # a worker may lack the C that its coordinator has
        return PythonCursor(spec, meter, start, stop)
    return NineCursor(cells, wrap, meter, start, stop)


def grid_maker(cls: type[G], rules: Ruleset, symbols: object) -> Callable[[bytes], G]:
    """`Grid._with`, in a quarter of the time, for the cells that the engine gives."""
    return partial(sudoku9.new_grid if sudoku9 else _declined, cls, rules, symbols)


def quick_count(cells: bytes, rules: Ruleset) -> tuple[int, int, bytes | None]:
    """What a millisecond of search shows.

    That is the number of solutions up to 2, or -1 if it cannot tell; the nodes that it visited;
    and the solution, if there is only one.
    """
    return sudoku9.quick_count(cells) if sudoku9 and rules.classic else (-1, 0, None)


def count(cells: bytes, meter: Meter, limit: int) -> Walk:
    """Count into the meter, up to `limit`."""
    found, nodes, _ = sudoku9.quick_count(cells)
    meter.set_max_dose(PLENTY)
    if 0 <= found < 2 or found >= limit:
        yield from meter.charge(nodes)
        meter.set_solutions(min(found, limit))
        return
    counter, left, nodes = sudoku9.Counter(cells), 1, 0
    while left and meter.solutions < limit:
        yield PAUSED
        paid = nodes
        left, found, nodes = counter.run(min(limit, 2**62), min(meter.fuel, _SLICE))
        yield from meter.charge(nodes - paid)
        meter.set_solutions(min(found, limit))


if TYPE_CHECKING or sudoku9:
    sudoku9.report_as(Event)

    class NineCursor(sudoku9.Walker):
        """The `Cursor` of a plain grid. The work for each solution is in its base class, in C."""

        __slots__ = ()

        def count(self, limit: int) -> Walk:
            return count_in_steps(self.skip, self.meter, limit)

        def traced(self, spec: Spec) -> Cursor:
            return PythonCursor(spec, self.meter, self.position(), self.stop)

        def tree(self) -> Any:
            """This stands in for the puzzle, whose `Grid` most searches never need."""
            return self.wrap(self.cells).tree()
