"""What the Sudoku commands share: read the puzzles, answer each, and keep the results in order."""

from __future__ import annotations

import io
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from more_itertools import spy

from lazytree._support.bar import Bar
from lazytree._support.text import name_of, printable
from lazytree.api import count_solutions
from lazytree.cli._options import (
    BAD_INPUT,
    FINE,
    NO_SOLUTION,
    OUT_OF_BUDGET,
    add_encoding,
    cluster,
    pair,
    source,
)
from lazytree.search import OutOfBudget
from lazytree.sudoku._geometry import cell_name
from lazytree.sudoku._grid import Grid
from lazytree.sudoku.io._clashes import clashing_cells
from lazytree.sudoku.io._links import any_link, holds_puzzle
from lazytree.sudoku.io._parse import given_options
from lazytree.sudoku.io._read import INPUT_FORMATS, records
from lazytree.sudoku.io._record import Record

if TYPE_CHECKING:
    from concurrent.futures import Executor

_BY_GRAVITY = [FINE, NO_SOLUTION, OUT_OF_BUDGET, BAD_INPUT]  # of two statuses, the later is kept
_MAX_WORKER_ANSWER = 1_000_000  # characters
_WARNING_SECONDS = 5  # the longest search that is made only for the sake of a warning

Entry: TypeAlias = tuple[str, int, Record | ValueError]  # after its file's name and its line


class Setting(NamedTuple):
    """Where one puzzle is answered."""

    terminal: bool  # does the answer go to one?
    bar: bool = False  # may a long search show its progress?
    workers: int | None = None
    executor: Executor | None = None


class Note(str):
    """A line for stderr."""


# A command's answer to one puzzle holds lines of output, notes, and an exit status if that is
# not 0. An error in it makes the puzzle count as bad input.
Answer: TypeAlias = Iterable[str | int | ValueError]
Answerer: TypeAlias = Callable[[Namespace, Setting, Record], Answer]


def add_puzzles(parser: ArgumentParser, many: bool = True) -> None:
    add = parser.add_argument
    add(
        "puzzles",
        nargs="*",
        metavar="PUZZLE",
        help="a file, a puzzle, or - for stdin (the default)",
    )
    add("--box", type=pair, metavar="RxC", help="the rows and columns of a box, such as 2x6")
    add("--symbols", help="the symbols in order, such as 0123456789ABCDEF")
    add("--diagonal", action="store_true", help="both diagonals hold every value")
    add("--input", choices=INPUT_FORMATS, help="the format of the input (its contents decide)")
    add_encoding(parser)
    parser.set_defaults(compares_solutions=False)
    if many:
        add("--keep-going", action="store_true", help="print 'error' for a bad puzzle, and go on")


def puzzles(args: Namespace) -> Iterator[Entry]:
    """Each puzzle that the arguments give, or the fault in its place."""
    options = given_options(args.box, args.symbols, args.diagonal, None, None)
    for argument in args.puzzles or ["-"]:
        for entry in _entries(
            argument, args.encoding, args.input, options, args.compares_solutions
        ):
            name, line, record = entry
            if isinstance(record, Record) and record.notes.ignored:
                _warn_if_not_unique(record, f"{name}, line {line}", args)
            yield entry


def one_record(argument: str, option: str) -> Record:
    """The one puzzle of a file, a text or a link that is given as the value of `option`."""
    return only_record(_entries(argument, "utf-8", None, {}), option)


def only_record(entries: Iterable[Entry], taker: str) -> Record:
    """The one puzzle among these. `taker` names the command or option that allows just one."""
    found = []
    for _, _, record in islice(entries, 2):
        if isinstance(record, ValueError):
            raise record
        found.append(record)
    if len(found) > 1:
        raise ValueError(f"{taker} takes one puzzle at a time")
    return found[0]


def _entries(
    argument: str,
    encoding: str,
    format: str | None,
    options: dict[str, Any],
    compares_solutions: bool = False,
) -> Iterator[Entry]:
    origin = source(argument, encoding)
    if _is_puzzle(argument):
        origin = io.StringIO(argument, None)
        origin.name = "<argument>"
    name = name_of(origin)
    unpaired = 0

    def count_unpaired() -> None:
        nonlocal unpaired
        unpaired += 1

    try:
        for line, record in records(origin, encoding, format, options, count_unpaired):
            yield name, line, record
    except OSError as error:
        yield name, 0, ValueError(f"{name}: {error.strerror}")
    if unpaired and compares_solutions:
        cause = "put each right after its puzzle, in a file and not a pipe"
        _tell(Bar(False), f"{name}: solutions that were not compared: {unpaired:,}; {cause}")


def _warn_if_not_unique(record: Record, where: str, args: Namespace) -> None:
    """If a part of the file was ignored, a puzzle that is not unique suggests that it mattered."""
    timeout = getattr(args, "timeout", None)  # `convert` has none
    seconds = _WARNING_SECONDS if timeout is None else min(_WARNING_SECONDS, timeout)
    try:
        count = count_solutions(record.grid, limit=2, timeout=seconds)
    except OutOfBudget:
        return
    if count != 1:
        remark = f"not unique; a rule may lie in what was ignored: {record.notes.ignored}"
        _tell(Bar(False), f"{where}: {remark}")


