"""`true_candidates`: the values that each cell has in some solution."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TypeAlias

from lazytree._core.meter import Meter
from lazytree._support.masks import bits
from lazytree.csp._interface import supported
from lazytree.sudoku._check import require_grid
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._solving._lazy import constraints_of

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
    # Under houses alone, values that no clue has can trade places.
    unused = sum(1 << value - 1 for value in range(1, side + 1) if value not in cells)
    interchangeable = unused if rules.only_units else 0
    constraints = constraints_of(rules)
    masks = supported(constraints.network, meter, constraints.masks(cells), interchangeable)
    return as_candidates(cells, masks, side)


def as_candidates(cells: bytes, masks: Sequence[int], side: int) -> Candidates:
    return {divmod(c, side): _values(mask) for c, mask in enumerate(masks) if not cells[c]}


@lru_cache(maxsize=1024)
def _values(mask: int) -> tuple[int, ...]:
    return tuple(bit + 1 for bit in bits(mask))
