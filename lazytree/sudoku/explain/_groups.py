"""Groups and sets of cells. A set is a mask, with a bit for each cell."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Group(NamedTuple):
    """Cells whose values differ."""

    name: str
    cells: Sequence[int]
    members: int  # the same, as a set


def as_set(cells: Iterable[int]) -> int:
    return sum({1 << cell for cell in cells})
