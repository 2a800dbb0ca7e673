"""Any order that a container of waiting states can express: the way to add a strategy."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Generic, Literal, Protocol, TypeVar

from lazytree._meter import Meter
from lazytree._spec import Spec, spec_of
from lazytree._visited import Classify, UnlessCheaper, UnlessShallower, Visited, classifier
from lazytree._walk import (
    ENTER,
    PAUSED,
    REJECT,
    SOLUTION,
    Link,
    Walk,
)
from lazytree.search import Search
from lazytree.tree import Problem

S = TypeVar("S")


class Node(Generic[S]):
    """A state that waits in a frontier: its `.state`, `.depth`, path `.cost`, and if `.valid`."""

    # `_explore` fills these in: a call of `__init__` for each child would add a tenth to its time.
    __slots__ = ("_link", "_node", "_view", "cost", "depth", "valid")
    _link: Link
    _node: Any
    _view: Callable[[Any], S] | None
    cost: float
    depth: int
    valid: bool

    @property
    def state(self) -> S:
        """The state, as scores see it."""
        state: S = self._node if self._view is None else self._view(self._node)
        return state


class Frontier(Protocol[S]):
    """What `explore` needs of a container. A `list` is one."""

    def append(self, node: Node[S], /) -> None: ...
    def pop(self) -> Node[S]: ...
    def __len__(self) -> int: ...


def explore(
    problem: Problem[S],
    make_frontier: Callable[[], Frontier[S]],
    reopen: Literal["cheaper", "shallower"] | None = None,
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Search[S]:
    """Search in the order in which a container of your own pops the nodes appended to it.

    >>> from lazytree import Tree
    >>> class Largest(list):
    ...     def pop(self):
    ...         self.sort(key=lambda node: node.state)
    ...         return super().pop()
    >>> list(explore(Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2), Largest))
    [1, 3, 7, 6, 2, 5, 4]

    A node is visited when it is popped; then all its children are appended, in order. With
    `reopen`, a key is visited again when it is reached "cheaper" or "shallower" than before, as
    A* needs. A goal is still yielded once.
    """
    return in_order_of("explore", problem, make_frontier, reopen, max_nodes, timeout)


def in_order_of(
    strategy: str,
    problem: Problem[S],
    make_frontier: Callable[[], Frontier[S]],
    reopen: str | None,
    max_nodes: int | None,
    timeout: float | None,
) -> Search[S]:
    spec, meter = spec_of(problem), Meter()
    spec.refuse_in_place(strategy)
    visited: dict[str | None, Visited | None]
    visited = {None: None, "cheaper": UnlessCheaper(spec), "shallower": UnlessShallower()}
    if reopen not in visited:
        raise ValueError(f"reopen is None, 'cheaper' or 'shallower', got {reopen!r}")
    classify = classifier(replace(spec, valid=None), visited[reopen])  # a Node has checked that
    walk = _explore(spec, meter, make_frontier(), classify)
    return Search(spec, meter, walk, max_nodes, timeout, strategy=strategy)


def _explore(spec: Spec, meter: Meter, frontier: Frontier[Any], classify: Classify) -> Walk:
    edges_of, labelled, limit, expand = spec.edges, spec.labelled, spec.limit, spec.expand_goals
    valid, view, append, pop = spec.valid, spec.view, frontier.append, frontier.pop
    meter.frontier = frontier
    edges, link, depth = spec.root_edges(), None, 0
    paid: Any = 0 if labelled else -1  # so that the root costs nothing
    while True:
        for edge in edges:
            if not meter.fuel:
                yield PAUSED
            meter.fuel -= 1
            meter.queued += 1
            child: Node[Any] = Node()
            child._node = node = edge[1] if labelled else edge
            child._link, child._view, child.depth = (edge, link), view, depth
            child.cost = paid + (spec.cost(edge) if labelled else 1)
            child.valid = valid is None or bool(valid(node))
            append(child)
        while len(frontier):
            if not meter.fuel:
                yield PAUSED
            meter.fuel -= 1
            child = pop()
            node, depth, paid = child._node, child.depth, child.cost
            if depth > meter.max_depth:
                meter.max_depth = depth
            kind = classify(node, depth, paid) if child.valid else REJECT
            if kind is SOLUTION or not meter.fuel:
                meter.cost = paid
                yield kind, node, child._link, depth
            if depth != limit and (kind is ENTER or (expand and kind is SOLUTION)):
                break
        else:
            return
        edges, link, depth = edges_of(node), child._link, depth + 1
