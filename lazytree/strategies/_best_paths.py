"""Every path that repeats no key, cheapest first: Yen's algorithm, for a graph that is implicit.

Once a path is yielded, the paths that are left fall into *deviations*: those that follow it up
to some state, and leave it there. Each deviation's cheapest path is an A* search. All of these
share one heap, so none looks further than the next path needs, and the graph may be endless.
They also share a heuristic, which is learnt from the part of the graph that has been seen.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from heapq import heapify, heappop, heappush
from itertools import count
from math import inf
from typing import Any, NamedTuple, TypeVar

from lazytree._core.admit import admitter
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.visited import UnlessCheaper
from lazytree._core.walk import (
    DUPLICATE,
    ENTER,
    PAUSE,
    PAUSED,
    REJECT,
    SOLUTION,
    Event,
    Kind,
    Link,
    Walk,
    lineage,
)
from lazytree._support.costs import below, checked, exact
from lazytree._support.functions import Function, require_function
from lazytree.search import Path, Search
from lazytree.strategies._astar import cheapest_first
from lazytree.tree import Problem

S = TypeVar("S")


def best_paths(
    problem: Problem[S],
    heuristic: Callable[[S], float] | None = None,
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Search[Path[S]]:
    """Lazily yield each `Path` to a goal that repeats no key, cheapest first.

    >>> from lazytree import Tree
    >>> moves = lambda n: [("walk", n + 1, 1), ("fly", n + 2, 3), ("back", 0, 1)] * (n < 2)
    >>> [path.moves for path in best_paths(Tree.from_moves(0, moves, lambda n: n == 2, key=int))]
    [('walk', 'walk'), ('fly',)]

    Costs and the heuristic are as for `astar`. Two moves between the same states make two paths.
    """
    spec, meter = spec_of(problem), Meter()
    spec.refuse_in_place("best_paths")
    if heuristic is not None:
        require_function("heuristic", heuristic)
    guess = heuristic and spec.seeing(heuristic)
    if spec.key is None:  # in a tree, each goal has one path
        walk = cheapest_first(spec, meter, guess)
    else:
        walk = _Yen(spec, meter, spec.key, guess).walk()
    paths = _as_paths(spec, walk)
    return Search(spec, meter, paths, max_nodes, timeout, strategy="best_paths", traceable=False)


def _as_paths(spec: Spec, walk: Walk) -> Walk:
    for event in walk:
        if event.kind is SOLUTION:
            yield Event(SOLUTION, Path(*spec.path(event.link)), None, event.depth)
        elif event.kind is PAUSE:
            yield event


@dataclass
class _Deviation:
    """The paths that follow an earlier one down to `depth`, and then take none of `taken`."""

    depths: dict[Hashable, int]  # of the earlier path's keys
    depth: int
    taken: frozenset[int]  # indices of edges
    visited: UnlessCheaper | None  # None once its cheapest path is found

    def admits(self, key: Hashable, link: Link) -> bool:
        """Is this the cheapest way yet to its key, among these paths?"""
        assert self.visited is not None
        repeats_a_key = self.depths.get(key, inf) <= self.depth
        is_taken = link.depth == self.depth + 1 and link.index in self.taken
        return not repeats_a_key and not is_taken and bool(self.visited.add(key, link))


class _Remaining:
    """Lower bounds on the cost from each key to a goal, by Dijkstra backwards over known edges."""

    def __init__(self) -> None:
        self.bounds: dict[Hashable, Any] = {}
        self.guesses: dict[Hashable, Any] = {}  # of the keys that may end a path, or are not known
        self.sources: dict[Hashable, list[tuple[Hashable, Any]]] = defaultdict(list)
        self.expanded: set[Hashable] = set()

    def learn(self, meter: Meter) -> Walk:
        """Raise the bounds to what the edges that are known by now imply. This only pauses."""
        ticks, learnt = count(), {}
        heap = [(bound, next(ticks), key) for key, bound in self.guesses.items()]
        heapify(heap)
        while heap:
            bound, tick, key = heappop(heap)
            if key not in learnt:
                learnt[key] = bound
                for source, cost in self.sources.get(key, ()):
                    heappush(heap, (_plus(cost, bound), next(ticks), source))
            if not tick % 1000:  # this visits no state, but the clock must be read
                meter.drain()
                yield PAUSED
        self.bounds = {key: max(old, learnt.get(key, inf)) for key, old in self.bounds.items()}


class _Entry(NamedTuple):
    """A path in the heap, which ends at `link`. One with no link stands before the roots."""

    total: Any
    tie: int
    link: Link | None
    key: Hashable
    deviation: _Deviation


class _Yen:
    """The A* searches of all the deviations, on one heap."""

    def __init__(self, spec: Spec, meter: Meter, key: Function, guess: Function | None) -> None:
        self.spec, self.meter, self.key, self.guess = spec, meter, key, guess
        self.remaining = _Remaining()
        self.heap: list[_Entry] = []
        self.ties = count(0, -1)
        self.repeats = 0  # expansions of known keys since the bounds were last learnt

    def walk(self) -> Walk:
        spec, heap = self.spec, self.heap
        self.meter.watch_frontier(heap)
        self.push(0, None, None, _Deviation({}, -1, frozenset(), UnlessCheaper(spec)))
        while heap and heap[0].total < inf:
            entry = heappop(heap)
            total, _, link, key, deviation = entry
            if deviation.visited is None:
                continue
            if link is not None and link.depth > deviation.depth:
                now = _plus(link.cost, self.remaining.bounds[key])
                if below(total, now):  # its bound has risen while it waited
                    self.push(now, link, key, deviation)
                    continue
                if spec.goal(link.node):
                    yield Event(SOLUTION, link.node, link, link.depth)
                    self.split(deviation, link)
                    continue
            if link is None or link.depth != spec.limit:
                yield from self.expand(entry)
            if self.repeats > len(
                self.remaining.expanded
            ):  # so learning takes a fixed share of time
                self.repeats = 0
                yield from self.remaining.learn(self.meter)

    def push(self, total: Any, link: Link | None, key: Hashable, deviation: _Deviation) -> None:
        heappush(self.heap, _Entry(total, next(self.ties), link, key, deviation))

    def expand(self, entry: _Entry) -> Walk:
        spec, remaining, parent = self.spec, self.remaining, entry.link
        admit = admitter(spec, self.meter, partial(self.arrive, entry))
        for index, edge in enumerate(spec.edges_from(parent)):
            yield from admit(spec.link(edge, parent, index))
        if parent is None:
            return
        if entry.key in remaining.expanded:
            self.repeats += 1
            return
        remaining.expanded.add(entry.key)
        if not spec.goal(parent.node):
            del remaining.guesses[entry.key]

    def arrive(self, entry: _Entry, link: Link) -> Kind:
        """Note a child's edge, and push the child if its path belongs to the deviation."""
        spec, remaining, deviation, parent = self.spec, self.remaining, entry.deviation, entry.link
        price = 0 if parent is None else checked(spec.cost(link.edge))
        if spec.valid and not spec.valid(link.node):
            return REJECT
        key = self.key(link.node)
        link.cost = 0 if parent is None else parent.cost + price
        if key not in remaining.bounds:
            bound = max(exact(self.guess(link.node)), 0) if self.guess else 0
            remaining.bounds[key] = remaining.guesses[key] = bound
        if parent is not None and entry.key not in remaining.expanded:
            remaining.sources[key].append((entry.key, price))
        if not deviation.admits(key, link):
            return DUPLICATE
        self.push(_plus(link.cost, remaining.bounds[key]), link, key, deviation)
        return ENTER

    def split(self, deviation: _Deviation, goal: Link) -> None:
        """Replace a deviation by its other paths than this: one part for each state on it."""
        links = lineage(goal)
        keys = {link: self.key(link.node) for link in links}
        depths = {key: link.depth for link, key in keys.items()}

        def branch_at(link: Link | None, depth: int, taken: frozenset[int]) -> None:
            part = _Deviation(depths, depth, taken, UnlessCheaper(self.spec))
            self.push(goal.cost, link, None if link is None else keys[link], part)

        for link in links[deviation.depth + 1 :]:
            depth = link.depth - 1
            taken = deviation.taken if depth == deviation.depth else frozenset()
            branch_at(link.parent, depth, taken | {link.index})
        if self.spec.expand_goals:
            branch_at(goal, goal.depth, frozenset())
        deviation.visited = None


def _plus(cost: Any, bound: Any) -> Any:
    return inf if bound == inf else cost + bound  # a Decimal cannot be added to a float
