"""What a `Space` needs of the counts behind it."""

from typing import Protocol

from lazytree._core.walk import Position, Walk


class Index(Protocol):
    """What has been counted of a tree. Many walks may use it, and add to it, by turns."""

    @property
    def size(self) -> int | None:
        """The number of solutions, once a walk has come to its end."""

    @property
    def shares(self) -> bool:
        """Does it count equal subproblems once, rather than visit every node?"""

    def walk(self, skip: int | None, traced: bool) -> Walk:
        """The solutions after the first `skip`, with links if `traced`. None skips them all."""

    def rank(self, position: Position) -> Walk:
        """A walk that pauses until it can give an `answer`: the solutions before this one."""
