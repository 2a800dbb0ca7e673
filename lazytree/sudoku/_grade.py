"""Difficulty: the weakest human techniques that finish a puzzle with no guess.

Each technique removes candidates, and says whether it did. Removing more never blocks one,
so trying the weakest first finds the weakest set that is enough.
"""

from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache, reduce
from itertools import combinations, permutations
from operator import or_

from lazytree.sudoku._check import require_grid
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._rules import Rules, values_in
from lazytree.sudoku._solve import count_grid


class Difficulty(StrEnum):
    """Singles; locked candidates; naked and hidden pairs and triples; beyond those."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"


def grade(grid: Grid) -> Difficulty:
    """Rate a unique puzzle by the weakest techniques that finish it.

    >>> str(grade(Grid.parse("1... ..2. .3.. ...4")))
    'easy'

    A puzzle that is not unique raises `ValueError`. So does a killer: these techniques know
    no sums.
    """
    require_grid(grid)
    if grid._rules.cages:
        raise ValueError("a killer cannot be graded: the techniques know no sums")
    if count_grid(grid, 2) != 1:
        raise ValueError("only a unique puzzle can be graded")
    return difficulty_of(grid._cells, grid._rules)


def difficulty_of(cells: bytes, rules: Rules) -> Difficulty:
    masks = [0 if value else rules.candidates(cells, cell) for cell, value in enumerate(cells)]
    techniques = [_singles, _locked, _subsets]
    needed = 0
    while any(masks):
        level = next((i for i, apply in enumerate(techniques) if apply(masks, rules)), None)
        if level is None:
            return Difficulty.EXPERT
        needed = max(needed, level)
    return list(Difficulty)[needed]


def _singles(masks: list[int], rules: Rules) -> bool:
    progress = False
    for unit in rules.units:
        once = twice = 0
        for cell in unit:
            twice |= once & masks[cell]
            once |= masks[cell]
        for cell in unit:
            bit = masks[cell] & ~twice or masks[cell]
            if bit.bit_count() == 1:
                masks[cell], progress = 0, True
                for peer in rules.peers[cell]:
                    masks[peer] &= ~bit
    return progress


def _locked(masks: list[int], rules: Rules) -> bool:
    """A value that a unit has only where it crosses another unit leaves the rest of that one."""
    return any(
        _remove(masks, other, _union(masks, shared) & ~_union(masks, own))
        for shared, own, other in _crossings(rules)
    )


@lru_cache(maxsize=8)
def _crossings(rules: Rules) -> list[tuple[set[int], set[int], set[int]]]:
    pairs = permutations(map(set, rules.units), 2)
    return [(a & b, a - b, b - a) for a, b in pairs if len(a & b) > 1]


def _subsets(masks: list[int], rules: Rules) -> bool:
    for unit in rules.units:
        values = {cell: masks[cell] for cell in unit if masks[cell]}
        for cells, naked in _tight(values):
            if _remove(masks, set(values).difference(cells), naked):
                return True
        places = {
            value: sum(1 << i for i, cell in enumerate(unit) if masks[cell] >> value & 1)
            for value in values_in(_union(masks, set(unit)))
        }
        for hidden, where in _tight(places):
            if _remove(masks, {unit[i] for i in values_in(where)}, ~sum(1 << v for v in hidden)):
                return True
    return False


def _tight(masks: dict[int, int]) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each two or three keys whose masks have only as many bits between them, with those bits."""
    small = [key for key, mask in masks.items() if mask.bit_count() <= 3]
    for size in (2, 3):
        for keys in combinations(small, size):
            union = reduce(or_, map(masks.__getitem__, keys))
            if union.bit_count() == size:
                yield keys, union


def _union(masks: list[int], cells: set[int]) -> int:
    return reduce(or_, map(masks.__getitem__, cells), 0)


def _remove(masks: list[int], cells: set[int], values: int) -> bool:
    hit = [cell for cell in cells if masks[cell] & values] if values else []
    for cell in hit:
        masks[cell] &= ~values
    return bool(hit)
