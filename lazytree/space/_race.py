"""A race between enumeration, the plain count, and a count that caches equal subproblems.

The plain count is quick for each node and keeps nothing. Sharing is slow and keeps every state, so
it wins by many orders of magnitude on some problems, and loses on others. Nothing tells them apart
beforehand. So the plain count goes first, and the model's `Attempt` at sharing gets a small part
of the time that the plain count is expected to need. As the attempt learns how large the tree is,
that part grows, and where the plain count is hopeless the attempt has all the time.

Turns are measured in nodes, so the race is deterministic if the plain count is. A CSP's is not,
once the SAT solver joins in.
"""

from collections.abc import Callable, Generator
from itertools import takewhile
from math import inf
from operator import methodcaller

from lazytree._core.cursors import counting
from lazytree._core.meter import NO_LIMIT, Meter
from lazytree._core.spec import Spec, may_share
from lazytree._core.walk import PAUSE, PAUSED, Event, Position, Walk
from lazytree.space._attempt import ROUND, Attempt, Work
from lazytree.space._index import Index
from lazytree.space._pausing import fuelled
from lazytree.space._plain import Plain

HEAD_START = 2048  # nodes that the plain count visits before an attempt is made
PLAIN_SHARE = 16  # The attempt gets one part in so many of the plain count's expected time.
_TURN = 2048  # nodes in a turn of the plain count, at first
_DENSE = 8  # nodes for each solution, up to which most branches are taken to have one


class Race:
    """The `Index` of a tree that has `Spec.share`."""

    def __init__(self, spec: Spec, meter: Meter) -> None:
        self._tree, self._meter = spec, meter
        self._index: Index = Plain(spec, meter)
        self._decided = False
        self._attempt: Attempt | None = None
        self._steps: Work[Index | None] | None = None  # of the attempt
        self._plain_nodes = self._work = 0

    @property
    def size(self) -> int | None:
        return self._index.size

    @property
    def shares(self) -> bool:
        return self._index.shares or self._due(inf) is not None

    def walk(self, skip: int | None, traced: bool) -> Walk:
        return self._ask(methodcaller("walk", skip, traced), inf if skip is None else skip)

    def rank(self, position: Position) -> Walk:
        return self._ask(methodcaller("rank", position), inf)

    def count(self, limit: int | None) -> Walk:
        """Count into `meter.solutions`, up to a limit, and leave no bookmarks. This only pauses."""
        meter = self._meter
        plain = counting(self._tree, meter, NO_LIMIT if limit is None else limit)
        if not self._tree.share or not may_share(limit):
            yield from plain
        elif not (yield from self._against(plain, inf if limit is None else limit)):
            # The index counts while it skips `limit` solutions, so stop at the first it yields.
            walk = self._index.walk(limit if self.size is None else None, False)
            yield from takewhile(lambda event: event.kind is PAUSE, walk)
            if limit is not None:
                meter.set_solutions(min(meter.solutions, limit))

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
                break
            meter.ration(max(_TURN, self._plain_nodes // 32))
            before = meter.visited
            event = next(walk, None)
            self._plain_nodes += meter.visited - before
            if event is None:
                return True
            yield event
            if event.kind is not PAUSE:  # the counting is over, and what remains is to list
                break
        yield from walk
        return True

    def _attempts_turn(self, wanted: float) -> Walk:
        if self._attempt is None and not self._decided and self._plain_nodes >= HEAD_START:
            assert self._tree.share
            self._attempt = self._tree.share.attempt(self._tree, self._meter)
        while attempt := self._due(wanted):
            yield from self._meter.charge(self._advance(attempt))
            yield PAUSED
        yield from fuelled(self._meter)

    def _due(self, wanted: float) -> Attempt | None:
        """The attempt, if it has time in hand."""
        if (attempt := self._attempt) is None:
            return None
        expected = max(self._plain_nodes, min(attempt.estimate or self._guess(), wanted))
        return attempt if self._work * attempt.price * PLAIN_SHARE <= expected else None

    def _guess(self) -> int:
        """The size of the tree by its depth, for as long as the attempt has nothing to go by.

        If solutions are dense, we suppose a branching factor of 2 at two thirds of the levels.
        """
        meter = self._meter
        is_dense = meter.solutions * _DENSE >= self._plain_nodes
        return 2 ** (2 * meter.max_depth // 3) if is_dense else 0

    def _advance(self, attempt: Attempt) -> int:
        """Take the attempt one round further, perhaps to its verdict. Return the work done."""
        # An exception such as Ctrl-C ends a generator, so the next round must start another.
        steps, self._steps = self._steps or attempt.run(), None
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
