"""How time is shared between our own search and the SAT solver."""

from collections.abc import Callable
from time import perf_counter

from lazytree._core.meter import Meter
from lazytree._core.walk import PAUSE, Walk
from lazytree.csp._solver._cadical import extension

_HEAD_START = 0.003  # seconds before we so much as estimate what encoding would cost


class Turns:
    """Ours starts. Once it has gone as long without a solution as encoding would take, the SAT
    solver gets as much time as ours has had. So neither can make the other much over twice as slow.

    Only our own nodes count against `max_nodes`, which thereby bounds the time of both.
    """

    _ours = _theirs = 0.0  # seconds
    _cost: float | None = None

    def take(
        self,
        ours: Walk,
        theirs: Walk,
        meter: Meter,
        cost: Callable[[], float],
        is_wanted: Callable[[], bool],
    ) -> Walk:
        """The events of both walks, until either ends. Theirs moves only while it is wanted.

        `cost` estimates the seconds that encoding would take.
        """
        began, solutions = perf_counter(), meter.solutions
        for event in ours:
            if event.kind is not PAUSE:
                yield event
                continue
            self._ours += perf_counter() - began
            if meter.solutions != solutions:
                self._ours = self._theirs = 0.0
            yield event
            while self._is_their_turn(cost) and is_wanted():
                began = perf_counter()
                step = next(theirs, None)
                self._theirs += perf_counter() - began
                if step is None:
                    return
                yield step._replace(depth=event.depth)
            began, solutions = perf_counter(), meter.solutions

    def _is_their_turn(self, cost: Callable[[], float]) -> bool:
        if self._ours < max(self._theirs, _HEAD_START):
            return False
        if self._cost is None:
            self._cost = cost()
        return self._ours >= self._cost and extension() is not None
