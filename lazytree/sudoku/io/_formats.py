"""The ways to write a grid. The reader reads each of them back.

Only JSON and links have a place for a heading. The other formats leave it out.
"""

import json
from typing import Protocol

from more_itertools import chunked

from lazytree.sudoku._grid import Grid
from lazytree.sudoku._heading import NO_HEADING, Heading
from lazytree.sudoku.io._links import packed


class Writer(Protocol):
    def __call__(self, grid: Grid, heading: Heading = NO_HEADING) -> str: ...


def as_line(grid: Grid, heading: Heading = NO_HEADING) -> str:
    return str(grid)


def as_drawing(grid: Grid, heading: Heading = NO_HEADING) -> str:
    return grid.pretty() + "\n"


def as_csv(grid: Grid, heading: Heading = NO_HEADING) -> str:
    blank = "." if "0" in grid._symbols else "0"
    # A spreadsheet would take a leading = + - or @ for a formula.
    written = [f"'{text}" if text[0] in "=+-@" else text for text in grid._written(blank)]
    return "".join(",".join(row) + "\n" for row in chunked(written, len(grid)))


def as_json(grid: Grid, heading: Heading = NO_HEADING) -> str:
    return _compact({**_known(heading), "grid": grid.rows, **grid._options()})


def as_link(grid: Grid, heading: Heading = NO_HEADING) -> str:
    from lazytree.sudoku.io._to_fpuzzles import to_fpuzzles  # it imports every rule

    data = _known(heading)
    if "grade" in data:  # f-puzzles has no field for it
        data["metadata"] = {"grade": data.pop("grade")}
    return packed(_compact(data | to_fpuzzles(grid)))


def is_variant(grid: Grid) -> bool:
    """Has it other rules than those that the reader assumes for a grid of its size?"""
    return bool(grid._options().keys() - {"symbols"})


def _known(heading: Heading) -> dict[str, object]:
    return {field: str(text) for field, text in heading._asdict().items() if text}


def _compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


FORMATS: dict[str, Writer] = {
    "line": as_line,
    "grid": as_drawing,
    "json": as_json,
    "csv": as_csv,
    "fpuzzles": as_link,
}
