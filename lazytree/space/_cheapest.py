"""All the cheapest paths, however many, under any heuristic that never overestimates.

A* runs on past its first goal, until all that waits is dearer, and notes every arrival that ties
for cheapest. Those arrivals, followed back from the goals, are the moves on a cheapest path. The
tree that keeps only such moves is then counted as any other with a key.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import chain, count, repeat
from math import inf
from operator import attrgetter
from typing import Any, TypeAlias, TypeVar

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.walk import Walk
from lazytree._support.costs import below, checked, exact
from lazytree._support.functions import Function, after, identity, require_function
from lazytree.search import Search
from lazytree.space._pausing import visit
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


@dataclass(slots=True)
class _Arrival:
    """A node, and how it was reached. Its vertex is filled in once it is known to be valid."""

    node: Any
    parent: Vertex | None
    index: int  # among the parent's edges
    cost: Any  # of the whole path
    vertex: Any = None


class _Graph:
    """The vertices and moves that lie on a cheapest path."""

    complete = False
    cost: float = inf

    def __init__(self, spec: Spec, meter: Meter, guess: Function | None) -> None:
        self._tree, self._meter, self._guess = spec, meter, guess
        self._walk: Walk = iter(())
        self._serials: dict[object, int] = {}
        # Each vertex's lowest cost, and the parents that give it that. None is the roots' parent.
        self._costs: dict[Vertex | None, Any] = {}
        self._parents: dict[Vertex | None, list[Vertex | None]] = {}
        self._leaders: dict[Hashable, Vertex] = {}  # under a depth limit, each key's first vertex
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
        """The same tree, in which only these moves are valid. Its nodes are arrivals."""
        spec, inner = self._tree, attrgetter("node")
        return Spec(
            start=lambda: self._arrivals(None, spec.root_edges()),
            edges=self._edges,
            goal=lambda arrival: arrival.vertex in self._goals,
            valid=self._is_on_a_cheapest_path,
            key=attrgetter("vertex"),
            expand_goals=spec.expand_goals,
            labelled=spec.labelled,
            limit=spec.limit,
            show=after(spec.show or identity, inner),
            forest=True,
            prepare=spec.prepare and after(spec.prepare, inner),
        )

    def _edges(self, arrival: _Arrival) -> Iterator[Any]:
        spec, parent = self._tree, arrival.vertex
        for index, edge in enumerate(spec.edges(arrival.node)):
            child = self._arrival(parent, index, edge)
            yield (edge[0], child, *edge[2:]) if spec.labelled else child

    def _arrivals(self, parent: Vertex | None, edges: Iterable[Any]) -> Iterator[_Arrival]:
        return map(self._arrival, repeat(parent), count(), edges)

    def _arrival(self, parent: Vertex | None, index: int, edge: Any) -> _Arrival:
        spec = self._tree
        cost = self._costs[parent] + checked(spec.cost(edge)) if parent else 0
        return _Arrival(spec.node(edge), parent, index, cost)

    def _is_valid(self, arrival: _Arrival) -> bool:
        """Check an arrival's node, and give it its vertex."""
        spec, node, parent = self._tree, arrival.node, arrival.parent
        if spec.valid is not None and not spec.valid(node):
            return False
        if spec.key is not None:
            name = spec.key(node)
        else:
            name = self._serials.setdefault((parent, arrival.index), len(self._serials))
        arrival.vertex = name, 0 if parent is None or spec.limit is None else parent[1] + 1
        return True

    def _is_on_a_cheapest_path(self, arrival: _Arrival) -> bool:
        if not self._is_valid(arrival) or arrival.vertex not in self._useful:
            return False
        return not below(self._costs[arrival.vertex], arrival.cost)

    def _searching(self) -> Walk:
        self.cost, self._costs, self._parents, self._leaders = inf, {None: 0}, {None: []}, {}
        yield from self._forwards()
        backwards = Spec(
            start=lambda: self._goals,
            edges=self._parents.__getitem__,
            goal=lambda _: False,
            key=identity,
            forest=True,
        )
        ancestors = Shared(backwards, self._meter)
        try:
            yield from ancestors.walk(None)
        except ValueError:
            raise ValueError("a cycle of cost 0 lies on a cheapest path") from None
        self._useful, self._parents = ancestors.counts.keys() - {None}, {}
        self.complete = True

    def _forwards(self) -> Walk:
        """Find the cheapest goals, and the costs and parents of the vertices on the way."""
        spec, meter, guess, costs = self._tree, self._meter, self._guess, self._costs
        heap: list[tuple[Any, int, _Arrival]] = []
        ticks, goals = count(), set[Vertex]()
        parent, edges = None, spec.root_edges()
        while True:
            for arrival in self._arrivals(parent, edges):
                if spec.prepare or not meter.burn():
                    yield from visit(spec, meter, arrival.node)
                if self._is_valid(arrival) and self._relax(arrival):
                    left = max(exact(guess(arrival.node)), 0) if guess else 0
                    heappush(heap, (arrival.cost + left, next(ticks), arrival))
            if not heap or heap[0][0] == inf or below(self.cost, heap[0][0]):
                break
            _, _, arrival = heappop(heap)
            parent = arrival.vertex
            grows = arrival.cost is costs[parent]  # otherwise it has been reached cheaper since
            if grows and spec.goal(arrival.node):
                goals.add(parent)
                self.cost, grows = min(self.cost, arrival.cost), spec.expand_goals
            edges = spec.edges(arrival.node) if grows and parent[1] != spec.limit else []
        self._goals = {goal for goal in goals if not below(self.cost, costs[goal])}

    def _relax(self, arrival: _Arrival) -> bool:
        """Note an arrival that is cheapest, or ties. Is it cheaper than all before it?"""
        costs, vertex, cost = self._costs, arrival.vertex, arrival.cost
        if self._tree.limit is not None:  # an arrival that is deeper and dearer is of no use
            leader = self._leaders.setdefault(vertex[0], vertex)
            if leader[1] < vertex[1] and below(costs[leader], cost):
                return False
        if vertex not in costs or below(cost, costs[vertex]):
            costs[vertex], self._parents[vertex] = cost, [arrival.parent]
            return True
        if not below(costs[vertex], cost):
            self._parents[vertex].append(arrival.parent)
        return False
