"""Clues that clash, which is how a misread file nearly always shows."""

from lazytree.sudoku._geometry import Cell
from lazytree.sudoku._grid import Grid


def clashing_cells(grid: Grid) -> tuple[Cell, Cell] | None:
    """The first two equal clues that share a row, column, region, diagonal or cage."""
    values, side = grid._cells, len(grid)
    for cell, value in enumerate(values):
        if value:
            twins = [peer for peer in grid._rules.peers[cell] if values[peer] == value]
            if twins:
                return divmod(cell, side), divmod(min(twins), side)
    return None
