"""A jigsaw's map of regions, which looks like a filled grid and is never a puzzle."""

from collections.abc import Sequence
from math import isqrt

from lazytree.sudoku._geometry import is_whole, regions_of
from lazytree.sudoku.io._symbols import MARKS

REGION_MAP = (
    'this grid is a map of regions; give a jigsaw as JSON, {"grid": ..., "regions": ...}, '
    "or with regions="
)


def is_region_map(cells: Sequence[str]) -> bool:
    """Is this a full grid whose equal symbols each form one connected piece?"""
    side = isqrt(len(cells))
    # 0 may be a label, but not if it is far too frequent for a region.
    if "." in cells or cells.count("0") >= 2 * side or side < 4 or side * side != len(cells):
        return False
    if cells[0] not in (cells[1], cells[side]):  # a quick way out for solved grids
        return False
    labels = {label: number for number, label in enumerate(set(cells))}
    if "" in labels or MARKS & labels.keys():
        return False
    regions = regions_of([labels[cell] for cell in cells])
    return all(len(region) < 2 * side and is_whole(region) for region in regions)
