"""Any order that a container of waiting states can express: the way to add a strategy."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Generic, Literal, Protocol, TypeVar

from lazytree._core.admit import QUEUED, Verdict, admitter
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.visited import Once, UnlessCheaper, UnlessShallower, Visited, classifier
from lazytree._core.walk import PAUSED, REJECT, Kind, Link, Walk
from lazytree.search import Search
from lazytree.tree import Problem

S = TypeVar("S")


class Node(Generic[S]):
    """A state that waits in a frontier: its `.state`, `.depth`, path `.cost`, and if `.valid`."""

    __slots__ = ("_link", "_tree", "valid")

    def __init__(self, tree: Spec, link: Link) -> None:
        self._tree, self._link = tree, link
        self.valid = tree.valid is None or bool(tree.valid(link.node))

    @property
    def state(self) -> S:
        """The state, as scores see it."""
        view = self._tree.view
        state: S = self._link.node if view is None else view(self._link.node)
        return state

    @property
    def depth(self) -> int:
        """The moves from the root."""
        return self._link.depth

    @property
    def cost(self) -> float:
        """The cost of those moves."""
        cost: float = self._tree.cost_to(self._link)
        return cost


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
    visited: Visited
    if reopen == "cheaper":
        visited = UnlessCheaper(spec, spec.cost_to)
    else:
        visited = UnlessShallower() if reopen or spec.limit is not None else Once()
    walk = _explore(spec, meter, make_frontier(), visited)
    return Search(spec, meter, walk, max_nodes, timeout, strategy=strategy)


def _explore(spec: Spec, meter: Meter, frontier: Frontier[Any], visited: Visited) -> Walk:
    classify = classifier(replace(spec, valid=None), visited)  # a Node has tested its validity
    meter.watch_frontier(frontier)

    def append(link: Link) -> Verdict:
        frontier.append(Node(spec, link))
        return QUEUED

    def classify_popped(link: Link) -> Kind:
        return classify(link) if popped.valid else REJECT

    queue, visit = admitter(spec, meter, append), admitter(spec, meter, classify_popped)
    for edge in spec.root_edges():
        yield from queue(spec.link(edge, None))
    while len(frontier):
        if not meter.fuel:  # so that a search that stops here leaves the node in the frontier
            yield PAUSED
        popped = frontier.pop()
        link = popped._link
        kind = yield from visit(link)
        if spec.expands(kind, link.depth):
            for edge in spec.edges(link.node):
                yield from queue(spec.link(edge, link))
