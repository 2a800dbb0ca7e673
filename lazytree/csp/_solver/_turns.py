"""How time is shared between our own search and the SAT solver.

The SAT solver is at its best where the clauses are hardly larger than the constraints, as with
noughts and ones. Where one variable in one constraint takes dozens of clauses, as in a sum of
digits, our propagators usually win. So its share of the time follows that ratio.
"""

from collections.abc import Callable
from math import inf
from time import perf_counter
from typing import NamedTuple

from lazytree._core.meter import Meter
from lazytree._core.walk import PAUSE, Walk
from lazytree.csp._solver._cadical import extension

_HEAD_START = 0.004  # seconds before we so much as estimate the size of the encoding
_SECONDS_A_CLAUSE, _SECONDS_A_PLACE = 1.5e-6, 5e-6  # that encoding takes
_MAX_CLAUSES = 5_000_000  # which take about a gigabyte
_EVEN = 8  # clauses for each place, at which the two get equal time
_LEAST_SHARE, _MOST_SHARE = 1 / 8, 4  # of the SAT solver, for each second of ours


class Size(NamedTuple):
    clauses: int  # roughly
    places: int  # the variables of all the constraints, each as often as it is in one


class Turns:
    """Ours starts. The SAT solver joins in once ours has gone as long without a solution as
    encoding would take, and its own share is enough to pay for that.

    Only our own nodes count against `max_nodes`, which thereby bounds the time of both.
    """

    _ours = _theirs = 0.0  # the seconds that each has had
    _start: float | None = None  # the seconds of ours at which the SAT solver joins in
    _share = 1.0

    def take(
        self,
        ours: Walk,
        theirs: Walk,
        meter: Meter,
        size: Callable[[], Size],
        is_wanted: Callable[[], bool],
    ) -> Walk:
        """The events of both walks, until either ends. Theirs moves only while it is wanted."""
        began, solutions = perf_counter(), meter.solutions
        for event in ours:
            if event.kind is not PAUSE:
                yield event
                continue
            self._ours += perf_counter() - began
            if meter.solutions != solutions:
                self._ours = self._theirs = 0.0
            yield event
            while self._is_their_turn(size) and is_wanted():
                began = perf_counter()
                step = next(theirs, None)
                self._theirs += perf_counter() - began
                if step is None:
                    return
                yield step._replace(depth=event.depth)
            began, solutions = perf_counter(), meter.solutions

    def _is_their_turn(self, size: Callable[[], Size]) -> bool:
        if self._ours < _HEAD_START or self._theirs > self._ours * self._share:
            return False
        if self._start is None:
            clauses, places = size()
            self._share = min(max(_EVEN * places / (clauses + 1), _LEAST_SHARE), _MOST_SHARE)
            cost = clauses * _SECONDS_A_CLAUSE + places * _SECONDS_A_PLACE
            self._start = cost / min(self._share, 1) if clauses <= _MAX_CLAUSES else inf
        return self._ours >= self._start and extension() is not None
