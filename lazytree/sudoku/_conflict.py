"""Why a puzzle has no solution: drop clues, and then rules, for as long as it still has none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeAlias

from lazytree._core.meter import Meter, OutOfBudget
from lazytree._support.shrinking import shrunk
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._solving._lazy import constraints_of
from lazytree.sudoku._solving._solve import count_grid

if TYPE_CHECKING:
    from lazytree.sudoku.rules import Rule

Clue: TypeAlias = tuple[int, int, int]

_FIRST_BUDGET = 500  # nodes for each question, so that one hard question cannot take all the time


def conflict_of(
    grid: Grid, clues: Sequence[Clue], timeout: float | None, patience: float
) -> tuple[tuple[Clue, ...], tuple[Rule, ...], bool]:
    """Clues and rules that cannot all hold, and whether each of them is shown to be needed."""
    rules, left = grid._rules, _timer(inf if timeout is None else timeout)
    kept: list[Any] = [*clues]
    doubtful = kept  # what is not yet shown to be needed
    clash = not grid.is_valid()  # clues that clash outright make the plainest conflict
    if rules.only_units and rules.box:  # here the engines are quick enough to need no patience
        if clash:
            kept, _ = _shrunk(kept, kept, lambda some: _with_only(grid, some).is_valid(), left)
        kept, doubtful = _shrunk(
            kept, kept, lambda some: count_grid(_with_only(grid, some), 1, left()) > 0, left
        )
        if not rules.diagonal:
            return _clues_in(kept), (), not doubtful
    constraints, left = constraints_of(rules), _timer(min(left(), patience))
    kept, doubtful = [*kept, *constraints.parts], [*doubtful, *constraints.parts]

    def valid(some: list[Any]) -> bool:
        return constraints.keeping(_rules_in(some)).hold(_with_only(grid, some)._cells)

    def solvable(nodes: int, some: list[Any]) -> bool:
        meter = Meter()
        meter.set_budget(nodes, left())
        return constraints.keeping(_rules_in(some)).solvable(_with_only(grid, some)._cells, meter)

    if clash:
        kept, _ = _shrunk(kept, [*_clues_in(kept)], valid, left)
        clashing, _ = _shrunk(kept, [*constraints.parts], valid, left)
        broken = {*_rules_in(clashing)}
        doubtful = sorted(kept, key=broken.__contains__)  # what is tried last tends to stay
    nodes = _FIRST_BUDGET
    while doubtful and left():
        kept, doubtful = _shrunk(kept, doubtful, partial(solvable, nodes), left)
        nodes *= 4
    return _clues_in(kept), _rules_in(kept), not doubtful


def _timer(seconds: float) -> Callable[[], float]:
    end = perf_counter() + seconds
    return lambda: max(0, end - perf_counter())


def _shrunk(
    kept: list[Any],
    suspects: list[Any],
    possible: Callable[[list[Any]], bool],
    left: Callable[[], float],
) -> tuple[list[Any], list[Any]]:
    """What is kept once the needless suspects are dropped, and those that time left in doubt."""

    def is_impossible(some: list[Any]) -> bool | None:
        try:
            return not possible(some) if left() else None
        except OutOfBudget:
            return None

    return shrunk(kept, suspects, is_impossible)


def _with_only(grid: Grid, kept: list[Any]) -> Grid:
    side = len(grid)
    cells = bytearray(side * side)
    for r, c, value in _clues_in(kept):
        cells[r * side + c] = value
    return grid._with(bytes(cells))


def _clues_in(kept: list[Any]) -> tuple[Clue, ...]:
    return tuple(each for each in kept if isinstance(each, tuple))


def _rules_in(kept: list[Any]) -> tuple[Rule, ...]:
    return tuple(each for each in kept if not isinstance(each, tuple))
