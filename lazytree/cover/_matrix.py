"""An exact cover problem in numbers, with the tables that each engine builds from it once."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any

from lazytree._native import twins


class Matrix:
    """Items below `primary` must be covered; those below `branchable` may be branched on.

    `colors` maps (option, item) to a colour above 0. `lookahead` excludes secondary items.
    """

    def __init__(
        self,
        options: Sequence[tuple[int, ...]],
        items: int,
        primary: int,
        branchable: int,
        colors: dict[tuple[int, int], int],
        lookahead: bool = False,
    ) -> None:
        self.options, self.items, self.primary = options, items, primary
        self.branchable, self.colors, self.lookahead = branchable, colors, lookahead

    def __reduce__(self) -> tuple[Any, ...]:
        sizes = self.items, self.primary, self.branchable
        return Matrix, (self.options, *sizes, self.colors, self.lookahead)

    @cached_property
    def options_of(self) -> list[list[int]]:
        """Each item's options, in order."""
        options_of: list[list[int]] = [[] for _ in range(self.items)]
        for option, items in enumerate(self.options):
            for item in items:
                options_of[item].append(option)
        return options_of

    @cached_property
    def native(self) -> twins.Problem:
        starts = array("i", accumulate(map(len, self.options), initial=0))
        entries = array("i", chain.from_iterable(self.options))
        colors = array("i", [0]) * len(entries)
        for (option, item), color in self.colors.items():
            colors[starts[option] + self.options[option].index(item)] = color
        sizes = self.items, self.primary, self.branchable
        return twins.Problem(*sizes, self.lookahead, starts, entries, colors)
