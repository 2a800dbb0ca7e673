"""How time is shared between our own search and the SAT solver.

Two things are decided, once, from an estimate of the clauses that would state the problem.

The *share* is the SAT solver's seconds for each second of ours. It does best where a constraint
takes few clauses, and our propagators do best where it takes many. The measure of that is the
*bulk*: the clauses for each variable of each constraint. The share is 8 divided by the bulk, within
limits. A Slitherlink has a bulk of 2 or 3, and so a share of about 3. A sum of nine digits has a
bulk of hundreds, and so the least share, 1/8.

The *start* is how long our search runs alone: as long as encoding would take, so that a problem
that we solve quickly never pays for clauses. With a share of 1/8 it is eight times that, so that
the encoding, too, fits within the share.
"""

from collections.abc import Callable, Sequence
from math import inf
from time import perf_counter

from lazytree._core.meter import Meter
from lazytree._core.walk import PAUSE, Walk
from lazytree.csp._propagators._base import Propagator
from lazytree.csp._solver._cadical import extension
from lazytree.csp._solver._formula import Formula, Size

_HEAD_START = 0.01  # seconds before we so much as estimate the size of the encoding
_SECONDS_PER_CLAUSE, _SECONDS_PER_OCCURRENCE = 1.5e-6, 5e-6  # that encoding takes
_MAX_CLAUSES = 5_000_000  # which take about a gigabyte
_EVEN_BULK = 8  # at which the two get equal time
_LEAST_SHARE, _MOST_SHARE = 1 / 8, 4


class Turns:
    """Slices time between the backtracker, which is "ours", and the SAT solver, which is "theirs".

    Their times are counted from the latest solution, since a search that finds some needs no help.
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
            size = self._formula.size(extra)
            self._share, self._start = _share(size), _start(size)
        has_room = self._formula.clauses <= _MAX_CLAUSES
        return self._ours >= self._start and has_room and extension() is not None


def _share(size: Size) -> float:
    bulk = (size.clauses + 1) / (size.occurrences or 1)
    return min(max(_EVEN_BULK / bulk, _LEAST_SHARE), _MOST_SHARE)


def _start(size: Size) -> float:
    if size.clauses > _MAX_CLAUSES:
        return inf
    encoding = size.clauses * _SECONDS_PER_CLAUSE + size.occurrences * _SECONDS_PER_OCCURRENCE
    return encoding / min(_share(size), 1)
