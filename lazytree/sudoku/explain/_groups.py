"""Groups and sets of cells. A set of cells is a mask, with a bit for each cell."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Group(NamedTuple):
    """Cells whose values must all differ."""

    name: str
    cells: Sequence[int]
    members: int  # the same cells, as a set

    def __str__(self) -> str:
        return self.name


def as_set(cells: Iterable[int]) -> int:
    return sum({1 << cell for cell in cells})
