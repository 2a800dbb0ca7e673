"""Cells as (row, column): their names, and which of them hang together."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

Cell: TypeAlias = tuple[int, int]


def cell_name(r: int, c: int) -> str:
    """As solvers write it, counting from 1.

    >>> cell_name(0, 2)
    'r1c3'
    """
    return f"r{r + 1}c{c + 1}"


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
