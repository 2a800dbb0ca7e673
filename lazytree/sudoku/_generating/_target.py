"""How a set of clues compares with the difficulty that is wanted."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from lazytree._core.meter import Meter
from lazytree.sudoku._ruleset import Ruleset
from lazytree.sudoku.explain._grade import Difficulty, techniques_of
from lazytree.sudoku.explain._layout import layout_of
from lazytree.sudoku.explain._needed import applying
from lazytree.sudoku.explain._notes import Deduction, Notes

Orbit: TypeAlias = tuple[int, ...]  # cells that the symmetry makes clues together, or not at all


class Fit(Enum):
    TOO_EASY = auto()
    RIGHT = auto()
    TOO_HARD = auto()


class Attempt(NamedTuple):
    """How far the techniques get. A new clue never undoes their work, so it can be resumed."""

    fit: Fit
    easier: Notes  # with the techniques of the grade below the target
    allowed: Notes  # with the target's own


class Target:
    """A difficulty, against which many unique puzzles under the same rules are measured."""

    def __init__(self, rules: Ruleset, difficulty: Difficulty) -> None:
        self._difficulty, self._meter = difficulty, Meter()
        self._layout = layout_of(rules, self._meter)
        grades = list(Difficulty)
        rank = grades.index(difficulty)
        self._easier = techniques_of(grades[rank - 1]) if rank else []
        self._allowed = techniques_of(difficulty)

    def attempt(self, cells: bytes) -> Attempt:
        notes = Notes.start(self._layout, cells)
        return self._continued(notes, notes.copy(), ())

    def with_clues(
        self, attempt: Attempt, clues: Mapping[int, int], giveaways: Sequence[Orbit]
    ) -> Attempt:
        """The same attempt, once it has been given these values for some more cells.

        The values of any one of the `giveaways` are known to make the attempt too easy.
        """
        masks = {cell: 1 << value - 1 for cell, value in clues.items()}
        given = Deduction(masks, None, places=True)
        easier, allowed = attempt.easier.copy(), attempt.allowed.copy()
        easier.apply(given)
        allowed.apply(given)
        if easier == attempt.easier:  # it already knew these values
            return attempt
        return self._continued(easier, allowed, giveaways)

    def is_too_easy(self, cells: bytes) -> bool:
        return self._finishes(Notes.start(self._layout, cells), self._easier, ())

    def is_still_right(self, cells: bytes, emptied: Orbit) -> bool:
        """Has a unique puzzle this grade, as it had before these cells were emptied?

        Fewer clues never make it easier, and no grade is above expert.
        """
        if self._difficulty is Difficulty.EXPERT:
            return True
        return self._finishes(Notes.start(self._layout, cells), self._allowed, [emptied])

    def _continued(self, easier: Notes, allowed: Notes, giveaways: Sequence[Orbit]) -> Attempt:
        if self._easier and self._finishes(easier, self._easier, giveaways):
            return Attempt(Fit.TOO_EASY, easier, allowed)
        if self._difficulty is Difficulty.EXPERT:
            return Attempt(Fit.RIGHT, easier, allowed)
        allowed.merge(easier)
        fit = Fit.RIGHT if self._finishes(allowed, self._allowed, giveaways) else Fit.TOO_HARD
        return Attempt(fit, easier, allowed)

    def _finishes(self, notes: Notes, techniques: list[str], enough: Sequence[Orbit]) -> bool:
        """Do the techniques solve it? They are known to, once they fill an orbit of `enough`."""
        for _ in applying(notes, techniques, self._meter):
            if any(all(map(notes.values.__getitem__, orbit)) for orbit in enough):
                return True
        return 0 not in notes.values
