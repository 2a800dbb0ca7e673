"""Spans of one search, kept in their serial order while a pool works on them."""

from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass
from time import perf_counter
from typing import Any
from uuid import uuid4

from lazytree._meter import PLENTY, Meter
from lazytree._spec import Spec
from lazytree._walk import (
    PAUSED,
    SOLUTION,
    Walk,
)
from lazytree.scale._pool import Pool, outcome_of, pack, run_packed
from lazytree.scale._spans import Outcome, Span, require_positions, split
from lazytree.search import Search

SHORTEST, LONGEST = 0.01, 0.5  # seconds that a span runs before it hands back what remains
_PATIENCE = 0.02  # seconds between looks at the budget


@dataclass(eq=False)
class Job:
    span: Span
    future: Future[bytes] | None = None
    outcome: Outcome | None = None
    failed: bool = False


class Jobs:
    """Each position that is not yet accounted for lies in exactly one of `queue`."""

    def __init__(self, tree: Spec, pool: Pool, spans: tuple[Span, ...]) -> None:
        self._parcel, self._pool, self._began = pack(require_positions(tree)), pool, perf_counter()
        self.queue = [Job(span) for span in spans]
        self._running: dict[Future[bytes], Job] = {}

    def advance(self, quota: int | None, max_nodes: int | None = None) -> None:
        """Keep the pool busy near the front of the queue, and wait a moment for outcomes."""
        width, running = self._pool.width, self._running
        # Slices grow with the run, but are short when workers may soon wait for one to be split.
        seconds = min(max((perf_counter() - self._began) / 15, 3 * SHORTEST), LONGEST)
        if len(self.queue) <= width:
            seconds = SHORTEST
        for job in self.queue[: 8 * width]:
            if len(running) < 2 * width and not (job.future or job.outcome):
                last = job is self.queue[-1]  # which is where most new spans come from
                terms = job.span, SHORTEST if last else seconds, quota, max_nodes
                job.future = self._pool.submit(run_packed, uuid4().hex, self._parcel, *terms)
                running[job.future] = job
        for future in wait(running, _PATIENCE, FIRST_COMPLETED).done:
            job = running.pop(future)
            job.future = None
            # A user's exception comes in the outcome, so this one is the executor's. Dask
            # raises one when a worker dies just as its result is being fetched.
            if not job.failed and (future.cancelled() or future.exception()):
                job.failed = True
                continue
            job.outcome = outcome_of(future)
            if (position := job.outcome.position) is not None:
                # In order, work is needed near the front. A count can use it anywhere.
                short = quota is None or len(self.queue) < 2 * width or job is self.queue[-1]
                rest = (
                    split(job.span, position, 2 * width)
                    if short
                    else [Span(position, job.span.stop)]
                )
                after = self.queue.index(job) + 1
                self.queue[after:after] = map(Job, rest)

    def rest(self) -> None:
        """Stop the pool. What it was working on will be done again."""
        running, self._running = self._running, {}
        for job in running.values():
            job.future = None
        self._pool.dismiss(running)


def in_parallel(tree: Spec, workers: int | None, executor: Executor | None) -> Search[Any]:
    jobs, meter = Jobs(tree, Pool(workers, executor), (Span(),)), Meter()
    meter.max_dose, meter.on_stop, meter.traceable = PLENTY, jobs.rest, False
    return Search(tree, meter, _in_order(jobs, meter))


def _in_order(jobs: Jobs, meter: Meter) -> Walk:
    meter.frontier = queue = jobs.queue
    try:
        while queue:
            if (outcome := queue[0].outcome) is None:
                jobs.advance(None)
                yield PAUSED
                continue
            paid = 0
            meter.max_depth = max(meter.max_depth, outcome.max_depth)
            for nodes, solution in outcome.found:
                yield from meter.charge(nodes - paid)
                paid = nodes
                yield SOLUTION, solution, None, 0
            yield from meter.charge(outcome.nodes - paid)
            if outcome.error is not None:
                raise outcome.error
            del queue[0]
    finally:
        jobs.rest()
