"""Strategies with a queue. `bfs` finds the fewest moves first; `fair` reaches every node."""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeVar

from lazytree._core import compiled
from lazytree._core.admit import admitter, is_overdue
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.visited import Once, classifier
from lazytree._core.walk import PAUSED, Kind, Link, Walk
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
    walk = compiled.walks.BreadthFirst if compiled.serves(spec) else _by_level
    return Search(spec, meter, walk(spec, meter), max_nodes, timeout, strategy="bfs")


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
    """Visit each child as it is made, and queue those that are to be expanded."""
    classify = classifier(spec, Once())  # the first arrival at a key is a shallowest one
    queue: deque[Link | None] = deque([None])  # None stands for the parent of the roots
    meter.watch_frontier(queue)

    def visit(link: Link) -> Kind:
        kind = classify(link)
        if spec.expands(kind, link.depth):
            queue.append(link)
        return kind

    admit = admitter(spec, meter, visit)
    while queue:
        if is_overdue(meter, queue):
            yield PAUSED
        parent = queue.popleft()
        for edge in spec.edges_from(parent):
            yield from admit(spec.link(edge, parent))


def _by_turns(spec: Spec, meter: Meter) -> Walk:
    """Visit one child of the state at the front of the queue, which then goes to the back."""
    admit = admitter(spec, meter, classifier(spec))
    queue: deque[tuple[Link | None, Iterator[Any]]] = deque([(None, iter(spec.root_edges()))])
    meter.watch_frontier(queue)
    while queue:
        if is_overdue(meter, queue):
            yield PAUSED
        parent, edges = queue.popleft()
        for edge in islice(edges, 1):
            queue.append((parent, edges))
            link = spec.link(edge, parent)
            kind = yield from admit(link)
            if spec.expands(kind, link.depth):
                queue.append((link, iter(spec.edges(link.node))))
