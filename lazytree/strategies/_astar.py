"""A*: solutions in order of path cost, under any heuristic that never overestimates."""

from collections.abc import Callable
from heapq import heappop, heappush
from math import inf
from typing import Any, TypeVar

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.visited import UnlessCheaper, stale
from lazytree._core.walk import (
    DUPLICATE,
    ENTER,
    PAUSED,
    REJECT,
    SOLUTION,
    Kind,
    Walk,
)
from lazytree._support.costs import below, checked, exact
from lazytree._support.functions import always, identity, require_function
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


class _Buckets:
    """Links by their cost plus heuristic. Where totals tie, this is quicker than one heap."""

    def __init__(self) -> None:
        self.totals: list[Any] = []  # a heap
        self.links: dict[Any, list[Any]] = {}  # among equals, the newest is nearest to a goal

    def __len__(self) -> int:
        return sum(map(len, self.links.values()))


def cheapest_first(spec: Spec, meter: Meter, guess: Callable[[Any], Any] | None) -> Walk:
    """This is `classifier` written out, with the goal test put off until a node is popped.

    A link is (edge, parent's link, path cost, depth, key).
    """
    edges_of, labelled, limit, expand = spec.edges, spec.labelled, spec.limit, spec.expand_goals
    valid, key, goal = spec.valid, spec.key or identity, None if spec.goal is always else spec.goal
    meter.frontier = buckets = _Buckets()
    totals, links = buckets.totals, buckets.links
    # Without a depth limit, `best` does the work of `visited` with no call for each child.
    best: dict[Any, Any] = {}
    settle, lowest, visited = spec.settle, best.get, UnlessCheaper(spec)
    simple, limited = bool(spec.key) and limit is None, bool(spec.key) and limit is not None
    reopens = limited or (simple and guess is not None)  # else no key is popped twice
    yielded = set()
    name, parent, edges, depth = None, None, spec.root_edges(), 0
    paid = 0 if labelled else -1  # so that a root costs nothing
    plain: Any = int  # a type of cost that is known to need no conversion
    deepest = 0
    kind: Kind
    while True:
        for edge in edges:
            if settle is not None:
                yield from settle(spec.node(edge))
            if not (fuel := meter.fuel):
                yield PAUSED
                fuel = meter.fuel
            meter.fuel = fuel - 1
            if not labelled:
                node, cost = edge, paid + 1
            elif len(edge) != 3:
                node, cost = edge[1], paid + (1 if len(edge) == 2 else checked(edge[2]))
            else:
                _, node, price = edge
                if type(price) is not plain or not price >= 0:
                    plain = type(price := checked(price))
                cost = paid + price
            if valid is not None and not valid(node):
                kind = REJECT
            elif (
                simple
                and (old := lowest(name := key(node))) is not None
                and (old <= cost or not below(cost, old))
            ):
                if fuel > 1 and depth <= deepest:  # the usual way, in fewer steps
                    continue
                kind = DUPLICATE
            elif limited and not visited.add(name := key(node), depth, cost):
                kind = DUPLICATE
            else:
                best[name] = total = cost
                if guess is not None and (rest := guess(node)) > 0:
                    total = cost + (rest if type(rest) is int else exact(rest))
                meter.queued += 1
                if total in links:
                    links[total].append((edge, parent, cost, depth, name))
                else:
                    links[total] = [(edge, parent, cost, depth, name)]
                    heappush(totals, total)
                continue
            if depth > deepest:
                meter.max_depth = deepest = depth
            if fuel == 1:
                yield kind, node, (edge, parent), depth
        if not totals:
            return
        if not meter.fuel:
            yield PAUSED
        meter.fuel -= 1
        bucket = links[total := totals[0]]
        edge, _, paid, depth, name = parent = bucket.pop()
        if not bucket:
            del links[heappop(totals)]
        if depth > deepest:
            meter.max_depth = deepest = depth
        node = edge[1] if labelled else edge
        if total == inf:
            kind = REJECT
        elif simple and best[name] is not paid:
            kind = DUPLICATE
        elif goal is not None and not goal(node):
            if meter.fuel and depth != limit:  # the usual way, in fewer steps
                edges, depth = edges_of(node), depth + 1
                continue
            kind = ENTER
        elif reopens and name in yielded:
            kind = stale(spec)
        else:
            kind, meter.cost = SOLUTION, paid
            if reopens:
                yielded.add(name)
        if kind is SOLUTION or not meter.fuel:
            yield kind, node, parent, depth
        grows = depth != limit and (kind is ENTER or (expand and kind is SOLUTION))
        edges = edges_of(node) if grows else []
        depth += 1
