"""`hints`: the steps that solve a puzzle."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from more_itertools import map_reduce

from lazytree._core.meter import Meter
from lazytree._support.masks import bits
from lazytree.sudoku._conflict import Clue
from lazytree.sudoku._geometry import Cell, cell_name
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._solving._lazy import constraints_of
from lazytree.sudoku.draw._marked import Marked
from lazytree.sudoku.draw._svg import svg
from lazytree.sudoku.explain._candidates import Candidates, as_candidates
from lazytree.sudoku.explain._layout import layout_of
from lazytree.sudoku.explain._needed import check_time, require_unique
from lazytree.sudoku.explain._notes import Deduction, Notes
from lazytree.sudoku.explain._reasons import Reason, reason_for
from lazytree.sudoku.explain._techniques import TECHNIQUES, TRIAL, hidden_single_in_a_box
from lazytree.sudoku.explain._trial import trial
from lazytree.sudoku.explain._wording import Wording, capitalized, listing

if TYPE_CHECKING:
    from lazytree.sudoku.rules import Rule

MISTAKE = "mistake"

_LONGEST_REASON = 400  # characters; a step that would need more removes fewer candidates


@dataclass(frozen=True)
class Hint:
    """One step towards a solution. `str` gives its reason in words.

    >>> hint = next(hints(Grid.parse("1... ..2. .3.. ...4")))
    >>> hint.technique, hint.placed, hint.removed
    ('hidden single', ((0, 1, 2),), ())

    A value that is placed also leaves the candidates of its row, column, box and diagonal, which
    `removed` does not list.
    """

    technique: str
    placed: tuple[Clue, ...]  # each is (row, column, value)
    removed: tuple[Clue, ...]
    cells: tuple[Cell, ...] = field(repr=False)  # those that give the reason
    rule: Rule | None = field(repr=False)  # if the technique is "rule" or "combinations"
    grid: Grid = field(repr=False)  # before the step
    candidates: Candidates = field(repr=False, hash=False)  # of its empty cells
    _sentence: str = field(repr=False)
    _puzzle: Grid | None = field(default=None, repr=False, compare=False)
    _reason: Reason = field(default=Reason("", ()), repr=False, compare=False)

    def __str__(self) -> str:
        return self._sentence

    @property
    def chain(self) -> tuple[str, ...]:
        """The consequences of a trial, in order, of which the last is the contradiction.

        >>> next(hints(Grid.parse("1... ..2. .3.. ...4"))).chain
        ()
        """
        return tuple(step.text for step in self._reason.consequences)

    def svg(self) -> str:
        """The grid with its candidates, this step and its reason, as a notebook shows it.

        >>> next(hints(Grid.parse("1... ..2. .3.. ...4"))).svg()[:4]
        '<svg'
        """
        return svg(drawn(self))

    _repr_svg_ = svg


def hints(
    grid: Grid, *, entered: Iterable[Clue] = (), timeout: float | None = None
) -> Iterator[Hint]:
    """Yield the steps that solve a unique puzzle, each time the simplest that applies.

    >>> puzzle = Grid.parse("1... ..2. .3.. ...4")
    >>> print(next(hints(puzzle)))
    Hidden single: 2 has no other place in box 1 (see the 2 in r2c3), so r1c2 is 2.
    >>> print(next(hints(puzzle, entered=[(0, 1, 4)])))
    Mistake: the 4 in r1c2 is wrong.

    `entered` has a player's values, each as (row, column, value). The steps go on from those that
    are right. If any are wrong, the first hint names them all, and has them as `removed`.

    A puzzle that is not unique raises `ValueError` at once. `timeout` counts from this call.
    """
    meter = require_unique(grid, timeout, "has hints")
    solver = _Solver(grid, filled_in(grid, entered), meter)
    return iter(solver.step, None)  # a generator would look finished once it had run out of time


def filled_in(puzzle: Grid, entered: Iterable[Clue]) -> Grid:
    """The puzzle with a player's values, right or wrong."""
    played = puzzle
    for r, c, value in entered:
        before, played = played, played.place(r, c, value)
        if before[r][c] not in (0, value):
            held = before.symbols[before[r][c] - 1]
            raise ValueError(f"cannot enter a value in {cell_name(r, c)}, which holds {held}")
    return played


