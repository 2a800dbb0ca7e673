"""Every puzzle of a file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TextIO, TypeAlias

from lazytree._support.text import Source, name_of, numbered_lines, opened
from lazytree.sudoku._alphabets import DIGITS, Symbols
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._ruleset import CLASSIC, Box
from lazytree.sudoku._solving._nine import plain_cells
from lazytree.sudoku.io._cells import PLAIN, Notes, Puzzle, fault
from lazytree.sudoku.io._parse import build, given_options
from lazytree.sudoku.io._record import Record
from lazytree.sudoku.io._region_maps import REGION_MAP, is_region_map
from lazytree.sudoku.io._symbols import placed_in

INPUT_FORMATS = "lines", "grids", "csv", "json", "xml", "fpuzzles"

# The line where something starts, what it is, and whether it takes several lines. Notes belong to
# the puzzle before them. A bare line comes as a grid, since a record would add a third to its cost.
_Item: TypeAlias = tuple[int, Grid | Record | ValueError | Notes, bool]


def read(
    path_or_file: Source,
    format: str | None = None,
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

    The contents decide the format, unless `format` is "lines", "grids", "csv", "json", "xml" or
    "fpuzzles". The other options are those of `Grid.parse`. A damaged puzzle, or a file with none,
    raises a `ValueError` that names the file, the line and the cause.
    """
    if format not in (None, *INPUT_FORMATS):
        raise ValueError(f"format is one of {', '.join(INPUT_FORMATS)}, got {format!r}")
    options = given_options(box, symbols, diagonal, regions, cages, rules)
    with opened(path_or_file, encoding) as file:
        for _, found, _ in _items(file, name_of(path_or_file), format, options):
            if isinstance(found, Grid):
                yield found
            elif isinstance(found, Record):
                yield found.grid
            elif isinstance(found, ValueError):
                raise found


def records(
    source: Source,
    encoding: str,
    format: str | None,
    options: dict[str, Any],
    on_unpaired: Callable[[], object] = lambda: None,
) -> Iterator[tuple[int, Record | ValueError]]:
    """Each puzzle with its notes, or the fault in its place, after the number of its line.

    A puzzle is held back until the next one, since its solution may follow it. The exception is a
    one-line puzzle from a pipe or a terminal, whose sender may be waiting for the answer.
    `on_unpaired` is called for each solution that cannot be given to its puzzle.
    """
    with opened(source, encoding) as file:
        live = file.isatty() or not file.seekable()
        held: tuple[int, Record] | None = None
        for line, found, tall in _items(file, name_of(source), format, options):
            if isinstance(found, Grid):
                found = Record(found)
            elif isinstance(found, Notes):
                if held and found.is_paired:
                    _, record = held
                    record.notes = record.notes.added(found)
                elif found.solution:
                    on_unpaired()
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


def _items(file: TextIO, name: str, format: str | None, options: dict[str, Any]) -> Iterator[_Item]:
    line, text = 0, ""  # where the last puzzle started, and its text if it was a bare line
    expects_bare_lines = not options and format in (None, "lines")
    try:
        lines = numbered_lines(file)
        for number, next_text in lines:
            # Large collections are bare 9×9 lines, which C reads faster than the parsers can.
            cells = expects_bare_lines and plain_cells(next_text)
            if cells and not (cells.count(0) < 18 and is_region_map(next_text[:81])):
                line, text = number, next_text
                yield line, Grid(cells, CLASSIC, DIGITS), False
                continue
            last = Puzzle([line], text[:81], {}) if line else None
            for item in _parsed(chain([(number, next_text)], lines), name, format, options, last):
                line = item[0]
                yield item
            break
        if not line:
            raise fault(1, "there is no puzzle in this file")
    except ValueError as error:  # nothing after this can be read
        yield line, ValueError(f"{name}, {error}"), False


def _parsed(
    lines: Iterator[tuple[int, str]],
    name: str,
    format: str | None,
    options: dict[str, Any],
    last: Puzzle | None,
) -> Iterator[_Item]:
    """What the parsers find in these lines. `last` is the puzzle just before them, if any."""
    from lazytree.sudoku.io._scan import scan  # the parsers are slow to import

    line = last.lines[0] if last else 1
    # A puzzle is likely to have the same symbols as the one before it.
    symbols: Symbols = DIGITS if last else ()
    for found in scan(lines, options, format, last):
        if isinstance(found, Notes):
            yield line, found, False
        elif isinstance(found, ValueError):
            yield line, ValueError(f"{name}, {found}"), False
        else:
            line = found.lines[0]
            try:
                record = _record(found, options, symbols)
            except ValueError as error:
                yield line, ValueError(f"{name}, {error}"), False
            else:
                symbols = record.grid.symbols
                yield line, record, len(found.lines) > 1


def _record(puzzle: Puzzle, options: dict[str, Any], likely: Symbols) -> Record:
    if is_region_map(puzzle.tokens):
        raise fault(puzzle.lines[0], REGION_MAP)
    grid, notes = Grid(*build(puzzle, options, likely)), puzzle.notes
    if puzzle.options is PLAIN:
        return Record(grid, notes)
    if placed := placed_in(puzzle.tokens, grid.symbols):
        played = [token[1:] if token in placed else token for token in puzzle.tokens]
        notes = notes.added(Notes(played=played))
    return Record(grid, notes, numeric="values" in puzzle.options)
