"""Evidence that a tree is the one that was searched: stretches of the search, to be run again.

Functions cannot be compared, and their code says too much: a comment or a cache changes no
count. So a file holds *witnesses*: where some stretches begin, and a digest of what each met.
"""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from heapq import heappushpop
from itertools import count, islice
from random import Random
from time import perf_counter, sleep
from typing import Any, NamedTuple

from more_itertools import interleave_longest, repeatfunc, unique_everseen

from lazytree._core.cursors import PythonCursor
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.walk import BACKTRACK, PAUSE, Event, Link, Position
from lazytree._support.functions import always
from lazytree.scale._describing import describe
from lazytree.scale._spans import Ledger, Span

# The seconds allowed for each state. A slow tree gets fewer states, so it is no slower to check.
_PACE = 2e-5
_STALLS = 8  # the longest intervals of that time, which are not counted
_HEAD = 400  # states at the start of a tree, which are witnessed even if nothing is counted
_DESCENTS = 100
_AFTER_MARK = 20  # states
_WIDE = 1000  # children that a descent chooses among
_DESCRIBED = 16  # a stretch describes this many states, and then one in so many
_CLOCK_TICKS = (0.02, 1.0)  # seconds in which a fine clock, and a coarse one, is sure to move


class Witness(NamedTuple):
    """A stretch of a depth-first search."""

    start: Position
    length: int  # in states; more than there were, if it ran to the end of the tree
    digest: str  # of each state's kind, depth and index, and the descriptions of some
    shape: str | None = None  # the same without the descriptions; older files lack it


class _CutShort(Exception):
    """A stretch ends here, though the tree goes on."""


class Evidence(NamedTuple):
    layers: int | None  # of mutable objects that descriptions go through; None: no descriptions
    marked: list[Witness]  # at the ledger's marks
    others: list[Witness]

    def fits(self, tree: Spec) -> bool:
        """Does every stretch go as it did, but for states that change with the time?"""
        differing = None
        for stored in [*self.others, *self.marked]:
            today = self._replayed(tree, stored)
            if today.digest != stored.digest:
                if today.shape != stored.shape:
                    return False
                differing = differing or today
        return differing is None or self._changes_with_time(tree, differing)

    def _replayed(self, tree: Spec, witness: Witness) -> Witness:
        visits = _visits(tree, witness.start)
        return _witness(tree, self.layers, witness.start, witness.length, visits)

    def _changes_with_time(self, tree: Spec, witness: Witness) -> bool:
        """States that hold a clock reading differ from one walk to the next, with no edit."""
        for seconds in _CLOCK_TICKS:
            sleep(seconds)
            if self._replayed(tree, witness).digest != witness.digest:
                return True
        return False


class _Stopwatch:
    """The seconds since it was made, less the few longest intervals between its readings.

    Those are more often a garbage collection, or the turn of another process, than the tree's own
    work. If they counted, one of them could leave a file with almost no witnesses.
    """

    def __init__(self) -> None:
        self._read_at, self._seconds = perf_counter(), 0.0
        self._longest = [0.0] * _STALLS  # a heap

    def __call__(self) -> float:
        before, self._read_at = self._read_at, perf_counter()
        self._seconds += heappushpop(self._longest, self._read_at - before)
        return self._seconds


class _Gatherer:
    """Makes witnesses of what a ledger has counted, within some seconds."""

    def __init__(self, tree: Spec, ledger: Ledger, seconds: float) -> None:
        self._tree, self._seconds, self._elapsed = tree, seconds, _Stopwatch()
        self.is_counted = partial(_is_counted, sorted(ledger.pending, key=lambda span: span.start))
        self.layers = _steady_layers(tree, self._visits(()), self._visits(()), self._timer(0.1))

    def is_late(self) -> bool:
        return self._elapsed() > self._seconds

    def witness(
        self, start: Position, length: int, share: float, within: Callable[[Position], bool]
    ) -> list[Witness]:
        """One witness, made in a share of the time, or none if the tree raises."""
        is_over = self._timer(share)

        def may_go_on(position: Position) -> bool:
            return within(position) and not is_over()

        try:
            visits = self._visits(start)
            return [_witness(self._tree, self.layers, start, length, visits, may_go_on)]
        except Exception:  # the search itself will meet it, if it gets there
            return []

    def descents(self) -> Iterator[Position]:
        """Random places in what was counted."""
        descend = partial(_descent, self._tree, Random(0), self.is_counted, self.is_late)
        return repeatfunc(descend, _DESCENTS)

    def _timer(self, share: float) -> Callable[[], bool]:
        """A function that tells if this share of the time has passed since now."""
        end = self._elapsed() + share * self._seconds
        return lambda: self._elapsed() > end

    def _visits(self, start: Position) -> Iterator[Event]:
        return _visits(self._tree, start, self._is_too_slow if self._tree.prepare else None)

    def _is_too_slow(self, link: Link) -> bool:
        """When time is up, give up on a node's set-up, unless the ledger has counted the node."""
        return self.is_late() and not self.is_counted(self._tree.position(link))


