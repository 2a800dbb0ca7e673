"""Branch and bound: each solution beats the one before, and the last is the best."""

from collections.abc import Callable
from typing import Any, TypeVar

from lazytree._walk import ENTER, REJECT, SOLUTION, Kind, Meter, make_judge
from lazytree.search import Search
from lazytree.strategies._depth_first import descend
from lazytree.tree import Problem, _as_tree, _require_function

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
    tree, meter = _as_tree(problem), Meter()
    _require_function("objective", objective)
    if bound is not None:
        _require_function("bound", bound)
    value_of, bound_of = tree._seeing(objective), bound and tree._seeing(bound)
    plain = make_judge(tree)
    best = None

    def judge(node: Any, depth: int, edge: Any) -> Kind:
        nonlocal best
        kind = plain(node, depth, edge)
        if kind is SOLUTION:
            value = value_of(node)
            if best is None or value < best:
                best = value
                return SOLUTION
            kind = ENTER if tree._expand_goals else REJECT
        if kind is ENTER and bound_of and best is not None and not bound_of(node) < best:
            return REJECT
        return kind

    return Search(tree, meter, descend(tree, meter, judge), max_nodes, timeout)
