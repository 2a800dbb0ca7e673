"""The rules of one kind of Sudoku, and the tables that follow from them.

A cell is `row * side + column`. As exact cover, an option is `cell * side + value - 1`.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import TYPE_CHECKING, Any, TypeAlias

from more_itertools import all_unique, collapse, map_reduce

from lazytree.cover._matrix import Matrix

if TYPE_CHECKING:
    from lazytree.sudoku.rules import Rule
    from lazytree.sudoku.rules._marks import Mark

Box: TypeAlias = tuple[int, int]
Cage: TypeAlias = tuple[int | None, tuple[int, ...]]

# Side -> its squarest box that is at least as wide as tall.
BOXES: dict[int, Box] = {r * c: (r, c) for r in range(2, 7) for c in range(r, 7)}
MAX_COMBINATIONS = 100_000  # sets of values that add up to a cage's sum, over all cages


@dataclass(frozen=True)
class Rules:
    side: int
    box: Box | None  # None in a jigsaw
    regions: tuple[int, ...]  # each cell's box or region, numbered in order of appearance
    diagonal: bool
    cages: tuple[Cage, ...] = ()
    extra: tuple[Rule, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, tuple(getattr(self, field.name) for field in fields(self))  # no tables

    # An engine is chosen by comparing with rules that it knows, so that it can ignore no field.

    @cached_property
    def classic(self) -> bool:
        """Is this the plain 9×9?"""
        return self == Rules(9, (3, 3), _boxes(3, 3), False)

    @cached_property
    def only_units(self) -> bool:
        """Is there no rule but that each unit holds every value once?"""
        return self == Rules(self.side, self.box, self.regions, self.diagonal)

    @cached_property
    def coverable(self) -> bool:
        """Is there an exact cover? Its cages have sums, and do not overlap."""
        caged = [cell for _, cells in self.cages for cell in cells]
        return (
            self == Rules(self.side, self.box, self.regions, self.diagonal, self.cages)
            and all(total for total, _ in self.cages)
            and all_unique(caged)
        )

    @cached_property
    def listed(self) -> tuple[Rule, ...]:
        """The cages as rules, and then the extra ones."""
        if not self.cages:
            return self.extra
        from lazytree.sudoku.rules import Cage

        places = [divmod(cell, self.side) for cell in range(self.side**2)]
        cages = (Cage([places[cell] for cell in cells], total) for total, cells in self.cages)
        return *cages, *self.extra

    def marks(self, rule: Rule) -> list[Mark]:
        """What to draw for one of the `listed` rules."""
        return [*rule._marks(self)]

    @cached_property
    def units(self) -> list[list[int]]:
        """The groups of cells that hold every value once."""
        side, cells = self.side, range(self.side**2)
        rows = [list(cells[r * side : (r + 1) * side]) for r in range(side)]
        columns = [list(cells[c::side]) for c in range(side)]
        regions = map_reduce(cells, self.regions.__getitem__).values()
        diagonals = [list(cells[:: side + 1]), list(cells[side - 1 : -1 : side - 1])]
        return [*rows, *columns, *regions, *(diagonals if self.diagonal else [])]

    @cached_property
    def peers(self) -> list[tuple[int, ...]]:
        """For each cell, the others that must differ from it."""
        peers: list[set[int]] = [set() for _ in self.regions]
        for group in [*self.units, *(cells for _, cells in self.cages)]:
            for cell in group:
                peers[cell].update(group)
        return [tuple(others - {cell}) for cell, others in enumerate(peers)]

    @cached_property
    def cage_of(self) -> dict[int, tuple[tuple[int, ...], list[int]]]:
        """Cell -> its cage's cells, and the sets of values that add up, as bit masks."""
        if not self.coverable:
            raise NotImplementedError("these rules cannot be searched yet")
        cage_of = {}
        room = MAX_COMBINATIONS
        for total, cells in self.cages:
            sets = list(islice(_sets(total or 0, len(cells), self.side), room + 1))
            if (room := room - len(sets)) < 0:
                raise ValueError(f"the cages add up in over {MAX_COMBINATIONS:,} ways, the limit")
            cage_of.update(dict.fromkeys(cells, (cells, sets)))
        return cage_of

    def candidates(self, cells: bytes, cell: int) -> int:
        """The values that a cell's peers and cage allow, as a mask: bit v for value v."""
        mask = (2 << self.side) - 2
        if cell in self.cage_of:
            cage, sets = self.cage_of[cell]
            placed = sum({1 << cells[other] for other in cage if other != cell}) & ~1
            mask = 0
            for values in sets:
                if values & placed == placed:
                    mask |= values
        return mask & ~sum({1 << cells[peer] for peer in self.peers[cell]})

    @cached_property
    def matrix(self) -> Matrix:
        """The exact cover. A cage takes one more option: the values that it leaves out."""
        if not self.coverable:
            raise TypeError("an exact cover cannot express these rules")
        side, area = self.side, self.side**2
        options = [[cell] for cell in range(area) for _ in range(side)]
        groups = [*self.units, *(cells for _, cells in self.cages)]
        for number, group in enumerate(groups):
            for cell, value in product(group, range(side)):
                options[cell * side + value].append(area + number * side + value)
        items = area + len(groups) * side
        for number, (_, cells) in enumerate(self.cages, len(self.units)):
            for values in self.cage_of[cells[0]][1]:
                left_out = (v for v in range(side) if not values >> v + 1 & 1)
                options.append([*(area + number * side + v for v in left_out), items])
            items += 1
        branchable = area + len(self.units) * side
        lookahead = side >= 16 or bool(self.cages)
        return Matrix([*map(tuple, options)], items, items, branchable, {}, lookahead)

    def givens(self, cells: bytes) -> list[int]:
        side = self.side
        return [cell * side + value - 1 for cell, value in enumerate(cells) if value]


