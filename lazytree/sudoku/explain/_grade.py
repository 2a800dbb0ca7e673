"""Difficulty: the weakest human techniques that finish a puzzle with no guess."""

from enum import StrEnum

from lazytree._core.meter import Meter
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._ruleset import Ruleset
from lazytree.sudoku.explain._needed import hardest, require_unique


class Difficulty(StrEnum):
    """Singles; locked candidates; naked and hidden pairs and triples; beyond those."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"


# From the simplest. Any other technique is for experts.
_LEVELS = {
    **dict.fromkeys(["naked single", "hidden single", "rule"], Difficulty.EASY),
    **dict.fromkeys(["locked candidates", "innies and outies"], Difficulty.MEDIUM),
    **dict.fromkeys(
        ["naked pair", "hidden pair", "naked triple", "hidden triple", "combinations"],
        Difficulty.HARD,
    ),
}


def grade(grid: Grid, *, timeout: float | None = None) -> Difficulty:
    """Rate a unique puzzle by the weakest techniques that finish it.

    >>> str(grade(Grid.parse("1... ..2. .3.. ...4")))
    'easy'

    In a variant, what one rule alone excludes is easy, and innies and outies are medium. A puzzle
    that is not unique raises `ValueError`.
    """
    meter = require_unique(grid, timeout, "can be graded")
    return difficulty_of(grid._cells, grid._rules, meter)


def difficulty_of(cells: bytes, rules: Ruleset, meter: Meter | None = None) -> Difficulty:
    return level_of(hardest(cells, rules, [*_LEVELS], meter or Meter()))


def level_of(technique: str) -> Difficulty:
    return _LEVELS.get(technique, Difficulty.EXPERT)
