"""Any order that a container of waiting states can express: the way to add a strategy."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Generic, Literal, Protocol, TypeVar

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.visited import Once, UnlessCheaper, UnlessShallower, Visited, classifier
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


class Node(Generic[S]):
    """A state that waits in a frontier: its `.state`, `.depth`, path `.cost`, and if `.valid`."""

    # Most nodes turn out to be duplicates, so one holds little, and shares the rest with its
    # siblings. `_explore` fills it in, which saves a call of `__init__`.
    __slots__ = ("_edge", "_family", "valid")
    _edge: Any
    _family: tuple[Spec, Link | None, int, Any]  # the parent's link, the depth, the parent's cost
    valid: bool

    @property
    def state(self) -> S:
        """The state, as scores see it."""
        spec = self._family[0]
        state: S = self._edge[1] if spec.labelled else self._edge
        return state if spec.view is None else spec.view(state)

    @property
    def depth(self) -> int:
        """The moves from the root."""
        return self._family[2]

    @property
    def cost(self) -> float:
        """The cost of those moves."""
        spec, _, depth, paid = self._family
        return paid + spec.cost(self._edge) if spec.labelled else depth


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
    if reopen not in (None, "cheaper", "shallower"):
        raise ValueError(f"reopen is None, 'cheaper' or 'shallower', got {reopen!r}")
    shallower = UnlessShallower() if reopen or spec.limit is not None else Once()
    walk = _explore(
        spec, meter, make_frontier(), UnlessCheaper(spec) if reopen == "cheaper" else shallower
    )
    return Search(spec, meter, walk, max_nodes, timeout, strategy=strategy)


def _explore(spec: Spec, meter: Meter, frontier: Frontier[Any], visited: Visited) -> Walk:
    edges_of, labelled, limit, expand = spec.edges, spec.labelled, spec.limit, spec.expand_goals
    valid, settle, append, pop = spec.valid, spec.settle, frontier.append, frontier.pop
    classify = classifier(replace(spec, valid=None), visited)  # a Node has checked that
    # Asking this set first saves two calls for each duplicate, and a third of the time.
    key, seen = (spec.key, visited.seen) if isinstance(visited, Once) else (None, set())
    meter.frontier = frontier
    edges = spec.root_edges()
    family: Any = spec, None, 0, 0
    kind: Kind
    while True:
        for edge in edges:
            if settle is not None:
                yield from settle(spec.node(edge))
            if not meter.fuel:
                yield PAUSED
            meter.fuel -= 1
            meter.queued += 1
            child: Node[Any] = Node()
            child._edge, child._family = edge, family
            child.valid = valid is None or bool(valid(edge[1] if labelled else edge))
            append(child)
        while len(frontier):
            if not meter.fuel:
                yield PAUSED
            meter.fuel -= 1
            child = pop()
            edge, depth = child._edge, child._family[2]
            node = edge[1] if labelled else edge
            if depth > meter.max_depth:
                meter.max_depth = depth
            if not child.valid:
                kind = REJECT
            elif key is not None and key(node) in seen:
                kind = DUPLICATE
            else:
                meter.cost = cost = child.cost if labelled else depth
                kind = classify(node, depth, cost)
            if kind is SOLUTION or not meter.fuel:
                yield kind, node, (link := (edge, child._family[1])), depth
            elif kind is ENTER:
                link = edge, child._family[1]
            if (kind is ENTER or (expand and kind is SOLUTION)) and depth != limit:
                break
        else:
            return
        edges, family = edges_of(node), (spec, link, depth + 1, cost)
