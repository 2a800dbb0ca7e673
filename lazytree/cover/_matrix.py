"""An exact cover problem in numbers, with the tables that each engine builds from it once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any


class Matrix:
    """Items below `primary` must be covered, and those below `branchable` may be branched on.

    `colors` maps (option, item) to a colour above 0. `lookahead` asks for the stronger inference of
    `_lookahead.py`, and is only for a problem with no secondary items.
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
    def color_numbers(self) -> dict[tuple[int, int], int]:
        """A number past the items for each colour of each item, by (option, item)."""
        numbers: dict[tuple[int, int], int] = {}
        return {
            (option, item): numbers.setdefault((item, color), self.items + len(numbers))
            for (option, item), color in self.colors.items()
        }
