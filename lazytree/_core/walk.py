"""What a strategy's loop, called a walk, tells the `Search` that drives it.

A walk is an iterator of events, and spends one unit of its meter's fuel on each node. While fuel
remains, it reports only solutions. Once the fuel is gone it reports every event, and pauses before
the next node. So one unit at a time single-steps it, and a pause proves that work remains.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Final, Literal, NamedTuple, TypeAlias

Kind: TypeAlias = Literal["enter", "reject", "duplicate", "solution", "backtrack"]
ENTER: Final = "enter"
REJECT: Final = "reject"
DUPLICATE: Final = "duplicate"
SOLUTION: Final = "solution"
BACKTRACK: Final = "backtrack"
PAUSE: Final = None

# The child indices that lead from the root to a node. Tuples sort in depth-first order.
Position: TypeAlias = tuple[int, ...]


@dataclass(slots=True, eq=False, repr=False)
class Link:
    """A node as a search has reached it. Following `parent` gives the path back to the root."""

    edge: Any
    node: Any
    parent: Link | None
    depth: int
    index: int = 0  # of the edge among its siblings, if the walk counts them
    cost: Any = None  # of the whole path, once that has been added up


class Event(NamedTuple):
    """One report of a walk. An engine that keeps no links gives the state itself as the node."""

    kind: Kind | None
    node: Any = None
    link: Link | None = None
    depth: int = 0


Walk: TypeAlias = Iterator[Event]
PAUSED: Final = Event(PAUSE)


def lineage(link: Link | None) -> list[Link]:
    """The links from the root down to this one."""
    links = []
    while link is not None:
        links.append(link)
        link = link.parent
    return links[::-1]
