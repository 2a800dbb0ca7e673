"""Rules on a group of cells."""

import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import dist
from typing import ClassVar

from more_itertools import chunked, divide

from lazytree import csp
from lazytree.csp import AllDifferent, Automaton, Constraint, Predicate
from lazytree.csp._interface import Pure
from lazytree.sudoku._geometry import Cell, cell_name, is_whole, share_a_side
from lazytree.sudoku.rules._base import (
    Board,
    Claim,
    OnCells,
    clue_claims,
    every_cell,
    in_line,
    middles,
    off_grid,
)
from lazytree.sudoku.rules._fields import NUMBER_OR_NONE, SORTED_CELLS
from lazytree.sudoku.rules._marks import (
    DIAGONAL,
    PALE,
    WHITE,
    Circle,
    Dot,
    Label,
    Line,
    Mark,
    Outline,
    middle,
    outside,
    towards,
)

ON_A_DIAGONAL = "Digits do not repeat along a blue diagonal."


@dataclass(frozen=True)
class _WithValues(OnCells):
    values: Sequence[int]

    def _fault(self, board: Board) -> str | None:
        for value in self.values:
            if not 1 <= value <= board.side:
                return f"has the value {value}, and values are from 1 to {board.side}"
        return super()._fault(board)


class Only(_WithValues):
    """Each cell holds one of the values: odd cells, even cells, or pencil marks."""

    name, _noun, _repeats = "only", "the choice of values", True

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        allowed = Pure(operator.contains, self.values)
        return (Predicate([cell], allowed) for cell in self.cells)

    def _parity(self, side: int) -> str | None:
        """The word "odd" or "even", if its values are exactly those."""
        for parity, first in [("odd", 1), ("even", 2)]:
            if {*self.values} == {*range(first, side + 1, 2)}:
                return parity
        return None

    def _marks(self, board: Board) -> Iterator[Mark]:
        parity = self._parity(board.side)
        for cell in self.cells:
            if parity == "odd":
                yield Circle([cell], 0.33, PALE)
            elif parity == "even":
                yield Circle([cell], 0.29, PALE, shape="square")
            else:
                yield Label(cell, "", 0.26, values=sorted({*self.values}))

    def _claims(self, board: Board) -> Iterable[Claim]:
        if not self._parity(board.side):
            return ()
        # On a grey line, its circle would pass for a bulb.
        return [*middles(self.cells, self), *((("grey", cell), self.name) for cell in self.cells)]

    def _sentences(self, board: Board, clear: bool) -> Iterator[str]:
        parity = self._parity(board.side)
        if parity is None:
            yield "A cell with small digits in its middle holds one of them."
        elif clear:
            shape = "circle" if parity == "odd" else "square"
            yield f"A small grey {shape} holds an {parity} digit."
        else:
            yield from (f"The digit in {cell_name(*cell)} is {parity}." for cell in self.cells)


class Different(OnCells):
    """No value is in the cells twice: an extra region."""

    name, _noun = "different", "the group of different values"

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        yield AllDifferent(self.cells)

    def _marks(self, board: Board) -> Iterable[Mark]:
        cells = sorted(self.cells)
        if outside(cells, board.side):
            first, last = cells[0], cells[-1]
            beyond = -dist(first, cells[1]) / 2  # half a step past each end, to the grid's edge
            ends = [towards(first, last, beyond), towards(last, first, beyond)]
            return [Line(ends, DIAGONAL, 0.04)]
        return [Outline(cells, "#e4e4e4")]

    def _looks_usual(self, board: Board) -> bool:
        cells = sorted(self.cells)
        return len(cells) == board.side and (is_whole(cells) or bool(outside(cells, board.side)))

    def _claims(self, board: Board) -> Iterable[Claim]:
        if outside(sorted(self.cells), board.side):
            return ()
        return [("shading", self.name), *(((self.name, cell), id(self)) for cell in self.cells)]

    def _sentences(self, board: Board, clear: bool) -> Iterator[str]:
        if not clear or in_line(self.cells):
            yield f"Digits do not repeat in {every_cell(self.cells)}."
        elif outside(sorted(self.cells), board.side):
            yield ON_A_DIAGONAL
        else:
            yield "Digits do not repeat in a shaded region."


