"""`lazytree hint`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import islice

from lazytree._support.text import printable
from lazytree.cli._options import NO_SOLUTION, add_sheet, add_timeout, add_workers, check_sheet
from lazytree.cli._puzzles import Note, Setting, add_puzzles, answer_each, unsolvable
from lazytree.sudoku import Hint, Verdict, hints
from lazytree.sudoku.draw._marked import Marked, hinted
from lazytree.sudoku.draw._pens import UNICODE
from lazytree.sudoku.draw._svg import svg
from lazytree.sudoku.explain._needed import NotUnique
from lazytree.sudoku.io._record import Record


def add_arguments(parser: ArgumentParser) -> None:
    add_puzzles(parser)
    parser.add_argument("--all", action="store_true", help="every step, not just the next")
    parser.add_argument("--format", choices=["svg", "html"], help="draw each step")
    add_sheet(parser)
    add_timeout(parser)
    add_workers(parser)


def run(args: Namespace) -> int:
    check_sheet(args)
    if args.format:
        from lazytree.cli._pictures import answer_in_pictures

        return answer_in_pictures(args, _answer)
    return answer_each(args, _answer, "--all" if args.all else None)


def _answer(args: Namespace, setting: Setting, record: Record) -> Iterator[str | int]:
    grid = record.grid
    sys.stdout.flush()
    try:
        steps = hints(grid, timeout=args.timeout)
    except NotUnique as error:
        yield from (error.verdict.value, Note(f"{error}; lazytree check shows why"))
        yield from unsolvable(args, grid) if error.verdict is Verdict.NONE else [NO_SOLUTION]
        return
    if not grid.empty_cells():
        yield svg(Marked(grid, caption="Solved.")) if args.format else "solved"
    for hint in islice(steps, None if args.all else 1):
        yield hint.svg() if args.format else printable(str(hint))
        if setting.terminal and not (args.all or args.format):
            yield _on_the_grid(hint)


def _on_the_grid(hint: Hint) -> str:
    from lazytree.view._styles import for_terminal

    marked = hinted(hint.grid, hint.candidates, hint.cells, hint.placed, hint.removed, "")
    return for_terminal(marked.frame(UNICODE))
