"""The ways to write a grid. The reader reads each of them back."""

import json
from collections.abc import Callable

from more_itertools import chunked

from lazytree.sudoku._grid import Grid
from lazytree.sudoku.io._links import packed


def as_json(grid: Grid, title: str | None = None, author: str | None = None) -> str:
    notes = {name: text for name, text in [("title", title), ("author", author)] if text}
    return json.dumps({**notes, "grid": grid.rows, **grid._options()}, separators=(",", ":"))


def as_csv(grid: Grid) -> str:
    # A spreadsheet would take a leading = + - or @ for a formula.
    written = [f"'{text}" if text[0] in "=+-@" else text for text in grid._written(_blank(grid))]
    return "".join(",".join(row) + "\n" for row in chunked(written, len(grid)))


def as_link(grid: Grid, title: str | None = None, author: str | None = None) -> str:
    from lazytree.sudoku.io._to_fpuzzles import to_fpuzzles  # it imports every rule

    notes = {name: text for name, text in [("title", title), ("author", author)] if text}
    return packed(json.dumps(notes | to_fpuzzles(grid), separators=(",", ":")))


def _blank(grid: Grid) -> str:
    return "." if "0" in grid._symbols else "0"


FORMATS: dict[str, Callable[[Grid], str]] = {
    "line": str,
    "grid": lambda grid: grid.pretty() + "\n",
    "json": as_json,
    "csv": as_csv,
    "fpuzzles": as_link,
}
