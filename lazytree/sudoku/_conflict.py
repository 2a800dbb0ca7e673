"""Why a puzzle has no solution: drop clues, and then rules, for as long as it still has none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeAlias

from lazytree._meter import Meter, OutOfBudget
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._solve import count_grid

if TYPE_CHECKING:
    from lazytree.sudoku.rules import Rule

Clue: TypeAlias = tuple[int, int, int]

_FIRST_BUDGET = 500  # nodes for each question, so that one hard question cannot take all the time


def conflict_of(
    grid: Grid, clues: Sequence[Clue], timeout: float | None, patience: float
) -> tuple[tuple[Clue, ...], tuple[Rule, ...], bool]:
    """Clues and rules that cannot all hold, and whether each of them is shown to be needed."""
    rules = grid._rules
    variant = not (rules.only_units and rules.box) or rules.diagonal
    seconds = min(inf if timeout is None else timeout, patience if variant else inf)
    conflict = _Conflict(grid, clues, rules.constraints.parts if variant else (), seconds)
    if not grid.is_valid():  # clues that clash outright need no search, and are plainest
        conflict.shrink(clues, lambda kept: conflict.grid_of(kept).is_valid())
    doubtful, nodes = conflict.kept, _FIRST_BUDGET
    while doubtful and conflict.time_left():
        solvable = partial(conflict.solvable_within, nodes) if variant else conflict.solvable
        doubtful, nodes = conflict.shrink(doubtful, solvable), 4 * nodes
    return _clues_in(conflict.kept), _rules_in(conflict.kept), not doubtful


class _Conflict:
    """`kept` holds clues and rules, and at no time has a solution."""

    def __init__(
        self, grid: Grid, clues: Sequence[Clue], parts: Sequence[Rule], seconds: float
    ) -> None:
        self.kept: list[Any] = [*clues, *parts]
        self._grid, self._deadline = grid, perf_counter() + seconds

    def time_left(self) -> float:
        return max(0, self._deadline - perf_counter())

    def shrink(self, suspects: Sequence[Any], solvable: Callable[[list[Any]], bool]) -> list[Any]:
        """Drop each suspect that is not needed, and return those that there was no time to judge.

        While suspects prove needless, ever more of them are tried at once.
        """
        doubtful, done, size = [], 0, 1
        while done < len(suspects) and self.time_left():
            dropped = {*suspects[done : done + size]}
            rest = [each for each in self.kept if each not in dropped]
            try:
                if not solvable(rest):
                    self.kept, done, size = rest, done + size, 2 * size
                    continue
            except OutOfBudget:
                doubtful += [suspects[done]] * (size == 1)
            done, size = done + (size == 1), 1
        return [*doubtful, *suspects[done:]]

    def grid_of(self, kept: list[Any]) -> Grid:
        side = len(self._grid)
        cells = bytearray(side * side)
        for r, c, value in _clues_in(kept):
            cells[r * side + c] = value
        return self._grid._with(bytes(cells))

    def solvable(self, kept: list[Any]) -> bool:
        return bool(count_grid(self.grid_of(kept), 1, self.time_left()))

    def solvable_within(self, nodes: int, kept: list[Any]) -> bool:
        meter = Meter()
        meter.set_budget(nodes, self.time_left())
        constraints = self._grid._rules.constraints.keeping(_rules_in(kept))
        return bool(constraints.solutions(constraints.masks(self.grid_of(kept)._cells), 1, meter))


def _clues_in(kept: list[Any]) -> tuple[Clue, ...]:
    return tuple(each for each in kept if isinstance(each, tuple))


def _rules_in(kept: list[Any]) -> tuple[Rule, ...]:
    return tuple(each for each in kept if not isinstance(each, tuple))
