"""`true_candidates`: the values that each cell has in some solution."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

from lazytree._meter import Meter
from lazytree.csp._domains import bits
from lazytree.sudoku._check import require_grid
from lazytree.sudoku._grid import Grid

Candidates: TypeAlias = dict[tuple[int, int], tuple[int, ...]]


def true_candidates(
    grid: Grid, *, max_nodes: int | None = None, timeout: float | None = None
) -> Candidates:
    """For each empty cell's (row, column), the values that it has in some solution, sorted.

    >>> found = true_candidates(Grid.parse("12.. .... .1.. ...."))
    >>> found[1, 0], found[1, 2]
    ((3, 4), (1, 2))

    With no solution, every tuple is empty. When the budget runs out, this raises `OutOfBudget`.
    """
    require_grid(grid)
    meter = Meter()
    meter.set_budget(max_nodes, timeout)
    rules, cells, side = grid._rules, grid._cells, len(grid)
    masks = rules.constraints.masks(cells)
    unseen = masks.copy()  # the candidates that no solution has shown yet
    # Under houses alone, values that no clue has can trade places: one stands for them all.
    alike = sum(1 << bit for bit in range(side) if bit + 1 not in cells) if rules.only_units else 0

    def witness(within: list[int]) -> bool:
        for solution in rules.constraints.solutions(within, 1, meter, unseen):
            for cell, value in enumerate(solution):
                unseen[cell] &= ~(alike if alike >> value - 1 & 1 else 1 << value - 1)
            return True
        return False

    if not witness(masks):
        return as_candidates(cells, [0] * len(cells), side)
    for cell in range(len(cells)):
        while unseen[cell] and witness([*masks[:cell], unseen[cell], *masks[cell + 1 :]]):
            pass
        masks[cell] ^= unseen[cell]
        unseen[cell] = 0
    return as_candidates(cells, masks, side)


def as_candidates(cells: bytes, masks: Sequence[int], side: int) -> Candidates:
    return {divmod(c, side): _values(mask) for c, mask in enumerate(masks) if not cells[c]}


@lru_cache(maxsize=1024)
def _values(mask: int) -> tuple[int, ...]:
    return tuple(bit + 1 for bit in bits(mask))