class Region(Different):
    """One of a jigsaw's regions, as a conflict names it."""

    _noun = "the region"


class Diagonal(Different):
    """One of the two diagonals, as a conflict names it."""

    _noun = "the diagonal"


@dataclass(frozen=True)
class Cage(OnCells):
    """A killer cage: its values differ, and add up to the total if it has one."""

    total: int | None = None

    name = "cage"
    _readers: ClassVar = {"cells": SORTED_CELLS, "total": NUMBER_OR_NONE}

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        if self.total is not None:
            yield csp.Sum(self.cells, self.total)
        yield AllDifferent(self.cells)

    def _known_sum(self) -> tuple[Sequence[Cell], int] | None:
        return None if self.total is None else (self.cells, self.total)

    @property
    def _noun(self) -> str:  # type: ignore[override]
        return "the cage" if self.total is None else "the {total} cage"

    @property
    def _says(self) -> str:  # type: ignore[override]
        if self.total is None:
            return "Digits do not repeat in a dashed cage."
        return "The digits in a dashed cage differ, and add up to the number in its corner."

    def _looks_usual(self, board: Board) -> bool:
        return is_whole(self.cells)

    def _claims(self, board: Board) -> Iterable[Claim]:
        return (((self.name, cell), id(self)) for cell in self.cells)

    def _fault(self, board: Board) -> str | None:
        size, side, total = len(self.cells), board.side, self.total
        if not 1 <= size <= side:
            return f"has {size} cells, and needs 1 to {side}"
        least = size * (size + 1) // 2
        most = least + size * (side - size)
        if total is None or least <= total <= most:
            return super()._fault(board)
        return f"is impossible: no {size} different values sum to {total}"

    def _marks(self, board: Board) -> Iterator[Mark]:
        yield Outline(self.cells)
        if self.total is not None:
            yield Label(self.cells[0], str(self.total), 0.25, corner=True)


@dataclass(frozen=True)
class Sum(OnCells):
    """The cells add up to the total, and values may repeat: a little killer."""

    total: int

    name, _noun, _repeats = "sum", "the sum of {total}", True

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        yield csp.Sum(self.cells, self.total)

    def _known_sum(self) -> tuple[Sequence[Cell], int] | None:
        return self.cells, self.total

    def _marks(self, board: Board) -> Iterable[Mark]:
        cells, text = self.cells, str(self.total)
        if at := outside(cells, board.side):
            arrow = [towards(at, cells[0], 0.33), towards(at, cells[0], 0.6)]
            return [Label(at, text, 0.38), Line(arrow, "#555555", 0.03, arrowhead=True)]
        if len(cells) == 2 and share_a_side(*cells):
            return [Dot(middle(cells), WHITE, 0.19), Label(middle(cells), text, 0.24)]
        return [Outline(cells), Label(min(cells), f"Σ{text}", 0.25, corner=True)]

    def _claims(self, board: Board) -> Iterable[Claim]:
        return clue_claims(self, board)

    def _sentences(self, board: Board, clear: bool) -> Iterator[str]:
        if clear and outside(self.cells, board.side):
            yield (
                "A number with an arrow, outside the grid, is the sum of the digits that the arrow"
                " points along. They may repeat."
            )
        else:
            yield f"The digits in {every_cell(self.cells)} add up to {self.total}, and may repeat."


