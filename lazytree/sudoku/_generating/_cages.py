"""The cages of a killer.

At first each cell is a cage of its own, which is as good as a clue. Then neighbouring cages are
joined, for as long as the puzzle stays unique. Larger cages tend to make it harder.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import TypeAlias

from more_itertools import all_unique

from lazytree.sudoku._generating._regions import neighbours
from lazytree.sudoku._generating._solved import shuffled
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._ruleset import Ruleset
from lazytree.sudoku._solving._solve import count_grid
from lazytree.sudoku.explain._grade import Difficulty

Cages: TypeAlias = dict[int, tuple[int, ...]]  # each cell's cage
Pair: TypeAlias = tuple[int, int]

# The average size of the cages that are tried first.
_AVERAGE_SIZE = {
    None: 2.7,
    Difficulty.EASY: 2.0,
    Difficulty.MEDIUM: 2.5,
    Difficulty.HARD: 3.5,
    Difficulty.EXPERT: 3.5,
}
_GROWTH = 0.3  # of that average, each time that the puzzle comes out too easy
_LARGEST = 5  # cells in a cage; it may have one more, if a cell would otherwise be left alone


class Killer:
    """New cages, over the cells that the template's own cages leave."""

    def __init__(self, template: Grid, solution: bytes, images: Sequence[int]) -> None:
        """`images` has each cell's image under the symmetry."""
        self._template, self._solution, self._images = template, solution, images
        taken = {cell for _, cells in template._rules.cages for cell in cells}
        self._cages: Cages = {cell: (cell,) for cell in range(len(solution)) if cell not in taken}

    @property
    def empty(self) -> Grid:
        """The grid with the cages so far, and no clues."""
        return self._grid(self._cages, bytes(len(self._solution)))

    def growing(
        self, clues: bytes, difficulty: Difficulty | None, random: Random
    ) -> Iterator[Grid]:
        """Join cages, keeping these clues enough, and yield the grid with no clues.

        The first has cages of the size that suits the difficulty, and later ones have larger.
        """
        pairs = shuffled(self._pairs(), random)
        if difficulty is Difficulty.EASY:  # sums that can be made in few ways are the easiest
            pairs.sort(key=self._combinations)
        side = len(self._template)
        for size in range(2, min(_LARGEST + 1, side - 1) + 1):
            for pair in pairs:  # a lone cell joins the smallest cage that it can
                if any(len(self._cages[cell]) == 1 for cell in pair):
                    self._join(pair, size, clues)
        # Above 9×9, larger cages would make each proof of uniqueness too slow.
        average = _AVERAGE_SIZE[difficulty if side <= 9 else Difficulty.EASY]
        for pair in shuffled(pairs, random):
            if self._average_size() >= average:
                yield self.empty
                if side > 9:
                    return
                average = self._average_size() + _GROWTH
            self._join(pair, _LARGEST if side > 6 else 4, clues)
        yield self.empty

    def _join(self, pair: Pair, largest: int, clues: bytes) -> None:
        """Join the cages of two cells, and those of their images, if the puzzle stays unique."""
        cages = self._cages
        mirrored = [self._images[cell] for cell in pair]
        for one, other in pair, mirrored:
            if one in cages and other in cages:
                joined = tuple(sorted({*cages[one], *cages[other]}))
                if len(joined) > largest or not all_unique(self._solution[c] for c in joined):
                    return
                cages = cages | dict.fromkeys(joined, joined)
        if cages != self._cages and self._is_unique(cages, clues):
            self._cages = cages

    def _is_unique(self, cages: Cages, clues: bytes) -> bool:
        """A cage of one cell is passed as a clue, which is far quicker to set up."""
        cells = bytearray(clues)
        joined = {}
        for cell, cage in cages.items():
            if len(cage) == 1:
                cells[cell] = self._solution[cell]
            else:
                joined[cell] = cage
        return count_grid(self._grid(joined, bytes(cells)), 2) == 1

    def _pairs(self) -> Iterable[Pair]:
        for cell in self._cages:
            for other in neighbours(cell, len(self._template)):
                if cell < other and other in self._cages:
                    yield cell, other

    def _combinations(self, pair: Pair) -> int:
        """How many pairs of values have the same sum as this pair of cells."""
        total, side = sum(self._solution[cell] for cell in pair), len(self._template)
        return sum(value < total - value <= side for value in range(1, side))

    def _average_size(self) -> float:
        return len(self._cages) / (len({*self._cages.values()}) or 1)

    def _rules(self, cages: Cages) -> Ruleset:
        rules = self._template._rules
        new = [(sum(self._solution[cell] for cell in cage), cage) for cage in {*cages.values()}]
        in_order = sorted([*rules.cages, *new], key=lambda cage: (cage[1], cage[0] or 0))
        return replace(rules, cages=tuple(in_order))

    def _grid(self, cages: Cages, clues: bytes) -> Grid:
        return Grid(clues, self._rules(cages), self._template.symbols)
