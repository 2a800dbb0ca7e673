"""The tree's walk in Python, which like csp_walk.h leaves subtrees that the solver shows empty.

When the walk has long found nothing, it asks whether the highest node in doubt has any solution.
It goes on meanwhile, so that it advances even if it is saved and resumed before any answer comes.
"""

from collections.abc import Callable
from math import inf
from operator import and_
from typing import Any

from lazytree._core.cursors import PythonCursor
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.visited import classifier
from lazytree._core.walk import PAUSE, REJECT, SOLUTION, Event, Kind, Link, Position, Walk, lineage
from lazytree.csp._propagators._base import Masks
from lazytree.csp._solver._backtracker import Backtracker
from lazytree.csp._solver._engine import masks_of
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
        node_masks: Callable[[Any], Masks],
    ) -> None:
        super().__init__(spec, meter, *span, self._examine)
        self._network, self._node_masks = network, node_masks
        self._tests = classifier(spec)
        self._turn = _PATIENCE
        self._fruitful = 0  # the length of the path that is known to lead to a solution
        self._question: tuple[Walk, Meter] | None = None  # about the next node on that path
        self._witness: Masks | None = None  # the latest solution that a solver found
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

    def doubt(self) -> Masks | None:
        """The masks of the highest ancestor that is not known to have a solution, if any."""
        if self._latest is None or self._latest.depth > self._empty:
            return None
        ancestors = lineage(self._latest.link)[:-1]
        for ancestor in ancestors[self._fruitful :]:
            masks = self._node_masks(ancestor.node)
            if self._witness is None or not all(map(and_, self._witness, masks)):
                return masks
            self._fruitful += 1
        return None

    def answer(self, solution: Masks | None) -> None:
        """Learn of a solution within those masks, or that there is none."""
        self._question = None
        if solution is None:
            self._empty = self._fruitful
        else:
            self._fruitful, self._witness = self._fruitful + 1, solution

    def _consult(self, pause: Event) -> Walk:
        """Give the solver its turn. Its pauses are the walk's, which hold the position."""
        for _ in range(_SOLVER_TURN):
            if not self._question:
                if (masks := self.doubt()) is None:
                    return
                own = Meter()
                self._question = Backtracker().solutions(self._network, masks, own), own
            walk, own = self._question
            own.refuel(1)
            event = next(walk, None)
            self._meter.spend(1)
            if event is None or event.kind is SOLUTION:
                self.answer(event and masks_of(self._network, event.node))
            if not self._meter.fuel or own.fuel:  # the latter: it paused within a long node
                yield pause
