"""Solutions in whatever order is quickest: our own search and the SAT solver take turns.

Each of the two would find every solution by itself, so the first to finish ends the question.
"""

from collections.abc import Callable, Sequence
from typing import Any

from lazytree._core.meter import Meter
from lazytree._core.walk import PAUSE, PAUSED, SOLUTION, Event, Walk
from lazytree.csp._pausing import Pausing
from lazytree.csp._propagators._base import Masks, Propagator
from lazytree.csp._solver._backtracker import Backtracker, counted
from lazytree.csp._solver._formula import Formula
from lazytree.csp._solver._turns import Turns
from lazytree.csp._tree._assignment import Assignment, assignment
from lazytree.csp._tree._network import Network
from lazytree.csp._tree._nodes import Present

_FEW = 64  # solutions of our own, after which the SAT solver is no help


class Solver:
    """Answers questions about one compiled network, and keeps what it learns from each.

    A question may narrow the masks, and add `extra` propagators that hold for it alone.
    """

    def __init__(self, network: Network, masks: Masks, meter: Meter) -> None:
        self._network, self._masks, self._meter = network, masks, meter
        self._ours, self._formula = Backtracker(), Formula(network, masks)
        self._turns = Turns(self._formula)

    def first(
        self,
        within: Masks | None = None,
        extra: Sequence[Propagator] = (),
        prefer: Masks | None = None,
    ) -> Pausing[Assignment | None]:
        """Any solution, or None if there is none. Our search tries the values in `prefer` first."""
        for event in self.solutions(within, extra, prefer):
            if event.kind is SOLUTION:
                solution: Assignment = event.node
                return solution
            yield event
        return None

    def solutions(
        self,
        within: Masks | None = None,
        extra: Sequence[Propagator] = (),
        prefer: Masks | None = None,
    ) -> Walk:
        """Every solution, once. Each search skips those that the other has already given."""
        network, masks = self._with(extra), within or self._masks
        by_us, by_them = set[tuple[Any, ...]](), set[tuple[Any, ...]]()

        def ours() -> Walk:
            for event in self._ours.solutions(network, masks, self._meter, prefer):
                if event.kind is SOLUTION and (by_them or len(by_us) < _FEW):
                    values = tuple(event.node.values())
                    if len(by_us) < _FEW:
                        by_us.add(values)
                    if values in by_them:
                        continue
                yield event

        def theirs() -> Walk:
            for event in self._formula.solutions(masks, extra):
                if event.kind is SOLUTION:
                    solution = assignment(network, event.node)
                    by_them.add(values := tuple(solution.values()))
                    event = PAUSED if values in by_us else Event(SOLUTION, solution)
                yield event

        return self._in_turns(ours(), theirs(), extra, lambda: len(by_us) < _FEW)

    def count(self, limit: int, extra: Sequence[Propagator] = ()) -> Walk:
        """Add the solutions to `meter.solutions`, until that is `limit`. This only pauses."""
        meter, before = self._meter, self._meter.solutions

        def theirs() -> Walk:
            own = Meter()
            yield from counted(self._formula.solutions(self._masks, extra), own, limit - before)
            meter.set_solutions(before + own.solutions)

        ours = self._ours.count(self._with(extra), self._masks, meter, limit)
        return self._in_turns(ours, theirs(), extra, lambda: meter.solutions < before + _FEW)

    def _with(self, extra: Sequence[Propagator]) -> Network:
        return self._network.with_propagators(extra) if extra else self._network

    def _in_turns(
        self, ours: Walk, theirs: Walk, extra: Sequence[Propagator], is_wanted: Callable[[], bool]
    ) -> Walk:
        if self._meter.is_late():  # a run of quick questions might never pause
            yield PAUSED
        yield from self._turns.take(ours, theirs, self._meter, is_wanted, extra)


def solve(
    network: Network, masks: Masks, meter: Meter, limit: int, found: list[Assignment] | None = None
) -> Walk:
    """Add the solutions within these masks to `meter.solutions`, until that is `limit`, and to
    `found`. This only pauses. Which solutions come first depends on the engine."""
    if meter.solutions >= limit:
        return
    yield from network.compile()
    solver = Solver(network, masks, meter)
    if found is None:
        yield from solver.count(limit)
    else:
        yield from counted(solver.solutions(), meter, limit, found)


def in_any_order(network: Network, masks: Masks, present: Present, meter: Meter) -> Walk:
    yield from network.compile()
    for event in Solver(network, masks, meter).solutions():
        yield event if event.kind is PAUSE else event._replace(node=present(event.node))
