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
    if not all(within_sums(rules, cells, c) >> cells[c] & 1 for c in rules.sums_on if cells[c]):
        return False
    return not rules.extra or constraints_of(rules).hold(cells)


def candidates(rules: Ruleset, cells: bytes, cell: int) -> int:
    """The values that no rule forbids a cell, as a mask: bit v for value v."""
    mask = (2 << rules.side) - 2 & ~sum({1 << cells[peer] for peer in rules.peers[cell]})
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
        placed = sum({1 << cells[other] for other in cage if other != cell}) & ~1
        mask &= _completing(placed, total, len(cage), rules.side)
    return mask


@lru_cache(maxsize=4096)
def _completing(placed: int, total: int, size: int, top: int) -> int:
    """The other values of the sets that `_sets` gives and that hold those `placed`."""
    rest, size = total - sum(bits(placed)), size - placed.bit_count()
    free = [*bits((2 << top) - 2 & ~placed)]
    mask = 0
    for value in free:
        sums = [1] + [0] * (size - 1)  # bit s of sums[n]: some n of the others add up to s
        for other in free:
            for n in range(size - 1, 0, -1) if other != value else ():
                sums[n] |= sums[n - 1] << other
        mask |= (rest >= value and sums[-1] >> rest - value & 1) << value
    return mask
