"""Random restarts: complete, since the cut-off grows until one round covers the whole tree."""

from collections.abc import Iterator
from itertools import count
from typing import Any, TypeVar

from lazytree._mix import mix, salt_of
from lazytree._walk import SOLUTION, Kind, Meter, Walk, lineage, make_judge, stale
from lazytree.search import Search
from lazytree.strategies._depth_first import descend
from lazytree.tree import Problem, Tree, _as_tree

S = TypeVar("S")


def restarts(
    problem: Problem[S],
    *,
    seed: int | None,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Search[S]:
    """Search depth first in a shuffled order, starting afresh after ever more nodes.

    >>> sorted(restarts(Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2), seed=1))
    [1, 2, 3, 4, 5, 6, 7]

    No solution comes twice, so memory grows with those yielded. `children` must be finite
    and deterministic.
    """
    tree, meter = _as_tree(problem), Meter()
    tree._refuse_in_place("restarts")
    return Search(tree.shuffled(0), meter, _rounds(tree, meter, salt_of(seed)), max_nodes, timeout)


def _rounds(tree: Tree[Any], meter: Meter, salt: int) -> Walk:
    yielded: set[Any] = set()
    allowance, cut_short = 0.0, False

    def edges(node: Any) -> Iterator[Any]:
        nonlocal cut_short
        for edge in shuffled._edges(node):
            if allowance <= 0:  # every level runs dry, and the round unwinds
                cut_short = True
                return
            yield edge

    def judge(node: Any, depth: int, edge: Any) -> Kind:
        nonlocal allowance
        allowance -= 1
        kind = plain(node, depth, edge)
        if kind is SOLUTION:
            state, _, trail = node
            name = tree._key(state) if tree._key else tuple(link[0] for link in lineage(trail))
            if name in yielded:
                return stale(tree._expand_goals)
            yielded.add(name)
        return kind

    for n in count():
        shuffled = tree.shuffled(mix(salt, n))
        plain = make_judge(shuffled)
        allowance, cut_short = tree._height + 100 * 1.5**n, False
        yield from descend(shuffled._with(_edges=edges), meter, judge)
        if not cut_short:
            return