def _is_puzzle(argument: str) -> bool:
    """Is this a puzzle's text or a link, rather than the name of a file, even a missing one?"""
    # Windows drops the dots at the end of a path, so it takes an empty grid for the current folder.
    is_file = os.path.exists(argument) and bool(argument.strip("."))
    if is_file or len(argument) < 16:
        return False
    if len(argument) > 200 or "{" in argument or any_link(argument) or holds_puzzle(argument):
        return True
    cells = sum(char.isdigit() or char in ".-*_+x, |\n" for char in argument)
    path_like = re.search(r"[a-z]{3}$|^\.?/", argument.replace("xx", "."))
    return 2 * cells > len(argument) and not path_like


def answer_each(args: Namespace, answerer: Answerer, only_one: str | None = None) -> int:
    """Print an answer for each puzzle. `only_one` names an option that allows just one."""
    terminal, bar_shown = sys.stdout.isatty(), sys.stderr.isatty()
    entries = puzzles(args)
    with cluster(args) as (workers, executor):
        several = False
        if only_one or workers:
            first_two, entries = spy(entries, 2)
            several = len(first_two) > 1
        if several and only_one:
            only_record(first_two, only_one)
        setting = Setting(terminal, bar_shown, workers, executor)
        answering = _by_workers if several else _in_this_process
        with closing(answering(partial(answerer, args), setting, entries)) as answers:
            return _print_all(args, answers, Bar(bar_shown and not terminal))


def _in_this_process(
    answerer: Callable[[Setting, Record], Answer], setting: Setting, entries: Iterator[Entry]
) -> Generator[tuple[Entry, Answer], None, None]:
    for entry in entries:
        _, _, record = entry
        yield entry, (record,) if isinstance(record, ValueError) else answerer(setting, record)


def _by_workers(
    answerer: Callable[[Setting, Record], Answer], setting: Setting, entries: Iterator[Entry]
) -> Generator[tuple[Entry, Answer], None, None]:
    """Workers answer whole puzzles. An answer too long to hold is made again here, and streams."""
    from lazytree.scale._pool import Pool

    work = partial(_whole_answer, partial(answerer, Setting(setting.terminal)))
    with closing(Pool(setting.workers, setting.executor).map(work, entries)) as answers:
        for entry, answer in answers:
            if answer is None:
                answer = answerer(Setting(setting.terminal, setting.bar), entry[2])
            yield entry, answer


def _whole_answer(answerer: Callable[[Record], Answer], entry: Entry) -> tuple[Any, Answer | None]:
    """What a worker hands back: the entry, and its answer unless that is too long."""
    _, _, record = entry
    if isinstance(record, ValueError):
        return entry, (record,)
    parts, length = [], 0
    for part in _or_timeout(answerer(record)):
        parts.append(part)
        length += len(str(part))
        if length > _MAX_WORKER_ANSWER:
            return entry, None
    return entry, tuple(parts)


def _or_timeout(answer: Answer) -> Answer:
    try:
        yield from answer
    except OutOfBudget as error:
        yield from ("timeout", Note(error), OUT_OF_BUDGET)


def _print_all(args: Namespace, answers: Iterator[tuple[Entry, Answer]], bar: Bar) -> int:
    write, status = sys.stdout.write, FINE
    # Whoever feeds us through a pipe may be waiting for the answer.
    eager = not all(map(os.path.isfile, args.puzzles or ["-"]))
    try:
        for done, ((name, line, record), answer) in enumerate(answers, 1):
            # A tuple is already worked out, so it cannot run out of time.
            for part in answer if type(answer) is tuple else _or_timeout(answer):
                if type(part) is str:
                    write(part + "\n")
                elif isinstance(part, int):
                    status = max(status, part, key=_BY_GRAVITY.index)
                elif isinstance(part, Note):
                    _tell(bar, f"{name}, line {line}: {part}")
                else:  # the reader's own faults already say where they are
                    fault = str(part) if part is record else f"{name}, line {line}: {part}"
                    if not args.keep_going:
                        raise ValueError(fault)
                    _tell(bar, fault)
                    write("error\n")
                    status = BAD_INPUT
            if eager:
                sys.stdout.flush()
            if bar.due():
                bar.advance(line, _line_count(name), f"{done:,} puzzles")
    finally:
        bar.clear()
    return status


def _tell(bar: Bar, message: str) -> None:
    bar.clear()
    sys.stdout.flush()
    print(f"lazytree: {printable(message)}", file=sys.stderr)


@cache
def _line_count(name: str) -> int | None:
    if not os.path.isfile(name):
        return None
    with open(name, "rb") as file:
        return sum(block.count(b"\n") for block in iter(partial(file.read, 1 << 20), b"")) + 1


def clash_in(grid: Grid) -> str | None:
    """A line about two clues that clash, since the file may not have been read as it was meant."""
    if not (cells := clashing_cells(grid)):
        return None
    one, other = (f"{cell_name(r, c)}={grid.symbols[grid[r][c] - 1]}" for r, c in cells)
    return f"the clues {one} and {other} clash; lazytree convert shows what was read"


def unsolvable(args: Namespace, grid: Grid) -> Iterator[str | int]:
    """What goes with an answer of no solutions."""
    if clash := clash_in(grid):
        yield Note(clash)
    if grid.box and not args.box and len(grid) not in (4, 9, 25):
        rows, columns = grid.box
        yield Note(f"no solution with the assumed {rows}x{columns} box; --box sets another")
    yield NO_SOLUTION
