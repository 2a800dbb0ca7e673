"""All the cheapest paths, however many, under any heuristic that never overestimates.

A* runs on past its first goal, until all that waits is dearer, and notes every arrival that ties
for cheapest. Those arrivals, followed back from the goals, are the moves on a cheapest path. The
tree that keeps only such moves is then counted as any other with a key.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import chain, count
from math import inf
from operator import itemgetter
from typing import Any, TypeAlias, TypeVar

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.walk import PAUSED, Walk
from lazytree._support.costs import below, checked, exact
from lazytree._support.functions import Function, after, identity, require_function
from lazytree.search import Search
from lazytree.space._shared import Shared
from lazytree.space._space import Space
from lazytree.tree import Problem

S = TypeVar("S")

# A node's key, or a serial number if it has none; and its depth, if the tree has a limit.
Vertex: TypeAlias = tuple[Hashable, int]


def cheapest(
    problem: Problem[S],
    heuristic: Callable[[S], float] | None = None,
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Cheapest[S]:
    """Make a `Space` of all the cheapest paths to a goal, which also has their `.cost`.

    >>> from lazytree import Tree
    >>> steps = lambda p: [(p[0] + 1, p[1]), (p[0], p[1] + 1)]
    >>> best = cheapest(Tree((0, 0), steps, lambda p: p == (40, 40), key=tuple))
    >>> best.cost, best.size, best.path(-1).states[:3]
    (80, 107507208733336176461620, ((0, 0), (0, 1), (0, 2)))

    If no goal can be reached, it is empty and its cost is `inf`. Float costs that differ only by
    rounding tie. A negative cost, or a cycle of cost 0 on a cheapest path, raises `ValueError`.
    """
    spec, meter = spec_of(problem), Meter()
    spec.refuse_in_place("cheapest")
    if heuristic is not None:
        require_function("heuristic", heuristic)
        heuristic = spec.seeing(heuristic)
    meter.set_budget(max_nodes, timeout)
    return Cheapest(_Graph(spec, meter, heuristic), meter)


class Cheapest(Space[S]):
    """The `Space` that `cheapest` returns. A solution is the goal that a path ends at."""

    def __init__(self, graph: _Graph, meter: Meter) -> None:
        spec, self._graph = graph.tree(), graph
        super().__init__(spec, meter, Shared(spec, meter))

    @property
    def cost(self) -> float:
        """What each of the paths costs; `inf` if there is none."""
        if not self._graph.complete:
            next(self._search(iter(())), None)
        return self._graph.cost

    def _search(self, walk: Walk) -> Search[S]:
        return super()._search(chain(self._graph.completing(), walk))


class _Graph:
    """The vertices and moves that lie on a cheapest path."""

    complete = False
    cost: float = inf

    def __init__(self, spec: Spec, meter: Meter, guess: Function | None) -> None:
        self._tree, self._meter, self._guess = spec, meter, guess
        self._walk: Walk = iter(())
        self._serials: dict[object, int] = {}
        self._costs: dict[Vertex | None, Any] = {}  # None stands before the roots
        self._goals: set[Vertex] = set()
        self._useful: Collection[Hashable] = ()

    def completing(self) -> Walk:
        """Go on with the search, or begin it again if an exception has ended it."""
        while not self.complete:
            if pause := next(self._walk, None):
                yield pause
            elif not self.complete:
                self._walk = self._searching()

    def tree(self) -> Spec:
        """The tree of these moves alone. Its nodes are (inner node, vertex)."""
        spec, inner, vertex = self._tree, itemgetter(0), itemgetter(1)
        return Spec(
            start=lambda: map(spec.node, self._kept(None, spec.root_edges())),
            edges=lambda node: self._kept(node[1], spec.edges(node[0])),
            goal=lambda node: node[1] in self._goals,
            key=after(inner, vertex),
            expand_goals=spec.expand_goals,
            labelled=spec.labelled,
            limit=spec.limit,
            show=after(spec.show or identity, inner),
            forest=True,
        )

    def _kept(self, parent: Vertex | None, edges: Iterable[Any]) -> Iterator[Any]:
        for edge, node, vertex, cost in self._arrivals(parent, edges):
            if vertex in self._useful and not below(self._costs[vertex], cost):
                yield (
                    (edge[0], (node, vertex), *edge[2:]) if self._tree.labelled else (node, vertex)
                )

    def _arrivals(self, parent: Vertex | None, edges: Iterable[Any]) -> Iterator[Any]:
        """Each edge, its node, its vertex (None if it is invalid), and the cost of coming so."""
        spec, paid = self._tree, self._costs[parent]
        depth = 0 if parent is None or spec.limit is None else parent[1] + 1
        for index, edge in enumerate(edges):
            node, cost = spec.node(edge), paid + checked(spec.cost(edge)) if parent else 0
            if spec.valid is not None and not spec.valid(node):
                yield edge, node, None, cost
            elif spec.key is not None:
                yield edge, node, (spec.key(node), depth), cost
            else:
                serial = self._serials.setdefault((parent, index), len(self._serials))
                yield edge, node, (serial, depth), cost

    def _searching(self) -> Walk:
        parents: dict[Vertex | None, list[Any]] = {None: []}
        yield from self._forwards(parents)
        backwards = Spec(
            lambda: self._goals, parents.__getitem__, lambda _: False, key=identity, forest=True
        )
        ancestors = Shared(backwards, self._meter)
        try:
            yield from ancestors.walk(None)
        except ValueError:
            raise ValueError("a cycle of cost 0 lies on a cheapest path") from None
        self._useful, self.complete = ancestors.counts.keys() - {None}, True

    def _forwards(self, parents: dict[Vertex | None, list[Any]]) -> Walk:
        """Find the cheapest goals, and each vertex's cost and the parents that give it that."""
        spec, meter, guess = self._tree, self._meter, self._guess
        costs = self._costs = {None: 0}
        self.cost, ticks, heap, goals = inf, count(), list[Any](), set[Vertex]()
        leaders: dict[Hashable, Vertex] = {}  # under a depth limit, each key's first vertex
        parent, edges = None, spec.root_edges()
        while True:
            for _, node, vertex, cost in self._arrivals(parent, edges):
                while not meter.fuel:
                    yield PAUSED
                meter.fuel -= 1
                if vertex is None:
                    continue
                if spec.limit is not None:  # an arrival that is deeper and dearer is of no use
                    leader = leaders.setdefault(vertex[0], vertex)
                    if leader[1] < vertex[1] and below(costs[leader], cost):
                        continue
                if vertex not in costs or below(cost, costs[vertex]):
                    costs[vertex], parents[vertex] = cost, [parent]
                    total = cost + max(exact(guess(node)), 0) if guess else cost
                    heappush(heap, (total, next(ticks), cost, vertex, node))
                elif not below(costs[vertex], cost):
                    parents[vertex].append(parent)
            if not heap or heap[0][0] == inf or below(self.cost, heap[0][0]):
                break
            _, _, cost, parent, node = heappop(heap)
            grows = cost is costs[parent]  # else it has been reached cheaper since
            if grows and spec.goal(node):
                goals.add(parent)
                self.cost, grows = min(self.cost, cost), spec.expand_goals
            edges = spec.edges(node) if grows and parent[1] != spec.limit else []
        self._goals = {goal for goal in goals if not below(self.cost, costs[goal])}
