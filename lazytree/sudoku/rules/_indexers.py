"""Indexers: a cell whose value says where in its house its own position is written."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from lazytree.csp import Constraint, Predicate
from lazytree.csp._interface import Pure
from lazytree.sudoku._geometry import Cell
from lazytree.sudoku.rules._base import Board, Claim, OnCells
from lazytree.sudoku.rules._fields import SORTED_CELLS
from lazytree.sudoku.rules._marks import Line, Mark


class Indexer(OnCells):
    """If cell i of a house holds v, then cell v of that house holds i. Both count from 1."""

    _readers: ClassVar = {"cells": SORTED_CELLS}
    _color: ClassVar[str]
    _reach: ClassVar[float]  # of its frame from the middle; each kind has its own, so all show

    def _house(self, cell: Cell, board: Board) -> Sequence[Cell]:
        raise NotImplementedError

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        for cell in self.cells:
            house = self._house(cell, board)
            own = house.index(cell) + 1
            for place, other in enumerate(house, 1):
                if other != cell:
                    yield Predicate([cell, other], Pure(_both_or_neither, place, own))

    def _marks(self, board: Board) -> Iterator[Mark]:
        corners = [(-1, -1), (-1, 1), (1, 1), (1, -1), (-1, -1)]
        for r, c in self.cells:
            frame = [(r + down * self._reach, c + right * self._reach) for down, right in corners]
            yield Line(frame, self._color, 0.06)

    def _claims(self, board: Board) -> Iterator[Claim]:
        """SudokuPad shades these cells, and two shades in one cell cannot be told."""
        return ((("indexer", cell), self.name) for cell in self.cells)


def _both_or_neither(place: int, own: int, value: int, other_value: int) -> bool:
    """The converse holds too, since a house has the value `own` only once."""
    return (value == place) == (other_value == own)


class RowIndexer(Indexer):
    """If one of the cells, in row r, holds v, then row v of its column holds r."""

    name, _noun, _color, _reach = "row_indexer", "the row indexer", "#7cc77c", 0.37
    _says = (
        "A green cell is a row indexer: if it is in row R and holds V, then row V of the same "
        "column holds R."
    )

    def _house(self, cell: Cell, board: Board) -> Sequence[Cell]:
        return [(r, cell[1]) for r in range(board.side)]


class ColumnIndexer(Indexer):
    """If one of the cells, in column c, holds v, then column v of its row holds c."""

    name, _noun, _color, _reach = "column_indexer", "the column indexer", "#e07070", 0.43
    _says = (
        "A red cell is a column indexer: if it is in column C and holds V, then column V of the "
        "same row holds C."
    )

    def _house(self, cell: Cell, board: Board) -> Sequence[Cell]:
        return [(cell[0], c) for c in range(board.side)]


class BoxIndexer(Indexer):
    """If one of the cells, at place i of its box, holds v, then place v of that box holds i."""

    name, _noun, _color, _reach = "box_indexer", "the box indexer", "#7c8ce0", 0.31
    _says = (
        "A blue cell is a box indexer: if it is cell P of its box or region, in reading order, "
        "and holds V, then cell V there holds P."
    )

    def _house(self, cell: Cell, board: Board) -> Sequence[Cell]:
        side, regions = board.side, board.regions
        own = regions[cell[0] * side + cell[1]]
        return [divmod(other, side) for other, region in enumerate(regions) if region == own]
