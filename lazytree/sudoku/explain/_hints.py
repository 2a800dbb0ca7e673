"""`hints`: the steps that solve a puzzle."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from lazytree._core.meter import Meter
from lazytree._support.masks import bits
from lazytree.sudoku._conflict import Clue
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._solving._lazy import constraints_of
from lazytree.sudoku.draw._marked import hinted
from lazytree.sudoku.draw._svg import svg
from lazytree.sudoku.explain._candidates import Candidates, as_candidates
from lazytree.sudoku.explain._layout import layout_of
from lazytree.sudoku.explain._needed import check_time, require_unique
from lazytree.sudoku.explain._notes import Deduction, Notes
from lazytree.sudoku.explain._reasons import reason_for
from lazytree.sudoku.explain._techniques import TECHNIQUES, TRIAL
from lazytree.sudoku.explain._trial import trial
from lazytree.sudoku.explain._wording import Wording

if TYPE_CHECKING:
    from lazytree.sudoku.rules import Rule


@dataclass(frozen=True)
class Hint:
    """One step towards a solution. `str` gives its reason in a sentence.

    >>> hint = next(hints(Grid.parse("1... ..2. .3.. ...4")))
    >>> hint.technique, hint.placed, hint.removed
    ('naked single', ((0, 3, 3),), ())

    A value that is placed also leaves the candidates of its row, column, box and diagonal, which
    `removed` does not list.
    """

    technique: str
    placed: tuple[Clue, ...]  # each is (row, column, value)
    removed: tuple[Clue, ...]
    cells: tuple[tuple[int, int], ...] = field(repr=False)  # those that give the reason
    rule: Rule | None = field(repr=False)  # if the technique is "rule"
    grid: Grid = field(repr=False)  # before the step
    candidates: Candidates = field(repr=False, hash=False)  # of its empty cells
    _sentence: str = field(repr=False)

    def __str__(self) -> str:
        return self._sentence

    def svg(self) -> str:
        """The grid with its candidates, this step and its sentence, as a notebook shows it.

        >>> next(hints(Grid.parse("1... ..2. .3.. ...4"))).svg()[:4]
        '<svg'
        """
        drawn = hinted(self.grid, self.candidates, self.cells, self.placed, self.removed, str(self))
        return svg(drawn)

    _repr_svg_ = svg


def hints(grid: Grid, *, timeout: float | None = None) -> Iterator[Hint]:
    """Yield the steps that solve a unique puzzle, each time the simplest that applies.

    >>> print(next(hints(Grid.parse("1... ..2. .3.. ...4"))))
    Naked single: r1c4 sees 1, 2 and 4, so r1c4 is 3.

    A puzzle that is not unique raises `ValueError` at once. `timeout` counts from this call.
    """
    meter = require_unique(grid, timeout, "has hints")
    rules, words = grid._rules, Wording(grid.symbols)
    notes = Notes.start(layout_of(rules, meter), grid._cells)
    solution = cache(lambda: constraints_of(rules).solutions(notes.masks, 1, meter)[0])

    def step() -> Hint | None:
        if 0 not in notes.values:
            return None
        name, deduction = _simplest(notes, solution, words, meter)
        hint = _hint(name, deduction, notes, grid, words)
        notes.apply(deduction)
        return hint

    return iter(step, None)  # a generator would look finished once it had run out of time


def _simplest(
    notes: Notes, solution: Callable[[], bytes], words: Wording, meter: Meter
) -> tuple[str, Deduction]:
    for name, technique in TECHNIQUES.items():
        check_time(meter)
        for deduction in technique(notes):
            return name, deduction
    return TRIAL, trial(notes, solution(), words, meter)


def _hint(name: str, deduction: Deduction, notes: Notes, grid: Grid, words: Wording) -> Hint:
    side, values = len(grid), bytes(notes.values)
    reason, cells = reason_for(deduction, notes, words)
    changes = sorted(deduction.changes.items())
    triples = tuple((*divmod(cell, side), bit + 1) for cell, mask in changes for bit in bits(mask))
    return Hint(
        name,
        triples if deduction.places else (),
        () if deduction.places else triples,
        tuple(divmod(cell, side) for cell in sorted(cells)),
        getattr(deduction.basis, "rule", None),
        grid._with(values),
        as_candidates(values, notes.masks, side),
        f"{name[0].upper()}{name[1:]}: {reason}.",
    )
