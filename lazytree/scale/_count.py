"""A count that shows progress, keeps a checkpoint, or runs on many processes."""

from collections.abc import Generator
from concurrent.futures import Executor
from contextlib import closing
from math import inf
from os import PathLike
from time import perf_counter
from typing import Any, NamedTuple

from lazytree.scale._pieces import Outcome, Piece, require_places, run
from lazytree.scale._progress import Progress
from lazytree.scale._saving import Checkpoint, Ledger
from lazytree.search import OutOfBudget
from lazytree.strategies._depth_first import DepthFirst
from lazytree.tree import Tree

_SLICE = 0.2  # seconds


class Plan(NamedTuple):
    limit: int | None = None
    max_nodes: int | None = None
    timeout: float | None = None
    workers: int | None = None
    executor: Executor | None = None
    checkpoint: str | PathLike[str] | None = None


def count(search: DepthFirst[Any], plan: Plan, progress: Progress) -> int:
    """Count what a fresh search would, by way of pieces if the plan needs them."""
    tree = require_places(search._searched())
    with progress:
        if plan.workers is None and plan.executor is None and plan.checkpoint is None:
            return progress.patiently(
                lambda: search._count(plan.limit), plan.timeout, plan.max_nodes
            )
        return _by_pieces(tree, plan, progress)


def _by_pieces(tree: Tree[Any], plan: Plan, progress: Progress) -> int:
    deadline = inf if plan.timeout is None else perf_counter() + plan.timeout
    limit = 2**200 if plan.limit is None else plan.limit
    checkpoint = None if plan.checkpoint is None else Checkpoint(plan.checkpoint, tree)
    ledger = checkpoint.load() if checkpoint else Ledger()
    before = ledger.nodes
    # One node past the budget proves that work remained.
    most = None if plan.max_nodes is None else before + plan.max_nodes + 1
    if plan.workers is None and plan.executor is None:
        ledgers = _alone(tree, ledger, limit, most, deadline)
    else:
        ledgers = _together(tree, ledger, limit, most, plan)
    try:
        with closing(ledgers):
            while ledger.pending and ledger.solutions < limit:
                if checkpoint:
                    checkpoint.keep(ledger)
                progress.update(ledger.nodes, ledger.solutions)
                late = perf_counter() >= deadline
                ledger = ledger if late else next(ledgers)
                if late or (most is not None and ledger.nodes >= most and ledger.solutions < limit):
                    spent = "timeout" if late else "max_nodes"
                    raise OutOfBudget(f"{spent} ran out after {ledger.nodes - before:,} nodes")
    finally:
        progress.update(ledger.nodes, ledger.solutions)
        if checkpoint:
            checkpoint.keep(ledger, now=True)
    return min(ledger.solutions, limit)


def _alone(
    tree: Tree[Any], ledger: Ledger, limit: int, most: int | None, deadline: float
) -> Generator[Ledger, None, None]:
    while True:
        piece, *others = ledger.pending
        seconds = max(0, min(_SLICE, deadline - perf_counter()))
        outcome = run(tree, piece, seconds, limit - ledger.solutions, most and most - ledger.nodes)
        rest = [] if outcome.place is None else [Piece(outcome.place, piece.stop)]
        ledger = _booked(ledger, [outcome], [*rest, *others])
        yield ledger


def _together(
    tree: Tree[Any], ledger: Ledger, limit: int, most: int | None, plan: Plan
) -> Generator[Ledger, None, None]:
    from lazytree.scale._crew import Crew
    from lazytree.scale._parallel import Jobs

    jobs = Jobs(tree, Crew(plan.workers, plan.executor), ledger.pending)
    try:
        while True:
            jobs.advance(limit - ledger.solutions, most and most - ledger.nodes)
            outcomes = [job.outcome for job in jobs.queue if job.outcome]
            jobs.queue = [job for job in jobs.queue if not job.outcome]
            ledger = _booked(ledger, outcomes, [job.piece for job in jobs.queue])
            yield ledger
    finally:
        jobs.rest()


def _booked(ledger: Ledger, outcomes: list[Outcome], pending: list[Piece]) -> Ledger:
    """A new ledger, whole or not at all: an interrupt finds the old one or this one."""
    for outcome in outcomes:
        if outcome.error is not None:
            raise outcome.error
    solutions = ledger.solutions + sum(outcome.solutions for outcome in outcomes)
    nodes = ledger.nodes + sum(outcome.nodes for outcome in outcomes)
    return Ledger(solutions, nodes, tuple(pending))
