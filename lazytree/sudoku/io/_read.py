"""Every puzzle of a file."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple, TextIO, TypeAlias

from lazytree._support.text import Source, name_of, numbered_lines, opened
from lazytree.sudoku._alphabets import DIGITS, Symbols, numbers
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._ruleset import CLASSIC, Box
from lazytree.sudoku._solving._nine import plain_cells
from lazytree.sudoku.io._cells import NO_NOTES, Notes, Puzzle, fault
from lazytree.sudoku.io._parse import build, given_options
from lazytree.sudoku.io._record import Record, with_notes
from lazytree.sudoku.io._symbols import Alphabets


class _Postscript(NamedTuple):
    """Notes that a file gives after their puzzle, such as a labelled solution."""

    notes: Notes
    alphabets: Alphabets


# The line where something starts, what it is, and whether it takes several lines.
_Item: TypeAlias = tuple[int, Record | ValueError | _Postscript, bool]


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
    with opened(path_or_file, encoding) as file:
        for _, found, _ in _items(file, name_of(path_or_file), options):
            if isinstance(found, ValueError):
                raise found
            if isinstance(found, Record):
                yield found.grid


def records(
    source: Source, encoding: str, options: dict[str, Any]
) -> Iterator[tuple[int, Record | ValueError]]:
    """Each puzzle with its notes, or the fault in its place, after the number of its line.

    A puzzle is held back until the next one, since its solution may follow it. The exception is a
    one-line puzzle from a pipe or a terminal, whose sender may be waiting for the answer.
    """
    with opened(source, encoding) as file:
        live = file.isatty() or not file.seekable()
        held: tuple[int, Record] | None = None
        for line, found, tall in _items(file, name_of(source), options):
            if isinstance(found, _Postscript):
                held = held and (held[0], with_notes(held[1], *found))
                continue
            if held:
                yield held
            if isinstance(found, ValueError) or (live and not tall):
                held = None
                yield line, found
            else:
                held = line, found
        if held:
            yield held


def _items(file: TextIO, name: str, options: dict[str, Any]) -> Iterator[_Item]:
    line = 0  # where the last puzzle started
    last: Puzzle | None = None
    try:
        lines = numbered_lines(file)
        # Large collections are bare 9×9 lines, which C reads faster than the parsers can.
        text = ""
        for number, next_text in lines:
            cells = None if options else plain_cells(next_text)
            if not cells:
                last = Puzzle([line], text[:81], {}) if line else None
                rest = chain([(number, next_text)], lines)
                break
            line, text = number, next_text
            yield line, Record(Grid(cells, CLASSIC, DIGITS)), False
        else:
            rest = None
        for item in _parsed(rest, name, options, last) if rest else ():
            line = item[0]
            yield item
        if not line:
            raise fault(1, "there is no puzzle in this file")
    except ValueError as error:  # nothing after this can be read
        yield line, ValueError(f"{name}, {error}"), False


def _parsed(
    lines: Iterator[tuple[int, str]], name: str, options: dict[str, Any], last: Puzzle | None
) -> Iterator[_Item]:
    """What the parsers find in these lines. `last` is the puzzle just before them, if any."""
    from lazytree.sudoku.io._scan import scan  # the parsers are slow to import

    line = last.lines[0] if last else 1
    symbols: Symbols = DIGITS if last else ()
    for found in scan(lines, options, last):
        try:
            if isinstance(found, ValueError):
                raise found
            if isinstance(found, Notes):
                yield line, _Postscript(found, [symbols, numbers(len(symbols))]), False
                continue
            line = found.lines[0]
            grid = Grid(*build(found, options, symbols))
        except ValueError as error:
            yield line, ValueError(f"{name}, {error}"), False
        else:
            symbols = grid.symbols
            yield line, _record(grid, found), len(found.lines) > 1


def _record(grid: Grid, puzzle: Puzzle) -> Record:
    if puzzle.notes is NO_NOTES:
        return Record(grid)
    written = puzzle.options.get("values") or grid.symbols
    return with_notes(Record(grid), puzzle.notes, [written, grid.symbols, numbers(len(grid))])
