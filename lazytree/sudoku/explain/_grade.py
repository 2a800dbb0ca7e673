"""Difficulty: the weakest human techniques that finish a puzzle with no guess."""

from enum import StrEnum

from lazytree.sudoku._grid import Grid
from lazytree.sudoku.explain._layout import layout_of
from lazytree.sudoku.explain._needed import hardest, require_unique
from lazytree.sudoku.explain._notes import Notes


class Difficulty(StrEnum):
    """A grade, by the hardest technique that a puzzle needs.

    Easy puzzles need only singles, medium ones locked candidates, and hard ones pairs or triples.
    Any other puzzle is for experts.
    """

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
    notes = Notes.start(layout_of(grid._rules, meter), grid._cells)
    return level_of(hardest(notes, [*_LEVELS], meter))


def level_of(technique: str) -> Difficulty:
    return _LEVELS.get(technique, Difficulty.EXPERT)


def techniques_of(level: Difficulty) -> list[str]:
    """The techniques that a puzzle of this grade may need. Those for experts are never listed."""
    rank = list(Difficulty).index
    return [name for name, own in _LEVELS.items() if rank(own) <= rank(level)]
