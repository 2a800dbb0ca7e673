"""What a picture of a grid shows: its values, the part that each cell plays, and candidates."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from lazytree._core.spec import Model
from lazytree.sudoku._geometry import Cell
from lazytree.sudoku._grid import Grid
from lazytree.sudoku.draw._pens import ASCII, Pen
from lazytree.sudoku.draw._text import pieces

Value: TypeAlias = tuple[int, int, int]  # (row, column, value)

# The ink of a value and the paper of its cell, by the part that the cell plays.
COLORS = {
    "clue": ("#000000", None),
    "forced": ("#0b6fa4", None),
    "guess": ("#7a4b00", "#ffe58f"),
    "undone": ("#c41f1f", "#ffc9c4"),
    "placed": ("#0a7a33", "#c4efcb"),
}
HOUSE_PAPER = "#e3edfb"


@dataclass(frozen=True)
class Marked:
    """A grid, with all that a picture may add to it."""

    grid: Grid
    puzzle: Grid | None = None  # which values are clues; by default all
    roles: Mapping[Cell, str] = field(default_factory=dict)  # each one of `COLORS`
    candidates: Mapping[Cell, Collection[int]] = field(default_factory=dict)
    removed: Collection[Value] = ()  # candidates to strike out
    caption: str = ""
    in_print: bool = False  # then sums are larger, and the sheet sets the rules in its own type
    labelled: bool = False  # are the rows and columns numbered?
    houses: Collection[Cell] = ()  # shaded lightly, under the roles
    numbers: Mapping[Cell, Sequence[int]] = field(default_factory=dict)  # the steps of a trial

    def is_clue(self, r: int, c: int) -> bool:
        return bool((self.puzzle or self.grid)._cells[r * len(self.grid) + c])

    def role(self, r: int, c: int) -> str:
        return self.roles.get((r, c)) or ("clue" if self.is_clue(r, c) else "forced")

    def frame(self, pen: Pen, *, brief: bool = False) -> list[tuple[str, str]]:
        """The grid as text, bit by bit, each with its role."""
        grid, side = self.grid, len(self.grid)
        written, roles = grid._written(), dict[int | None, str]()
        for cell, value in enumerate(grid._cells):
            r, c = divmod(cell, side)
            if value:
                roles[cell] = self.role(r, c)
            elif (r, c) in self.candidates:
                written[cell] = spelled(sorted(self.candidates[r, c]), grid.symbols, ",") or "."
                roles[cell] = self.roles.get((r, c), "")
        drawn = pieces(written, grid._rules, pen, ragged=bool(self.candidates), brief=brief)
        return [(text, roles.get(cell, "frame")) for text, cell in drawn]

    def text(self) -> str:
        return "".join(text for text, _ in self.frame(ASCII))


def spelled(values: Iterable[int], symbols: Sequence[str], gap: str = " ") -> str:
    """Values in a grid's symbols, with the gap between them only if they need one."""
    return (gap * (max(map(len, symbols)) > 1)).join(symbols[value - 1] for value in values)


def puzzle_of(model: Model, state: Grid) -> Grid:
    """The puzzle of a grid's tree. Its root will not do, since that may hold forced values."""
    return state._with(bytes(model.data()[1]))


def annotated(
    grid: Grid, candidates: Mapping[Cell, Iterable[int]], cells: Iterable[Cell], caption: str
) -> Marked:
    """What `Grid.svg` draws, with a check of what users give it."""
    listed = {(r, c): [*values] for (r, c), values in candidates.items()}
    roles = dict.fromkeys(cells, "guess")
    for r, c in [*listed, *roles]:
        grid._cell(r, c)
    if stray := [v for values in listed.values() for v in values if not 1 <= v <= len(grid)]:
        raise ValueError(f"a candidate is from 1 to {len(grid)}, got {stray[0]}")
    return Marked(grid, None, roles, listed, (), str(caption))
