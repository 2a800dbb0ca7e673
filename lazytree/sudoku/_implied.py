"""Sums that follow from the puzzle's own: solvers call them innies and outies.

A few units that do not overlap make an area, whose total is known. Take away the sums that lie
mostly in it. Then its cells that are left (innies), less those that stuck out (outies), have a
known total too. Sets of cells are bit masks here.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import TypeAlias

from lazytree.csp import Sum
from lazytree.csp._domains import bits

Cells: TypeAlias = int
Known: TypeAlias = tuple[Cells, int]  # cells, and their total

MIXED = 6
PURE = 9


def implied_sums(
    side: int, box: tuple[int, int] | None, sums: Sequence[Known], units: Sequence[Cells]
) -> Iterator[tuple[Cells, Sum]]:
    """Each sum, after its area. `units` are those beside the rows, columns and boxes."""
    whole = side * (side + 1) // 2
    known = [*sums, *((unit, whole) for unit in units)]
    areas = [*_areas(side, box), *known[len(sums) :]] if known else []
    found = {(cells, 0, total): 0 for cells, total in [*known, (0, 0)]}
    given = len(found)
    for area, total in areas:
        within, across = list[Known](), list[Known]()
        for cells, part in known:
            if cells & area and cells != area:
                (across if cells & ~area else within).append((cells, part))
        innies, outies, total = _without(area, 0, total, within, 0.5)
        if innies != area and not outies and innies.bit_count() <= PURE:
            found.setdefault((innies, outies, total), area)
        each = _without(innies, outies, total, across, 0)
        if not each[0] and each[1].bit_count() <= PURE:
            found.setdefault((each[1], 0, -each[2]), area)
        each = _without(innies, outies, total, across, 0.5)
        if (each[0] | each[1]).bit_count() <= MIXED:
            found.setdefault(each if each[0] >= each[1] else (each[1], each[0], -each[2]), area)
    for (innies, outies, total), area in [*found.items()][given:]:
        places = [divmod(cell, side) for cell in (*bits(innies), *bits(outies))]
        yield area, Sum(places, total, [1] * innies.bit_count() + [-1] * outies.bit_count())


def _without(
    innies: Cells, outies: Cells, total: int, sums: Sequence[Known], share: float
) -> tuple[Cells, Cells, int]:
    """Take away each sum that has more than this share of its cells among the innies."""
    for cells, part in sums:
        if (cells & innies).bit_count() > share * cells.bit_count() and not cells & outies:
            innies, outies, total = innies & ~cells, outies | cells & ~innies, total - part
    return innies, outies, total


@lru_cache(maxsize=8)
def _areas(side: int, box: tuple[int, int] | None) -> list[Known]:
    """The rectangles that are made of rows, of columns or of boxes."""
    areas: dict[Cells, None] = {}
    for height, width in [(1, side), (side, 1), *([box] if box else [])]:
        for top, bottom in combinations(range(0, side + 1, height), 2):
            rows = sum(1 << r * side for r in range(top, bottom))
            for left, right in combinations(range(0, side + 1, width), 2):
                areas[rows * ((1 << right) - (1 << left))] = None
    return [(area, area.bit_count() * (side + 1) // 2) for area in sorted(areas, key=int.bit_count)]
