"""Searches that may run long: a bar on a terminal, a timeout, and results that are not held up."""

import sys
from argparse import Namespace
from collections.abc import Generator
from concurrent.futures import Executor
from typing import Any, TypeVar

from lazytree.scale._progress import Progress
from lazytree.search import Search

S = TypeVar("S")


def each(
    search: Search[S], timeout: float | None, bar: bool, whole: bool
) -> Generator[S, None, None]:
    """The solutions, with the bar out of the way while each is printed."""
    sys.stdout.flush()
    meter, terminal = search._meter, sys.stdout.isatty()
    with Progress(search._spec if whole and search._cursor else None, shown=bar) as progress:

        def tick() -> None:
            sys.stdout.flush()
            progress.update(meter.visited, meter.solutions)

        meter.on_tick = tick
        search.set_budget(timeout=timeout)
        for solution in search:
            if terminal:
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

    plan = Plan(args.limit, None, args.timeout, workers, executor, args.checkpoint)
    return count(problem, plan, Progress(problem, shown=bar, limit=args.limit))
