"""`lazytree count`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from lazytree.cli._options import add_counting, add_timeout, add_workers, at_least, refuse_with
from lazytree.cli._puzzles import Setting, add_puzzles, answer_each, unsolvable
from lazytree.cli._searching import counted
from lazytree.sudoku._solving._solve import is_impossible_jigsaw, only_solution
from lazytree.sudoku.io._record import Record


def add_arguments(parser: ArgumentParser) -> None:
    add_puzzles(parser)
    parser.add_argument("--limit", type=at_least(1), metavar="N", help="stop counting at N")
    add_timeout(parser)
    add_counting(parser)
    add_workers(parser)


def run(args: Namespace) -> int:
    refuse_with(args, "estimate", "limit", "timeout", "checkpoint", "workers", "scheduler")
    return answer_each(args, _answer, args.checkpoint and "--checkpoint")


def _answer(args: Namespace, setting: Setting, record: Record) -> Iterator[str | int]:
    grid = record.grid
    may_skip_the_search = not (args.estimate or args.checkpoint or args.timeout == 0)
    if may_skip_the_search and only_solution(grid):
        yield "1"
        return
    is_in_parts = setting.workers or args.checkpoint
    if is_in_parts and is_impossible_jigsaw(grid, args.timeout):
        answer, possible = "0", False
    else:
        answer, possible = counted(grid, args, setting.bar, setting.workers, setting.executor)
    yield answer
    if not possible:
        yield from unsolvable(args, grid)
