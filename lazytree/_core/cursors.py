"""The quickest depth-first engine that a tree has, and how an engine in C becomes a `Cursor`."""

from collections.abc import Callable
from typing import Any, Protocol

from lazytree._core import compiled
from lazytree._core.depth_first import compiled_descent, python_descent
from lazytree._core.meter import DOSE, PLENTY, Meter
from lazytree._core.spec import Cursor, Spec
from lazytree._core.visited import Classify
from lazytree._core.walk import BACKTRACK, PAUSE, SOLUTION, Event, Position, Walk

_MAX_QUOTA = 2**62  # solutions that C is asked for at once


class PythonCursor:
    """The `Cursor` of any tree. A `start` of None leaves nothing to visit."""

    def __init__(
        self,
        spec: Spec,
        meter: Meter,
        start: Position | None = (),
        stop: Position | None = None,
        classify: Classify | None = None,
    ) -> None:
        self._tree, self._meter, self._classify = spec, meter, classify
        self._start, self._stop = start, stop
        self._latest: Event | None = None  # the latest event that has a link
        meter.set_max_dose(DOSE)

    def run(self) -> Walk:
        if self._start is None:
            return
        span = self._start, self._stop
        for event in python_descent(self._tree, self._meter, self._classify, *span):
            if event.link is not None:
                self._latest = event
            yield event
        self._start = self._latest = None

    def count(self, limit: int) -> Walk:
        meter, walk = self._meter, self.run()
        while meter.solutions < limit and (event := next(walk, None)):
            if event.kind is SOLUTION:
                meter.add_solutions()
            elif event.kind is PAUSE:
                yield event

    def position(self) -> Position | None:
        if self._latest is None or self._latest.link is None:
            return self._start
        here = self._tree.position(self._latest.link)
        if self._latest.kind is PAUSE:  # the node is still to be visited
            return here
        if self._latest.kind is BACKTRACK:  # its next sibling follows
            return (*here[:-1], here[-1] + 1) if here else None
        return (*here, 0)

    def traced(self, spec: Spec) -> Cursor:
        return self


class CompiledCursor:
    """The twin of `PythonCursor` in C, which calls the tree's Python functions."""

    def __init__(self, spec: Spec, meter: Meter, start: Position, stop: Position | None) -> None:
        self._tree, self._meter, self._start = spec, meter, start
        self._walk = compiled_descent(spec, meter, None, start, stop)
        meter.set_max_dose(DOSE)

    def run(self) -> Walk:
        return self._walk

    def count(self, limit: int) -> Walk:
        while pause := self._walk.count(min(limit - self._meter.solutions, _MAX_QUOTA)):
            yield pause

    def position(self) -> Position | None:
        indices = self._walk.indices()
        if not indices:
            return None if indices is None else self._start
        if self._tree.forest:
            return tuple(indices)
        root, *rest = indices
        return tuple(rest) if root == 0 else None

    def traced(self, spec: Spec) -> Cursor:
        return self


def tree_cursor(
    spec: Spec, meter: Meter, start: Position | None = (), stop: Position | None = None
) -> Cursor:
    """A cursor that visits each node of the tree itself, and no model's engine."""
    if compiled.serves(spec) and start is not None:
        return CompiledCursor(spec, meter, start, stop)
    return PythonCursor(spec, meter, start, stop)


def cursor_at(
    spec: Spec, meter: Meter, start: Position | None = (), stop: Position | None = None
) -> Cursor:
    if spec.native and start is not None:
        return spec.native(meter, start, stop)
    return tree_cursor(spec, meter, start, stop)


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
    meter.set_max_dose(PLENTY)
    while meter.solutions < limit:
        found, depth = step(min(limit - meter.solutions, _MAX_QUOTA))
        meter.add_solutions(found)
        if depth < 0 or meter.solutions >= limit:
            return
        yield Event(PAUSE, depth=depth)


class NativeCursor:
    """The `Cursor` of an engine. `present` makes a state of one of its solutions."""

    def __init__(
        self, engine: Engine, present: Callable[[Any], object], meter: Meter, stop: Position | None
    ) -> None:
        self._engine, self._present, self._meter, self._stop = engine, present, meter, stop
        self.position = engine.position
        meter.set_max_dose(PLENTY)

    def run(self) -> Walk:
        engine, present = self._engine, self._present
        new_tuple = tuple.__new__  # `Event(...)` takes longer than C takes to find a solution
        while True:
            found, depth = self._step(1)
            if found:
                yield new_tuple(Event, (SOLUTION, present(engine.solution()), None, depth))
            elif depth < 0:
                return
            else:
                yield Event(PAUSE, depth=depth)

    def count(self, limit: int) -> Walk:
        return count_in_steps(self._step, self._meter, limit)

    def traced(self, spec: Spec) -> Cursor:
        return tree_cursor(spec, self._meter, self.position(), self._stop)

    def _step(self, quota: int) -> tuple[int, int]:
        fuel = self._meter.fuel
        left, found, depth, deepest = self._engine.run(fuel, quota)
        self._meter.spend(fuel - left)
        self._meter.reach(deepest)
        return found, depth
