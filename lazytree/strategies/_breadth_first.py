"""Strategies with a queue. `bfs` finds the fewest moves first; `fair` reaches every node."""

from collections import deque
from collections.abc import Iterator
from typing import Any, TypeVar

from lazytree._walk import (
    DUPLICATE,
    ENTER,
    PAUSE,
    REJECT,
    SOLUTION,
    Kind,
    Link,
    Meter,
    Walk,
    make_judge,
)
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
    valid, key, goal = tree._valid, tree._key, tree._goal
    seen = set()
    # The states to expand, and each one's parent by its number. Links are made only for what
    # is reported: one for each state would keep the garbage collector busy.
    queue: list[Any] = []
    parents: list[int] = []
    links: dict[int, Link] = {-1: None}
    parent, edges, depth = -1, [tree._root_edge()], 0
    next_level, grows = 0, limit != 0
    kind: Kind

    def link_of(number: int) -> Link:
        missing, ancestor = [], number
        while ancestor not in links:
            missing.append(ancestor)
            ancestor = parents[ancestor]
        for each in reversed(missing):
            links[each] = queue[each], links[parents[each]]
        return links[number]

    while True:
        for edge in edges:
            if not meter.fuel:
                meter.frontier = range(parent + 1, len(queue))
                yield PAUSE, None, depth
            meter.fuel = fuel = meter.fuel - 1
            meter.max_depth = depth
            node = edge[1] if labelled else edge
            if valid is not None and not valid(node):  # the plain judge, without a call
                kind, queued = REJECT, False
            elif key is not None and (name := key(node)) in seen:
                kind, queued = DUPLICATE, False
            else:
                if key is not None:
                    seen.add(name)
                kind = SOLUTION if goal(node) else ENTER
                if queued := grows and (kind is ENTER or expand):
                    queue.append(edge)
                    parents.append(parent)
            if not fuel or kind is SOLUTION:
                meter.frontier = range(parent + 1, len(queue))
                yield kind, link_of(len(queue) - 1) if queued else (edge, link_of(parent)), depth
        parent += 1
        if parent == next_level:
            if parent == len(queue):
                return
            next_level, depth = len(queue), depth + 1
            grows = depth != limit
        edges = edges_of(queue[parent][1] if labelled else queue[parent])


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
