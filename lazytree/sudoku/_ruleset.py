"""The rules of one kind of Sudoku, and the tables that follow from them.

A cell is `row * side + column`. The package `rules` imports the constraint solver, which a
classic puzzle never needs, so it is imported only when a puzzle has such rules.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache, wraps
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from more_itertools import collapse, map_reduce

if TYPE_CHECKING:
    from lazytree.sudoku.rules import Rule
    from lazytree.sudoku.rules._marks import Mark

T = TypeVar("T")
Box: TypeAlias = tuple[int, int]
Cage: TypeAlias = tuple[int | None, tuple[int, ...]]

# Side -> its squarest box that is at least as wide as tall.
BOXES: dict[int, Box] = {r * c: (r, c) for r in range(2, 7) for c in range(r, 7)}


@dataclass(frozen=True)
class Ruleset:
    side: int
    box: Box | None  # None in a jigsaw
    regions: tuple[int, ...]  # each cell's box or region, numbered in order of appearance
    diagonal: bool
    cages: tuple[Cage, ...] = ()
    extra: tuple[Rule, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the fields, and none of the cached tables."""
        return _shared, tuple(getattr(self, field.name) for field in fields(self))

    # These two choose an engine. They compare whole rulesets, so that a field that is added later
    # cannot be overlooked.

    @cached_property
    def classic(self) -> bool:
        """Is this the plain 9×9?"""
        return self == Ruleset(9, (3, 3), _boxes(3, 3), False)

    @cached_property
    def only_units(self) -> bool:
        """Is there no rule but that each unit holds every value once?"""
        return self == Ruleset(self.side, self.box, self.regions, self.diagonal)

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
    def derived(self) -> dict[Callable[[Ruleset], Any], Any]:
        """What `per_ruleset` has computed."""
        return {}


def per_ruleset(make: Callable[[Ruleset], T]) -> Callable[[Ruleset], T]:
    """A `cached_property` for the layers above: the result lives as long as its ruleset."""

    @wraps(make)
    def cached(rules: Ruleset) -> T:
        if make not in rules.derived:
            rules.derived[make] = make(rules)
        result: T = rules.derived[make]
        return result

    return cached


@lru_cache(maxsize=32)
def _shared(*values: Any) -> Ruleset:
    return Ruleset(*values)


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
    """Each cell's region. In text a label is a word or, if the words are too few, a character."""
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


CLASSIC = make_rules(9)