class _Solver:
    """It works through a puzzle as a person would, a step at a time."""

    def __init__(self, puzzle: Grid, played: Grid, meter: Meter) -> None:
        self._puzzle, self._played, self._meter = puzzle, played, meter
        self._words = Wording(puzzle.symbols)
        values = bytearray(played._cells)
        entered = [cell for cell, clue in enumerate(puzzle._cells) if values[cell] != clue]
        self._mistakes = [cell for cell in entered if values[cell] != self._solution[cell]]
        for cell in self._mistakes:
            values[cell] = 0
        self._notes = Notes.start(layout_of(puzzle._rules, meter), bytes(values))

    def step(self) -> Hint | None:
        if self._mistakes:
            return self._naming_mistakes()
        if 0 not in self._notes.values:
            return None
        technique, deduction, reason = self._simplest()
        hint = self._hint(technique, deduction, reason)
        self._notes.apply(deduction)
        return hint

    @cached_property
    def _solution(self) -> bytes:
        constraints = constraints_of(self._puzzle._rules)
        return constraints.solutions(constraints.masks(self._puzzle._cells), 1, self._meter)[0]

    def _naming_mistakes(self) -> Hint:
        wrong = {cell: 1 << self._played._cells[cell] - 1 for cell in self._mistakes}
        by_value = map_reduce(wrong, wrong.__getitem__).items()
        said = [self._words.format("the {:value} in {:cells}", *each) for each in by_value]
        text = f"{listing(said)} {'are' if len(wrong) > 1 else 'is'} wrong"
        hint = self._hint(MISTAKE, Deduction(wrong, None), Reason(text, self._mistakes))
        self._mistakes = []
        return replace(hint, grid=self._played, candidates={})

    def _simplest(self) -> tuple[str, Deduction, Reason]:
        # People look along a box before they count a cell's candidates.
        in_order = [("hidden single", hidden_single_in_a_box), *TECHNIQUES.items()]
        for name, technique in in_order:
            check_time(self._meter)
            for deduction in technique(self._notes):
                return name, *self._explained(deduction)
        return TRIAL, *trial(self._notes, self._solution, self._words, self._meter)

    def _explained(self, deduction: Deduction) -> tuple[Deduction, Reason]:
        """The deduction, or as much of it as can be explained briefly, and its reason."""
        reason = reason_for(deduction, self._notes, self._words)
        changes = deduction.changes
        if len(reason.text) <= _LONGEST_REASON or len(changes) == 1:
            return deduction, reason
        half = dict(islice(changes.items(), len(changes) // 2))
        return self._explained(deduction._replace(changes=half))

    def _hint(self, technique: str, deduction: Deduction, reason: Reason) -> Hint:
        side, values = len(self._puzzle), bytes(self._notes.values)
        changed = tuple(
            (*divmod(cell, side), bit + 1)
            for cell, mask in sorted(deduction.changes.items())
            for bit in bits(mask)
        )
        return Hint(
            technique,
            placed=changed if deduction.places else (),
            removed=() if deduction.places else changed,
            cells=tuple(divmod(cell, side) for cell in sorted(reason.cells)),
            rule=getattr(deduction.basis, "rule", None),
            grid=self._puzzle._with(values),
            candidates=as_candidates(values, self._notes.masks, side),
            _sentence=f"{capitalized(technique)}: {reason.text}.",
            _puzzle=self._puzzle,
            _reason=reason,
        )


def in_full(hint: Hint) -> list[str]:
    """The reason, and then the numbered steps of a trial if the reason only sums them up."""
    steps = [f"({number}) {text}" for number, text in enumerate(hint.chain, 1)]
    is_summed_up = any(step not in str(hint) for step in steps)
    return [str(hint), *steps] if is_summed_up else [str(hint)]


def drawn(hint: Hint) -> Marked:
    """The grid before a hint, with what its reason is about and what follows."""
    side, is_mistake = len(hint.grid), hint.technique == MISTAKE
    grid = hint.grid
    roles = dict.fromkeys(hint.cells, "undone" if is_mistake else "guess")
    for r, c, value in hint.placed:
        grid = grid.place(r, c, value)
        roles[r, c] = "placed"
    numbers: dict[Cell, list[int]] = {}
    for number, step in enumerate(hint._reason.consequences, 1):
        for cell in step.cells:
            numbers.setdefault(divmod(cell, side), []).append(number)
    return Marked(
        grid,
        hint._puzzle or hint.grid,
        roles,
        hint.candidates,
        removed=() if is_mistake else hint.removed,
        caption=" ".join(in_full(hint)),
        labelled=True,
        houses=[divmod(cell, side) for cell in bits(hint._reason.houses)],
        numbers=numbers,
    )
