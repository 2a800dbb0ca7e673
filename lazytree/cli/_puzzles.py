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
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from more_itertools import spy

from lazytree._support.bar import Bar
from lazytree._support.text import Source, name_of, printable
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
from lazytree.sudoku._grid import Grid
from lazytree.sudoku.io._links import any_link, holds_puzzle
from lazytree.sudoku.io._parse import given_options
from lazytree.sudoku.io._read import entries

if TYPE_CHECKING:
    from concurrent.futures import Executor

_GRAVITY = [FINE, NO_SOLUTION, OUT_OF_BUDGET, BAD_INPUT]
_HELD = 1_000_000  # characters of one answer that a worker hands back, at most

Entry: TypeAlias = tuple[Source, int, Grid | ValueError]


class Setting(NamedTuple):
    """Where one puzzle is answered."""

    terminal: bool  # does the answer go to one?
    bar: bool = False  # may a long search show its progress?
    workers: int | None = None
    executor: Executor | None = None


class Note(str):
    """A line for stderr."""


# A command's answer to one puzzle is lines of output, and an exit status if that is not 0.
Answer: TypeAlias = Iterable[str | int]
Answerer: TypeAlias = Callable[[Namespace, Setting, Grid], Answer]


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
    add_encoding(parser)
    if many:
        add("--keep-going", action="store_true", help="print 'error' for a bad puzzle, and go on")


def puzzles(args: Namespace) -> Iterator[Entry]:
    options = given_options(args.box, args.symbols, args.diagonal, None, None)
    for argument in args.puzzles or ["-"]:
        origin = source(argument, args.encoding)
        if _is_puzzle(argument):
            origin = io.StringIO(argument, None)
            origin.name = "<argument>"
        try:
            for line, grid, ignored in entries(origin, args.encoding, options):
                if ignored and isinstance(grid, Grid) and _is_not_unique(grid, args):
                    remark = f"not unique; a rule may lie in what was ignored: {ignored}"
                    _tell(Bar(False), f"{name_of(origin)}, line {line}: {remark}")
                yield origin, line, grid
        except OSError as error:
            yield origin, 0, ValueError(f"{name_of(origin)}: {error.strerror}")


def _is_not_unique(grid: Grid, args: Namespace) -> bool:
    """As far as a short search shows."""
    timeout = getattr(args, "timeout", None)
    try:
        return (
            count_solutions(grid, limit=2, timeout=5 if timeout is None else min(5, timeout)) != 1
        )
    except OutOfBudget:
        return False


def _is_puzzle(argument: str) -> bool:
    """Rather than the name of a file, even a missing one."""
    if len(argument) < 16 or os.path.exists(argument):
        return False
    if len(argument) > 200 or "{" in argument or any_link(argument) or holds_puzzle(argument):
        return True
    cells = sum(char.isdigit() or char in ".-*_+x, |\n" for char in argument)
    path_like = re.search(r"[a-z]{3}$|^\.?/", argument.replace("xx", "."))
    return 2 * cells > len(argument) and not path_like


def answer_each(args: Namespace, answerer: Answerer, only_one: str | None = None) -> int:
    """Print an answer for each puzzle. `only_one` names an option that allows just one."""
    terminal, shown = sys.stdout.isatty(), sys.stderr.isatty()
    found = puzzles(args)
    with cluster(args) as (workers, executor):
        spread = False
        if only_one or workers:
            first, found = spy(found, 2)
            spread = len(first) > 1
        if spread and only_one:
            faults = [grid for _, _, grid in first if isinstance(grid, ValueError)]
            raise faults[0] if faults else ValueError(f"{only_one} takes one puzzle at a time")
        answers: Generator[tuple[Entry, Answer], None, None]
        if spread:
            answers = _shared_out(
                partial(answerer, args), Setting(terminal, shown, workers, executor), found
            )
        else:
            one = partial(answerer, args, Setting(terminal, shown, workers, executor))
            answers = ((e, one(e[2]) if isinstance(e[2], Grid) else ()) for e in found)
        with closing(answers):
            return _print_all(args, answers, Bar(shown and not terminal))


def _shared_out(
    answerer: Callable[[Setting, Grid], Answer], setting: Setting, found: Iterator[Entry]
) -> Generator[tuple[Entry, Answer], None, None]:
    """Workers answer whole puzzles. An answer too long to hold is made again here, and streams."""
    from lazytree.scale._pool import Pool

    work = partial(_held, partial(answerer, Setting(setting.terminal)))
    named = ((name_of(origin), line, grid) for origin, line, grid in found)
    here = partial(answerer, Setting(setting.terminal, setting.bar))
    with closing(Pool(setting.workers, setting.executor).map(work, named)) as answers:
        for entry, answer in answers:
            yield entry, here(entry[2]) if answer is None else answer


def _held(answerer: Callable[[Grid], Answer], entry: Any) -> tuple[Any, Answer | None]:
    parts, length = [], 0
    for part in _in_time(answerer(entry[2])) if isinstance(entry[2], Grid) else ():
        parts.append(part)
        if (length := length + len(str(part))) > _HELD:
            return entry, None
    return entry, tuple(parts)


def _in_time(answer: Answer) -> Answer:
    try:
        yield from answer
    except OutOfBudget as error:
        yield from ("timeout", Note(error), OUT_OF_BUDGET)


def _print_all(args: Namespace, answers: Iterator[tuple[Entry, Answer]], bar: Bar) -> int:
    write, status = sys.stdout.write, FINE
    # Whoever feeds us through a pipe may be waiting for the answer.
    eager = not all(map(os.path.isfile, args.puzzles or ["-"]))

    try:
        for done, ((origin, line, grid), answer) in enumerate(answers, 1):
            if isinstance(grid, ValueError):
                if not args.keep_going:
                    raise grid
                _tell(bar, str(grid))
                answer = "error", BAD_INPUT
            for part in answer if type(answer) is tuple else _in_time(answer):
                if type(part) is str:
                    write(part + "\n")
                elif isinstance(part, int):
                    status = max(status, part, key=_GRAVITY.index)
                else:
                    _tell(bar, f"{name_of(origin)}, line {line}: {part}")
            if eager:
                sys.stdout.flush()
            if bar.due():
                bar.advance(line, _length(name_of(origin)), f"{done:,} puzzles")
    finally:
        bar.clear()
    return status


def _tell(bar: Bar, message: str) -> None:
    bar.clear()
    sys.stdout.flush()
    print(f"lazytree: {printable(message)}", file=sys.stderr)


@cache
def _length(name: str) -> int | None:
    """A file's lines."""
    if not os.path.isfile(name):
        return None
    with open(name, "rb") as file:
        return sum(block.count(b"\n") for block in iter(partial(file.read, 1 << 20), b"")) + 1


def unsolvable(args: Namespace, grid: Grid) -> Iterator[str | int]:
    """What goes with an answer of no solutions."""
    if grid.box and not args.box and len(grid) not in (4, 9, 25):
        rows, columns = grid.box
        yield Note(f"no solution with the assumed {rows}x{columns} box; --box sets another")
    yield NO_SOLUTION
