"""Sums that follow from the puzzle's own: solvers call them innies and outies.

Some units that do not overlap make an area, whose total is known. Take away the sums that lie
in it, wholly or partly. Then its cells that are left (innies), less those that stuck out (outies),
have a known total too. Most such sums would only slow a search. We keep those with few cells,
those within one unit, and the few whose totals are furthest from the average.

A set of cells is a bit mask here. The tree of a variant depends on which sums are kept.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations
from typing import NamedTuple, TypeAlias

from lazytree._support.masks import bits
from lazytree.csp import Automaton, Sum
from lazytree.csp._interface import Pure
from lazytree.sudoku._geometry import Cell

Known: TypeAlias = tuple[int, int]  # cells, and their total
_Equation: TypeAlias = tuple[int, int, int]  # innies, outies, and the difference of their totals
_Remainder: TypeAlias = tuple[_Equation, list[Known]]  # and the sums that were taken away

_FEW = 4  # cells
_MAX_THICKNESS = 8  # in units, of an area that touches no edge of the grid
_MAX_JIGSAW, _MAX_LEFT_OVER = 16, 8  # the side and the innies up to which leftovers are worth it
_MAX_SUMS = 1_500  # that are looked at


class Implied(NamedTuple):
    """An area, the known sums that are taken from it, and the sum that is left."""

    area: int
    parts: Sequence[Known]
    remainder: Sum


def implied_sums(
    side: int, box: tuple[int, int] | None, sums: Sequence[Known], more_units: Sequence[int]
) -> Iterator[Implied]:
    """`more_units` are those beside the rows, columns and boxes."""
    known = [*((unit, side * (side + 1) // 2) for unit in more_units), *sums][:_MAX_SUMS]
    areas = [*more_units, *_rectangles(side, box)] if known else []
    units = [area for area in areas if area.bit_count() == side]
    found: dict[_Equation, tuple[int, list[Known]]] = {}
    for area in areas:
        for equation, parts in _equations(area, area.bit_count() * (side + 1) // 2, known):
            if equation not in found:
                found[equation] = area, parts
    for cells, total in [*known, (0, 0)]:
        found.pop((cells, 0, total), None)
    for equation in _worth_keeping(found, side, units):
        innies, outies, total = equation
        weights = [1] * innies.bit_count() + [-1] * outies.bit_count() if outies else None
        yield Implied(*found[equation], Sum(_places(side, innies, outies), total, weights))


def _worth_keeping(
    equations: Iterable[_Equation], side: int, units: Sequence[int]
) -> list[_Equation]:
    kept, extremeness = [], {}
    for equation in equations:
        innies, outies, total = equation
        added, subtracted = innies.bit_count(), outies.bit_count()
        size = added + subtracted
        if size <= _FEW or (not outies and size < side and _lie_in_one(innies, units)):
            kept.append(equation)
        elif twice_from_the_mean := abs(2 * total - (side + 1) * (added - subtracted)):
            extremeness[equation] = twice_from_the_mean / size
    by_extremeness = sorted(extremeness, key=extremeness.__getitem__)
    return kept + by_extremeness[-2 * side :]


def _lie_in_one(cells: int, units: Sequence[int]) -> bool:
    return cells in map(cells.__and__, units)


def leftovers(side: int, regions: Sequence[int]) -> Iterator[Automaton]:
    """The law of leftovers: where n lines overlap n regions, the innies repeat the outies."""
    known = [(region, 0) for region in regions]
    areas = _rectangles(side, None) if regions and side <= _MAX_JIGSAW else []
    remainders = (_without(area, 0, known, mostly=True)[0] for area in areas)
    pairs = {(min(innies, outies), max(innies, outies)) for innies, outies, _ in remainders}
    for innies, outies in sorted(pairs):
        if 1 < (size := innies.bit_count()) == outies.bit_count() <= _MAX_LEFT_OVER:
            places = _places(side, innies, outies)
            for value in range(1, side + 1):
                yield Automaton(places, (0, 0), Pure(_tally, value, size), Pure(_balanced))


def _tally(wanted: int, size: int, state: tuple[int, int], value: int) -> tuple[int, int] | None:
    """A state is the cells read, and how much more often the innies had the value."""
    read, surplus = state
    surplus += (value == wanted) * (1 if read < size else -1)
    return (read + 1, surplus) if surplus >= 0 else None


def _balanced(state: tuple[int, int]) -> bool:
    return not state[1]


def _places(side: int, innies: int, outies: int) -> list[Cell]:
    return [*map(_cells(side).__getitem__, chain(bits(innies), bits(outies)))]


@lru_cache
def _cells(side: int) -> list[Cell]:
    return [divmod(cell, side) for cell in range(side * side)]


def _equations(area: int, total: int, known: Sequence[Known]) -> Iterator[_Remainder]:
    """The area less the sums that are wholly in it; mostly in it; and in it at all."""
    innies, within, across = area, [], []
    for each in known:
        cells, part = each
        if shared := cells & innies:
            if shared != cells:
                across.append(each)
            elif cells != area:
                innies ^= cells
                total -= part
                within.append(each)
    if within:
        yield (innies, 0, total), within
    for mostly in (True, False) if across else ():
        (left, outies, difference), taken = _without(innies, total, across, mostly)
        if not taken:
            continue
        # An equation and its negation are the same, so we keep one form of the two.
        if left >= outies:
            yield (left, outies, difference), within + taken
        else:
            yield (outies, left, -difference), within + taken


def _without(innies: int, total: int, sums: Sequence[Known], mostly: bool) -> _Remainder:
    """Take away each sum that has most, or any, of its cells among the innies."""
    outies, taken = 0, []
    for each in sums:
        cells, part = each
        inside = cells & innies
        least_inside = cells.bit_count() // 2 + 1 if mostly else 1
        if inside.bit_count() >= least_inside and not cells & outies:
            innies ^= inside
            outies |= cells ^ inside
            total -= part
            taken.append(each)
    return (innies, outies, total), taken


@lru_cache(maxsize=8)
def _rectangles(side: int, box: tuple[int, int] | None) -> list[int]:
    """The areas that are made of rows, of columns or of boxes, smallest first."""

    def spans(step: int) -> list[tuple[int, int]]:
        pairs = combinations(range(0, side + 1, step), 2)
        return [(a, b) for a, b in pairs if b - a <= _MAX_THICKNESS * step or a == 0 or b == side]

    def rectangle(top: int, bottom: int, left: int, right: int) -> int:
        in_first_row = sum(1 << c for c in range(left, right))
        return sum(in_first_row << r * side for r in range(top, bottom))

    areas = {
        rectangle(top, bottom, left, right)
        for height, width in [(1, side), (side, 1), box or (side, side)]
        for top, bottom in spans(height)
        for left, right in spans(width)
    }
    return sorted(areas, key=lambda area: (area.bit_count(), area))
