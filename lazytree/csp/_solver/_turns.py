"""How time is shared between our own search and the SAT solver.

The SAT solver is at its best where the clauses are hardly larger than the constraints, as with
noughts and ones. Where one variable in one constraint takes dozens of clauses, as in a sum of
digits, our propagators usually win. So its share of the time follows that ratio.
"""

from collections.abc import Callable, Sequence
from math import inf
from time import perf_counter

from lazytree._core.meter import Meter
from lazytree._core.walk import PAUSE, Walk
from lazytree.csp._propagators._base import Propagator
from lazytree.csp._solver._cadical import extension
from lazytree.csp._solver._formula import Formula

_HEAD_START = 0.004  # seconds before we so much as estimate the size of the encoding
_SECONDS_A_CLAUSE, _SECONDS_A_PLACE = 1.5e-6, 5e-6  # that encoding takes
_MAX_CLAUSES = 5_000_000  # which take about a gigabyte
_EVEN = 8  # clauses for each place, at which the two get equal time
_LEAST_SHARE, _MOST_SHARE = 1 / 8, 4  # of the SAT solver, for each second of ours


class Turns:
    """Ours starts. The SAT solver joins in once ours has gone as long without a solution as
    encoding would take, and its own share is enough to pay for that.

    Only our own nodes count against `max_nodes`, which thereby bounds the time of both.
    """

    _ours = _theirs = 0.0  # the seconds that each has had
    _start: float | None = None  # the seconds of ours at which the SAT solver joins in
    _share = 1.0

    def __init__(self, formula: Formula) -> None:
        self._formula = formula

    def take(
        self,
        ours: Walk,
        theirs: Walk,
        meter: Meter,
        is_wanted: Callable[[], bool],
        extra: Sequence[Propagator] = (),
    ) -> Walk:
        """The events of both walks, until either ends. Theirs moves only while it is wanted.

        `extra` is what this question adds to the formula.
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
            while self._is_their_turn(extra) and is_wanted():
                began = perf_counter()
                step = next(theirs, None)
                self._theirs += perf_counter() - began
                if step is None:
                    return
                yield step._replace(depth=event.depth)
            began, solutions = perf_counter(), meter.solutions

    def _is_their_turn(self, extra: Sequence[Propagator]) -> bool:
        if self._ours < _HEAD_START or self._theirs > self._ours * self._share:
            return False
        if self._start is None:
            clauses, places = self._formula.size(extra)
            self._share = min(max(_EVEN * places / (clauses + 1), _LEAST_SHARE), _MOST_SHARE)
            cost = clauses * _SECONDS_A_CLAUSE + places * _SECONDS_A_PLACE
            self._start = cost / min(self._share, 1) if clauses <= _MAX_CLAUSES else inf
        has_room = self._formula.clauses <= _MAX_CLAUSES
        return self._ours >= self._start and has_room and extension() is not None
