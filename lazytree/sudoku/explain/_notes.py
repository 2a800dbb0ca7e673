"""A solver's pencil marks, and what a technique deduces from them.

A cell is `row * side + column`. A cell's candidates are a mask, with bit v - 1 for the value v, and
a filled cell keeps its one bit. A set of cells is a mask too, with a bit for each cell.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from operator import and_
from typing import TYPE_CHECKING, Any, NamedTuple

from lazytree._support.masks import bits
from lazytree.sudoku.explain._groups import Group

if TYPE_CHECKING:
    from lazytree.sudoku.explain._layout import Layout
    from lazytree.sudoku.explain._relations import Relation


class Pattern(NamedTuple):
    """The reason for a deduction, which is put into words only if somebody asks."""

    cells: int
    template: str  # for `Wording`
    arguments: tuple[Any, ...]


class Deduction(NamedTuple):
    """One use of a technique."""

    changes: dict[int, int]  # cell -> the value that it takes, or the candidates that it loses
    basis: Pattern | Relation | Group | None  # a hidden single has its unit, and a naked one None
    places: bool = False


@dataclass(slots=True)
class Notes:
    """The values so far, and each cell's candidates."""

    layout: Layout
    values: bytearray
    masks: list[int]

    @staticmethod
    def start(layout: Layout, values: bytes) -> Notes:
        masks = layout.marks.copy()
        for unit in layout.houses:
            taken = 0
            for cell in unit.cells:
                taken |= 1 << values[cell]
            free = ~(taken >> 1)
            for cell in unit.cells:
                masks[cell] &= free
        masks = [1 << v - 1 if v else mask for v, mask in zip(values, masks, strict=True)]
        return Notes(layout, bytearray(values), masks)

    def copy(self) -> Notes:
        return Notes(self.layout, self.values.copy(), self.masks.copy())

    def merge(self, other: Notes) -> None:
        """Add what other notes on the same puzzle know."""
        self.values[:] = map(max, self.values, other.values)
        self.masks[:] = map(and_, self.masks, other.masks)

    def apply(self, deduction: Deduction) -> None:
        masks = self.masks
        for cell, mask in deduction.changes.items():
            if deduction.places:
                self.values[cell], masks[cell], others = mask.bit_length(), mask, ~mask
                for peer in self.layout.peers[cell]:
                    masks[peer] &= others
            else:
                masks[cell] &= ~mask

    def places(self) -> dict[int, int]:
        """For each value's bit, the cells that have it as one of several candidates."""
        places = {1 << bit: 0 for bit in range(self.layout.side)}
        for cell, mask in enumerate(self.masks):
            if mask & mask - 1:
                while mask:
                    places[mask & -mask] |= 1 << cell
                    mask &= mask - 1
        return places

    def removing(
        self, values: int, targets: int, cells: int, template: str, *arguments: Any
    ) -> Iterator[Deduction]:
        """The deduction that takes these values from the targets, if any target has one."""
        masks = self.masks
        if changes := {cell: lost for cell in bits(targets) if (lost := masks[cell] & values)}:
            yield Deduction(changes, Pattern(cells, template, arguments))
