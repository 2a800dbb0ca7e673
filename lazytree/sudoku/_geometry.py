"""Cells as (row, column): their names, and which of them hang together."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import isqrt
from typing import TypeAlias

from more_itertools import map_reduce

Cell: TypeAlias = tuple[int, int]
Point: TypeAlias = tuple[float, float]  # in a picture, where whole numbers are the middles of cells


def cell_name(r: int, c: int) -> str:
    """As solvers write it, counting from 1.

    >>> cell_name(0, 2)
    'r1c3'
    """
    return f"r{r + 1}c{c + 1}"


def regions_of(labels: Sequence[int]) -> list[list[Cell]]:
    """The cells of each box or region, given each cell's label in reading order."""
    side = isqrt(len(labels))
    cells = map_reduce(range(side * side), labels.__getitem__, lambda cell: divmod(cell, side))
    return [*cells.values()]


def share_a_side(one: Cell, other: Cell) -> bool:
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1


def is_path(cells: Sequence[Cell]) -> bool:
    """Is each cell a king's move from the one before it?"""
    return all(max(abs(r1 - r2), abs(c1 - c2)) == 1 for (r1, c1), (r2, c2) in pairwise(cells))


def is_whole(cells: Sequence[Cell]) -> bool:
    """Are these cells all in one piece?"""
    inside = {*cells}
    return flooded(cells[0], lambda _, other: other in inside) == inside


def flooded(start: Cell, passable: Callable[[Cell, Cell], bool]) -> set[Cell]:
    """The cells that can be reached by steps to a neighbour."""
    reached, stack = {start}, [start]
    while stack:
        r, c = cell = stack.pop()
        for other in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]:
            if other not in reached and passable(cell, other):
                reached.add(other)
                stack.append(other)
    return reached
