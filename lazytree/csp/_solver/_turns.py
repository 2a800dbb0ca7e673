"""How time is shared between our own search and the SAT solver.

The SAT solver does best on compact encodings, such as those of Boolean variables. Our propagators
usually win on large ones, such as those of sums. So its share is inversely proportional to the
number of clauses for each occurrence of a variable in a constraint.
"""

from collections.abc import Callable, Sequence
from math import inf
from time import perf_counter

from lazytree._core.meter import Meter
from lazytree._core.walk import PAUSE, Walk
from lazytree.csp._propagators._base import Propagator
from lazytree.csp._solver._cadical import extension
from lazytree.csp._solver._formula import Formula

_HEAD_START = 0.01  # seconds before we so much as estimate the size of the encoding
_SECONDS_PER_CLAUSE, _SECONDS_PER_OCCURRENCE = 1.5e-6, 5e-6  # that encoding takes
_MAX_CLAUSES = 5_000_000  # which take about a gigabyte
_CLAUSES_AT_EQUAL_SHARES = 8  # for each occurrence
_LEAST_SHARE, _MOST_SHARE = 1 / 8, 4  # the SAT solver's seconds for each second of ours


class Turns:
    """Slices time between the backtracker, which is "ours", and the SAT solver, which is "theirs".

    The backtracker runs alone until its time since the last solution reaches the estimated time to
    encode. If the SAT solver's share is under one, it waits until that share would pay for this.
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
            clauses, occurrences = self._formula.size(extra)
            share = _CLAUSES_AT_EQUAL_SHARES * occurrences / (clauses + 1)
            self._share = min(max(share, _LEAST_SHARE), _MOST_SHARE)
            cost = clauses * _SECONDS_PER_CLAUSE + occurrences * _SECONDS_PER_OCCURRENCE
            self._start = cost / min(self._share, 1) if clauses <= _MAX_CLAUSES else inf
        has_room = self._formula.clauses <= _MAX_CLAUSES
        return self._ours >= self._start and has_room and extension() is not None
