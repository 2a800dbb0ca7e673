"""`lazytree hint`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from shutil import get_terminal_size
from textwrap import fill

from more_itertools import peekable, takewhile_inclusive

from lazytree._support.text import printable
from lazytree.cli._options import NO_SOLUTION, add_sheet, add_timeout, add_workers, check_sheet
from lazytree.cli._puzzles import Note, Setting, add_puzzles, answer_each, unsolvable
from lazytree.sudoku import Hint, Verdict, hints
from lazytree.sudoku.draw._marked import Marked
from lazytree.sudoku.draw._pens import UNICODE
from lazytree.sudoku.draw._svg import svg
from lazytree.sudoku.explain._hints import MISTAKE, drawn, filled_in, in_full
from lazytree.sudoku.explain._needed import NotUnique
from lazytree.sudoku.io._record import Record


def add_arguments(parser: ArgumentParser) -> None:
    add_puzzles(parser)
    how_far = parser.add_mutually_exclusive_group()
    how_far.add_argument("--to-digit", action="store_true", help="the steps up to the next digit")
    how_far.add_argument("--all", action="store_true", help="every step, not just the next")
    parser.add_argument("--format", choices=["svg", "html"], help="draw each step")
    add_sheet(parser)
    add_timeout(parser)
    add_workers(parser)


def run(args: Namespace) -> int:
    check_sheet(args)
    if args.format:
        from lazytree.cli._pictures import answer_in_pictures

        return answer_in_pictures(args, _answer)
    return answer_each(args, _answer, _option_for_more(args))


def _option_for_more(args: Namespace) -> str | None:
    """The option that asks for more than one step, if there is one."""
    if args.all:
        return "--all"
    return "--to-digit" if args.to_digit else None


def _answer(args: Namespace, setting: Setting, record: Record) -> Iterator[str | int]:
    sys.stdout.flush()
    try:
        every_step = hints(record.grid, entered=record.entered, timeout=args.timeout)
    except NotUnique as error:
        yield error.verdict.value
        yield Note(f"{error}; lazytree check shows why")
        yield from unsolvable(args, record.grid) if error.verdict is Verdict.NONE else [NO_SOLUTION]
        return
    steps = peekable(_wanted(args, every_step))
    if not steps:
        solved = Marked(filled_in(record.grid, record.entered), record.grid, caption="Solved.")
        yield svg(solved) if args.format else "solved"
    elif args.format:
        yield from map(Hint.svg, steps)
    elif setting.terminal:
        yield from _on_a_terminal(steps, with_grid=not args.all)
    elif _option_for_more(args):
        yield from (printable(str(hint)) for hint in steps)
    else:  # one line a puzzle, even if a mistake comes before the step
        yield printable(" ".join(map(str, steps)))


def _wanted(args: Namespace, steps: Iterator[Hint]) -> Iterator[Hint]:
    if args.all:
        return steps
    if args.to_digit:
        return takewhile_inclusive(lambda hint: not hint.placed, steps)
    return takewhile_inclusive(lambda hint: hint.technique == MISTAKE, steps)


def _on_a_terminal(steps: Iterator[Hint], with_grid: bool) -> Iterator[str]:
    """The steps in lines that fit, and then the grid of the last one."""
    from lazytree.view._styles import for_terminal

    width = get_terminal_size().columns
    for hint in steps:
        for text in in_full(hint):
            yield fill(printable(text), width, subsequent_indent="  ", break_on_hyphens=False)
    if with_grid:
        yield for_terminal(_fitted(drawn(hint), width))


def _fitted(marked: Marked, width: int) -> list[tuple[str, str]]:
    """The grid with all its candidates if they fit; or those of the marked cells; or none."""
    roles = {**marked.roles, **{(r, c): "undone" for r, c, _ in marked.removed}}
    of_marked_cells = {cell: values for cell, values in marked.candidates.items() if cell in roles}
    for candidates in marked.candidates, of_marked_cells, {}:
        frame = replace(marked, roles=roles, candidates=candidates).frame(UNICODE, brief=True)
        bottom_line = "".join(text for text, _ in frame).splitlines()[-1]
        if len(bottom_line) <= width:
            break
    return frame
