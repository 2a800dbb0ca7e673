"""A verdict on a puzzle, with the evidence for it."""

from collections.abc import Callable
from enum import StrEnum
from time import perf_counter
from typing import NamedTuple, TypeAlias

from more_itertools import take

from lazytree.sudoku._grid import Grid
from lazytree.sudoku._solve import count_grid, search_grid

Clue: TypeAlias = tuple[int, int, int]


class Verdict(StrEnum):
    """How many solutions a puzzle has."""

    NONE = "none"
    UNIQUE = "unique"
    MANY = "many"


class Report(NamedTuple):
    """What `check` found. A clue is (row, column, value)."""

    verdict: Verdict
    solutions: tuple[Grid, ...]  # up to two
    conflict: tuple[Clue, ...]  # if there is none: clues that cannot all hold
    differences: tuple[tuple[int, int], ...]  # if there are many: where the two differ


def check(grid: Grid, *, timeout: float | None = None) -> Report:
    """Say whether a puzzle has no solution, one or many, and show why.

    >>> report = check(Grid.parse("12.. ..3. .4.. ...."))
    >>> str(report.verdict), report.conflict
    ('none', ((0, 0, 1), (0, 1, 2), (1, 2, 3)))

    The conflict is minimal: without any one of its clues, the rest have a solution. It is
    empty if the cages or regions alone allow none.
    """
    left = _countdown(grid, timeout)
    search = search_grid(grid)
    search.set_budget(timeout=left())
    found = tuple(take(2, search))
    if len(found) == 2:
        first, second = found
        differences = tuple((r, c) for r, c in grid.empty_cells() if first[r][c] != second[r][c])
        return Report(Verdict.MANY, found, (), differences)
    if found:
        return Report(Verdict.UNIQUE, found, (), ())
    # Clues that clash outright need no search, and are the plainest evidence.
    clash = not grid.is_valid()
    for test in [Grid.is_valid] * clash + [lambda rest: count_grid(rest, 1, left())]:
        for r, c, _ in _clues(grid):
            if not test(rest := grid.place(r, c, 0)):
                grid = rest
    return Report(Verdict.NONE, (), _clues(grid), ())


def redundant_clues(grid: Grid, *, timeout: float | None = None) -> tuple[Clue, ...]:
    """The clues that could each go, one at a time, and leave the puzzle unique.

    >>> redundant_clues(Grid.parse("1... ..2. .3.. ...4"))
    ()

    A puzzle that is not unique raises `ValueError`.
    """
    left = _countdown(grid, timeout)
    if count_grid(grid, 2, left()) != 1:
        raise ValueError("only a unique puzzle has redundant clues")
    return tuple(
        (r, c, v) for r, c, v in _clues(grid) if count_grid(grid.place(r, c, 0), 2, left()) == 1
    )


def _clues(grid: Grid) -> tuple[Clue, ...]:
    return tuple(
        (r, c, value) for r, row in enumerate(grid) for c, value in enumerate(row) if value
    )


def require_grid(grid: object) -> None:
    if not isinstance(grid, Grid):
        raise TypeError(f"expected a Grid, got {type(grid).__name__}; Grid.parse() makes one")


def _countdown(grid: Grid, timeout: float | None) -> Callable[[], float | None]:
    """A function that gives the time left, so that several searches share one deadline."""
    require_grid(grid)
    if timeout is not None and not timeout >= 0:
        raise ValueError(f"timeout must be zero or more seconds, got {timeout}")
    began = perf_counter()
    return lambda: timeout and max(0, began + timeout - perf_counter())
