"""The contract between a strategy's loop, called a walk, and the `Search` that drives it.

A walk is a generator of events `(kind, link, depth)`, and burns one unit of `meter.fuel` a
state. With no fuel left it yields PAUSE before it examines a state, and reports everything
that happens; with fuel it yields solutions only. So stepping is a fuel of one, and a PAUSE
proves that work remains.

A link is `(edge, parent's link, ...)`, so a path is read off the links.
"""

from collections.abc import Callable, Iterator, Sized
from typing import Any, Final, Literal, TypeAlias

from lazytree.tree import Tree

Kind: TypeAlias = Literal["enter", "reject", "duplicate", "solution", "backtrack"]
ENTER: Final = "enter"
REJECT: Final = "reject"
DUPLICATE: Final = "duplicate"
SOLUTION: Final = "solution"
BACKTRACK: Final = "backtrack"
PAUSE: Final = None

Link: TypeAlias = Any
Event: TypeAlias = tuple[Kind | None, Link, int]
Walk: TypeAlias = Iterator[Event]
Judge: TypeAlias = Callable[[Any, int, Any], Kind]  # (node, depth, edge)

# The child indices that lead from the root to a node. Tuples sort in depth-first order.
Place: TypeAlias = tuple[int, ...]


class Meter:
    """The counters that a walk and its `Search` share."""

    __slots__ = ("frontier", "fuel", "max_depth", "queued", "solutions")

    def __init__(self, fuel: int = 0) -> None:
        self.fuel = fuel
        self.queued = 0  # fuel burnt on children that were pulled, to be visited later
        self.solutions = 0
        self.max_depth = 0
        self.frontier: Sized = ()


def make_judge(tree: Tree[Any]) -> Judge:
    """A fresh function that says what a node is: invalid, a duplicate, a goal, or to enter."""
    valid, key, goal, expand = tree._valid, tree._key, tree._goal, tree._expand_goals
    seen = set()
    depths: dict[Any, int] = {}

    def plain(node: Any, depth: int, edge: Any) -> Kind:
        if valid is not None and not valid(node):
            return REJECT
        if key is not None:
            name = key(node)
            if name in seen:
                return DUPLICATE
            seen.add(name)
        return SOLUTION if goal(node) else ENTER

    def limited(node: Any, depth: int, edge: Any) -> Kind:
        # Reached shallower, a state has more of its subtree within the limit.
        assert key is not None
        if valid is not None and not valid(node):
            return REJECT
        name = key(node)
        before = depths.get(name)
        if before is not None and before <= depth:
            return DUPLICATE
        depths[name] = depth
        if not goal(node):
            return ENTER
        return SOLUTION if before is None else stale(expand)

    return plain if key is None or tree._limit is None else limited


def charge(meter: Meter, nodes: int, link: Link = None) -> Walk:
    """Pay for nodes that were visited ahead of the budget, pausing whenever the fuel runs out."""
    while nodes > meter.fuel:
        nodes, meter.fuel = nodes - meter.fuel, 0
        yield PAUSE, link, 0
    meter.fuel -= nodes


def stale(expand_goals: bool) -> Kind:
    """What a goal is when it has been yielded before."""
    return ENTER if expand_goals else DUPLICATE


def lineage(link: Link) -> list[Link]:
    """The links from the root down to this one."""
    links = []
    while link is not None:
        links.append(link)
        link = link[1]
    return links[::-1]
