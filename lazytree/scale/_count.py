"""A count that shows progress, keeps a checkpoint, or runs on many processes."""

from collections.abc import Generator
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from heapq import nsmallest
from os import PathLike
from time import perf_counter
from typing import Any, NamedTuple

from lazytree._core.meter import NO_LIMIT, Meter, Stats
from lazytree._core.spec import Spec, spec_of
from lazytree.scale._checkpoint import opened
from lazytree.scale._progress import Progress
from lazytree.scale._spans import Ledger, Outcome, Span, require_positions, run
from lazytree.search import OutOfBudget
from lazytree.space._race import Race
from lazytree.tree import Problem

_SLICE = 0.2  # seconds
_MARKS = 100  # that a ledger keeps


class Plan(NamedTuple):
    limit: int | None = None
    max_nodes: int | None = None
    timeout: float | None = None
    workers: int | None = None
    executor: Executor | None = None
    checkpoint: str | PathLike[str] | None = None


def count(problem: Problem[Any], plan: Plan, progress: Progress) -> int:
    """Count a problem's solutions, by way of spans if the plan needs them."""
    tree, meter = require_positions(spec_of(problem)), Meter()
    limit = NO_LIMIT if plan.limit is None else plan.limit
    meter.set_budget(plan.max_nodes, plan.timeout)
    with progress:
        if plan.workers is not None or plan.executor is not None or plan.checkpoint is not None:
            return _by_spans(tree, plan, limit, meter, progress)
        race = Race(tree, meter)
        meter.set_on_tick(lambda: progress.update(meter.visited, meter.solutions, race.shares))
        meter.finish(race.count(plan.limit))
        progress.update(meter.visited, meter.solutions)
        return meter.solutions


def _by_spans(tree: Spec, plan: Plan, limit: int, meter: Meter, progress: Progress) -> int:
    with ExitStack() as stack:
        ledger, checkpoint, began = Ledger(), None, perf_counter()
        if plan.checkpoint is not None:
            checkpoint = stack.enter_context(opened(plan.checkpoint, tree))
            tree, ledger = checkpoint.tree, checkpoint.ledger
            checkpoint.keep(ledger)
            stack.callback(lambda: checkpoint.keep(ledger, last=True))
        stack.callback(lambda: progress.update(ledger.nodes, ledger.solutions))
        # The time starts now, or calls with a short one would spend it all on the witnesses.
        before, deadline = ledger.nodes, meter.deadline + perf_counter() - began
        # One node past the budget proves that work remained.
        most = None if plan.max_nodes is None else before + plan.max_nodes + 1
        if plan.workers is None and plan.executor is None:
            ledgers = _alone(tree, ledger, limit, most, deadline)
        else:
            ledgers = _together(tree, ledger, limit, most, plan)
        stack.enter_context(closing(ledgers))
        while ledger.pending and ledger.solutions < limit:
            if checkpoint:
                checkpoint.keep(ledger)
            progress.update(ledger.nodes, ledger.solutions)
            late = perf_counter() >= deadline
            ledger = ledger if late else next(ledgers)
            if late or (most is not None and ledger.nodes >= most and ledger.solutions < limit):
                spent = "timeout" if late else "max_nodes"
                totals = ledger.nodes, ledger.solutions, ledger.max_depth, len(ledger.pending)
                raise OutOfBudget(
                    f"{spent} ran out after {ledger.nodes - before:,} nodes",
                    stats=Stats(*totals, perf_counter() - began),
                )
    return min(ledger.solutions, limit)


def _alone(
    tree: Spec, ledger: Ledger, limit: int, most: int | None, deadline: float
) -> Generator[Ledger, None, None]:
    while True:
        span, *others = ledger.pending
        seconds = max(0, min(_SLICE, deadline - perf_counter()))
        quota, max_nodes = limit - ledger.solutions, most and most - ledger.nodes
        outcome = run(tree, span, seconds, quota, max_nodes, deadline)
        rest = [] if outcome.position is None else [Span(outcome.position, span.stop)]
        ledger = _booked(ledger, [outcome], [*rest, *others])
        yield ledger


def _together(
    tree: Spec, ledger: Ledger, limit: int, most: int | None, plan: Plan
) -> Generator[Ledger, None, None]:
    from lazytree.scale._parallel import Jobs
    from lazytree.scale._pool import Pool

    jobs = Jobs(tree, Pool(plan.workers, plan.executor), ledger.pending)
    try:
        while True:
            jobs.advance(limit - ledger.solutions, most and most - ledger.nodes)
            outcomes = [job.outcome for job in jobs.queue if job.outcome]
            jobs.queue = [job for job in jobs.queue if not job.outcome]
            ledger = _booked(ledger, outcomes, [job.span for job in jobs.queue])
            yield ledger
    finally:
        jobs.rest()


def _booked(ledger: Ledger, outcomes: list[Outcome], pending: list[Span]) -> Ledger:
    """A new ledger, whole or not at all: an interrupt finds the old one or this one."""
    solutions, nodes, _, marks, max_depth = ledger
    for outcome in outcomes:
        if outcome.error is not None:
            raise outcome.error
        solutions, nodes = solutions + outcome.solutions, nodes + outcome.nodes
        max_depth = max(max_depth, outcome.max_depth)
        if outcome.marks:  # those with the lowest hashes are a fair sample of all so far
            marks = tuple(nsmallest(_MARKS, {*marks, *outcome.marks}, key=hash))
    return Ledger(solutions, nodes, tuple(pending), marks, max_depth)
