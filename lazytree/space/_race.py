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
_DENSE = 8  # Solutions are dense if the plain count finds one in so many nodes, or fewer.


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
        """The attempt, if it has used less than its part of the plain count's expected time."""
        if (attempt := self._attempt) is None:
            return None
        # The plain count can stop at the solution that is wanted, and needs a node for each.
        to_visit = min(attempt.estimate or self._nodes_by_depth(), wanted)
        expected = max(self._plain_nodes, to_visit)
        return attempt if self._work * attempt.price * PLAIN_SHARE <= expected else None

    def _nodes_by_depth(self) -> int:
        """A first guess at the size of the tree, until the attempt has an estimate of its own.

        Without it, an attempt would make its estimate on a sixteenth of the time, even where the
        plain count is plainly hopeless, as it is for 100 free variables.

        Where solutions are dense, few branches fail, and so the tree grows exponentially with its
        depth. To err on the low side, we suppose that two levels in three have two children, and
        the third has one. Where they are sparse the depth says nothing, and the guess is 0.
        """
        meter = self._meter
        if self._plain_nodes > _DENSE * meter.solutions:
            return 0
        branching_levels = 2 * meter.max_depth // 3
        return 1 << branching_levels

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