class Quad(_WithValues):
    """The cells hold these values, a repeated one as often."""

    name, _noun = "quad", "the quadruple"

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        # One automaton would have a state for each subset of the values, so take four at a time.
        for some in chunked(sorted({*self.values}), 4):
            wanted = tuple([value for value in self.values if value in some])
            yield Automaton(self.cells, wanted, Pure(_cross_off), Pure(operator.not_))

    def _marks(self, board: Board) -> Iterator[Mark]:
        at = middle(self.cells)
        if not self._looks_usual(board):
            yield Outline(self.cells)
            at = min(self.cells)[0] - 0.5, min(self.cells)[1] - 0.5
        yield Dot(at, WHITE, 0.3)
        for line in divide(2 if len(self.values) > 2 else 1, self.values):
            yield Label(at, "", 0.23, values=[*line])

    def _looks_usual(self, board: Board) -> bool:
        """Is it on the four cells round one corner?"""
        r, c = min(self.cells)
        return sorted(self.cells) == [(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)]

    def _sentences(self, board: Board, clear: bool) -> Iterator[str]:
        if clear:
            yield "The digits in a circle on a corner all appear in the four cells round it."
        else:
            values = " ".join(map(str, self.values))
            yield f"The digits {values} all appear in {every_cell(self.cells)}."


def _cross_off(wanted: tuple[int, ...], value: int) -> tuple[int, ...]:
    """A state is the values that are still wanted."""
    if value not in wanted:
        return wanted
    i = wanted.index(value)
    return wanted[:i] + wanted[i + 1 :]


@dataclass(frozen=True)
class Clone(OnCells):
    """Each of the cells holds the same value as its partner in `copy`."""

    copy: Sequence[Cell]

    name, _noun, _repeats = "clone", "the clone", True

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        return (
            Predicate(pair, Pure(operator.eq)) for pair in zip(self.cells, self.copy, strict=True)
        )

    def _fault(self, board: Board) -> str | None:
        if len(self.copy) != len(self.cells):
            return f"has {len(self.cells)} cells, and its copy has {len(self.copy)}"
        return super()._fault(board) or off_grid(self.copy, board.side)

    def _marks(self, board: Board) -> Iterable[Mark]:
        return [Outline(self.cells, "#dbe6f5"), Outline(self.copy, "#dbe6f5")]

    def _claims(self, board: Board) -> Iterable[Claim]:
        return [("shading", self.name), *middles([*self.cells, *self.copy], self)]

    def _sentences(self, board: Board, clear: bool) -> Iterator[str]:
        # Shading never shows which cell is the partner of which.
        cells, copy = every_cell(self.cells), every_cell(self.copy)
        yield f"The shaded cells {cells} hold the same digits as {copy}, in that order."


class _Extreme(OnCells):
    _repeats = True
    _highest: ClassVar[bool]

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        beats = Pure(operator.gt if self._highest else operator.lt)
        return (Predicate(pair, beats) for pair in self._borders(board.side))

    def _borders(self, side: int) -> Iterator[tuple[Cell, Cell]]:
        """Each cell with each neighbour that is not one of the cells."""
        inside = {*self.cells}
        for r, c in self.cells:
            for other in [(r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)]:
                if other not in inside and not off_grid([other], side):
                    yield (r, c), other

    def _marks(self, board: Board) -> Iterator[Mark]:
        yield Outline(self.cells, PALE)
        for cell, other in self._borders(board.side):
            tip, base = (0.44, 0.35) if self._highest else (0.35, 0.44)
            r, c = towards(cell, other, base)
            down, right = 0.12 * (other[1] - cell[1]), 0.12 * (other[0] - cell[0])
            chevron = [(r - down, c - right), towards(cell, other, tip), (r + down, c + right)]
            yield Line(chevron, "#555555", 0.03)

    def _claims(self, board: Board) -> Iterable[Claim]:
        return [("shading", "with arrowheads"), *middles(self.cells, self)]


class Minimum(_Extreme):
    """Each cell is lower than those that share a side with it, other than these cells."""

    name, _noun, _highest = "minimum", "the minimum", False
    _says = "A shaded cell whose arrowheads point in is lower than the neighbours on those sides."


class Maximum(_Extreme):
    """Each cell is higher than those that share a side with it, other than these cells."""

    name, _noun, _highest = "maximum", "the maximum", True
    _says = "A shaded cell whose arrowheads point out is higher than the neighbours on those sides."
