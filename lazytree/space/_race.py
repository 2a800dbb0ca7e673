"""Choosing between a plain count and one that shares, by running both.

The plain count runs in C and keeps nothing. Sharing runs in Python and keeps every state, so it
wins by many orders of magnitude on some problems, and loses on others. Nothing tells them apart
beforehand. So the plain count goes first, and the model's `Attempt` at sharing gets a small part
of the time. That is a part of all the time that the plain count is expected to need, as random
probes estimate it at first, and as the attempt proves it later.

Time is reckoned in nodes and not by the clock, so a budget of nodes ends alike on every run.
"""

from collections.abc import Callable, Generator
from math import inf
from operator import methodcaller

from lazytree._core.cursors import counting
from lazytree._core.meter import NO_LIMIT, Meter
from lazytree._core.spec import Spec
from lazytree._core.walk import PAUSE, PAUSED, Event, Position, Walk
from lazytree.space._attempt import ROUND, Attempt, Work
from lazytree.space._index import Index
from lazytree.space._pausing import fuelled
from lazytree.space._plain import Plain
from lazytree.space._probing import Probes

SMALL_LIMIT = 1000  # A count that stops at so few solutions never tries to share.
HEAD_START = 2048  # nodes that the plain count visits before an attempt is made
_TURN = 2048  # nodes in a turn of the plain count, at first
PLAIN_SHARE = 16  # times as long as an attempt that shows no promise


class Race:
    """The `Index` of a tree that has `Spec.share`."""

    def __init__(self, spec: Spec, meter: Meter) -> None:
        self._tree, self._meter = spec, meter
        self._index: Index = Plain(spec, meter)
        self._decided = False
        self._attempt: Attempt | None = None
        self._steps: Work[Index | None] | None = None  # of the attempt
        self._probes = Probes(spec)
        self._plain_nodes = self._work = 0

    @property
    def size(self) -> int | None:
        return self._index.size

    @property
    def shares(self) -> bool:
        return self._index.shares or self._is_ahead()

    def walk(self, skip: int | None, traced: bool) -> Walk:
        return self._ask(methodcaller("walk", skip, traced), inf if skip is None else skip)

    def rank(self, position: Position) -> Walk:
        return self._ask(methodcaller("rank", position), 0)

    def count(self, limit: int | None) -> Walk:
        """Count into `meter.solutions`, up to a limit, and leave no bookmarks. This only pauses."""
        meter = self._meter
        plain = counting(self._tree, meter, NO_LIMIT if limit is None else limit)
        if not self._tree.share or (limit is not None and limit <= SMALL_LIMIT):
            yield from plain
            return
        wanted = inf if limit is None else limit
        for pause in self._against(plain, wanted):
            if meter.solutions >= wanted:  # the attempt has found enough
                break
            yield pause
        if self._index.shares:
            yield from self._count_shared(limit)
        meter.set_solutions(int(min(meter.solutions, wanted)))

    def _count_shared(self, limit: int | None) -> Walk:
        skip = None if limit is None or self.size is not None else limit
        for event in self._index.walk(skip, False):
            if event.kind is not PAUSE:  # so it has passed `limit` solutions
                return
            yield event

    def _ask(self, request: Callable[[Index], Walk], wanted: float) -> Walk:
        if not (yield from self._against(request(self._index), wanted)):
            yield from request(self._index)

    def _against(self, walk: Walk, wanted: float) -> Generator[Event, None, bool]:
        """Take turns between a walk of the present index and the attempt.

        The walk must pass `wanted` solutions, if there are so many. Return whether it came to its
        end, rather than being overtaken.
        """
        meter, index = self._meter, self._index
        while True:
            yield from self._attempts_turn(wanted)
            if self._index is not index:
                return False
            if self._decided:
                yield from walk
                return True
            meter.ration(max(_TURN, self._plain_nodes // 32))
            before = meter.visited
            event = next(walk, None)
            self._plain_nodes += meter.visited - before
            if event is None:
                return True
            yield event
            if event.kind is not PAUSE:  # the counting is over, and what remains is to list
                yield from walk
                return True

    def _attempts_turn(self, wanted: float) -> Walk:
        meter, found = self._meter, self._meter.solutions
        while attempt := self._due(wanted):
            work = self._advance(attempt)
            meter.set_solutions(max(found, attempt.solutions))
            yield from meter.charge(work)
            yield PAUSED
        meter.set_solutions(found)  # the plain count goes on from its own number
        yield from fuelled(meter)

    def _due(self, wanted: float) -> Attempt | None:
        """The attempt, if it has time in hand."""
        if self._decided or self._plain_nodes < HEAD_START:
            return None
        if self._attempt is None:
            assert self._tree.share
            self._attempt = self._tree.share.attempt(self._tree, self._meter)
        attempt = self._attempt
        if self._is_ahead() and attempt.covered < wanted:
            return attempt
        needed = max(self._plain_nodes, min(max(attempt.covered, self._probes.nodes), wanted))
        return attempt if self._work * attempt.price * PLAIN_SHARE <= needed else None

    def _is_ahead(self) -> bool:
        """Has the attempt counted more than the plain count could have in the same time?"""
        attempt = self._attempt
        return attempt is not None and attempt.covered > self._work * attempt.price

    def _advance(self, attempt: Attempt) -> int:
        """Take the attempt one round further, perhaps to its verdict. Return the work done."""
        # An exception such as Ctrl-C ends a generator, so the next round must start another.
        steps, self._steps = self._steps or self._running(attempt), None
        work = 0
        try:
            while work < ROUND:
                work += next(steps)
            self._steps = steps
        except StopIteration as verdict:
            self._index = verdict.value or self._index
            self._decided, self._attempt = True, None
        self._work += work
        return work

    def _running(self, attempt: Attempt) -> Work[Index | None]:
        yield from self._probes.run()
        return (yield from attempt.run())
