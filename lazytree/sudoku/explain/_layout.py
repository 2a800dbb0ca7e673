"""What the techniques need to know of a grid's rules, worked out once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from lazytree._core.meter import Meter
from lazytree._support.masks import bits
from lazytree.sudoku._ruleset import Ruleset
from lazytree.sudoku.explain._groups import Group, as_set
from lazytree.sudoku.explain._wording import name_of

if TYPE_CHECKING:
    from lazytree.sudoku.explain._relations import Relation


class Layout:
    """Houses are rows, columns, boxes or regions, and diagonals: a value that is placed leaves
    them without a word. Whatever another rule excludes takes a step, which names the rule."""

    def __init__(self, rules: Ruleset, meter: Meter) -> None:
        self.rules, self.side, self._meter = rules, rules.side, meter
        side, full = rules.side, (1 << rules.side) - 1
        groups = [
            Group(self._house_name(number, cells), cells, as_set(cells))
            for number, cells in enumerate(rules.units)
        ]
        self.rows, self.columns = groups[:side], groups[side : 2 * side]
        self.houses = groups[2 * side : 3 * side] + groups[: 2 * side] + groups[3 * side :]
        self.marks = [full] * side**2
        self.relations: list[Relation] = []
        apart: list[Group] = []
        if rules.listed:
            from lazytree.sudoku.explain._variants import read_rules

            self.marks, self.relations, apart = read_rules(rules, meter)
        self.peers = [[*bits(seen)] for seen in self._sight(self.houses)]
        self.groups = self.houses + apart
        self.units = [group for group in self.groups if len(group.cells) == side]
        self.sees = self._sight(self.groups)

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

        return implied_sums(self.rules, self.units, self._meter)

    @cached_property
    def combinations(self) -> list[Relation]:
        if not self.relations:
            return []
        from lazytree.sudoku.explain._variants import combinations

        return combinations(self.rules, self.groups, self._meter)

    def seeing(self, cells: int) -> int:
        """The cells that must differ from each of these."""
        common = -1
        for cell in bits(cells):
            common &= self.sees[cell]
        return common

    def _sight(self, groups: list[Group]) -> list[int]:
        sight = [0] * self.side**2
        for group in groups:
            for cell in group.cells:
                sight[cell] |= group.members ^ 1 << cell
        return sight

    def _house_name(self, number: int, cells: Sequence[int]) -> str:
        kind, index = divmod(number, self.side)
        if kind < (3 if self.rules.box else 2):
            return f"{('row', 'column', 'box')[kind]} {index + 1}"
        first = name_of(self.side, cells[0])
        return f"the region of {first}" if kind == 2 else f"the diagonal from {first}"


def layout_of(rules: Ruleset, meter: Meter) -> Layout:
    return _shared(rules) if rules.only_units else Layout(rules, meter)


@lru_cache(maxsize=4)
def _shared(rules: Ruleset) -> Layout:
    return Layout(rules, Meter())