@lru_cache(maxsize=32)
def _shared(*values: Any) -> Rules:
    return Rules(*values)


def values_in(mask: int) -> list[int]:
    return [value for value in range(mask.bit_length()) if mask >> value & 1]


def _sets(total: int, size: int, top: int) -> Iterator[int]:
    """Masks of `size` different values, up to `top`, that add up to `total`."""
    if not size * (size + 1) <= 2 * total <= size * (2 * top - size + 1):
        return
    if not size:
        yield 0
        return
    for value in range(size, top + 1):
        for rest in _sets(total - value, size - 1, value - 1):
            yield rest | 1 << value


def make_rules(
    side: int,
    box: Any = None,
    diagonal: bool = False,
    regions: Any = None,
    cages: Any = None,
    rules: Any = None,
) -> Rules:
    """Check users' options, and find the one `Rules` that puzzles of their kind share."""
    if diagonal not in (True, False):
        raise ValueError(f"diagonal must be true or false, got {diagonal!r}")
    if box is not None:
        box = checked_box(box)
        if box[0] * box[1] != side:
            raise ValueError(f"a {box[0]}x{box[1]} box does not fit a {side}×{side} grid")
    if regions is not None and 4 <= side <= 36:
        box, labels = None, _regions(regions, side)
    elif side in BOXES:
        box = box or BOXES[side]
        labels = _boxes(*box)
    else:
        raise ValueError(f"no box from 2x2 to 6x6 fits a {side}×{side} grid")
    if cages is None and rules is None:
        return _shared(side, box, labels, bool(diagonal), (), ())
    from lazytree.sudoku.rules._given import checked

    units = Rules(side, box, labels, bool(diagonal))
    return _shared(side, box, labels, bool(diagonal), *checked(cages, rules, units))


def checked_box(box: Any) -> Box:
    try:
        rows, columns = map(operator.index, box)
    except (TypeError, ValueError):
        raise ValueError(f"a box is (rows, columns), got {box!r}") from None
    if not (2 <= rows <= 6 and 2 <= columns <= 6):
        raise ValueError(f"a box is from 2x2 to 6x6, got {rows}x{columns}")
    return rows, columns


@lru_cache
def _boxes(rows: int, columns: int) -> tuple[int, ...]:
    side = range(rows * columns)
    return tuple(r // rows * rows + c // columns for r in side for c in side)


def _regions(regions: Any, side: int) -> tuple[int, ...]:
    labels = regions.split() if isinstance(regions, str) else list(collapse(regions, levels=2))
    if len(labels) != side**2 and all(isinstance(label, str) for label in labels):
        labels = list("".join("".join(labels).split()))
    if len(labels) != side**2:
        raise ValueError(f"regions has {len(labels)} labels, and the grid has {side**2} cells")
    try:
        sizes = Counter(labels)
    except TypeError:
        raise ValueError("a region's label must be a number or a string") from None
    for label, size in sizes.items():
        if size != side:
            raise ValueError(f"region {label!r} has {size} cells, and needs {side}")
    numbers = {label: number for number, label in enumerate(sizes)}
    return tuple(map(numbers.__getitem__, labels))
