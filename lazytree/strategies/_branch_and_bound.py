"""Branch and bound: each solution beats the one before, and the last is the best.

Two states with one key have the same future, but their pasts may have cost more or less. One is
skipped as a duplicate only if an earlier one is known to *dominate* it: to be at least as good.
"""

import copy
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple, TypeVar

from lazytree._core.depth_first import descend
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.visited import Arrival, UnlessCheaper, Visited, classifier
from lazytree._core.walk import ENTER, REJECT, SOLUTION, Kind, Link
from lazytree._support.costs import below, exact
from lazytree._support.functions import Function, require_function
from lazytree.search import Search
from lazytree.tree import Problem

S = TypeVar("S")

_KEPT = 32  # earlier arrivals at a key that a new one is compared with


def branch_and_bound(
    problem: Problem[S],
    objective: Callable[[S], Any],
    *,
    bound: Callable[[S], Any] | None = None,
    so_far: Callable[[S], Any] | None = None,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Search[S]:
    """Search depth first, yielding solutions of ever lower `objective`.

    >>> from lazytree import Tree
    >>> tree = Tree((), lambda s: [(*s, 3), (*s, 1), (*s, 2)], lambda s: len(s) == 2)
    >>> list(branch_and_bound(tree, sum, bound=sum))
    [(3, 3), (3, 1), (1, 1)]

    `bound(state)` must be at most the objective of every solution at or under the state. A
    state whose bound cannot beat the best so far is rejected.

    On a tree with a `key`, a state is pruned if an earlier one with that key dominates it, by
    having a `so_far(state)` that is no higher. Without `so_far`, the objective is read as the cost
    so far, once it has differed between two unfinished states. Until then, and wherever it
    raises, only equal states are duplicates.
    """
    spec, meter = spec_of(problem), Meter()
    require_function("objective", objective)
    for name, given in [("bound", bound), ("so_far", so_far)]:
        if given is not None:
            require_function(name, given)
    value_of, bound_of = spec.seeing(objective), bound and spec.seeing(bound)
    visited: Visited
    if so_far is None:
        visited = _ByObjective(spec, value_of, bound_of)
    else:
        visited = _BySoFar(spec, spec.seeing(so_far))
    classify = classifier(spec, visited)
    best = None

    def examine(link: Link) -> Kind:
        nonlocal best
        kind = classify(link)
        if kind is SOLUTION:
            value = value_of(link.node)
            if best is None or value < best:
                best = value
                return SOLUTION
            kind = ENTER if spec.expand_goals else REJECT
        if kind is ENTER and bound_of and best is not None and not bound_of(link.node) < best:
            return REJECT
        return kind

    walk = descend(spec, meter, examine)
    return Search(spec, meter, walk, max_nodes, timeout, strategy="branch_and_bound")


class _BySoFar:
    """Dominance as the user has stated it."""

    def __init__(self, spec: Spec, so_far: Function) -> None:
        self.visited = UnlessCheaper(spec, lambda link: exact(so_far(link.node)))

    def add(self, key: Hashable, link: Link) -> Arrival:
        # An arrival is never called "better", for which an improved goal would not be yielded.
        return "first" if self.visited.add(key, link) else None


class _Seen(NamedTuple):
    """One arrival at a key."""

    node: Any
    depth: int  # 0 unless the tree has a depth limit
    is_goal: bool  # False unless goals are expanded
    value: Any  # its objective, or None if it has none
    bound: Any


class _ByObjective:
    """Dominance by equal nodes, or by the objective once that is seen not to be a placeholder.

    An objective that is meant only for solutions may give 0, say, for every other state. Such
    ties prove nothing. So objectives are compared only after two states that have children have
    had different ones. This is tracked apart for goals, since they may have children too.
    """

    def __init__(self, spec: Spec, objective: Function, bound: Function | None) -> None:
        self.spec, self.objective, self.bound = spec, objective, bound
        self.arrivals: dict[Hashable, deque[_Seen]] = defaultdict(deque)
        self.path: list[tuple[Hashable, _Seen]] = []  # from the root down
        self.keys_on_path: set[Hashable] = set()
        self.first_value: dict[bool, Any] = {}  # of a state with children, by whether it is a goal
        self.varies = {False: False, True: False}

    def add(self, key: Hashable, link: Link) -> Arrival:
        self.backtrack_to(link.depth)
        if key in self.keys_on_path and self.spec.limit is None:  # a cycle, which would never end
            return None
        new, before = self.describe(link), self.arrivals[key]
        for old in before:
            if self.dominates(old, new):
                return None
        kept = (old for old in before if not self.dominates(new, old))
        self.arrivals[key] = deque([*kept, new], _KEPT)
        self.path.append((key, new))
        self.keys_on_path.add(key)
        return "first"  # as above, so that an improved goal is yielded

    def backtrack_to(self, depth: int) -> None:
        """Cut the path back to a new node's parent, which is now known to have a child."""
        while len(self.path) > depth:
            key, _ = self.path.pop()
            self.keys_on_path.discard(key)
        if self.path:
            _, parent = self.path[-1]
            value, is_goal = parent.value, parent.is_goal
            if value is not None and not self.varies[is_goal]:
                first = self.first_value.setdefault(is_goal, value)
                self.varies[is_goal] = below(first, value) or below(value, first)

    def describe(self, link: Link) -> _Seen:
        spec, node = self.spec, link.node
        is_goal = spec.expand_goals and bool(spec.goal(node))
        value, bound = self.ranks(node)
        if spec.in_place:  # the one state is about to change
            needs_a_copy = value is None or not self.varies[is_goal]
            node = _copied(node) if needs_a_copy else object()
        return _Seen(node, 0 if spec.limit is None else link.depth, is_goal, value, bound)

    def ranks(self, node: Any) -> tuple[Any, Any]:
        """A node's objective and bound, if the objective is a finite thing that can be ordered."""
        try:
            value = exact(self.objective(node))
            if value is not None and value <= value and value not in (inf, -inf):  # nor NaN
                return value, exact(self.bound(node)) if self.bound else 0
        except Exception:  # if this is a solution, the search itself will meet the error again
            pass
        return None, None

    def dominates(self, one: _Seen, other: _Seen) -> bool:
        if one.depth > other.depth:
            return False
        if self.varies[one.is_goal] and one.value is not None and other.value is not None:
            return not below(other.value, one.value) and not below(other.bound, one.bound)
        return _are_equal(one.node, other.node)


def _copied(state: Any) -> Any:
    with suppress(Exception):
        return copy.deepcopy(state)
    return object()  # which equals nothing


def _are_equal(one: Any, other: Any) -> bool:
    try:
        return (one == other) is True
    except ValueError:  # the truth of an array that is part of a state
        return False
