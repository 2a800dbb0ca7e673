"""What the techniques need to know of a grid's rules, worked out once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from more_itertools import split_into

from lazytree._core.meter import Meter
from lazytree._support.masks import bits
from lazytree.sudoku._ruleset import Ruleset
from lazytree.sudoku.explain._groups import Group, as_set
from lazytree.sudoku.explain._wording import name_of

if TYPE_CHECKING:
    from lazytree.sudoku.explain._relations import Relation


class Layout:
    """The groups of cells whose values differ, and the relations of a variant.

    A *house* is a row, column, box, region or diagonal. A value that is placed leaves its houses
    at once. Whatever another rule excludes takes a step, which names the rule. A *unit* is any
    group that holds every value: a house, or an extra region.
    """

    def __init__(self, rules: Ruleset, meter: Meter) -> None:
        self.rules, self._meter = rules, meter
        self.side = side = rules.side
        self.anything = (1 << side) - 1  # the mask of all values

        houses = [
            Group(self._house_name(number, cells), cells, as_set(cells))
            for number, cells in enumerate(rules.units)
        ]
        self.rows, self.columns, self.boxes, diagonals = split_into(houses, [side] * 3 + [None])
        self.houses = self.boxes + self.rows + self.columns + diagonals

        self.marks = [self.anything] * side**2  # what pencil marks allow each cell
        self.relations: list[Relation] = []
        other_groups: list[Group] = []
        if rules.listed:  # a classic puzzle need not import the constraint solver
            from lazytree.sudoku.explain._variants import read_rules

            self.marks, self.relations, other_groups = read_rules(rules, meter)

        self.groups = self.houses + other_groups
        self.units = [group for group in self.groups if len(group.cells) == side]
        self.peers = [[*bits(seen)] for seen in self._sight(self.houses)]  # through houses alone
        self.sees = self._sight(self.groups)
        self.seeing = lru_cache(maxsize=16_384)(self._seeing)

    @cached_property
    def groups_of(self) -> list[list[Group]]:
        groups_of: list[list[Group]] = [[] for _ in self.sees]
        for group in self.groups:
            for cell in group.cells:
                groups_of[cell].append(group)
        return groups_of

    @cached_property
    def implied_sums(self) -> list[Relation]:
        if not self.relations:
            return []
        from lazytree.sudoku.explain._variants import implied_sums

        return implied_sums(self.rules, self._meter)

    @cached_property
    def combinations(self) -> list[Relation]:
        if not self.relations:
            return []
        from lazytree.sudoku.explain._variants import combinations

        return combinations(self.rules, self.groups, self._meter)

    def _seeing(self, cells: int) -> int:
        """The cells that must differ from each of these."""
        common = -1
        for cell in bits(cells):
            common &= self.sees[cell]
        return common

    def _sight(self, groups: list[Group]) -> list[int]:
        """For each cell, the set of the others that share one of these groups with it."""
        sight = [0] * self.side**2
        for group in groups:
            for cell in group.cells:
                sight[cell] |= group.members & ~(1 << cell)
        return sight

    def _house_name(self, number: int, cells: Sequence[int]) -> str:
        kind_number, index = divmod(number, self.side)
        kind = ("row", "column", "box" if self.rules.box else "region", "diagonal")[kind_number]
        if kind == "region":
            return f"the region of {name_of(self.side, cells[0])}"
        if kind == "diagonal":
            return f"the diagonal from {name_of(self.side, cells[0])}"
        return f"{kind} {index + 1}"


def layout_of(rules: Ruleset, meter: Meter) -> Layout:
    return _shared(rules) if rules.only_units else Layout(rules, meter)


@lru_cache(maxsize=4)
def _shared(rules: Ruleset) -> Layout:
    return Layout(rules, Meter())
