"""Rounds of depth-first search under a growing bound: optimal, in little memory.

Both strategies yield each solution once, and end when a round is not cut short.
"""

from collections.abc import Callable
from math import inf
from typing import Any, TypeVar

from lazytree._walk import DUPLICATE, ENTER, REJECT, SOLUTION, Kind, Meter, Walk, stale
from lazytree.search import Search
from lazytree.strategies._costs import bad_cost, improves
from lazytree.strategies._depth_first import descend
from lazytree.tree import Problem, Tree, _as_tree, _require_function

S = TypeVar("S")


def iddfs(
    problem: Problem[S], *, max_nodes: int | None = None, timeout: float | None = None
) -> Search[S]:
    """Search depth first to depth 0, 1, 2 and so on: the order of `bfs`, the memory of `dfs`.

    >>> list(iddfs(Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2)))
    [1, 2, 3, 4, 5, 6, 7]
    """
    tree, meter = _as_tree(problem), Meter()
    return Search(tree, meter, _by_depth(tree, meter), max_nodes, timeout)


def idastar(
    problem: Problem[S],
    heuristic: Callable[[S], float],
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Search[S]:
    """Search depth first under a growing bound on path cost plus `heuristic(state)`.

    >>> tree = Tree(0, lambda n: [n - 1, n + 1], lambda n: n == 3)
    >>> next(idastar(tree, lambda n: abs(3 - n)).paths()).states
    (0, 1, 2, 3)

    Solutions come cheapest first if the heuristic never overestimates. A negative cost raises
    `ValueError`.
    """
    _require_function("heuristic", heuristic)
    tree, meter = _as_tree(problem), Meter()
    return Search(tree, meter, _by_cost(tree, meter, tree._seeing(heuristic)), max_nodes, timeout)


def _by_depth(tree: Tree[Any], meter: Meter) -> Walk:
    valid, key, goal, expand = tree._valid, tree._key, tree._goal, tree._expand_goals
    depths: dict[Any, int] = {}  # the round that first meets a state gives its least depth
    seen = set()
    bound, cut_short = -1, True

    def judge(node: Any, depth: int, edge: Any) -> Kind:
        nonlocal cut_short
        if valid is not None and not valid(node):
            return REJECT
        if key is not None:
            name = key(node)
            if name in seen or depths.setdefault(name, depth) < depth:
                return DUPLICATE
            seen.add(name)
        is_goal = goal(node)
        if depth < bound:
            return stale(expand) if is_goal else ENTER
        cut_short = cut_short or expand or not is_goal
        return SOLUTION if is_goal else ENTER

    while cut_short and bound != tree._limit:
        bound, cut_short = bound + 1, False
        seen.clear()
        yield from descend(tree.limit_depth(bound), meter, judge)


def _by_cost(tree: Tree[Any], meter: Meter, guess: Callable[[Any], Any]) -> Walk:
    valid, key, goal, expand = tree._valid, tree._key, tree._goal, tree._expand_goals
    path: list[tuple[Any, Any]] = []  # for each depth: the cost, and the highest total so far
    arrivals: dict[Any, Any] = {}
    cuts: dict[Any, Any] = {}  # key -> the lowest total at which this round left it unexplored
    yielded: set[Any] = set()

    def judge(node: Any, depth: int, edge: Any) -> Kind:
        cost = peak = 0
        if depth:
            if not (price := tree._cost(edge)) >= 0:
                raise bad_cost(price)
            cost, peak = path[depth - 1]
            cost += price
        if valid is not None and not valid(node):
            return REJECT
        name = spot = None
        if key is not None:
            name = key(node)
            spot = name, 0 if tree._limit is None else depth
            if not improves(arrivals, name, cost, spot[1]):
                return DUPLICATE
        total = cost + max(guess(node), 0)
        if total > bound:
            cuts[spot] = min(total, cuts.get(spot, inf))
            return REJECT
        if key is not None:
            cuts.pop(spot, None)
        peak = max(peak, total)
        path[depth:] = [(cost, peak)]
        if not goal(node):
            return ENTER
        if peak <= last_bound if key is None else name in yielded:
            return stale(expand)
        yielded.add(name)
        return SOLUTION

    last_bound, bound = -inf, 0.0
    while bound < inf:
        yield from descend(tree, meter, judge)
        last_bound, bound = bound, min(cuts.values(), default=inf)
        arrivals.clear()
        cuts.clear()
