"""What a strategy's loop, called a walk, tells the `Search` that drives it.

A walk is a generator of events, and burns one unit of `meter.fuel` a state. With no fuel left
it yields a pause before it examines a state, and reports everything that happens; with fuel it
yields solutions only. So stepping is a fuel of one, and a pause proves that work remains.
"""

from collections.abc import Iterator
from typing import Any, Final, Literal, TypeAlias

Kind: TypeAlias = Literal["enter", "reject", "duplicate", "solution", "backtrack"]
ENTER: Final = "enter"
REJECT: Final = "reject"
DUPLICATE: Final = "duplicate"
SOLUTION: Final = "solution"
BACKTRACK: Final = "backtrack"
PAUSE: Final = None

# The edge that leads to a node, and its parent's link. A walk may add what it needs.
Link: TypeAlias = tuple[Any, "Link | None", *tuple[Any, ...]]

# The kind, the node, its link and its depth. An engine that keeps no links gives the state
# itself as the node.
Event: TypeAlias = tuple[Kind | None, Any, Link | None, int]
Walk: TypeAlias = Iterator[Event]
PAUSED: Final[Event] = PAUSE, None, None, 0

# The child indices that lead from the root to a node. Tuples sort in depth-first order.
Position: TypeAlias = tuple[int, ...]


def lineage(link: Link | None) -> list[Link]:
    """The links from the root down to this one."""
    links = []
    while link is not None:
        links.append(link)
        link = link[1]
    return links[::-1]
