"""Searches that may run long: a bar on a terminal, a timeout, and results that are not held up."""

import sys
from argparse import Namespace
from collections.abc import Generator
from concurrent.futures import Executor
from functools import partial
from typing import Any, TypeVar

from lazytree.api import _ALL, _quickest
from lazytree.scale._progress import Progress
from lazytree.search import OutOfBudget, Search

S = TypeVar("S")


def each(
    search: Search[S], timeout: float | None, bar: bool, whole: bool
) -> Generator[S, None, None]:
    """The solutions, with the bar out of the way while each is printed."""
    sys.stdout.flush()
    with Progress(search, shown=bar, whole=whole) as progress:
        advance = partial(next, search, None)
        while True:
            try:  # most solutions come within the slice that is running
                solution = (
                    advance() if search._meter.solutions else progress.patiently(advance, timeout)
                )
            except OutOfBudget:
                sys.stdout.flush()
                solution = progress.patiently(advance, timeout)
            if solution is None:
                return
            if sys.stdout.isatty():
                progress.bar.clear()
            yield solution


def counted(
    problem: Any, args: Namespace, bar: bool, workers: int | None, executor: Executor | None
) -> int | str:
    """The count that the options ask for, or else an estimate in words."""
    sys.stdout.flush()
    if args.estimate:
        from lazytree.scale import estimate

        found = estimate(problem)
        solutions = f"{found.solutions:.3g} +- {found.solutions_error:.2g} solutions"
        return f"{solutions}, {found.nodes:.3g} +- {found.nodes_error:.2g} nodes"
    from lazytree.scale._count import Plan, count

    search = _quickest(problem, _ALL if args.limit is None else args.limit)
    plan = Plan(args.limit, None, args.timeout, workers, executor, args.checkpoint)
    return count(search, plan, Progress(search, shown=bar, limit=args.limit))
