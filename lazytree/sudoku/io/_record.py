"""A puzzle as it was read, with what its file says about it."""

from math import isqrt
from typing import NamedTuple

from lazytree.sudoku._grid import Grid
from lazytree.sudoku._heading import NO_HEADING, Heading
from lazytree.sudoku.io._cells import Cells, Notes
from lazytree.sudoku.io._symbols import Alphabets, decode


class Record(NamedTuple):
    """What the commands get from the reader."""

    grid: Grid  # the clues and the rules
    heading: Heading = NO_HEADING
    solution: Grid | ValueError | None = None  # as the file holds it, or why that is unreadable
    entered: tuple[tuple[int, int, int], ...] = ()  # a player's digits, as (row, column, value)
    ignored: str = ""  # what came with it that may hold a rule, and that only a person can read


def with_notes(record: Record, notes: Notes, alphabets: Alphabets) -> Record:
    """The record with these notes added. Their grids are written in one of the `alphabets`."""
    grid, heading, solution, entered, ignored = record
    if notes.solution and solution is None:
        try:
            solution = _filled_with(grid, notes.solution, alphabets)
        except ValueError as error:
            solution = error
    if notes.played and not entered:
        entered = _entered(grid, notes.played, alphabets)
    heading = heading if any(heading) else notes.heading
    return Record(grid, heading, solution, entered, ignored or notes.ignored)


def _entered(grid: Grid, played: Cells, alphabets: Alphabets) -> tuple[tuple[int, int, int], ...]:
    try:
        rows = _filled_with(grid, played, alphabets).rows
    except ValueError:  # the puzzle itself is sound, so a damaged game only starts again
        return ()
    return tuple((r, c, rows[r][c]) for r, c in grid.empty_cells() if rows[r][c])


def _filled_with(grid: Grid, tokens: Cells, alphabets: Alphabets) -> Grid:
    """A grid with the same rules and symbols, and these cells."""
    area = len(grid) ** 2
    if len(tokens) != area:
        raise ValueError(f"it has {len(tokens)} cells, and the puzzle has {area}")
    cells, _ = decode(tokens, isqrt(area), alphabets)
    return grid._with(cells)
