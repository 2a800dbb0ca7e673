"""`Relation`: a piece of a variant's rules that a person would use in one step."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from operator import or_
from typing import TYPE_CHECKING

from lazytree._support.masks import bits
from lazytree.csp._interface import DIFFERENT, Masks
from lazytree.sudoku.explain._groups import as_set

if TYPE_CHECKING:
    from lazytree.sudoku.rules import Rule


class Relation:
    """`narrow` takes the masks of the cells, and gives what is left of them, or None."""

    source: int | None = None  # the one cell that it argues from, if it argues one way only
    sets: Masks = ()  # if its values differ, and must be one of a few sets

    def __init__(
        self,
        name: str,
        rule: Rule | None,
        side: int,
        cells: Sequence[int],
        narrow: Callable[[Masks], Masks | None],
    ) -> None:
        self.name, self.rule, self.cells, self.members = name, rule, cells, as_set(cells)
        self._side, self._full = side, (1 << side) - 1

        @lru_cache(maxsize=256)  # most of a grid is as it was a step ago, or before a trial
        def losses(*masks: int) -> dict[int, int] | None:
            if not all(masks) or not (left := narrow(masks)) or not all(left):
                return None
            changes = zip(cells, masks, left, strict=True)
            return {cell: old ^ new for cell, old, new in changes if old != new}

        @lru_cache(maxsize=256)
        def needs(*masks: int) -> list[int]:
            values = (1 << bit for bit in bits(reduce(or_, masks)))
            open_values = (value for value in values if value not in masks)
            return [v for v in open_values if losses(*[mask & ~v for mask in masks]) is None]

        self._losses, self._needs = losses, needs

    def excludes(self, masks: Masks) -> dict[int, int] | None:
        """The candidates that each cell loses; None if the relation cannot hold."""
        return self._losses(*map(masks.__getitem__, self.cells))

    def needs(self, masks: Masks) -> list[int]:
        """The bit of each value that one of its cells must take, and that none has yet."""
        return self._needs(*map(masks.__getitem__, self.cells)) if self.source is None else []

    def premises(self, masks: Masks, removed: Mapping[int, int] | None) -> dict[int, int]:
        """Few cells, with loose masks, that give these removals or, with None, a failure."""
        kept = {cell: masks[cell] for cell in self.cells}

        def loosen(cell: int, mask: int) -> None:
            lost = self._losses(*self._given(kept | {cell: mask}))
            if lost is None or (
                removed and not any(m & ~lost.get(c, 0) for c, m in removed.items())
            ):
                kept[cell] = mask

        for cell in sorted(kept, key=lambda cell: -masks[cell].bit_count()):
            loosen(cell, self._full)
            if 2 * kept[cell].bit_count() > self._side:  # a sentence lists what such a cell lacks
                for bit in bits(self._full ^ kept[cell]):
                    loosen(cell, kept[cell] | 1 << bit)
        return {cell: mask for cell, mask in sorted(kept.items()) if mask != self._full}

    def fitting(self, premises: Mapping[int, int]) -> list[int]:
        """Those of its `sets` that the premises allow."""
        masks = self._given(premises)
        return [each for each in self.sets if DIFFERENT.narrow([mask & each for mask in masks])]

    def _given(self, premises: Mapping[int, int]) -> list[int]:
        return [premises.get(cell, self._full) for cell in self.cells]
