"""The rules of one kind of Sudoku, and the tables that follow from them.

A cell is `row * side + column`. As exact cover, an option is `cell * side + value - 1`.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from itertools import product
from typing import TYPE_CHECKING, Any, TypeAlias

from more_itertools import all_unique, collapse, map_reduce, nth

from lazytree._support.masks import bits
from lazytree.cover._matrix import Matrix

if TYPE_CHECKING:
    from lazytree.sudoku._solving._constraints import Constraints
    from lazytree.sudoku.rules import Rule
    from lazytree.sudoku.rules._marks import Mark

Box: TypeAlias = tuple[int, int]
Cage: TypeAlias = tuple[int | None, tuple[int, ...]]

# Side -> its squarest box that is at least as wide as tall.
BOXES: dict[int, Box] = {r * c: (r, c) for r in range(2, 7) for c in range(r, 7)}
MAX_COMBINATIONS = 100_000  # sets of values that add up to a cage's sum, over all cages


@dataclass(frozen=True)
class Ruleset:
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
        return self == Ruleset(9, (3, 3), _boxes(3, 3), False)

    @cached_property
    def only_units(self) -> bool:
        """Is there no rule but that each unit holds every value once?"""
        return self == Ruleset(self.side, self.box, self.regions, self.diagonal)

    @cached_property
    def coverable(self) -> bool:
        """Is there an exact cover? Its cages have sums, do not overlap, and are not huge."""
        sets = (s for total, cells in self.cages for s in _sets(total or 0, len(cells), self.side))
        caged = [cell for _, cells in self.cages for cell in cells]
        return (
            self == Ruleset(self.side, self.box, self.regions, self.diagonal, self.cages)
            and all(total for total, _ in self.cages)
            and all_unique(caged)
            and (self.side <= 16 or nth(sets, MAX_COMBINATIONS) is None)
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
    def sums_on(self) -> dict[int, list[tuple[int, tuple[int, ...]]]]:
        """For each cell that has any, its cages that have a sum."""
        pairs = ((cell, (total, cage)) for total, cage in self.cages if total for cell in cage)
        return dict(map_reduce(pairs, operator.itemgetter(0), operator.itemgetter(1)))

    @cached_property
    def constraints(self) -> Constraints:
        from lazytree.sudoku._solving._constraints import Constraints, parts_of

        return Constraints(self, parts_of(self))

    def candidates(self, cells: bytes, cell: int) -> int:
        """The values that no rule forbids a cell, as a mask: bit v for value v."""
        mask = (2 << self.side) - 2 & ~sum({1 << cells[peer] for peer in self.peers[cell]})
        if self.cages:
            mask &= self.within_sums(cells, cell)
        for value in bits(mask) if self.extra else ():
            placed = cells[:cell] + bytes([value]) + cells[cell + 1 :]
            if not all(left for _, left in self.constraints.around(placed, cell)):
                mask ^= 1 << value
        return mask

    def within_sums(self, cells: bytes, cell: int) -> int:
        """The values with which a cell's cages can still add up, as such a mask."""
        mask = -1
        for total, cage in self.sums_on.get(cell, ()):
            placed = sum({1 << cells[other] for other in cage if other != cell}) & ~1
            mask &= _completing(placed, total, len(cage), self.side)
        return mask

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
        for number, (total, cells) in enumerate(self.cages, len(self.units)):
            for values in _sets(total or 0, len(cells), side):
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
def _shared(*values: Any) -> Ruleset:
    return Ruleset(*values)


@lru_cache(maxsize=4096)
def _completing(placed: int, total: int, size: int, top: int) -> int:
    """The other values of the sets that `_sets` gives and that hold those `placed`."""
    rest, size = total - sum(bits(placed)), size - placed.bit_count()
    free = [*bits((2 << top) - 2 & ~placed)]
    mask = 0
    for value in free:
        sums = [1] + [0] * (size - 1)  # bit s of sums[n]: some n of the others add up to s
        for other in free:
            for n in range(size - 1, 0, -1) if other != value else ():
                sums[n] |= sums[n - 1] << other
        mask |= (rest >= value and sums[-1] >> rest - value & 1) << value
    return mask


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
) -> Ruleset:
    """Check users' options, and make their `Ruleset`. Puzzles with only units share theirs."""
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

    units = _shared(side, box, labels, bool(diagonal), (), ())
    caged, extra = checked(cages, rules, units)
    numbered = [(cage.total, tuple([r * side + c for r, c in cage.cells])) for cage in caged]
    made = Ruleset(side, box, labels, bool(diagonal), tuple(numbered), extra)
    vars(made)["listed"] = (*caged, *extra)  # this saves making the cages again
    return made if made.listed else units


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
