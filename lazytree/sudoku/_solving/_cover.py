"""A grid's rules as an exact cover, in which an option is `cell * side + value - 1`."""

from collections.abc import Iterator
from itertools import product

from more_itertools import all_unique, nth

from lazytree.cover._matrix import Matrix
from lazytree.sudoku._ruleset import Ruleset, per_ruleset

MAX_COMBINATIONS = 100_000  # sets of values that add up to a cage's sum, over all cages


@per_ruleset
def is_coverable(rules: Ruleset) -> bool:
    """Is there an exact cover? Its cages have sums, do not overlap, and are not huge."""
    sets = (s for total, cells in rules.cages for s in _sets(total or 0, len(cells), rules.side))
    caged = [cell for _, cells in rules.cages for cell in cells]
    return (
        rules == Ruleset(rules.side, rules.box, rules.regions, rules.diagonal, rules.cages)
        and all(total for total, _ in rules.cages)
        and all_unique(caged)
        and (rules.side <= 16 or nth(sets, MAX_COMBINATIONS) is None)
    )


@per_ruleset
def matrix_of(rules: Ruleset) -> Matrix:
    """The exact cover, with an item for each cell, and for each value in each unit and cage.

    A cage has too few cells to cover its items. So for each set of values with its sum, it has
    one more option, which covers the values outside that set.
    """
    if not is_coverable(rules):
        raise TypeError("an exact cover cannot express these rules")
    side, area = rules.side, rules.side**2
    options = [[cell] for cell in range(area) for _ in range(side)]
    groups = [*rules.units, *(cells for _, cells in rules.cages)]
    for number, group in enumerate(groups):
        for cell, value in product(group, range(side)):
            options[cell * side + value].append(area + number * side + value)
    items = area + len(groups) * side
    for number, (total, cells) in enumerate(rules.cages, len(rules.units)):
        for values in _sets(total or 0, len(cells), side):
            left_out = (v for v in range(side) if not values & (1 << (v + 1)))
            options.append([*(area + number * side + v for v in left_out), items])
        items += 1
    branchable = area + len(rules.units) * side
    lookahead = side >= 16 or bool(rules.cages)
    return Matrix([*map(tuple, options)], items, items, branchable, {}, lookahead)


def givens(rules: Ruleset, cells: bytes) -> list[int]:
    side = rules.side
    return [cell * side + value - 1 for cell, value in enumerate(cells) if value]


def _sets(total: int, size: int, top: int) -> Iterator[int]:
    """Masks of `size` different values, up to `top`, that add up to `total`."""
    if not size * (size + 1) <= 2 * total <= size * (2 * top - size + 1):
        return
    if not size:
        yield 0
        return
    for value in range(size, top + 1):
        for rest in _sets(total - value, size - 1, value - 1):
            yield rest | (1 << value)
