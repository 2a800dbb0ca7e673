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

_SLICE = 0.2  # seconds for which a count without workers runs between updates of its ledger
_MARKS = 100  # positions of solutions that a ledger keeps


class Plan(NamedTuple):
    """The options of `count_solutions`."""

    limit: int | None = None
    max_nodes: int | None = None
    timeout: float | None = None
    workers: int | None = None
    executor: Executor | None = None
    checkpoint: str | PathLike[str] | None = None

    @property
    def is_parallel(self) -> bool:
        return self.workers is not None or self.executor is not None


class _Limits(NamedTuple):
    """The totals of a ledger at which a count stops."""

    solutions: int
    nodes: int | None

    def left_after(self, ledger: Ledger) -> tuple[int, int | None]:
        nodes = None if self.nodes is None else self.nodes - ledger.nodes
        return self.solutions - ledger.solutions, nodes

    def is_out_of_nodes(self, ledger: Ledger) -> bool:
        solutions, nodes = self.left_after(ledger)
        return nodes is not None and nodes <= 0 and solutions > 0


def count(problem: Problem[Any], plan: Plan, progress: Progress) -> int:
    """Count a problem's solutions, by way of spans if the plan needs them."""
    tree, meter = require_positions(spec_of(problem)), Meter()
    limit = NO_LIMIT if plan.limit is None else plan.limit
    meter.set_budget(plan.max_nodes, plan.timeout)
    with progress:
        if plan.is_parallel or plan.checkpoint is not None:
            return _by_spans(tree, plan, limit, meter, progress)
        race = Race(tree, meter)
        meter.set_on_tick(lambda: progress.update(meter.visited, meter.solutions, race.shares))
        meter.finish(race.count(plan.limit))
        progress.update(meter.visited, meter.solutions)
        return meter.solutions


def _by_spans(tree: Spec, plan: Plan, limit: int, meter: Meter, progress: Progress) -> int:
    """Count a span at a time, so that a ledger always says what is done and what is left."""
    ledger, checkpoint, began = Ledger(), None, perf_counter()

    def out_of(budget: str) -> OutOfBudget:
        seconds = perf_counter() - began
        stats = Stats(
            ledger.nodes, ledger.solutions, ledger.max_depth, len(ledger.pending), seconds
        )
        message = f"{budget} ran out after {ledger.nodes - nodes_before:,} nodes"
        return OutOfBudget(message, stats=stats)

    with ExitStack() as stack:
        if plan.checkpoint is not None:
            checkpoint = stack.enter_context(opened(plan.checkpoint, tree))
            tree, ledger = checkpoint.tree, checkpoint.ledger
            checkpoint.keep(ledger)
            stack.callback(lambda: checkpoint.keep(ledger, last=True))
        stack.callback(lambda: progress.update(ledger.nodes, ledger.solutions))
        # The time starts now, or calls with a short timeout would spend it all on the witnesses.
        deadline = meter.deadline + perf_counter() - began
        nodes_before = ledger.nodes
        # One node past the budget proves that work remained.
        limits = _Limits(
            limit, None if plan.max_nodes is None else nodes_before + plan.max_nodes + 1
        )
        if plan.is_parallel:
            ledgers = _together(tree, ledger, limits, plan)
        else:
            ledgers = _alone(tree, ledger, limits, deadline)
        stack.enter_context(closing(ledgers))
        while ledger.pending and ledger.solutions < limit:
            if checkpoint:
                checkpoint.keep(ledger)
            progress.update(ledger.nodes, ledger.solutions)
            if perf_counter() >= deadline:
                raise out_of("timeout")
            ledger = next(ledgers)
            if limits.is_out_of_nodes(ledger):
                raise out_of("max_nodes")
    return min(ledger.solutions, limit)


def _alone(
    tree: Spec, ledger: Ledger, limits: _Limits, deadline: float
) -> Generator[Ledger, None, None]:
    """The ledger after each slice of a count in this process."""
    while True:
        span, *others = ledger.pending
        seconds = max(0, min(_SLICE, deadline - perf_counter()))
        quota, max_nodes = limits.left_after(ledger)
        outcome = run(tree, span, seconds, quota, max_nodes, deadline)
        rest = [] if outcome.position is None else [Span(outcome.position, span.stop)]
        ledger = _updated(ledger, [outcome], [*rest, *others])
        yield ledger


def _together(
    tree: Spec, ledger: Ledger, limits: _Limits, plan: Plan
) -> Generator[Ledger, None, None]:
    """The ledger every few milliseconds of a count by workers."""
    from lazytree.scale._parallel import Jobs
    from lazytree.scale._pool import Pool

    jobs = Jobs(tree, Pool(plan.workers, plan.executor), ledger.pending)
    try:
        while True:
            jobs.advance(*limits.left_after(ledger))
            outcomes = [job.outcome for job in jobs.queue if job.outcome]
            jobs.queue = [job for job in jobs.queue if not job.outcome]
            ledger = _updated(ledger, outcomes, [job.span for job in jobs.queue])
            yield ledger
    finally:
        jobs.stop()


def _updated(ledger: Ledger, outcomes: list[Outcome], pending: list[Span]) -> Ledger:
    """A new ledger with these outcomes added, so that Ctrl-C never finds one half updated."""
    solutions, nodes, _, marks, max_depth = ledger
    for outcome in outcomes:
        if outcome.error is not None:
            raise outcome.error
        solutions += outcome.solutions
        nodes += outcome.nodes
        max_depth = max(max_depth, outcome.max_depth)
        if outcome.marks:  # those with the lowest hashes are a fair sample of all so far
            marks = tuple(nsmallest(_MARKS, {*marks, *outcome.marks}, key=hash))
    return Ledger(solutions, nodes, tuple(pending), marks, max_depth)
