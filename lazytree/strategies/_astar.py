"""A*: solutions in order of path cost, under any heuristic that never overestimates."""

from collections.abc import Callable, Hashable
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import Any, TypeVar

from lazytree._core import compiled
from lazytree._core.admit import QUEUED, Verdict, admitter
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.visited import UnlessCheaper, stale
from lazytree._core.walk import DUPLICATE, ENTER, REJECT, SOLUTION, Kind, Link, Walk
from lazytree._support.costs import checked, exact
from lazytree._support.functions import Function, require_function
from lazytree.search import Search
from lazytree.tree import Problem

S = TypeVar("S")


def astar(
    problem: Problem[S],
    heuristic: Callable[[S], float] | None = None,
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Search[S]:
    """Search cheapest first, by path cost plus `heuristic(state)`; Dijkstra without one.

    >>> from lazytree import Tree
    >>> moves = lambda n: [("walk", n + 1, 1), ("fly", n + 3, 5)]
    >>> next(astar(Tree.from_moves(0, moves, lambda n: n == 3, key=int)).paths()).moves
    ('walk', 'walk', 'walk')

    The heuristic need not be consistent: with `key`, a state that is reached cheaper is
    expanded again. No cost may be negative; one that the search meets raises `ValueError`.
    """
    spec, meter = spec_of(problem), Meter()
    spec.refuse_in_place("astar")
    if heuristic is not None:
        require_function("heuristic", heuristic)
        heuristic = spec.seeing(heuristic)
    return Search(
        spec, meter, cheapest_first(spec, meter, heuristic), max_nodes, timeout, strategy="astar"
    )


def cheapest_first(spec: Spec, meter: Meter, heuristic: Function | None) -> Walk:
    """The walk of A*, whose heuristic takes nodes. C keeps one cost for a key, and no depths."""
    if compiled.serves(spec) and (spec.key is None or spec.limit is None):
        return compiled.walks.AStar(spec, meter, heuristic)
    return _by_total(spec, meter, heuristic)


def _by_total(spec: Spec, meter: Meter, heuristic: Function | None) -> Walk:
    frontier = _Frontier(spec, heuristic)
    meter.watch_frontier(frontier.heap)
    push, pop = admitter(spec, meter, frontier.push), admitter(spec, meter, frontier.pop)
    for edge in spec.root_edges():
        yield from push(spec.link(edge, None))
    while frontier.heap:
        link = frontier.cheapest()
        kind = yield from pop(link)
        if spec.expands(kind, link.depth):
            for edge in spec.edges(link.node):
                yield from push(spec.link(edge, link))


class _Frontier:
    """The open list. A child is tested for validity as it is pushed, and for a goal when popped."""

    def __init__(self, spec: Spec, heuristic: Function | None) -> None:
        self.spec, self.heuristic = spec, heuristic
        self.heap: list[tuple[Any, int, Link, Hashable]] = []
        self.ties = count(0, -1)  # among equal totals the newest goes first, as nearest to a goal
        self.visited = UnlessCheaper(spec)
        self.yielded: set[Hashable] = set()

    def push(self, link: Link) -> Verdict:
        spec, node, parent = self.spec, link.node, link.parent
        link.cost = 0 if parent is None else parent.cost + checked(spec.cost(link.edge))
        if spec.valid is not None and not spec.valid(node):
            return REJECT
        key = None if spec.key is None else spec.key(node)
        if spec.key is not None and not self.visited.add(key, link):
            return DUPLICATE
        rest = 0 if self.heuristic is None else self.heuristic(node)
        total = link.cost + exact(rest) if rest > 0 else link.cost
        heappush(self.heap, (total, next(self.ties), link, key))
        return QUEUED

    def cheapest(self) -> Link:
        _, _, link, _ = self.heap[0]
        return link

    def pop(self, cheapest: Link) -> Kind:
        spec = self.spec
        total, _, _, key = heappop(self.heap)
        if total == inf:
            return REJECT
        if spec.key is not None and self.visited.is_superseded(key, cheapest):
            return DUPLICATE
        if not spec.goal(cheapest.node):
            return ENTER
        if key in self.yielded:
            return stale(spec)
        if spec.key is not None:
            self.yielded.add(key)
        return SOLUTION