def gather(tree: Spec, ledger: Ledger, states: int) -> Evidence:
    """Witnesses of about so many states, spread over what the ledger has counted.

    They are made in the order of their worth: the head of the tree; all that was counted, if that
    is little enough; and otherwise short stretches, until the time is up. Each has a share of the
    time, so that a slow tree's witnesses are spread as widely as a quick one's.
    """
    gatherer = _Gatherer(tree, ledger, states * _PACE)
    counted = partial(gatherer.witness, within=gatherer.is_counted)
    head_share = 0.7 if 0 < ledger.nodes <= _HEAD else 0.1
    marked, others = [], gatherer.witness((), _HEAD, head_share, always)
    if _HEAD < ledger.nodes <= states:
        others += counted((), states + 1, 0.6)
    starts: Iterable[Position] = ledger.marks
    is_whole = len(ledger.pending) < 2 and any(each.length >= ledger.nodes for each in others)
    if not is_whole:
        starts = interleave_longest([*_near_the_front(ledger), *ledger.marks], gatherer.descents())
    for start in unique_everseen(starts):
        if start in ledger.marks:
            marked += counted(start, _AFTER_MARK, 0.01)
        else:
            others += counted(start, min(states, ledger.nodes) // _DESCENTS + 1, 0.01)
        if gatherer.is_late():
            break
    return Evidence(gatherer.layers, marked, others)


def _near_the_front(ledger: Ledger) -> list[Position]:
    """Where the search goes on, which matters most; and its parent, often the latest solution."""
    if not ledger.pending:
        return []
    front = ledger.pending[0].start
    return [front, front[:-1]]


def _witness(
    tree: Spec,
    layers: int | None,
    start: Position,
    length: int,
    visits: Iterator[Event],
    may_go_on: Callable[[Position], bool] | None = None,
) -> Witness:
    """Digest up to `length` visits. The lines are part of the file format, and never change."""
    shapes: list[str] = []
    lines: list[str] = []
    position = start
    try:
        for n, (kind, node, link, depth) in enumerate(islice(visits, length)):
            assert link is not None
            description = ""
            if layers is not None and (n < _DESCRIBED or n % _DESCRIBED == 0):
                description = _described(tree, node, depth, layers, [])
            shapes.append(f"{kind} {depth} {link.index}")
            lines.append(f"{shapes[-1]} {description}")
            if may_go_on:
                level = depth + 1 if tree.forest else depth  # the length of the node's position
                position = (*position[: level - 1], link.index) if level else ()
                if not may_go_on(position):
                    raise _CutShort
    except _CutShort:
        length = len(lines)
    return Witness(start, length, _digest(lines), _digest(shapes))


def _digest(lines: list[str]) -> str:
    return sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]


def _visits(
    tree: Spec, start: Position, is_too_slow: Callable[[Link], bool] | None = None
) -> Iterator[Event]:
    """The visit to each node from a position on."""
    meter = Meter()
    meter.drain()
    for event in PythonCursor(tree, meter, start).run():
        if event.kind is PAUSE:
            if is_too_slow and event.link and is_too_slow(event.link):
                raise _CutShort
            meter.refuel(1)
        elif event.kind is not BACKTRACK:
            yield event


def _described(tree: Spec, node: Any, depth: int, layers: int, met: list[Any]) -> str:
    if depth == 0:  # the root is the caller's own object, which a search may have changed
        layers = 0
    try:
        return describe(tree.state(node), layers, met)
    except Exception:  # a view may be meant for solutions alone
        return ""


def _steady_layers(
    tree: Spec, one_walk: Iterator[Event], another: Iterator[Event], is_late: Callable[[], bool]
) -> int | None:
    """Through how many layers of mutable objects the states of a tree can safely be described.

    That is the most at which two walks give equal descriptions, and share no such object. What they
    share may be a cache that grows, and what differs may be a clock or a counter.
    """
    steady = {0, 1, 2, 3}
    with suppress(Exception):
        for one, other in islice(zip(one_walk, another, strict=False), 4 * _DESCRIBED):
            steady = {layers for layers in steady if _agree(tree, one, other, layers)}
            if one.depth > 0 and is_late():
                break
    return max(steady, default=None)


def _agree(tree: Spec, one: Event, other: Event, layers: int) -> bool:
    in_one: list[Any] = []
    in_other: list[Any] = []
    first = _described(tree, one.node, one.depth, layers, in_one)
    second = _described(tree, other.node, one.depth, layers, in_other)
    return first == second and set(map(id, in_one)).isdisjoint(map(id, in_other))


def _is_counted(pending: list[Span], position: Position) -> bool:
    """Does a position lie outside all of these spans, which are sorted?"""
    index = bisect(pending, position, key=lambda span: span.start)
    if index == 0:
        return True
    stop = pending[index - 1].stop
    return stop is not None and position >= stop


def _descent(
    tree: Spec, random: Random, is_counted: Callable[[Position], bool], is_late: Callable[[], bool]
) -> Position:
    """Where a random way down through counted states ends."""
    position: Position = ()
    edges: Callable[[], Any] = tree.root_edges
    with suppress(Exception):
        for depth in count():
            inner = {}  # the position of each child that has children, by its index
            for index, edge in enumerate(edges()):
                child = (*position, index) if depth or tree.forest else ()
                if is_counted(child) and tree.is_inner(tree.node(edge), depth):
                    inner[index] = child
                if index > _WIDE or is_late():  # there may be no end to them
                    return random.choice([*inner.values()]) if inner else position
            if not inner:
                break
            index = random.choice([*inner])
            position = inner[index]
            # An in-place state has been stepped back since, so the edge is taken again.
            edge = next(islice(edges(), index, None))
            edges = partial(tree.edges, tree.node(edge))
    return position
