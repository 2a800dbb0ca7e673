"""The quickest depth-first engine that a tree has, and how an engine in C becomes a `Cursor`."""

from collections.abc import Callable
from typing import Any, Protocol

from lazytree._meter import PLENTY, Meter
from lazytree._spec import Cursor, Spec
from lazytree._walk import PAUSE, SOLUTION, Position, Walk
from lazytree.search import Search
from lazytree.strategies._depth_first import PythonCursor


def cursor_at(
    spec: Spec, meter: Meter, start: Position | None = (), stop: Position | None = None
) -> Cursor:
    if spec.native and start is not None:
        return spec.native(meter, start, stop)
    return PythonCursor(spec, meter, start, stop)


def search_at(spec: Spec, meter: Meter, start: Position | None = ()) -> Search[Any]:
    cursor = cursor_at(spec, meter, start)
    return Search(spec, meter, cursor.run(), cursor=cursor)


def counting(spec: Spec, meter: Meter, limit: int) -> Walk:
    """The quickest walk that counts a whole tree into `meter.solutions`, up to `limit`."""
    return spec.counter(meter, limit) if spec.counter else cursor_at(spec, meter).count(limit)


class Engine(Protocol):
    """What C offers. `run` returns every few milliseconds, so that Ctrl-C and timeouts hold."""

    def run(self, fuel: int, quota: int, /) -> tuple[int, int, int, int]:
        """Fuel left, solutions found, depth (-1 at the end) and the greatest depth of this run."""

    def solution(self) -> Any: ...
    def position(self) -> Position | None: ...


def count_in_steps(step: Callable[[int], tuple[int, int]], meter: Meter, limit: int) -> Walk:
    """`Cursor.count` in C, where `step(quota)` gives the solutions passed and the depth."""
    meter.max_dose = PLENTY
    while meter.solutions < limit:
        found, depth = step(min(limit - meter.solutions, 2**62))
        meter.solutions += found
        if depth < 0 or meter.solutions >= limit:
            return
        yield PAUSE, None, None, depth


class NativeCursor:
    """The `Cursor` of an engine. `present` makes a state of one of its solutions."""

    def __init__(
        self, engine: Engine, present: Callable[[Any], object], meter: Meter, stop: Position | None
    ) -> None:
        self._engine, self._present, self._meter, self._stop = engine, present, meter, stop
        self.position = engine.position
        meter.max_dose = PLENTY

    def run(self) -> Walk:
        engine, present = self._engine, self._present
        while True:
            found, depth = self._step(1)
            if found:
                yield SOLUTION, present(engine.solution()), None, depth
            elif depth < 0:
                return
            else:
                yield PAUSE, None, None, depth

    def count(self, limit: int) -> Walk:
        return count_in_steps(self._step, self._meter, limit)

    def traced(self, spec: Spec) -> Cursor:
        return PythonCursor(spec, self._meter, self.position(), self._stop)

    def _step(self, quota: int) -> tuple[int, int]:
        meter = self._meter
        meter.fuel, found, depth, deepest = self._engine.run(meter.fuel, quota)
        if deepest > meter.max_depth:
            meter.max_depth = deepest
        return found, depth
