"""A solver's pencil marks, and what a technique deduces from them.

A cell is `row * side + column`. A cell's candidates are a mask, with bit v - 1 for the value v, and
a filled cell keeps its one bit. A set of cells is a mask too, with a bit for each cell.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import and_, or_
from typing import TYPE_CHECKING, Any, NamedTuple

from lazytree._support.masks import bits
from lazytree.sudoku.explain._groups import Group

if TYPE_CHECKING:
    from lazytree.sudoku.explain._layout import Layout
    from lazytree.sudoku.explain._relations import Relation


class Need(NamedTuple):
    """A value that a unit or a rule must have somewhere, and does not have yet."""

    owner: Group | Relation
    value: int
    places: int  # the owner's cells that could have it
    elsewhere: int  # the other cells that could


class Pattern(NamedTuple):
    """The reason for a deduction, which is put into words only if somebody asks."""

    cells: int
    template: str  # for `Wording`
    arguments: tuple[Any, ...] = ()
    need: Need | None = None  # it is stated before the template
    excluded: int = 0  # all the values that it denies to the cells that lose some


class Deduction(NamedTuple):
    """One use of a technique."""

    changes: dict[int, int]  # cell -> the value that it takes, or the candidates that it loses
    basis: Pattern | Relation | Group | None  # a hidden single has its unit, and a naked one None
    places: bool = False  # does it place a value, rather than remove candidates?


def lowest_bit(mask: int) -> int:
    return mask & -mask


@dataclass(slots=True)
class Notes:
    """The values so far, and each cell's candidates."""

    layout: Layout
    values: bytearray
    masks: list[int]

    @staticmethod
    def start(layout: Layout, values: bytes) -> Notes:
        """The candidates that pencil marks and houses allow."""
        masks = layout.marks.copy()
        held = [1 << value - 1 if value else 0 for value in values]
        for house in layout.houses:
            taken = reduce(or_, map(held.__getitem__, house.cells))
            for cell in house.cells:
                masks[cell] = held[cell] or masks[cell] & ~taken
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
                self.values[cell] = mask.bit_length()
                masks[cell] = mask
                for peer in self.layout.peers[cell]:
                    masks[peer] &= ~mask
            else:
                masks[cell] &= ~mask

    def places(self) -> dict[int, int]:
        """For each value's bit, the cells that have it as one of several candidates."""
        places = {1 << bit: 0 for bit in range(self.layout.side)}
        for cell, mask in enumerate(self.masks):
            if mask.bit_count() > 1:
                for value in _single_bits(mask):
                    places[value] |= 1 << cell
        return places

    def removing(self, values: int, targets: int, pattern: Pattern) -> Iterator[Deduction]:
        """The deduction that takes these values from the targets, if any target has one."""
        masks = self.masks
        changes = {cell: masks[cell] & values for cell in bits(targets) if masks[cell] & values}
        if changes:
            yield Deduction(changes, pattern._replace(excluded=values))


@lru_cache(maxsize=4096)
def _single_bits(mask: int) -> list[int]:
    return [1 << bit for bit in bits(mask)]
