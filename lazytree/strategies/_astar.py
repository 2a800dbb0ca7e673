"""A*: solutions in order of path cost, under any heuristic that never overestimates."""

from collections.abc import Callable
from heapq import heappop, heappush
from math import inf
from typing import Any, TypeVar

from lazytree._meter import Meter
from lazytree._spec import Spec, spec_of
from lazytree._support.functions import require_function
from lazytree._visited import UnlessCheaper, stale
from lazytree._walk import (
    DUPLICATE,
    ENTER,
    PAUSED,
    REJECT,
    SOLUTION,
    Kind,
    Walk,
)
from lazytree.search import Search
from lazytree.strategies._costs import bad_cost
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
    expanded again. A negative cost raises `ValueError`.
    """
    spec, meter = spec_of(problem), Meter()
    spec.refuse_in_place("astar")
    if heuristic is not None:
        require_function("heuristic", heuristic)
        heuristic = spec.seeing(heuristic)
    return Search(spec, meter, _cheapest_first(spec, meter, heuristic), max_nodes, timeout)


def _cheapest_first(spec: Spec, meter: Meter, guess: Callable[[Any], Any] | None) -> Walk:
    edges_of, labelled, limit, expand = spec.edges, spec.labelled, spec.limit, spec.expand_goals
    valid, key, goal = spec.valid, spec.key, spec.goal
    heap: list[tuple[Any, int, Any, int, Any, Any]] = []
    meter.frontier = heap
    # Without a depth limit, `best` does the work of `visited` with no call for each child.
    best: dict[Any, Any] = {}
    visited = UnlessCheaper(spec)
    yielded = set()
    name, parent, edges, depth, tick = None, None, spec.root_edges(), 0, 0
    paid = 0 if labelled else -1  # so that the root costs nothing
    kind: Kind
    while True:
        for edge in edges:
            if not meter.fuel:
                yield PAUSED
            meter.fuel -= 1
            if not labelled:
                node, cost = edge, paid + 1
            elif len(edge) == 2:
                node, cost = edge[1], paid + 1
            elif edge[2] >= 0:
                node, cost = edge[1], paid + edge[2]
            else:
                raise bad_cost(edge[2])
            if valid is not None and not valid(node):
                kind = REJECT
            elif key is not None and (
                (name := key(node)) in best and best[name] <= cost
                if limit is None
                else not visited.add(name := key(node), depth, cost)
            ):
                kind = DUPLICATE
            else:
                if limit is None:
                    best[name] = cost
                rest = 0 if guess is None else guess(node)
                meter.queued += 1
                tick -= 1  # among equals the newest is nearest to a goal
                total = cost + rest if rest > 0 else cost
                heappush(heap, (total, tick, cost, depth, name, (edge, parent)))
                continue
            if depth > meter.max_depth:
                meter.max_depth = depth
            if not meter.fuel:
                yield kind, node, (edge, parent), depth
        if not heap:
            return
        if not meter.fuel:
            yield PAUSED
        meter.fuel -= 1
        total, _, paid, depth, name, parent = heappop(heap)
        if depth > meter.max_depth:
            meter.max_depth = depth
        node = parent[0][1] if labelled else parent[0]
        if total == inf:
            kind = REJECT
        elif key is not None and limit is None and best[name] < paid:
            kind = DUPLICATE
        elif not goal(node):
            kind = ENTER
        elif key is not None and name in yielded:
            kind = stale(spec)
        else:
            kind = SOLUTION
            yielded.add(name)
        if kind is SOLUTION or not meter.fuel:
            yield kind, node, parent, depth
        grows = depth != limit and (kind is ENTER or (expand and kind is SOLUTION))
        edges = edges_of(node) if grows else []
        depth += 1
