"""`Relation`: a piece of a variant's rules that a person would use in one step."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, reduce
from operator import and_, or_
from typing import TYPE_CHECKING, TypeAlias

from lazytree._support.masks import bits
from lazytree.csp._interface import DIFFERENT, Masks
from lazytree.sudoku.explain._groups import as_set

if TYPE_CHECKING:
    from lazytree.sudoku._solving._implied import Implied
    from lazytree.sudoku.rules import Rule

# What a sentence takes as given: the candidates of some cells. Any other cell may be anything.
Premises: TypeAlias = dict[int, int]


class Relation:
    """`narrow` takes the candidates of the cells, and gives what is left of them, or None."""

    source: int | None = None  # the one cell that it argues from, if it argues one way only
    sets: Masks = ()  # the sets of values that its cells can have, if it is like a cage
    implied: Implied | None = None  # where it comes from, if it is a sum of innies and outies

    def __init__(
        self,
        name: str,
        rule: Rule | None,
        side: int,
        cells: Sequence[int],
        narrow: Callable[[Masks], Masks | None],
    ) -> None:
        self.name, self.rule = name, rule
        self.cells, self.members = cells, as_set(cells)
        self._side, self._anything = side, (1 << side) - 1
        self._narrow = narrow
        # Most of a grid is as it was a step ago, or before a trial, so answers are remembered.
        self._losses = lru_cache(maxsize=256)(self._find_losses)
        self._in_every_set = lru_cache(maxsize=256)(self._find_common_values)

    def excludes(self, masks: Masks) -> dict[int, int] | None:
        """The candidates that each cell loses; None if the relation cannot hold."""
        return self._losses(*map(masks.__getitem__, self.cells))

    def needs(self, masks: Masks, value: int) -> bool:
        """Must one of its cells take this value, which none of them has yet?"""
        own = [masks[cell] for cell in self.cells]
        return value not in own and self._fails_without(value, own)

    def premises_of_removal(self, masks: Masks, removed: Mapping[int, int]) -> Premises:
        """Enough of the candidates to show that these can be removed."""

        def is_enough(given: list[int]) -> bool:
            lost = self._losses(*given) or {}
            return all(not values & ~lost.get(cell, 0) for cell, values in removed.items())

        return self._weakest(masks, is_enough)

    def premises_of_failure(self, masks: Masks) -> Premises:
        """Enough of the candidates to show that the relation cannot hold."""
        return self._weakest(masks, lambda given: self._losses(*given) is None)

    def premises_of_need(self, masks: Masks, value: int) -> Premises:
        """Enough of the candidates to show that one of its cells must take this value."""
        return self._weakest(masks, lambda given: self._fails_without(value, given))

    def allowed_by(self, premises: Premises) -> dict[int, int]:
        """The values that each cell can still have, knowing nothing but the premises."""
        given = self._given(premises)
        lost = self._losses(*given) or {}
        pairs = zip(self.cells, given, strict=True)
        return {cell: mask & ~lost.get(cell, 0) for cell, mask in pairs}

    def sets_allowed_by(self, premises: Premises) -> list[int]:
        return self._possible_sets(self._given(premises))

    def _possible_sets(self, masks: Sequence[int]) -> list[int]:
        missing = ~reduce(or_, masks)
        within = (each for each in self.sets if not each & missing)
        return [each for each in within if DIFFERENT.narrow([mask & each for mask in masks])]

    def _find_common_values(self, *masks: int) -> int:
        return reduce(and_, self._possible_sets(masks), self._anything)

    def _weakest(self, masks: Masks, is_enough: Callable[[list[int]], bool]) -> Premises:
        """Forget what is known of one cell after another, for as long as the rest is enough."""
        kept = {cell: masks[cell] for cell in self.cells}

        def try_widening(cell: int, mask: int) -> None:
            if is_enough(self._given(kept | {cell: mask})):
                kept[cell] = mask

        for cell in sorted(kept, key=lambda cell: -masks[cell].bit_count()):
            try_widening(cell, self._anything)
            # Of a cell with many candidates, a sentence lists the few values that it lacks.
            if 2 * kept[cell].bit_count() > self._side:
                for bit in bits(self._anything ^ kept[cell]):
                    try_widening(cell, kept[cell] | 1 << bit)
        return {cell: mask for cell, mask in sorted(kept.items()) if mask != self._anything}

    def _given(self, premises: Premises) -> list[int]:
        return [premises.get(cell, self._anything) for cell in self.cells]

    def _find_losses(self, *masks: int) -> dict[int, int] | None:
        left = self._narrow(masks) if all(masks) else None
        if not left or not all(left):
            return None
        changes = zip(self.cells, masks, left, strict=True)
        return {cell: old ^ new for cell, old, new in changes if old != new}

    def _fails_without(self, value: int, masks: Sequence[int]) -> bool:
        if self.sets:  # one pass over the sets answers for every value
            return bool(value & self._in_every_set(*masks))
        return self._losses(*[mask & ~value for mask in masks]) is None
