"""Depth first: complete on finite trees, in memory that follows the depth."""

from typing import Any, TypeVar

from lazytree._core.cursors import cursor_at, tree_cursor
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.walk import Position
from lazytree.search import Search
from lazytree.tree import Problem

S = TypeVar("S")

_TRY_ANY_ORDER = "if any solution will do, solutions(problem, ordered=False) may be far quicker"


def dfs(
    problem: Problem[S], *, max_nodes: int | None = None, timeout: float | None = None
) -> Search[S]:
    """Search depth first, in the order of the plain recursive generator.

    >>> from lazytree import Tree
    >>> list(dfs(Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2)))
    [1, 2, 4, 5, 3, 6, 7]
    """
    spec, meter = spec_of(problem), Meter()
    cursor = tree_cursor(spec, meter)
    if spec.any_order:
        meter.set_advice(_TRY_ANY_ORDER)
    return Search(spec, meter, cursor.run(), max_nodes, timeout, cursor)


def search_at(spec: Spec, meter: Meter, start: Position | None = ()) -> Search[Any]:
    cursor = cursor_at(spec, meter, start)
    return Search(spec, meter, cursor.run(), cursor=cursor)


def ordered_search(spec: Spec) -> Search[Any]:
    meter = Meter()
    if spec.any_order:
        meter.set_advice(_TRY_ANY_ORDER)
    return search_at(spec, meter)


def unordered_search(spec: Spec) -> Search[Any]:
    """A model's own order if it has a quicker one, and otherwise the usual one."""
    meter = Meter()
    walk = spec.any_order(meter) if spec.any_order else cursor_at(spec, meter).run()
    return Search(spec, meter, walk, strategy="unordered", traceable=False)
