"""Rounds of depth-first search under a growing bound: optimal, in little memory.

Both strategies yield each solution once, and end when a round is not cut short.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from math import inf
from typing import Any, TypeVar

from lazytree._core.depth_first import descend
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.visited import Arrival, UnlessCheaper, classifier, stale
from lazytree._core.walk import (
    DUPLICATE,
    ENTER,
    REJECT,
    SOLUTION,
    Kind,
    Walk,
)
from lazytree._support.costs import below, checked, exact
from lazytree._support.functions import require_function
from lazytree.search import Search
from lazytree.tree import Problem

S = TypeVar("S")


def iddfs(
    problem: Problem[S], *, max_nodes: int | None = None, timeout: float | None = None
) -> Search[S]:
    """Search depth first to depth 0, 1, 2 and so on: the order of `bfs`, the memory of `dfs`.

    >>> from lazytree import Tree
    >>> list(iddfs(Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2)))
    [1, 2, 3, 4, 5, 6, 7]
    """
    spec, meter = spec_of(problem), Meter()
    return Search(spec, meter, _by_depth(spec, meter), max_nodes, timeout, strategy="iddfs")


def idastar(
    problem: Problem[S],
    heuristic: Callable[[S], float],
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Search[S]:
    """Search depth first under a growing bound on path cost plus `heuristic(state)`.

    >>> from lazytree import Tree
    >>> tree = Tree(0, lambda n: [n - 1, n + 1], lambda n: n == 3)
    >>> next(idastar(tree, lambda n: abs(3 - n)).paths()).states
    (0, 1, 2, 3)

    Solutions come cheapest first if the heuristic never overestimates. A negative cost raises
    `ValueError`.
    """
    require_function("heuristic", heuristic)
    spec, meter = spec_of(problem), Meter()
    return Search(
        spec,
        meter,
        _by_cost(spec, meter, spec.seeing(heuristic)),
        max_nodes,
        timeout,
        strategy="idastar",
    )


class _OnceARound:
    """The round that first meets a key gives its least depth, and only there is it visited."""

    def __init__(self) -> None:
        self.depths: dict[Hashable, int] = {}
        self.seen: set[Hashable] = set()

    def add(self, key: Hashable, depth: int, cost: Any) -> Arrival:
        if key in self.seen or self.depths.setdefault(key, depth) < depth:
            return None
        self.seen.add(key)
        return "first"


def _by_depth(spec: Spec, meter: Meter) -> Walk:
    visited = _OnceARound()
    classify = classifier(spec, visited)
    bound, cut_short = -1, True

    def examine(node: Any, depth: int, edge: Any) -> Kind:
        nonlocal cut_short
        kind = classify(node, depth, None)
        if depth < bound:
            return stale(spec) if kind is SOLUTION else kind
        cut_short = cut_short or spec.expands(kind, depth)
        return kind

    while cut_short:
        bound, cut_short = bound + 1, False
        visited.seen.clear()
        yield from descend(replace(spec, limit=bound), meter, examine)


def _by_cost(spec: Spec, meter: Meter, guess: Callable[[Any], Any]) -> Walk:
    key, visited = spec.key, UnlessCheaper(spec)
    # Goals are looked for only within the bound.
    classify = classifier(replace(spec, goal=lambda node: False), visited)
    path: list[tuple[Any, Any]] = []  # for each depth: the cost, and the highest total so far
    cuts: dict[Any, Any] = {}  # key -> the lowest total at which this round left it unexplored
    yielded: set[Any] = set()

    def examine(node: Any, depth: int, edge: Any) -> Kind:
        cost = peak = 0
        if depth:
            cost, peak = path[depth - 1]
            cost += checked(spec.cost(edge)) if spec.labelled else 1
        kind = classify(node, depth, cost)
        if kind is REJECT or kind is DUPLICATE:
            return kind
        name = key and key(node)
        spot = name, 0 if key is None or spec.limit is None else depth
        total = cost + max(exact(guess(node)), 0)
        if total > bound and below(bound, total):
            cuts[spot] = min(total, cuts.get(spot, inf))
            return REJECT
        if key is not None:
            cuts.pop(spot, None)
        peak = max(peak, total)
        path[depth:] = [(cost, peak)]
        if not spec.goal(node):
            return ENTER
        if not below(last_bound, peak) if key is None else name in yielded:
            return stale(spec)
        yielded.add(name)
        return SOLUTION

    last_bound: Any = -1
    bound: Any = 0
    while bound < inf:
        yield from descend(spec, meter, examine)
        last_bound, bound = bound, min(cuts.values(), default=inf)
        visited.arrivals.clear()
        cuts.clear()
