"""`lazytree convert`."""

from argparse import ArgumentParser, Namespace

from lazytree._support.text import printable
from lazytree.cli._options import add_sheet, check_sheet
from lazytree.cli._puzzles import Answer, Note, Setting, add_puzzles, answer_each
from lazytree.cli._solve import written
from lazytree.sudoku.io._formats import FORMATS, is_variant
from lazytree.sudoku.io._record import Record


def add_arguments(parser: ArgumentParser) -> None:
    add_puzzles(parser)
    formats = [*FORMATS, "svg", "html"]
    parser.add_argument("--format", choices=formats, help="(a drawing on a terminal; else line)")
    add_sheet(parser)
    parser.set_defaults(workers=None, scheduler=None)


def run(args: Namespace) -> int:
    check_sheet(args)
    if args.format in ("svg", "html"):
        from lazytree.cli._pictures import answer_in_pictures

        # With no answers, the document holds the puzzles alone.
        return answer_in_pictures(args, lambda *_: (), puzzles_first=True)
    return answer_each(args, _answer)


def _answer(args: Namespace, setting: Setting, record: Record) -> Answer:
    grid = record.grid
    if setting.terminal and not args.format:
        if any(record.heading):
            yield printable(", ".join(filter(None, record.heading)))
        yield written(grid, grid, None, terminal=True)
        return
    form = args.format or "line"
    try:
        yield FORMATS[form](grid, record.heading)
    except ValueError as refusal:  # a link cannot hold every puzzle
        yield refusal
    if form in ("line", "csv") and is_variant(grid):
        yield Note(f"--format {form} holds the clues and not the rules; json holds both")
