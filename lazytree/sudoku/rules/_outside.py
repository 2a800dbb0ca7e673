"""Clues outside the grid. Their cells are given from the clue inwards."""

from collections.abc import Iterable
from dataclasses import dataclass

from lazytree.sudoku.rules._marks import Mark, clue
from lazytree.sudoku.rules._rule import Board, OnCells


@dataclass(frozen=True)
class Sandwich(OnCells):
    """The cells between the lowest and the highest value add up to the total."""

    total: int

    name, _noun, _fewest = "sandwich", "the sandwich of {total}", 2

    def _marks(self, board: Board) -> Iterable[Mark]:
        return clue(self.cells, board.side, str(self.total))


@dataclass(frozen=True)
class XSum(OnCells):
    """The first X cells add up to the total, where X is the first cell's value."""

    total: int

    name, _noun = "x_sum", "the X-sum of {total}"

    def _marks(self, board: Board) -> Iterable[Mark]:
        return clue(self.cells, board.side, str(self.total), "X")


@dataclass(frozen=True)
class Skyscraper(OnCells):
    """`seen` of the cells are higher than all before them."""

    seen: int

    name, _noun = "skyscraper", "the skyscraper clue {seen}"

    def _marks(self, board: Board) -> Iterable[Mark]:
        return clue(self.cells, board.side, str(self.seen), "▲")
