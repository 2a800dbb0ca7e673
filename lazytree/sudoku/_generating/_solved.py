"""Random solved grids. Each depends on the random numbers alone, whichever engine searches."""

from collections.abc import Iterable
from random import Random
from typing import TypeVar

from lazytree.sudoku._grid import Grid
from lazytree.sudoku._ruleset import Box
from lazytree.sudoku._solving._solve import count_grid, search_grid

T = TypeVar("T")


def shuffled(items: Iterable[T], random: Random) -> list[T]:
    """Python promises that `random()` repeats in every version, but not that `shuffle` does."""
    return sorted(items, key=lambda _: random.random())


def solved_classic(empty: Grid, random: Random) -> bytes:
    """A filling of a grid that has boxes, and no clues or other rules."""
    assert empty.box
    return _completed(empty, empty.box, random) if len(empty) <= 9 else _stirred(empty.box, random)


def solved_template(template: Grid, random: Random) -> bytes:
    """A solution of a grid that has one: give a few cells random values, and complete the rest."""
    grid, side = template, len(template)
    for r, c in shuffled(template.empty_cells(), random)[: 2 * side]:
        choices = (grid.place(r, c, value) for value in _permutation(side, random))
        grid = next(choice for choice in choices if count_grid(choice, 1))
    return next(search_grid(grid))._cells


def _completed(empty: Grid, box: Box, random: Random) -> bytes:
    """Complete some random boxes that share no row or column, and rename the values."""
    (rows, columns), side = box, len(empty)
    while True:
        cells = bytearray(side * side)
        for step in range(min(box)):
            for i, value in enumerate(_permutation(side, random)):
                r, c = divmod(i, columns)
                cells[(step * rows + r) * side + step * columns + c] = value
        for grid in search_grid(empty._with(bytes(cells))):
            new_names = bytes([0, *_permutation(side, random)])
            return grid._cells.translate(new_names.ljust(256))


def _permutation(side: int, random: Random) -> list[int]:
    return shuffled(range(1, side + 1), random)


def _stirred(box: Box, random: Random) -> bytes:
    """A search can stall on a large empty grid. Start from a pattern, and trade values about."""
    (rows, columns), side = box, box[0] * box[1]
    names = _permutation(side, random)
    grid = [
        [names[(r % rows * columns + r // rows + c) % side] for c in range(side)]
        for r in range(side)
    ]
    for _ in range(2 * side):  # an even number of transposes
        for _ in range(4 * side):
            band = random.randrange(columns) * rows
            upper, lower = (grid[band + r] for r in random.sample(range(rows), 2))
            _swap_cycle(upper, lower, random.randrange(side))
        grid = [*map(list, zip(*grid, strict=True))]
        rows, columns = columns, rows
    return b"".join(map(bytes, grid))


def _swap_cycle(upper: list[int], lower: list[int], start: int) -> None:
    """Swap two rows' values in one column, and in as many more as it takes to avoid a repeat."""
    cycle = [start]
    while (c := upper.index(lower[cycle[-1]])) != start:
        cycle.append(c)
    for c in cycle:
        upper[c], lower[c] = lower[c], upper[c]
