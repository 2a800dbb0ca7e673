"""`lazytree solve`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice

from lazytree.api import indexed, solutions
from lazytree.cli._options import (
    NO_SOLUTION,
    add_sheet,
    add_timeout,
    add_workers,
    at_least,
    check_sheet,
    refuse_with,
)
from lazytree.cli._puzzles import Answer, Note, Setting, add_puzzles, answer_each, unsolvable
from lazytree.cli._strategy import add_strategy, search_of, tree_of
from lazytree.search import Search, Stats
from lazytree.sudoku import Grid
from lazytree.sudoku._solving._solve import is_impossible_jigsaw, only_solution
from lazytree.sudoku.draw._marked import Marked
from lazytree.sudoku.draw._svg import svg
from lazytree.sudoku.io._formats import FORMATS
from lazytree.sudoku.io._record import Record


def add_arguments(parser: ArgumentParser) -> None:
    add_puzzles(parser)
    add = parser.add_argument
    add("--all", action="store_true", help="every solution")
    add("--limit", type=at_least(1), metavar="N", help="up to N solutions")
    add("--nth", type=at_least(1), metavar="N", help="only solution N; the first is 1")
    add("--sample", type=at_least(1), metavar="N", help="N solutions, each drawn uniformly")
    add("--format", choices=[*FORMATS, "svg", "html"], help="(a drawing on a terminal; else line)")
    add_sheet(parser)
    add("--stats", action="store_true", help="report nodes, depth and time on stderr")
    add_strategy(parser)
    add_timeout(parser)
    add_workers(parser)


def run(args: Namespace) -> int:
    check_sheet(args)
    refuse_with(args, "nth", "all", "limit")
    refuse_with(args, "sample", "all", "limit", "nth")
    if args.sample and args.strategy != "dfs":
        raise ValueError("--sample and --strategy do not go together")
    args.default_order = args.strategy == "dfs" and not args.branching and args.seed is None
    args.several = args.all or args.limit is not None or args.sample is not None
    needs_a_search = args.several or args.nth or args.stats or args.timeout == 0
    args.may_skip_the_search = args.default_order and not needs_a_search
    if args.format in ("svg", "html"):
        from lazytree.cli._pictures import answer_in_pictures

        return answer_in_pictures(args, _answer, puzzles_first=True)
    return answer_each(args, _answer)


def _answer(args: Namespace, setting: Setting, record: Record) -> Answer:
    grid = record.grid
    if args.may_skip_the_search and (solution := only_solution(grid)) is not None:
        return (written(solution, grid, args.format, setting.terminal),)
    return _searched(args, setting, grid)


def _searched(args: Namespace, setting: Setting, grid: Grid) -> Iterator[str | int]:
    none = "null" if args.format == "json" else "none"
    is_plain_search = args.default_order and not setting.workers
    # With --stats, the user wants to see the work of the search that was asked for.
    if not (is_plain_search or args.stats) and is_impossible_jigsaw(grid, args.timeout):
        yield none
        yield from unsolvable(args, grid)
        return
    skip = (args.nth or 1) - 1
    if args.sample or (skip and args.strategy in ("dfs", "wfc") and not setting.workers):
        stats = yield from _by_index(args, setting, grid)
    else:
        stats = yield from _in_turn(args, setting, grid, skip)
    if stats.solutions <= skip:
        yield none
        if stats.solutions:
            yield from (Note(f"only {stats.solutions} solutions"), NO_SOLUTION)
        else:
            yield from unsolvable(args, grid)
    if args.stats:
        counts = (
            f"visited {stats.visited}, solutions {stats.solutions}, max depth {stats.max_depth}"
        )
        yield Note(f"{counts}, {stats.seconds:.6f} s")


def _by_index(args: Namespace, setting: Setting, grid: Grid) -> Generator[str, None, Stats]:
    """Pick solutions by their numbers, without producing those in between."""
    from lazytree.cli._searching import picked  # most runs never get here

    if setting.workers:
        raise ValueError("one puzzle cannot be split over workers for --sample")
    # With --sample, the seed is for the draws.
    tree = grid.tree(args.branching or "propagate") if args.sample else tree_of(args, grid)
    space = indexed(tree, timeout=args.timeout, progress=setting.bar)
    for solution in picked(space, args):
        yield written(solution, grid, args.format, setting.terminal)
    return space.stats._replace(solutions=space.size) if args.sample else space.stats


def _in_turn(
    args: Namespace, setting: Setting, grid: Grid, skip: int
) -> Generator[str, None, Stats]:
    """Take the solutions one after another, passing over the first `skip`."""
    from lazytree.cli._searching import each, print_lines

    as_lines = args.format in (None, "line") and not setting.terminal
    stop = args.limit if args.several else skip + 1
    with closing(_search(args, setting, grid)) as search:
        if args.several and as_lines and not (args.workers or args.scheduler):
            print_lines(search, args.limit, args.timeout, setting.bar)
        else:
            found = each(search, args.timeout, setting.bar, whole=args.all and not args.limit)
            with closing(found):
                for solution in islice(found, skip, stop):
                    yield written(solution, grid, args.format, setting.terminal)
    return search.stats


def _search(args: Namespace, setting: Setting, grid: Grid) -> Search[Grid]:
    if setting.workers and args.strategy not in ("dfs", "wfc"):
        raise ValueError(f"one puzzle can be split over workers by dfs, not by {args.strategy}")
    if args.default_order or setting.workers:
        problem = grid if args.default_order else tree_of(args, grid)
        return solutions(problem, workers=setting.workers, executor=setting.executor)
    return search_of(args, grid)


def written(grid: Grid, puzzle: Grid, form: str | None, terminal: bool) -> str:
    """A grid in the `--format` given. A picture or a terminal marks the clues of its `puzzle`."""
    if form in ("svg", "html"):
        return svg(Marked(grid, puzzle, in_print=form == "html"))
    if form:
        return FORMATS[form](grid)
    if not terminal:
        return str(grid)
    from lazytree.view._styles import for_terminal, grid_frame

    return for_terminal(grid_frame(grid, puzzle, {}))
