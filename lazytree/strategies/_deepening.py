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
from lazytree._core.walk import DUPLICATE, ENTER, REJECT, SOLUTION, Kind, Link, Walk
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

    def add(self, key: Hashable, link: Link) -> Arrival:
        if key in self.seen or self.depths.setdefault(key, link.depth) < link.depth:
            return None
        self.seen.add(key)
        return "first"


def _by_depth(spec: Spec, meter: Meter) -> Walk:
    visited = _OnceARound()
    classify = classifier(spec, visited)
    bound, cut_short = -1, True

    def examine(link: Link) -> Kind:
        nonlocal cut_short
        kind = classify(link)
        if link.depth < bound:  # an earlier round has yielded the goals at this depth
            return stale(spec) if kind is SOLUTION else kind
        cut_short = cut_short or spec.expands(kind, link.depth)
        return kind

    while cut_short:
        bound, cut_short = bound + 1, False
        visited.seen.clear()
        yield from descend(replace(spec, limit=bound), meter, examine)


class _CostBound:
    """The tests of IDA*, which reject a node whose cost plus heuristic is over the bound."""

    def __init__(self, spec: Spec, heuristic: Callable[[Any], Any]) -> None:
        self.spec, self.heuristic = spec, heuristic
        self.visited = UnlessCheaper(spec)
        # The goal test waits until a node is known to be within the bound.
        self.classify = classifier(replace(spec, goal=lambda node: False), self.visited)
        self.last_bound: Any = -1
        self.bound: Any = 0
        self.peaks: list[Any] = []  # for each depth of the path, the highest total down to there
        self.cuts: dict[Hashable, Any] = {}  # the lowest total at which this round cut off a key
        self.yielded: set[Hashable] = set()

    def examine(self, link: Link) -> Kind:
        spec, parent, depth = self.spec, link.parent, link.depth
        link.cost = 0 if parent is None else parent.cost + checked(spec.cost(link.edge))
        kind = self.classify(link)
        if kind is REJECT or kind is DUPLICATE:
            return kind
        key = None if spec.key is None else spec.key(link.node)
        # Under a depth limit, the same key at another depth has another subtree.
        place = key if spec.key is None or spec.limit is None else (key, depth)
        total = link.cost + max(exact(self.heuristic(link.node)), 0)
        if below(self.bound, total):
            self.cuts[place] = min(total, self.cuts.get(place, inf))
            return REJECT
        if spec.key is not None:
            self.cuts.pop(place, None)
        peak = max(self.peaks[depth - 1], total) if depth else total
        self.peaks[depth:] = [peak]
        if not spec.goal(link.node):
            return ENTER
        # Without a key, a goal is new if the last round's bound cut off the path to it.
        is_new = below(self.last_bound, peak) if spec.key is None else key not in self.yielded
        self.yielded.add(key)
        return SOLUTION if is_new else stale(spec)

    def loosen(self) -> None:
        """Begin a round that reaches the cheapest node that the last one cut off."""
        self.last_bound, self.bound = self.bound, min(self.cuts.values(), default=inf)
        self.visited.arrivals.clear()
        self.cuts.clear()


def _by_cost(spec: Spec, meter: Meter, heuristic: Callable[[Any], Any]) -> Walk:
    tests = _CostBound(spec, heuristic)
    while tests.bound < inf:
        yield from descend(spec, meter, tests.examine)
        tests.loosen()
