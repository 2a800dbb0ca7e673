"""Sums that follow from the puzzle's own: solvers call them innies and outies.

Some units that do not overlap make an area, whose total is known. Take away the sums that lie
in it, wholly or partly. Then its cells that are left (innies), less those that stuck out (outies),
have a known total too. Most such sums would only slow a search. We keep those with few cells,
those within one unit, and the few whose totals are furthest from the average.

A set of cells is a bit mask here. The tree of a variant depends on which sums are kept.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import combinations
from typing import TypeAlias

from more_itertools import partition

from lazytree.csp import Automaton, Sum
from lazytree.csp._domains import bits
from lazytree.csp._functions import Pure

Known: TypeAlias = tuple[int, int]  # cells, and their total
_Equation: TypeAlias = tuple[int, int, int]  # innies, outies, and the difference of their totals

_FEW = 4  # cells
_MAX_THICKNESS = 8  # in units, of an area that touches no edge of the grid
_MAX_JIGSAW, _MAX_LEFT_OVER = 16, 8  # the side and the innies up to which leftovers are worth it
_MAX_SUMS = 1_500  # that are looked at


def implied_sums(
    side: int, box: tuple[int, int] | None, sums: Sequence[Known], more_units: Sequence[int]
) -> Iterator[tuple[int, Sum]]:
    """Each sum, after its area. `more_units` are those beside the rows, columns and boxes."""
    known = [*((unit, side * (side + 1) // 2) for unit in more_units), *sums][:_MAX_SUMS]
    areas = [*more_units, *_rectangles(side, box)] if known else []
    units = [area for area in areas if area.bit_count() == side]
    found: dict[_Equation, int] = {}
    for area in areas:
        for innies, outies, total in _equations(area, area.bit_count() * (side + 1) // 2, known):
            equation = (innies, outies, total) if innies >= outies else (outies, innies, -total)
            found.setdefault(equation, area)
    for cells, total in [*known, (0, 0)]:
        found.pop((cells, 0, total), None)

    def plain(innies: int, outies: int) -> bool:
        if (innies | outies).bit_count() <= _FEW:
            return True
        return not outies and innies.bit_count() < side and any(not innies & ~u for u in units)

    def extremeness(equation: _Equation) -> float:
        more, fewer = equation[0].bit_count(), equation[1].bit_count()
        return abs(2 * equation[2] - (side + 1) * (more - fewer)) / (more + fewer)

    others, kept = partition(lambda equation: plain(*equation[:2]), found)
    for equation in [*kept, *nlargest(2 * side, filter(extremeness, others), extremeness)]:
        innies, outies, total = equation
        weights = [1] * innies.bit_count() + [-1] * outies.bit_count()
        yield found[equation], Sum(_places(side, innies, outies), total, weights)


def leftovers(side: int, regions: Sequence[int]) -> Iterator[Automaton]:
    """The law of leftovers: n lines less n regions leave innies and outies with equal values."""
    known = [(region, 0) for region in regions]
    areas = _rectangles(side, None) if regions and side <= _MAX_JIGSAW else []
    pairs = {(*sorted(_without((area, 0, 0), known, 0.5)[:2]),) for area in areas}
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


def _equations(area: int, total: int, known: Sequence[Known]) -> list[_Equation]:
    """The area less the sums that are wholly in it; mostly in it; and in it at all."""
    within, across = list[Known](), list[Known]()
    for each in known:
        if (shared := each[0] & area) and each[0] != area:
            (within if shared == each[0] else across).append(each)
    inner = _without((area, 0, total), within, 0.5)
    equations = [inner, _without(inner, across, 0.5), _without(inner, across, 0)]
    return [equation for equation in equations if equation[0] != area]


def _without(equation: _Equation, sums: Sequence[Known], share: float) -> _Equation:
    """Take away each sum that has more than this share of its cells among the innies."""
    innies, outies, total = equation
    for cells, part in sums:
        if (cells & innies).bit_count() > share * cells.bit_count() and not cells & outies:
            innies, outies, total = innies & ~cells, outies | cells & ~innies, total - part
    return innies, outies, total


@lru_cache(maxsize=8)
def _rectangles(side: int, box: tuple[int, int] | None) -> list[int]:
    """The areas that are made of rows, of columns or of boxes, smallest first."""

    def spans(step: int) -> list[tuple[int, int]]:
        pairs = combinations(range(0, side + 1, step), 2)
        return [(a, b) for a, b in pairs if b - a <= _MAX_THICKNESS * step or a == 0 or b == side]

    areas = {
        sum(1 << r * side for r in range(top, bottom)) * ((1 << right) - (1 << left))
        for height, width in [(1, side), (side, 1), box or (side, side)]
        for top, bottom in spans(height)
        for left, right in spans(width)
    }
    return sorted(areas, key=lambda area: (area.bit_count(), area))
