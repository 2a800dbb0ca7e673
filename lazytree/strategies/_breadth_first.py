"""Strategies with a queue. `bfs` finds the fewest moves first; `fair` reaches every node."""

from collections import deque
from collections.abc import Iterator
from typing import Any, TypeVar

from lazytree._walk import ENTER, PAUSE, SOLUTION, Link, Meter, Walk, make_judge
from lazytree.search import Search
from lazytree.tree import Problem, Tree, _as_tree

S = TypeVar("S")


def bfs(
    problem: Problem[S], *, max_nodes: int | None = None, timeout: float | None = None
) -> Search[S]:
    """Search breadth first, so that solutions come in order of depth.

    >>> list(bfs(Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2)))
    [1, 2, 3, 4, 5, 6, 7]
    """
    tree, meter = _as_tree(problem), Meter()
    tree._refuse_in_place("bfs")
    return Search(tree, meter, _by_level(tree, meter), max_nodes, timeout)


def fair(
    problem: Problem[S], *, max_nodes: int | None = None, timeout: float | None = None
) -> Search[S]:
    """Take one child from each open state in turn, and so reach every node of any tree.

    >>> from itertools import count
    >>> endless = Tree((), lambda s: ((*s, n) for n in count()), lambda s: s == (2, 1))
    >>> next(fair(endless))
    (2, 1)
    """
    tree, meter = _as_tree(problem), Meter()
    tree._refuse_in_place("fair")
    return Search(tree, meter, _by_turns(tree, meter), max_nodes, timeout)


def _by_level(tree: Tree[Any], meter: Meter) -> Walk:
    edges_of, labelled, limit, expand = tree._edges, tree._labelled, tree._limit, tree._expand_goals
    judge = make_judge(tree)
    queue: deque[Link] = deque()
    meter.frontier = queue
    parent, edges, depth = None, [tree._root_edge()], 0
    level = 0  # parents of this depth's states that are still in the queue
    while True:
        for edge in edges:
            if not meter.fuel:
                yield PAUSE, None, depth
            meter.fuel -= 1
            meter.max_depth = depth
            kind = judge(edge[1] if labelled else edge, depth, edge)
            link = edge, parent
            if (kind is ENTER or (expand and kind is SOLUTION)) and depth != limit:
                queue.append(link)
            if kind is SOLUTION or not meter.fuel:
                yield kind, link, depth
        if not level:
            if not queue:
                return
            level = len(queue)
            depth += 1
        level -= 1
        parent = queue.popleft()
        edges = edges_of(parent[0][1] if labelled else parent[0])


def _by_turns(tree: Tree[Any], meter: Meter) -> Walk:
    judge = make_judge(tree)
    queue: deque[tuple[Iterator[Any], Link, int]] = deque([(iter([tree._root_edge()]), None, 0)])
    meter.frontier = queue
    while queue:
        edges, parent, depth = turn = queue.popleft()
        for edge in edges:
            queue.append(turn)
            if not meter.fuel:
                yield PAUSE, None, depth
            meter.fuel -= 1
            meter.max_depth = max(meter.max_depth, depth)
            node, link = tree._node(edge), (edge, parent)
            kind = judge(node, depth, edge)
            if kind is SOLUTION or not meter.fuel:
                yield kind, link, depth
            grows = kind is ENTER or (tree._expand_goals and kind is SOLUTION)
            if grows and depth != tree._limit:
                queue.append((iter(tree._edges(node)), link, depth + 1))
            break
