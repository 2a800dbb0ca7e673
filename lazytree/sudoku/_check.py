"""A verdict on a puzzle, with the evidence for it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from more_itertools import take

from lazytree._core.meter import Meter, OutOfBudget, countdown
from lazytree.search import Search
from lazytree.strategies._depth_first import search_at
from lazytree.sudoku._conflict import Clue, conflict_of
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._solving import _jigsaw
from lazytree.sudoku._solving._lazy import constraints_of
from lazytree.sudoku._solving._solve import count_grid, search_grid
from lazytree.sudoku.draw._marked import Marked
from lazytree.sudoku.draw._svg import side_by_side, svg

if TYPE_CHECKING:
    from lazytree.sudoku.rules import Rule

_NAMED = 6  # causes of a conflict in a caption


class Verdict(StrEnum):
    """How many solutions a puzzle has."""

    NONE = "none"
    UNIQUE = "unique"
    MANY = "many"


class _Evidence(NamedTuple):
    verdict: Verdict
    solutions: tuple[Grid, ...]  # up to two
    conflict: tuple[Clue, ...]  # if there is none: clues that cannot all hold
    differences: tuple[tuple[int, int], ...]  # if there are many: where the two differ


class Report(_Evidence):
    """What `check` found. A clue is (row, column, value).

    It unpacks as (verdict, solutions, conflict, differences). The rest are attributes only.
    """

    puzzle: Grid | None = None
    rules: tuple[Rule, ...] = ()  # the cages, regions and rules that clash with `conflict`
    minimal: bool = True  # False if time ran out while those two were being made smaller

    def svg(self) -> str:
        """The evidence as a picture: the solution, two solutions, or the conflict.

        >>> "No solution" in check(Grid.parse("12.. ..3. .4.. ....")).svg()
        True
        """
        return side_by_side([svg(each) for each in reported(self)])

    def _repr_svg_(self) -> str | None:
        return self.svg() if self.puzzle else None


def reported(report: Report) -> list[Marked]:
    """The evidence for a verdict: two solutions, the only one, or what is in conflict."""
    puzzle, solutions = report.puzzle, report.solutions
    if puzzle is None:
        raise ValueError("only a report that `check` made has a puzzle to draw")
    if len(solutions) == 2:
        roles = dict.fromkeys(report.differences, "guess")
        captions = ["Many solutions. This is one.", "Another differs in the shaded cells."]
        pairs = zip(solutions, captions, strict=True)
        return [Marked(each, puzzle, roles, caption=caption) for each, caption in pairs]
    if solutions:
        return [Marked(solutions[0], puzzle, caption="Unique.")]
    roles = {cell: "guess" for rule in report.rules for cell in getattr(rule, "cells", ())}
    roles |= {(r, c): "undone" for r, c, _ in report.conflict}
    causes = ["the red clues"] if report.conflict else []
    causes += map(str, report.rules)
    if len(causes) > _NAMED:
        causes[_NAMED:] = [f"{len(causes) - _NAMED} more"]
    caption = f"No solution. In conflict: {'; '.join(causes) or 'the rules'}."
    if not report.minimal:
        caption += " Time ran out, so fewer may do."
    return [Marked(puzzle, None, roles, caption=caption)]


def check(grid: Grid, *, timeout: float | None = None, patience: float = 1.0) -> Report:
    """Say whether a puzzle has no solution, one or many, and show why.

    >>> report = check(Grid.parse("12.. ..3. .4.. ...."))
    >>> str(report.verdict), report.conflict
    ('none', ((0, 0, 1), (0, 1, 2), (1, 2, 3)))

    The conflict is minimal: without any one of its clues or `rules`, the rest have a solution.
    Showing that can take far longer than the verdict, so a variant gets `patience` seconds for
    it. If that or the timeout runs out, the verdict stands, and `minimal` is False.
    """
    require_grid(grid)
    time_left = countdown(timeout)
    if not patience >= 0:
        raise ValueError(f"patience must be zero or more seconds, got {patience}")
    found = _two_solutions(grid, time_left, patience)
    if len(found) == 2:
        first, second = found
        differences = tuple((r, c) for r, c in grid.empty_cells() if first[r][c] != second[r][c])
        report = Report(Verdict.MANY, found, (), differences)
    elif found:
        report = Report(Verdict.UNIQUE, found, (), ())
    else:
        clues, rules, minimal = conflict_of(grid, _clues(grid), time_left(), patience)
        report = Report(Verdict.NONE, (), clues, ())
        report.rules, report.minimal = rules, minimal
    report.puzzle = grid
    return report


def _two_solutions(
    grid: Grid, time_left: Callable[[], float | None], patience: float
) -> tuple[Grid, ...]:
    """Up to two. Of several, they are the tree's first two if those are found soon enough."""
    rules = grid._rules
    if rules.only_units and not _jigsaw.serves(rules):
        return _first_two(search_grid(grid), time_left())
    meter, constraints = Meter(), constraints_of(rules)
    meter.set_budget(None, time_left())
    if rules.only_units and not constraints.solvable(grid._cells, meter):
        return ()  # that is the quickest way to refute a jigsaw's regions
    any_two = constraints.solutions(constraints.masks(grid._cells), 2, meter)
    if len(any_two) == 2:
        # Which two the solver finds depends on its engines, and the tree's order does not.
        search = search_at(constraints.spec(grid._cells, grid._with), Meter())
        seconds = time_left()
        with suppress(OutOfBudget):
            return _first_two(search, patience if seconds is None else min(seconds, patience))
    return tuple(map(grid._with, any_two))


def _first_two(search: Search[Grid], timeout: float | None) -> tuple[Grid, ...]:
    search.set_budget(timeout=timeout)
    return tuple(take(2, search))


def redundant_clues(grid: Grid, *, timeout: float | None = None) -> tuple[Clue, ...]:
    """The clues that could each go, one at a time, and leave the puzzle unique.

    >>> redundant_clues(Grid.parse("1... ..2. .3.. ...4"))
    ()

    A puzzle that is not unique raises `ValueError`.
    """
    require_grid(grid)
    time_left = countdown(timeout)
    if count_grid(grid, 2, time_left()) != 1:
        raise ValueError("only a unique puzzle has redundant clues")

    def is_unique_without(r: int, c: int) -> bool:
        return count_grid(grid.place(r, c, 0), 2, time_left()) == 1

    return tuple((r, c, value) for r, c, value in _clues(grid) if is_unique_without(r, c))


def _clues(grid: Grid) -> tuple[Clue, ...]:
    return tuple(
        (r, c, value) for r, row in enumerate(grid) for c, value in enumerate(row) if value
    )


def require_grid(grid: object) -> None:
    if not isinstance(grid, Grid):
        raise TypeError(f"expected a Grid, got {type(grid).__name__}; Grid.parse() makes one")
