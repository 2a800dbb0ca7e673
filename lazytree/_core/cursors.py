"""The quickest depth-first engine that a tree has, and how an engine in C becomes a `Cursor`."""

from collections.abc import Callable
from typing import Any, Protocol

from lazytree._core.depth_first import descend
from lazytree._core.meter import PLENTY, Meter
from lazytree._core.spec import Cursor, Spec
from lazytree._core.walk import BACKTRACK, PAUSE, PAUSED, SOLUTION, Position, Walk, lineage


class PythonCursor:
    """The `Cursor` of any tree. A `start` of None leaves nothing to visit."""

    def __init__(
        self, spec: Spec, meter: Meter, start: Position | None = (), stop: Position | None = None
    ) -> None:
        self._tree, self._meter, self._start, self._stop = spec, meter, start, stop
        meter.event, meter.max_dose = None, Meter.max_dose

    def run(self) -> Walk:
        if self._start is None:
            return iter(())
        return self._tree.prepared(descend(self._tree, self._meter, None, self._start, self._stop))

    def count(self, limit: int) -> Walk:
        meter = self._meter
        for event in self.run() if meter.solutions < limit else ():
            meter.solutions += event[0] is SOLUTION
            if event[0] is PAUSE:
                yield event
            elif meter.solutions >= limit:
                meter.event = event
                return

    def position(self) -> Position | None:
        if self._meter.event is None or self._meter.event is PAUSED:
            return self._start
        kind, _, link, _ = self._meter.event
        at = tuple(each[2] for each in lineage(link)[0 if self._tree.forest else 1 :])
        if kind is PAUSE:
            return at
        if kind is BACKTRACK:
            return (*at[:-1], at[-1] + 1) if at else None
        return (*at, 0)

    def traced(self, spec: Spec) -> "PythonCursor":
        return self


def cursor_at(
    spec: Spec, meter: Meter, start: Position | None = (), stop: Position | None = None
) -> Cursor:
    if spec.native and start is not None:
        return spec.native(meter, start, stop)
    return PythonCursor(spec, meter, start, stop)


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
