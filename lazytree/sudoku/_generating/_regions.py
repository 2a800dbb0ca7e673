"""New regions for a jigsaw.

Many random layouts have no filling, and it can take long to find out. So we begin with a solved
grid, and change its regions only in ways that keep it solved: regions trade cells of equal value.
Now and then another filling takes its place, which allows other trades.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from random import Random
from typing import TypeVar

from more_itertools import map_reduce

from lazytree.search import OutOfBudget
from lazytree.sudoku._generating._bounded import bounded_search
from lazytree.sudoku._generating._solved import shuffled
from lazytree.sudoku._geometry import is_whole
from lazytree.sudoku._ruleset import Ruleset, make_rules

T = TypeVar("T")

_ROUNDS = 7  # of trades, each followed by a new filling
_TRADES = 6  # that are tried in a round, for each cell
_REFILLED = 7  # values that a new filling moves
_NODE_BUDGET = 500  # for a new filling


def with_new_regions(boxes: Ruleset, solution: bytes, random: Random) -> tuple[Ruleset, bytes]:
    """The rules of a jigsaw and a solution of it, given a solution of a grid with boxes."""
    side, regions, rules = boxes.side, [*boxes.regions], boxes
    rounds = 0
    while rounds < _ROUNDS or _is_dull(rules, boxes):
        places = [*map_reduce(range(side**2), solution.__getitem__).values()]
        for _ in range(_TRADES * side**2):
            _trade(regions, _chosen(places, random), random)
        rules = make_rules(side, regions=regions)
        solution = _refilled(rules, solution, random)
        rounds += 1
    return rules, solution


def _trade(regions: list[int], alike: list[int], random: Random) -> None:
    """Try to trade some of the cells that hold one value, of which each region has one.

    A cell joins a region next to it, whose own cell does the same, and so on until the first
    region gets one back. Every region must stay in one piece.
    """
    side, cell = len(alike), _chosen(alike, random)
    first, moves = cell, dict[int, int]()
    while cell not in moves:
        nearby = {regions[other] for other in neighbours(cell, side)} - {regions[cell]}
        if not nearby:
            return
        moves[cell] = _chosen(sorted(nearby), random)
        cell = next(each for each in alike if regions[each] == moves[cell])
    if cell != first:
        return
    traded = regions.copy()
    for cell, region in moves.items():
        traded[cell] = region
    if all(_is_whole_region(traded, region, side) for region in moves.values()):
        regions[:] = traded


def _chosen(items: Sequence[T], random: Random) -> T:
    return items[int(random.random() * len(items))]


@cache
def neighbours(cell: int, side: int) -> list[int]:
    """The cells that share a side with this one."""
    r, c = divmod(cell, side)
    around = [(r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c)]
    return [row * side + column for row, column in around if 0 <= row < side and 0 <= column < side]


def _is_whole_region(regions: list[int], region: int, side: int) -> bool:
    return is_whole([divmod(cell, side) for cell, own in enumerate(regions) if own == region])


def _refilled(rules: Ruleset, solution: bytes, random: Random) -> bytes:
    """A filling in which some values have new places, if one is found soon."""
    moved = shuffled(range(1, rules.side + 1), random)[:_REFILLED]
    kept = bytes(0 if value in moved else value for value in solution)
    with suppress(OutOfBudget):
        solution = next(bounded_search(rules, kept, _NODE_BUDGET))
    names = shuffled(range(1, rules.side + 1), random)  # the search favours low values
    return bytes(names[value - 1] for value in solution)


def _is_dull(rules: Ruleset, boxes: Ruleset) -> bool:
    """Are most of the regions merely rows, columns or boxes?"""
    plain = sum(region in boxes.units for region in rules.units[2 * rules.side :])
    return 2 * plain > rules.side
