"""What a node is to a search: invalid, else a duplicate, else a goal, else one to enter."""

from collections.abc import Callable, Hashable
from typing import Any, Literal, Protocol, TypeAlias

from lazytree._core.spec import Spec
from lazytree._core.walk import DUPLICATE, ENTER, REJECT, SOLUTION, Kind
from lazytree._support.costs import below

Arrival: TypeAlias = Literal["first", "better"] | None
Classify: TypeAlias = Callable[[Any, int, Any], Kind]  # of a node, its depth and its path's cost


class Visited(Protocol):
    """The keys that a search has seen."""

    def add(self, key: Hashable, depth: int, cost: Any, /) -> Arrival:
        """Record an arrival at a key; None if it is a duplicate."""


class Once:
    def __init__(self) -> None:
        self.seen: set[Hashable] = set()

    def add(self, key: Hashable, depth: int, cost: Any) -> Arrival:
        if key in self.seen:
            return None
        self.seen.add(key)
        return "first"


class UnlessShallower:
    """Reached shallower, a state has more of its subtree within a depth limit."""

    def __init__(self) -> None:
        self.depths: dict[Hashable, int] = {}

    def add(self, key: Hashable, depth: int, cost: Any) -> Arrival:
        if (before := self.depths.get(key)) is not None and before <= depth:
            return None
        self.depths[key] = depth
        return "first" if before is None else "better"


class UnlessCheaper:
    """Under a depth limit, an earlier arrival must also have been as shallow."""

    def __init__(self, spec: Spec) -> None:
        self.limited = spec.limit is not None
        self.arrivals: dict[Hashable, list[tuple[Any, int]]] = {}

    def add(self, key: Hashable, depth: int, cost: Any) -> Arrival:
        before, depth = self.arrivals.get(key, []), depth * self.limited
        for old_cost, old_depth in before:
            if old_depth <= depth and not below(cost, old_cost):
                return None
        kept = [old for old in before if old[0] < cost or old[1] < depth]
        self.arrivals[key] = [*kept, (cost, depth)]
        return "better" if before else "first"


def classifier(spec: Spec, visited: Visited | None = None) -> Classify:
    """A function that classifies the nodes of one search, in the order of their visits."""
    valid, key, goal = spec.valid, spec.key, spec.goal
    add = (visited or (Once() if spec.limit is None else UnlessShallower())).add

    def classify(node: Any, depth: int, cost: Any) -> Kind:
        if valid is not None and not valid(node):
            return REJECT
        arrival = "first" if key is None else add(key(node), depth, cost)
        if arrival is None:
            return DUPLICATE
        if not goal(node):
            return ENTER
        return SOLUTION if arrival == "first" else stale(spec)

    return classify


def stale(spec: Spec) -> Kind:
    """What a goal is when it has been yielded before."""
    return ENTER if spec.expand_goals else DUPLICATE
