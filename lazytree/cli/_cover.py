"""`lazytree cover`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Generator
from concurrent.futures import Executor
from contextlib import closing
from itertools import islice

from lazytree._support.text import printable
from lazytree.api import indexed, solutions
from lazytree.cli._options import (
    FINE,
    NO_SOLUTION,
    add_counting,
    add_encoding,
    add_timeout,
    add_workers,
    at_least,
    cluster,
    refuse_with,
    source,
)
from lazytree.cli._searching import counted, each, picked
from lazytree.cover import ExactCover
from lazytree.cover._dlx import read_dlx


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", default="-", metavar="FILE", help="in DLX format, or - for stdin")
    add("--all", action="store_true", help="every solution")
    add("--count", action="store_true", help="only the number of solutions")
    add("--limit", type=at_least(1), metavar="N", help="up to N solutions")
    add("--nth", type=at_least(1), metavar="N", help="only solution N; the first is 1")
    add("--sample", type=at_least(1), metavar="N", help="N solutions, each drawn uniformly")
    add("--seed", type=int, help="for --sample")
    add_encoding(parser)
    add_timeout(parser)
    add_counting(parser)
    add_workers(parser)


def run(args: Namespace) -> int:
    refuse_with(args, "all", "count", "estimate")
    refuse_with(args, "estimate", "limit", "timeout", "checkpoint", "workers", "scheduler")
    refuse_with(args, "nth", "sample")
    for name in ("nth", "sample"):
        refuse_with(args, name, "all", "count", "limit", "estimate", "workers", "scheduler")
    if args.checkpoint and not args.count:
        raise ValueError("--checkpoint needs --count")
    if args.seed is not None and not args.sample:
        raise ValueError("--seed needs --sample")
    problem, options = read_dlx(source(args.file, args.encoding), args.encoding)
    options = [*map(printable, options)]
    bar, terminal, status = sys.stderr.isatty(), sys.stdout.isatty(), NO_SOLUTION
    with cluster(args) as (workers, executor):
        if args.count or args.estimate:
            answer, possible = counted(problem, args, bar, workers, executor)
            print(answer)
            return FINE if possible else NO_SOLUTION
        with closing(_chosen(problem, args, bar, workers, executor)) as found:
            for solution in found:
                status = FINE
                chosen = [options[number] for number in solution]
                print("\n".join([*chosen, ""]) if terminal else " | ".join(chosen))
    if status == NO_SOLUTION:
        print("none")
    return status


def _chosen(
    problem: ExactCover, args: Namespace, bar: bool, workers: int | None, executor: Executor | None
) -> Generator[tuple[int, ...], None, None]:
    if args.nth or args.sample:
        space = indexed(problem, timeout=args.timeout, progress=bar)
        yield from picked(space, args)
        if args.nth and 0 < space.stats.solutions < args.nth:
            print(f"lazytree: only {space.size} solutions", file=sys.stderr)
        return
    limit = args.limit or (None if args.all else 1)
    with (
        closing(solutions(problem, workers=workers, executor=executor)) as search,
        closing(each(search, args.timeout, bar, limit is None)) as found,
    ):
        yield from islice(found, limit)
