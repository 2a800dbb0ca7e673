"""The tree's walk in Python, which like csp_walk.h leaves subtrees that the solver shows empty.

When the walk has long found nothing, it asks whether the highest node in doubt has any solution.
It goes on meanwhile, so that it advances even if it is saved and resumed before any answer comes.
"""

from collections.abc import Callable
from math import inf
from typing import Any

from lazytree._core.cursors import PythonCursor
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.visited import classifier
from lazytree._core.walk import PAUSE, REJECT, SOLUTION, Event, Kind, Link, Position, Walk, lineage
from lazytree.csp._propagators._base import Masks
from lazytree.csp._solver._solve import solve
from lazytree.csp._tree._assignment import Assignment
from lazytree.csp._tree._network import Network

_PATIENCE = 128  # failures without a solution, after which the solver is asked
_SOLVER_TURN, _WALK_TURN = 64, 8  # the nodes that it then gets, for so many failures of the walk


class SkippingCursor(PythonCursor):
    def __init__(
        self,
        spec: Spec,
        meter: Meter,
        span: tuple[Position, Position | None],
        network: Network,
        masks_of: Callable[[Any], Masks],
    ) -> None:
        super().__init__(spec, meter, *span, self._examine)
        self._network, self._masks_of = network, masks_of
        self._tests = classifier(spec)
        self._turn = _PATIENCE
        self._fruitful = 0  # so many ancestors, from the root, have a solution under them
        self._question: tuple[Walk, Meter] | None = None  # about the one after those
        self._witnesses: list[Assignment] = []
        self._empty = inf  # the depth of an ancestor that has none

    def run(self) -> Walk:
        for event in super().run():
            yield event
            if event.kind is PAUSE and self._turn <= 0 and event.depth <= self._empty:
                self._turn = _WALK_TURN
                yield from self._consult(event)

    def _examine(self, link: Link) -> Kind:
        depth = link.depth
        if depth > self._empty:
            return REJECT
        self._empty, kind = inf, self._tests(link)
        if kind is SOLUTION:
            self._fruitful, self._question, self._turn = depth, None, _PATIENCE
        elif depth <= self._fruitful:
            self._fruitful, self._question = depth, None
        if kind is REJECT:
            self._turn -= 1
            if self._turn <= 0:
                self._meter.drain()  # so that the walk pauses
        return kind

    def _consult(self, pause: Event) -> Walk:
        """Give the solver its turn. Its pauses are the walk's, which hold the position."""
        ancestors = lineage(pause.link)[:-1]
        for _ in range(_SOLVER_TURN):
            if self._fruitful >= len(ancestors):
                return
            if not self._question:
                masks, own = self._masks_of(ancestors[self._fruitful].node), Meter()
                if self._witnesses and self._within(self._witnesses[-1], masks):
                    self._fruitful += 1
                    continue
                del self._witnesses[:-1]
                self._question = solve(self._network, masks, own, 1, self._witnesses), own
            walk, own = self._question
            own.refuel(1)
            answered = next(walk, None) is None
            self._meter.spend(1)
            if not self._meter.fuel or own.fuel:  # the latter: it paused within a long node
                yield pause
            if answered:
                self._question = None
                if not own.solutions:
                    self._empty = self._fruitful
                    return
                self._fruitful += 1

    def _within(self, solution: Assignment, masks: Masks) -> bool:
        each = zip(self._network.domains, solution.values(), masks, strict=True)
        return all(mask >> domain.bit[value] & 1 for domain, value, mask in each)
