"""Searches that may run long: a bar on a terminal, a timeout, and results that are not held up."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from more_itertools import consume

from lazytree._core.spec import spec_of
from lazytree.api import count_solutions, indexed
from lazytree.scale._progress import Progress
from lazytree.search import OutOfBudget, Search

if TYPE_CHECKING:
    from lazytree.space import Space

S = TypeVar("S")

_PROOF = 20_000  # nodes: about as many as the probes of an estimate visit


def each(
    search: Search[S], timeout: float | None, bar: bool, whole: bool
) -> Generator[S, None, None]:
    """The solutions, with the bar out of the way while each is printed.

    `whole` says that the search will run to its end, so that the bar can show how far it is.
    """
    terminal = sys.stdout.isatty()
    with _watched(search, timeout, bar, whole, sys.stdout.flush) as progress:
        for solution in search:
            if terminal:
                progress.bar.clear()
            yield solution


def print_lines(search: Search[Any], limit: int | None, timeout: float | None, bar: bool) -> None:
    """Print the solutions in batches. A write for each takes half as long again."""
    lines: list[str] = []

    def flush() -> None:
        text = "\n".join([*lines, ""])
        lines.clear()
        print(text, end="", flush=True)

    with _watched(search, timeout, bar, limit is None, flush):
        try:
            consume(map(lines.append, map(str, islice(search, limit))))
        finally:
            flush()


@contextmanager
def _watched(
    search: Search[Any], timeout: float | None, bar: bool, whole: bool, flush: Callable[[], None]
) -> Iterator[Progress]:
    """Set the timeout, and at each tick of the search flush the output and move the bar."""
    flush()
    meter = search._meter
    with Progress(search._spec if whole and search._cursor else None, shown=bar) as progress:

        def tick() -> None:
            flush()
            progress.update(meter.visited, meter.solutions)

        meter.set_on_tick(tick)
        search.set_budget(timeout=timeout)
        yield progress


def picked(space: Space[S], args: Namespace) -> Iterator[S]:
    """The solutions that `--nth` or `--sample` asks for, if there are any."""
    sys.stdout.flush()
    if args.sample:
        for _, sample in zip(range(args.sample), space.samples(args.seed), strict=False):
            yield sample
            sys.stdout.flush()
    else:
        with suppress(IndexError):
            yield space[args.nth - 1]


def counted(
    problem: Any, args: Namespace, bar: bool, workers: int | None, executor: Executor | None
) -> tuple[str, bool]:
    """The count or estimate that the options ask for; and False if there is surely no solution."""
    sys.stdout.flush()
    if args.estimate:
        return _estimated(problem)
    share = spec_of(problem).share
    if share and share.key and args.limit and not (workers or executor or args.checkpoint):
        # A space shares even under a small limit, and so can show that a cover has no solution.
        space = indexed(problem, timeout=args.timeout, progress=bar)
        total = args.limit if _reaches(space, args.limit) else space.size
    else:
        from lazytree.scale._count import Plan, count

        plan = Plan(args.limit, None, args.timeout, workers, executor, args.checkpoint)
        total = count(problem, plan, Progress(problem, shown=bar, limit=args.limit))
    return str(Decimal(total)), total > 0  # str() refuses an int of thousands of digits


def _reaches(space: Space[Any], n: int) -> bool:
    try:
        space[n - 1]
    except IndexError:
        return False
    return True


def _estimated(problem: Any) -> tuple[str, bool]:
    from lazytree.scale import estimate

    found, possible = estimate(problem), True
    if not found.solutions:  # which proves nothing, but a short search may
        with suppress(OutOfBudget):
            possible = count_solutions(problem, 1, max_nodes=_PROOF) > 0
    solutions = f"{found.solutions:.3g} +- {found.solutions_error:.2g} solutions"
    return f"{solutions}, {found.nodes:.3g} +- {found.nodes_error:.2g} nodes", possible
