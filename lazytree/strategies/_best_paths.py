"""Every path that repeats no key, cheapest first: Yen's algorithm, for a graph that is implicit.

Once a path is yielded, the paths that are left fall into *deviations*: those that follow it up
to some state, and leave it there. Each deviation's cheapest path is an A* search. All of these
share one heap, so none looks further than the next path needs, and the graph may be endless.
They also share a heuristic, which is learnt from the part of the graph that has been seen.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import count
from math import inf
from typing import Any, TypeVar

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.visited import UnlessCheaper
from lazytree._core.walk import PAUSE, PAUSED, SOLUTION, Walk, lineage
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
    # In a tree, each goal has one path.
    walk = (
        _deviate(spec, meter, spec.key, guess) if spec.key else cheapest_first(spec, meter, guess)
    )
    paths = (
        (kind, None if kind is PAUSE else Path(*spec.path(link)), None, depth)
        for kind, _, link, depth in walk
        if kind is SOLUTION or kind is PAUSE
    )
    meter.traceable = False
    return Search(spec, meter, paths, max_nodes, timeout, strategy="best_paths")


@dataclass
class _Deviation:
    """The paths that follow an earlier one down to `depth`, and then take none of `taken`."""

    depths: dict[Hashable, int]  # of the earlier path's keys
    depth: int
    taken: frozenset[int]  # indices of edges
    visited: UnlessCheaper | None  # None once its cheapest path is found


class _Remaining:
    """Lower bounds on the cost from each key to a goal, by Dijkstra backwards over known edges."""

    def __init__(self) -> None:
        self.bounds: dict[Hashable, Any] = {}
        self.guesses: dict[Hashable, Any] = {}  # of the keys that may end a path, or are not known
        self.sources: dict[Hashable, list[tuple[Hashable, Any]]] = defaultdict(list)
        self.expanded: set[Hashable] = set()

    def learn(self, meter: Meter) -> Walk:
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


def _deviate(spec: Spec, meter: Meter, key: Function, guess: Function | None) -> Walk:
    """A link here is (edge, parent's link, the edge's index, path cost, key)."""
    remaining, ticks, roots = _Remaining(), count(0, -1), spec.root_edges()
    everything = _Deviation({}, -1, frozenset(), UnlessCheaper(spec))
    heap: list[tuple[Any, int, int, Any, _Deviation]] = [(0, next(ticks), -1, None, everything)]
    meter.frontier, repeats = heap, 0

    def expand(link: Any, depth: int, deviation: _Deviation, visited: UnlessCheaper) -> Walk:
        edges: Iterable[Any] = spec.edges(spec.node(link[0])) if link else roots
        new = link and link[4] not in remaining.expanded
        for index, edge in enumerate(edges):
            if not meter.fuel:
                yield PAUSED
            meter.fuel -= 1
            node, price = spec.node(edge), checked(spec.cost(edge)) if link else 0
            if spec.valid and not spec.valid(node):
                continue
            name, cost = key(node), link[3] + price if link else 0
            if name not in remaining.bounds:
                bound = max(exact(guess(node)), 0) if guess else 0
                remaining.bounds[name] = remaining.guesses[name] = bound
            if new:
                remaining.sources[name].append((link[4], price))
            if (
                deviation.depths.get(name, inf) > deviation.depth
                and not (depth == deviation.depth and index in deviation.taken)
                and visited.add(name, depth + 1, cost)
            ):
                total, child = _plus(cost, remaining.bounds[name]), (edge, link, index, cost, name)
                heappush(heap, (total, next(ticks), depth + 1, child, deviation))
        if new:
            remaining.expanded.add(link[4])
            if not spec.goal(spec.node(link[0])):
                del remaining.guesses[link[4]]

    while heap and heap[0][0] < inf:
        total, _, depth, link, deviation = heappop(heap)
        if deviation.visited is None:
            continue
        if depth > deviation.depth:
            if below(total, now := _plus(link[3], remaining.bounds[link[4]])):
                heappush(heap, (now, next(ticks), depth, link, deviation))
                continue
            meter.max_depth = max(meter.max_depth, depth)
            if spec.goal(spec.node(link[0])):
                yield SOLUTION, None, link, depth
                for at, rest in _split(spec, deviation, link):
                    heappush(heap, (link[3], next(ticks), rest.depth, at, rest))
                deviation.visited = None
                continue
        if depth != spec.limit:
            repeats += bool(link and link[4] in remaining.expanded)
            yield from expand(link, depth, deviation, deviation.visited)
        if repeats > len(remaining.expanded):  # so learning takes a fixed share of the time
            repeats = 0
            yield from remaining.learn(meter)


def _split(spec: Spec, deviation: _Deviation, goal: Any) -> Iterable[tuple[Any, _Deviation]]:
    """The rest of a deviation, without its path to this goal: one part for each state on it."""
    links: list[Any] = lineage(goal)
    depths = {link[4]: depth for depth, link in enumerate(links)}
    for link in links[deviation.depth + 1 :]:
        depth = depths[link[4]] - 1
        taken = deviation.taken if depth == deviation.depth else frozenset()
        yield link[1], _Deviation(depths, depth, taken | {link[2]}, UnlessCheaper(spec))
    if spec.expand_goals:
        yield goal, _Deviation(depths, len(links) - 1, frozenset(), UnlessCheaper(spec))


def _plus(cost: Any, bound: Any) -> Any:
    return inf if bound == inf else cost + bound  # a Decimal cannot be added to a float
