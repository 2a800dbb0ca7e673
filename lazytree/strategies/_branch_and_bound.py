"""Branch and bound: each solution beats the one before, and the last is the best."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from itertools import islice
from math import inf
from typing import Any, TypeVar

from lazytree._core.depth_first import descend
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.visited import Arrival, classifier
from lazytree._core.walk import (
    ENTER,
    REJECT,
    SOLUTION,
    Kind,
)
from lazytree._support.costs import below, exact
from lazytree._support.functions import Function, require_function
from lazytree.search import Search
from lazytree.tree import Problem

S = TypeVar("S")

_PROBE = 2000  # keys that are looked at to find a way to any solution
_UNKNOWN: Any = object()


def branch_and_bound(
    problem: Problem[S],
    objective: Callable[[S], Any],
    *,
    bound: Callable[[S], Any] | None = None,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Search[S]:
    """Search depth first, yielding solutions of ever lower `objective`.

    >>> from lazytree import Tree
    >>> tree = Tree((), lambda s: [(*s, 3), (*s, 1), (*s, 2)], lambda s: len(s) == 2)
    >>> list(branch_and_bound(tree, sum, bound=sum))
    [(3, 3), (3, 1), (1, 1)]

    `bound(state)` must be at most the objective of every solution at or under the state. A
    state whose bound cannot beat the best so far is rejected. With `key`, a state is entered
    again if its own objective, so far, is lower than that of those before it.
    """
    spec, meter = spec_of(problem), Meter()
    require_function("objective", objective)
    if bound is not None:
        require_function("bound", bound)
    value_of, bound_of = spec.seeing(objective), bound and spec.seeing(bound)
    classify = classifier(spec, _UnlessBetter(spec, value_of, bound_of))
    best = None

    def examine(node: Any, depth: int, edge: Any) -> Kind:
        nonlocal best
        kind = classify(node, depth, node)
        if kind is SOLUTION:
            value = value_of(node)
            if best is None or value < best:
                best = value
                return SOLUTION
            kind = ENTER if spec.expand_goals else REJECT
        if kind is ENTER and bound_of and best is not None and not bound_of(node) < best:
            return REJECT
        return kind

    return Search(
        spec, meter, descend(spec, meter, examine), max_nodes, timeout, strategy="branch_and_bound"
    )


class _UnlessBetter:
    """States with one key have the same future, but their pasts may have cost more or less.

    The objective and the bound tell which is better. If the objective is only for solutions, each
    state is played on to one, by the same keys. Failing that, only an equal state is a
    duplicate. A cycle is one in any case.
    """

    def __init__(self, spec: Spec, objective: Function, bound: Function | None) -> None:
        self.spec, self.objective, self.bound = spec, objective, bound
        self.arrivals: dict[Hashable, list[tuple[Any, Any, int]]] = {}
        self.path: dict[Hashable, None] = {}  # the keys from the root down, as an ordered set
        self.toward: dict[Hashable, Hashable] = {}  # the next key on some way to a solution
        self.dead: set[Hashable] = set()

    def add(self, key: Hashable, depth: int, node: Any) -> Arrival:
        while len(self.path) > depth:
            self.path.popitem()
        if key in self.path:
            return None
        depth *= self.spec.limit is not None
        ranks = self.ranks(node, node) or self.ranks_at_the_end(node)
        new, before = (
            (ranks, None if ranks else self.spec.state(node), depth),
            self.arrivals.get(key, []),
        )
        if any(_as_good(old, new) for old in before):
            return None
        self.arrivals[key] = [*(old for old in before if not _as_good(new, old)), new]
        self.path[key] = None
        return "first"  # a goal too is worth another look

    def ranks(self, node: Any, valued: Any) -> tuple[Any, ...] | None:
        with suppress(Exception):  # at a solution, the search itself will meet it again
            value = exact(self.objective(valued))
            if value is not None and value not in (inf, -inf) and value == value:
                return (value, exact(self.bound(node))) if self.bound else (value,)
        return None

    def ranks_at_the_end(self, node: Any) -> tuple[Any, ...] | None:
        key, end = self.spec.key, node
        if key is None or self.spec.in_place:
            return None
        self.find_a_way(node, key)
        if key(node) in self.dead:
            return (0,)
        while not self.spec.goal(end):
            wanted = self.toward.get(key(end), _UNKNOWN)
            end = next((child for child in self.children(end) if key(child) == wanted), _UNKNOWN)
            if end is _UNKNOWN:
                return None
        return self.ranks(node, end)

    def find_a_way(self, node: Any, key: Function) -> None:
        stack, parents = [node], {key(node): _UNKNOWN}
        while stack and len(parents) < _PROBE:
            if (name := key(node := stack.pop())) in self.toward or self.spec.goal(node):
                while parents[name] is not _UNKNOWN:
                    self.toward[parents[name]], name = name, parents[name]
                return
            for child in () if name in self.dead else self.children(node):
                if key(child) not in parents:
                    parents[key(child)] = name
                    stack.append(child)
        if not stack:
            self.dead.update(parents)

    def children(self, node: Any) -> Iterator[Any]:
        nodes = map(self.spec.node, islice(self.spec.edges(node), _PROBE))
        return filter(self.spec.valid, nodes) if self.spec.valid else nodes


def _as_good(one: tuple[Any, Any, int], other: tuple[Any, Any, int]) -> bool:
    if one[2] > other[2] or bool(one[0]) != bool(other[0]):
        return False
    if one[0]:
        return not any(map(below, other[0], one[0]))
    return (one[1] == other[1]) is True  # arrays compare to arrays
