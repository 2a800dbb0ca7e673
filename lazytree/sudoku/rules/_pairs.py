"""Marks between two cells, and the rules that say that no mark is missing."""

from collections.abc import Iterator
from dataclasses import dataclass

from lazytree.sudoku.rules._marks import BLACK, WHITE, Dot, Label, Mark, middle
from lazytree.sudoku.rules._rule import Board, OnCells, Rule


class _Pair(OnCells):
    _fewest = _most = 2


@dataclass(frozen=True)
class WhiteDot(_Pair):
    """The two cells differ by 1, or by `difference`."""

    difference: int = 1

    name, _noun = "white_dot", "the white dot"

    def _marks(self, board: Board) -> Iterator[Mark]:
        yield Dot(middle(self.cells), WHITE)
        if self.difference != 1:
            yield Label(middle(self.cells), str(self.difference), 0.2)


@dataclass(frozen=True)
class BlackDot(_Pair):
    """One of the two cells is twice the other, or `ratio` times it."""

    ratio: int = 2

    name, _noun = "black_dot", "the black dot"

    def _marks(self, board: Board) -> Iterator[Mark]:
        yield Dot(middle(self.cells), BLACK)
        if self.ratio != 2:
            yield Label(middle(self.cells), str(self.ratio), 0.2, WHITE)


class _Numeral(_Pair):
    def _marks(self, board: Board) -> Iterator[Mark]:
        yield Dot(middle(self.cells), WHITE, 0.15, stroke=None)
        yield Label(middle(self.cells), self.name.upper(), 0.32)


class X(_Numeral):
    """The two cells add up to 10."""

    name, _noun = "x", "the X"


class V(_Numeral):
    """The two cells add up to 5."""

    name, _noun = "v", "the V"


class NonConsecutive(Rule):
    """Cells that share a side do not differ by 1."""

    name, _noun = "non_consecutive", "the non-consecutive rule"


class AllDots(Rule):
    """Cells that share a side, and have no dot, neither differ by 1 nor are one twice the other."""

    name, _noun = "all_dots", "the rule that all dots are given"


@dataclass(frozen=True)
class AllWhiteDots(Rule):
    """Cells that share a side, and have no dot of either colour, do not differ by `difference`."""

    difference: int = 1

    name, _noun = "all_white_dots", "the rule that all white dots are given"


@dataclass(frozen=True)
class AllBlackDots(Rule):
    """Cells that share a side, and have no dot of either colour, are not in this ratio."""

    ratio: int = 2

    name, _noun = "all_black_dots", "the rule that all black dots are given"


class AllXV(Rule):
    """Cells that share a side, and have no X or V, add up to neither 10 nor 5."""

    name, _noun = "all_xv", "the rule that every X and V is given"


class AllX(Rule):
    """Cells that share a side, and have no X or V, do not add up to 10."""

    name, _noun = "all_x", "the rule that every X is given"


class AllV(Rule):
    """Cells that share a side, and have no X or V, do not add up to 5."""

    name, _noun = "all_v", "the rule that every V is given"
