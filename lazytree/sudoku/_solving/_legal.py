"""What each rule allows by itself, given the values so far. Nothing here searches."""

from functools import lru_cache

from lazytree._support.masks import bits
from lazytree.sudoku._ruleset import Ruleset
from lazytree.sudoku._solving._lazy import constraints_of


def is_valid(rules: Ruleset, cells: bytes) -> bool:
    """Do the values so far keep every rule?"""
    for unit in [*rules.units, *(cage for _, cage in rules.cages)]:
        values = [cells[cell] for cell in unit if cells[cell]]
        if len(set(values)) < len(values):
            return False
    for cell in rules.sums_on:
        if cells[cell] and not within_sums(rules, cells, cell) & (1 << cells[cell]):
            return False
    return not rules.extra or constraints_of(rules).hold(cells)


def candidates(rules: Ruleset, cells: bytes, cell: int) -> int:
    """The values that no rule forbids a cell, as a mask: bit v for value v."""
    taken = sum({1 << cells[peer] for peer in rules.peers[cell]})
    mask = _all_values(rules.side) & ~taken
    if rules.cages:
        mask &= within_sums(rules, cells, cell)
    for value in bits(mask) if rules.extra else ():
        placed = cells[:cell] + bytes([value]) + cells[cell + 1 :]
        if not all(left for _, left in constraints_of(rules).around(placed, cell)):
            mask ^= 1 << value
    return mask


def within_sums(rules: Ruleset, cells: bytes, cell: int) -> int:
    """The values with which a cell's cages can still add up, as such a mask."""
    mask = -1
    for total, cage in rules.sums_on.get(cell, ()):
        placed = sum({1 << cells[other] for other in cage if other != cell and cells[other]})
        mask &= _completing(placed, total, len(cage), rules.side)
    return mask


@lru_cache(maxsize=4096)
def _completing(placed: int, total: int, size: int, top: int) -> int:
    """The values that could join those `placed`, in `size` different values with this total."""
    rest, empty = total - sum(bits(placed)), size - placed.bit_count()
    free = [*bits(_all_values(top) & ~placed)]
    mask = 0
    for value in free:
        others = [other for other in free if other != value]
        if value <= rest and _subset_sums(others, empty - 1) & (1 << (rest - value)):
            mask |= 1 << value
    return mask


def _subset_sums(values: list[int], size: int) -> int:
    """A mask in which bit s says that some `size` of the values add up to s."""
    sums = [1] + [0] * size  # the same for each size up to that
    for value in values:
        for n in range(size, 0, -1):
            sums[n] |= sums[n - 1] << value
    return sums[size]


def _all_values(side: int) -> int:
    return ((1 << side) - 1) << 1
