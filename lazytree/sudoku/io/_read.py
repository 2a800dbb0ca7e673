"""Every puzzle of a file."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from lazytree._support.text import Source, name_of, numbered_lines, opened
from lazytree.sudoku._alphabets import DIGITS, Symbols
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._ruleset import CLASSIC, Box
from lazytree.sudoku._solving._nine import plain_cells
from lazytree.sudoku.io._cells import Found
from lazytree.sudoku.io._parse import build, given_options


def read(
    path_or_file: Source,
    *,
    encoding: str = "utf-8",
    box: Box | None = None,
    symbols: Sequence[Any] | None = None,
    diagonal: bool = False,
    regions: str | Iterable[Any] | None = None,
    cages: Iterable[tuple[int | None, Iterable[tuple[int, int]]]] | None = None,
    rules: Iterable[Any] | None = None,
) -> Iterator[Grid]:
    r"""Lazily yield every puzzle of a file, in whatever layout it was saved.

    >>> import io
    >>> list(read(io.StringIO("id,puzzle\n7,1000002003000004\n")))
    [Grid.parse('1.....2..3.....4')]

    The options are those of `Grid.parse`. A damaged puzzle, or a file with none, raises a
    `ValueError` that names the file, the line and the cause.
    """
    options = given_options(box, symbols, diagonal, regions, cages, rules)
    for _, grid, _ in entries(path_or_file, encoding, options):
        if isinstance(grid, ValueError):
            raise grid
        yield grid


def entries(
    source: Source, encoding: str, options: dict[str, Any]
) -> Iterator[tuple[int, Grid | ValueError, str]]:
    """Each puzzle, or the fault in its place, between its line and what was ignored of it."""
    name, line = name_of(source), 0
    likely: Symbols = ()
    try:
        with opened(source, encoding) as file:
            lines = numbered_lines(file)
            # Large collections are bare 9×9 lines, which C reads faster than `scan` can.
            for number, text in lines if not options else ():
                if not (cells := plain_cells(text)):
                    lines = chain([(number, text)], lines)
                    break
                yield (line := number), Grid(cells, CLASSIC, DIGITS), ""
            for puzzle in _scan(lines, options):
                try:
                    if isinstance(puzzle, ValueError):
                        raise puzzle
                    line = puzzle.lines[0]
                    grid = Grid(*build(puzzle, options, likely))
                except ValueError as error:
                    line = line or 1
                    yield line, ValueError(f"{name}, {error}"), ""
                else:
                    likely = grid._symbols
                    yield line, grid, puzzle.ignored
        if not line:
            raise ValueError("line 1: there is no puzzle in this file")
    except ValueError as error:  # nothing after this can be read
        yield line, ValueError(f"{name}, {error}"), ""


def _scan(lines: Iterator[tuple[int, str]], options: dict[str, Any]) -> Iterator[Found]:
    """Imports the parsers only if there is a line left for them."""
    for first in lines:
        from lazytree.sudoku.io._scan import scan

        yield from scan(chain([first], lines), options)
