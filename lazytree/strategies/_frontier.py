"""Any order that a container of waiting states can express: the way to add a strategy."""

from collections.abc import Callable
from typing import Any, Generic, Protocol, TypeVar

from lazytree._walk import ENTER, PAUSE, REJECT, SOLUTION, Link, Meter, Walk, make_judge
from lazytree.search import Search
from lazytree.tree import Problem, Tree, _as_tree

S = TypeVar("S")


class Node(Generic[S]):
    """A state that waits in a frontier: its `.state`, `.depth`, path `.cost`, and if `.valid`."""

    __slots__ = ("_link", "_node", "_tree", "cost", "depth", "valid")

    def __init__(self, tree: Tree[S], link: Link, depth: int, cost: float) -> None:
        self._tree, self._link, self._node = tree, link, tree._node(link[0])
        self.depth, self.cost = depth, cost
        self.valid = tree._valid is None or bool(tree._valid(self._node))

    @property
    def state(self) -> S:
        """The state, as scores see it."""
        state: S = self._node if self._tree._view is None else self._tree._view(self._node)
        return state


class Frontier(Protocol[S]):
    """What `explore` needs of a container. A `list` is one."""

    def append(self, node: Node[S], /) -> None: ...
    def pop(self) -> Node[S]: ...
    def __len__(self) -> int: ...


def explore(
    problem: Problem[S],
    make_frontier: Callable[[], Frontier[S]],
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Search[S]:
    """Search in the order in which a container of your own pops the nodes appended to it.

    >>> class Largest(list):
    ...     def pop(self):
    ...         self.sort(key=lambda node: node.state)
    ...         return super().pop()
    >>> list(explore(Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2), Largest))
    [1, 3, 7, 6, 2, 5, 4]

    A node is visited when it is popped; then all its children are appended, in order.
    """
    tree, meter = _as_tree(problem), Meter()
    tree._refuse_in_place("this strategy")
    return Search(tree, meter, _explore(tree, meter, make_frontier()), max_nodes, timeout)


def _explore(tree: Tree[Any], meter: Meter, frontier: Frontier[Any]) -> Walk:
    judge = make_judge(tree._with(_valid=None))  # a Node has checked that
    meter.frontier = frontier
    frontier.append(Node(tree, (tree._root_edge(), None), 0, 0))
    while len(frontier):
        if not meter.fuel:
            yield PAUSE, None, 0
        meter.fuel -= 1
        node = frontier.pop()
        link, depth = node._link, node.depth
        meter.max_depth = max(meter.max_depth, depth)
        kind = judge(node._node, depth, link[0]) if node.valid else REJECT
        if kind is SOLUTION or not meter.fuel:
            yield kind, link, depth
        if depth != tree._limit and (kind is ENTER or (tree._expand_goals and kind is SOLUTION)):
            for edge in tree._edges(node._node):
                if not meter.fuel:
                    yield PAUSE, None, depth
                meter.fuel -= 1
                meter.queued += 1
                frontier.append(Node(tree, (edge, link), depth + 1, node.cost + tree._cost(edge)))
