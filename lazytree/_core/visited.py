"""What a node is to a search: invalid, else a duplicate, else a goal, else one to enter."""

from collections.abc import Callable, Hashable
from operator import attrgetter
from typing import Any, Literal, Protocol, TypeAlias

from lazytree._core.spec import Spec
from lazytree._core.walk import DUPLICATE, ENTER, REJECT, SOLUTION, Kind, Link
from lazytree._support.costs import below

# The first arrival at a key, or a better one than before; None is a duplicate.
Arrival: TypeAlias = Literal["first", "better"] | None
Classify: TypeAlias = Callable[[Link], Kind]


class Visited(Protocol):
    """The keys that a search has seen."""

    def add(self, key: Hashable, link: Link, /) -> Arrival:
        """Record an arrival at a key, or return None if it is a duplicate."""


class Once:
    """Every arrival but the first is a duplicate."""

    def __init__(self) -> None:
        self.seen: set[Hashable] = set()

    def add(self, key: Hashable, link: Link) -> Arrival:
        if key in self.seen:
            return None
        self.seen.add(key)
        return "first"


class UnlessShallower:
    """A state that is reached shallower has more of its subtree within a depth limit."""

    def __init__(self) -> None:
        self.depths: dict[Hashable, int] = {}

    def add(self, key: Hashable, link: Link) -> Arrival:
        before = self.depths.get(key)
        if before is not None and before <= link.depth:
            return None
        self.depths[key] = link.depth
        return "first" if before is None else "better"


class UnlessCheaper:
    """An arrival is a duplicate if an earlier one was as cheap and, under a limit, as shallow."""

    def __init__(self, spec: Spec, cost_of: Callable[[Link], Any] = attrgetter("cost")) -> None:
        self.limited, self.cost_of = spec.limit is not None, cost_of
        # For each key, the cost and depth of the arrivals that no other dominates.
        self.arrivals: dict[Hashable, list[tuple[Any, int]]] = {}

    def add(self, key: Hashable, link: Link) -> Arrival:
        cost, depth = self.cost_of(link), link.depth if self.limited else 0
        before, kept = self.arrivals.get(key, []), []
        for old_cost, old_depth in before:
            if old_depth <= depth and not below(cost, old_cost):
                return None
            if old_cost < cost or old_depth < depth:
                kept.append((old_cost, old_depth))
        self.arrivals[key] = [*kept, (cost, depth)]
        return "better" if before else "first"

    def is_superseded(self, key: Hashable, link: Link) -> bool:
        """Has there been a cheaper arrival since this one? Under a limit, that may be too deep."""
        lowest_cost, _ = self.arrivals[key][-1]
        return not self.limited and lowest_cost is not self.cost_of(link)


def classifier(spec: Spec, visited: Visited | None = None) -> Classify:
    """A function that classifies the nodes of one search, in the order of their visits."""
    valid, key, goal = spec.valid, spec.key, spec.goal
    add = (visited or (Once() if spec.limit is None else UnlessShallower())).add

    def classify(link: Link) -> Kind:
        node = link.node
        if valid is not None and not valid(node):
            return REJECT
        arrival = "first" if key is None else add(key(node), link)
        if arrival is None:
            return DUPLICATE
        if not goal(node):
            return ENTER
        return SOLUTION if arrival == "first" else stale(spec)

    return classify


def stale(spec: Spec) -> Kind:
    """The kind of a goal that has been yielded before."""
    return ENTER if spec.expand_goals else DUPLICATE
