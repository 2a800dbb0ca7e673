"""`lazytree cover`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing
from itertools import islice

from lazytree._support.text import printable
from lazytree.api import solutions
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
from lazytree.cli._searching import counted, each
from lazytree.cover._dlx import read_dlx


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", default="-", metavar="FILE", help="in DLX format, or - for stdin")
    add("--all", action="store_true", help="every solution")
    add("--count", action="store_true", help="only the number of solutions")
    add("--limit", type=at_least(1), metavar="N", help="up to N solutions")
    add_encoding(parser)
    add_timeout(parser)
    add_counting(parser)
    add_workers(parser)


def run(args: Namespace) -> int:
    refuse_with(args, "all", "count", "estimate")
    refuse_with(args, "estimate", "limit", "timeout", "checkpoint", "workers", "scheduler")
    if args.checkpoint and not args.count:
        raise ValueError("--checkpoint needs --count")
    problem, options = read_dlx(source(args.file, args.encoding), args.encoding)
    options = [*map(printable, options)]
    bar, terminal = sys.stderr.isatty(), sys.stdout.isatty()
    with cluster(args) as (workers, executor):
        if args.count or args.estimate:
            print(count := counted(problem, args, bar, workers, executor))
            return FINE if count else NO_SOLUTION
        with closing(solutions(problem, workers=workers, executor=executor)) as search:
            limit = args.limit or (None if args.all else 1)
            with closing(each(search, args.timeout, bar, limit is None)) as found:
                for solution in islice(found, limit):
                    chosen = map(options.__getitem__, solution)
                    print("\n".join([*chosen, ""]) if terminal else " | ".join(chosen))
    if not search.stats.solutions:
        print("none")
    return FINE if search.stats.solutions else NO_SOLUTION
