"""A verdict on a puzzle, with the evidence for it."""

from collections.abc import Callable
from enum import StrEnum
from math import inf
from time import perf_counter
from typing import NamedTuple, TypeAlias

from more_itertools import take

from lazytree.search import Search
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._solve import search_grid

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
    search = _searcher(grid, timeout)
    found = tuple(take(2, search(grid, None)))
    if len(found) == 2:
        first, second = found
        differences = tuple((r, c) for r, c in grid.empty_cells() if first[r][c] != second[r][c])
        return Report(Verdict.MANY, found, (), differences)
    if found:
        return Report(Verdict.UNIQUE, found, (), ())
    # Clues that clash outright need no search, and are the plainest evidence.
    clash = not grid.is_valid()
    for test in [Grid.is_valid] * clash + [lambda rest: search(rest, 1)._count(1)]:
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
    search = _searcher(grid, timeout)
    if search(grid, 2)._count(2) != 1:
        raise ValueError("only a unique puzzle has redundant clues")
    return tuple(
        (r, c, v) for r, c, v in _clues(grid) if search(grid.place(r, c, 0), 2)._count(2) == 1
    )


def _clues(grid: Grid) -> tuple[Clue, ...]:
    return tuple(
        (r, c, value) for r, row in enumerate(grid) for c, value in enumerate(row) if value
    )


def require_grid(grid: object) -> None:
    if not isinstance(grid, Grid):
        raise TypeError(f"expected a Grid, got {type(grid).__name__}; Grid.parse() makes one")


def _searcher(grid: Grid, timeout: float | None) -> Callable[[Grid, int | None], Search[Grid]]:
    """A maker of searches that share one deadline."""
    require_grid(grid)
    if timeout is not None and not timeout >= 0:
        raise ValueError(f"timeout must be zero or more seconds, got {timeout}")
    deadline = inf if timeout is None else perf_counter() + timeout

    def search(grid: Grid, quota: int | None) -> Search[Grid]:
        search = search_grid(grid, quota)
        if timeout is not None:
            search.set_budget(timeout=max(0, deadline - perf_counter()))
        return search

    return search
