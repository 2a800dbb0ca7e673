"""What a picture of a grid shows: its values, the part that each cell plays, and candidates."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from lazytree.sudoku._draw import ASCII, Pen, pieces

if TYPE_CHECKING:
    from lazytree.sudoku._grid import Grid

Cell: TypeAlias = tuple[int, int]
Value: TypeAlias = tuple[int, int, int]  # (row, column, value)


@dataclass(frozen=True)
class Marked:
    """A grid, with all that a picture may add to it."""

    grid: Grid
    puzzle: Grid | None = None  # which values are clues; by default all
    roles: Mapping[Cell, str] = field(default_factory=dict)  # "guess", "placed" or "undone"
    candidates: Mapping[Cell, Collection[int]] = field(default_factory=dict)
    removed: Collection[Value] = ()  # candidates to strike out
    caption: str = ""

    def is_clue(self, r: int, c: int) -> bool:
        return bool((self.puzzle or self.grid)._cells[r * len(self.grid) + c])

    def role(self, r: int, c: int) -> str:
        return self.roles.get((r, c)) or ("clue" if self.is_clue(r, c) else "forced")

    def frame(self, pen: Pen) -> list[tuple[str, str]]:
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
        drawn = pieces(written, grid._rules, pen, ragged=bool(self.candidates))
        return [(text, roles.get(cell, "frame")) for text, cell in drawn]

    def text(self) -> str:
        return "".join(text for text, _ in self.frame(ASCII))

    def svg(self) -> str:
        from lazytree.sudoku._svg import svg

        return svg(self)


def spelled(values: Iterable[int], symbols: Sequence[str], gap: str = " ") -> str:
    """Values in a grid's symbols, with the gap between them only if they need one."""
    return (gap * (max(map(len, symbols)) > 1)).join(symbols[value - 1] for value in values)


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


def hinted(
    grid: Grid,
    candidates: Mapping[Cell, Collection[int]],
    cells: Iterable[Cell],
    placed: Iterable[Value],
    removed: Collection[Value],
    caption: str,
) -> Marked:
    """A hint on the grid before it: the cells that its reason is about, and what follows."""
    after, roles = grid, dict.fromkeys(cells, "guess")
    for r, c, value in placed:
        after, roles[r, c] = after.place(r, c, value), "placed"
    return Marked(after, grid, roles, candidates, removed, caption)


def reported(
    puzzle: Grid, solutions: Sequence[Grid], conflict: Iterable[Value], differences: Iterable[Cell]
) -> list[Marked]:
    """The evidence for a verdict: the clues in conflict, the solution, or two solutions."""
    if len(solutions) == 2:
        roles = dict.fromkeys(differences, "guess")
        captions = ["Many solutions. This is one.", "Another differs in the shaded cells."]
        pairs = zip(solutions, captions, strict=True)
        return [Marked(each, puzzle, roles, caption=caption) for each, caption in pairs]
    if solutions:
        return [Marked(solutions[0], puzzle, caption="Unique.")]
    roles = {(r, c): "undone" for r, c, _ in conflict}
    cause = "the shaded clues cannot all hold" if roles else "the rules alone allow none"
    return [Marked(puzzle, None, roles, caption=f"No solution: {cause}.")]


def report_svg(puzzle: Grid, *evidence: Any) -> str:
    from lazytree.sudoku._svg import side_by_side

    return side_by_side([each.svg() for each in reported(puzzle, *evidence)])
