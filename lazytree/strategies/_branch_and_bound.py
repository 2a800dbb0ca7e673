"""Branch and bound: each solution beats the one before, and the last is the best."""

from collections.abc import Callable
from typing import Any, TypeVar

from lazytree._meter import Meter
from lazytree._spec import spec_of
from lazytree._support.functions import require_function
from lazytree._visited import classifier
from lazytree._walk import (
    ENTER,
    REJECT,
    SOLUTION,
    Kind,
)
from lazytree.search import Search
from lazytree.strategies._depth_first import descend
from lazytree.tree import Problem

S = TypeVar("S")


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
    state whose bound cannot beat the best so far is rejected.
    """
    spec, meter = spec_of(problem), Meter()
    require_function("objective", objective)
    if bound is not None:
        require_function("bound", bound)
    value_of, bound_of = spec.seeing(objective), bound and spec.seeing(bound)
    classify = classifier(spec)
    best = None

    def examine(node: Any, depth: int, edge: Any) -> Kind:
        nonlocal best
        kind = classify(node, depth, None)
        if kind is SOLUTION:
            value = value_of(node)
            if best is None or value < best:
                best = value
                return SOLUTION
            kind = ENTER if spec.expand_goals else REJECT
        if kind is ENTER and bound_of and best is not None and not bound_of(node) < best:
            return REJECT
        return kind

    return Search(spec, meter, descend(spec, meter, examine), max_nodes, timeout)
