"""A puzzle as it was read, with what its file says about it."""

from dataclasses import dataclass

from lazytree.sudoku._alphabets import numbers
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._heading import Heading
from lazytree.sudoku.io._cells import NO_NOTES, Cells, Notes
from lazytree.sudoku.io._symbols import decode


@dataclass(slots=True)
class Record:
    """What the commands get from the reader. The notes are decoded only when they are asked for."""

    grid: Grid  # the clues and the rules
    notes: Notes = NO_NOTES
    numeric: bool = False  # were the clues written as values, rather than in the grid's symbols?

    @property
    def heading(self) -> Heading:
        return self.notes.heading

    @property
    def entered(self) -> tuple[tuple[int, int, int], ...]:
        """The digits that a player has entered, as (row, column, value)."""
        try:
            rows = self._filled_with(self.notes.played).rows
        except ValueError:  # the puzzle itself is sound, so a damaged game only starts again
            return ()
        return tuple((r, c, rows[r][c]) for r, c in self.grid.empty_cells() if rows[r][c])

    def stated_solution(self) -> Grid | None:
        """The solution that the file holds, if any. A damaged one raises `ValueError`."""
        return self._filled_with(self.notes.solution) if self.notes.solution else None

    def _filled_with(self, tokens: Cells) -> Grid:
        """A grid with the same rules and symbols, and these cells."""
        side = len(self.grid)
        if len(tokens) != side * side:
            raise ValueError(f"it has {len(tokens)} cells, and the puzzle has {side * side}")
        alphabets = [self.grid.symbols, numbers(side)]
        cells, _ = decode(tokens, side, alphabets[::-1] if self.numeric else alphabets)
        return self.grid._with(cells)
