"""Strategies with a queue. `bfs` finds the fewest moves first; `fair` reaches every node."""

from collections import deque
from collections.abc import Iterator
from typing import Any, TypeVar

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.visited import classifier
from lazytree._core.walk import (
    DUPLICATE,
    ENTER,
    PAUSED,
    REJECT,
    SOLUTION,
    Kind,
    Link,
    Walk,
)
from lazytree.search import Search
from lazytree.tree import Problem

S = TypeVar("S")


def bfs(
    problem: Problem[S], *, max_nodes: int | None = None, timeout: float | None = None
) -> Search[S]:
    """Search breadth first, so that solutions come in order of depth.

    >>> from lazytree import Tree
    >>> list(bfs(Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2)))
    [1, 2, 3, 4, 5, 6, 7]
    """
    spec, meter = spec_of(problem), Meter()
    spec.refuse_in_place("bfs")
    return Search(spec, meter, _by_level(spec, meter), max_nodes, timeout, strategy="bfs")


def fair(
    problem: Problem[S], *, max_nodes: int | None = None, timeout: float | None = None
) -> Search[S]:
    """Take one child from each open state in turn, and so reach every node of any tree.

    >>> from lazytree import Tree
    >>> from itertools import count
    >>> endless = Tree((), lambda s: ((*s, n) for n in count()), lambda s: s == (2, 1))
    >>> next(fair(endless))
    (2, 1)
    """
    spec, meter = spec_of(problem), Meter()
    spec.refuse_in_place("fair")
    return Search(spec, meter, _by_turns(spec, meter), max_nodes, timeout, strategy="fair")


def _by_level(spec: Spec, meter: Meter) -> Walk:
    edges_of, labelled, limit, expand = spec.edges, spec.labelled, spec.limit, spec.expand_goals
    valid, key, goal, settle = spec.valid, spec.key, spec.goal, spec.settle
    seen = set()
    # The states to expand, and each one's parent by its number. Links are made only for what
    # is reported: one for each state would keep the garbage collector busy.
    queue: list[Any] = []
    parents: list[int] = []
    links: dict[int, Link | None] = {-1: None}
    parent, edges, depth = -1, spec.root_edges(), 0
    next_level, grows = 0, limit != 0
    kind: Kind

    def link_of(number: int) -> Link | None:
        missing, ancestor = [], number
        while ancestor not in links:
            missing.append(ancestor)
            ancestor = parents[ancestor]
        for each in reversed(missing):
            links[each] = queue[each], links[parents[each]]
        return links[number]

    while True:
        for edge in edges:
            if settle is not None:
                yield from settle(spec.node(edge))
            if not meter.fuel:
                meter.frontier = range(parent + 1, len(queue))
                yield PAUSED
            meter.fuel = fuel = meter.fuel - 1
            meter.max_depth = depth
            node = edge[1] if labelled else edge
            # This is `classifier` written out: its two calls a child would add a fifth to the time.
            if valid is not None and not valid(node):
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
                link = link_of(len(queue) - 1) if queued else (edge, link_of(parent))
                yield kind, node, link, depth
        parent += 1
        if parent == next_level:
            if parent == len(queue):
                return
            next_level, depth = len(queue), depth + 1
            grows = depth != limit
        edges = edges_of(queue[parent][1] if labelled else queue[parent])


def _by_turns(spec: Spec, meter: Meter) -> Walk:
    classify = classifier(spec)
    queue: deque[tuple[Iterator[Any], Link | None, int]] = deque(
        [(iter(spec.root_edges()), None, 0)]
    )
    meter.frontier = queue
    while queue:
        edges, parent, depth = turn = queue.popleft()
        for edge in edges:
            queue.append(turn)
            if spec.settle is not None:
                yield from spec.settle(spec.node(edge))
            if not meter.fuel:
                yield PAUSED
            meter.fuel -= 1
            meter.max_depth = max(meter.max_depth, depth)
            node, link = spec.node(edge), (edge, parent)
            kind = classify(node, depth, None)
            if kind is SOLUTION or not meter.fuel:
                yield kind, node, link, depth
            if spec.expands(kind, depth):
                queue.append((iter(spec.edges(node)), link, depth + 1))
            break
