"""Sums that follow from the puzzle's own: solvers call them innies and outies.

Some units that do not overlap make an area, whose total is known. Take away the sums that lie
in it, wholly or partly. Then its cells that are left (innies), less those that stuck out (outies),
have a known total too. Most such sums would only slow a search. We keep those with few cells,
those within one unit, and the few whose totals are furthest from the average.

A set of cells is a bit mask here. The tree of a variant depends on which sums are kept.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

from lazytree._support.masks import bits
from lazytree.csp import Automaton, Sum
from lazytree.csp._interface import Pure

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
            found.setdefault(equation, (area, parts))
    for cells, total in [*known, (0, 0)]:
        found.pop((cells, 0, total), None)
    kept, extremeness = [], {}
    for equation in found:
        innies, outies, total = equation
        size = innies.bit_count() + outies.bit_count()
        twice_the_mean = (side + 1) * (innies.bit_count() - outies.bit_count())
        if size <= _FEW or (not outies and _is_part_of_one(innies, units)):
            kept.append(equation)
        elif 2 * total != twice_the_mean:
            extremeness[equation] = abs(2 * total - twice_the_mean) / size
    by_extremeness = sorted(extremeness, key=lambda equation: extremeness[equation])
    most_extreme = by_extremeness[-2 * side :]
    for equation in kept + most_extreme:
        innies, outies, total = equation
        weights = [1] * innies.bit_count() + [-1] * outies.bit_count() if outies else None
        yield Implied(*found[equation], Sum(_places(side, innies, outies), total, weights))


def _is_part_of_one(cells: int, units: Sequence[int]) -> bool:
    """Do the cells lie within one unit, and not fill it?"""
    return cells in map(cells.__and__, units) and cells not in units


def leftovers(side: int, regions: Sequence[int]) -> Iterator[Automaton]:
    """The law of leftovers: where n lines overlap n regions, the innies repeat the outies."""
    known = [(region, 0) for region in regions]
    areas = _rectangles(side, None) if regions and side <= _MAX_JIGSAW else []
    remainders = (_without((area, 0, 0), known, mostly=True)[0] for area in areas)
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


def _places(side: int, innies: int, outies: int) -> list[tuple[int, int]]:
    return [divmod(cell, side) for cell in (*bits(innies), *bits(outies))]


def _equations(area: int, total: int, known: Sequence[Known]) -> Iterator[_Remainder]:
    """The area less the sums that are wholly in it; mostly in it; and in it at all."""
    innies, within, across = area, [], []
    for each in known:
        cells, part = each
        if shared := cells & innies:
            if shared != cells:
                across.append(each)
            elif cells != area:
                innies, total = innies ^ cells, total - part
                within.append(each)
    inner = innies, 0, total
    for equation, taken in (
        (inner, []),
        _without(inner, across, mostly=True),
        _without(inner, across, mostly=False),
    ):
        innies, outies, total = equation
        if innies != area:
            # An equation and its negation are the same, so we keep one form of the two.
            yield equation if innies >= outies else (outies, innies, -total), within + taken


def _without(equation: _Equation, sums: Sequence[Known], mostly: bool) -> _Remainder:
    """Take away each sum that has most, or any, of its cells among the innies."""
    innies, outies, total = equation
    taken = []
    for cells, part in sums:
        inside = cells & innies
        outside = cells ^ inside
        if (
            inside
            and not cells & outies
            and (not mostly or inside.bit_count() > outside.bit_count())
        ):
            innies, outies, total = innies ^ inside, outies | outside, total - part
            taken.append((cells, part))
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
