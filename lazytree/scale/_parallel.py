"""Spans of one search, kept in their serial order while a pool works on them.

A span runs for a slice of time, and hands back what remains. The coordinator pays for each
slice, so slices grow with the number of workers, and a count splits only when spans run short.
"""

import pickle
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass
from operator import attrgetter
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import Any
from uuid import uuid4

from lazytree._core.meter import PLENTY, Meter
from lazytree._core.spec import Spec
from lazytree._core.walk import PAUSED, SOLUTION, Event, Position, Walk
from lazytree.scale._pool import Pool, result_of
from lazytree.scale._shipping import pack, run_packed
from lazytree.scale._spans import Outcome, Span, require_positions, split
from lazytree.search import Search

_SLICE = 0.125  # seconds in the longest slice, for each worker; Dask spends under 0.01 on one
_PATIENCE = 0.02  # seconds between looks at the budget


@dataclass(eq=False, slots=True)
class Job:
    """A span that is waiting, or running, or has an outcome."""

    span: Span
    seconds: float = 0  # its slice, while it is with the pool
    outcome: Outcome | None = None
    failed: bool = False  # has the executor lost it once already?


class Jobs:
    """Each position that is not yet accounted for lies in exactly one of `queue`."""

    def __init__(self, tree: Spec, pool: Pool, spans: tuple[Span, ...]) -> None:
        self._name, self._packed = uuid4().hex, pack(require_positions(tree))
        self._pool, self._began = pool, perf_counter()
        self.queue = [Job(span) for span in spans]
        self._running: dict[Future[bytes | None], Job] = {}
        self._done: SimpleQueue[Future[bytes | None]] = SimpleQueue()
        self._enough = 2 * pool.width + 4  # a count splits its spans while it has fewer than this
        self._requests = 1  # jobs that are to carry the tree, since some worker lacks it

    def advance(self, quota: int | None, max_nodes: int | None = None) -> None:
        """Keep the pool busy near the front of the queue, and wait a moment for outcomes.

        With a quota, the workers count. Without one, they gather solutions.
        """
        width, queue = self._pool.width, self.queue
        longest = _SLICE * max(width, 4)
        shortest = longest / 50
        # Slices grow with the run, so that little is lost when it is stopped.
        seconds = min(max((perf_counter() - self._began) / 15, 3 * shortest), longest)
        # With few spans to spare, workers may soon wait for one to come back and be split.
        spare = min(max(len(queue) - width, 0) / (self._enough - width), 1)
        waiting = [job for job in queue[: 8 * width] if not (job.seconds or job.outcome)]
        for job in waiting[: 2 * width - len(self._running)]:
            # The last span is where most new ones come from.
            job.seconds = shortest if job is queue[-1] else max(shortest, seconds * spare**2)
            self._submit(job, quota, max_nodes)
        try:
            self._receive(self._done.get(timeout=_PATIENCE), quota is None, seconds)
        except Empty:
            self._pool.check()
        while not self._done.empty():
            self._receive(self._done.get(), quota is None, seconds)

    def stop(self) -> None:
        """Stop the pool. What it was working on will be done again."""
        running, self._running = self._running, {}
        for job in running.values():
            job.seconds = 0
        self._pool.dismiss(running)

    def _submit(self, job: Job, quota: int | None, max_nodes: int | None) -> None:
        packed = self._packed if self._requests else None
        self._requests = max(self._requests - 1, 0)
        arguments = job.span, job.seconds, quota, max_nodes
        future = self._pool.submit(run_packed, uuid4().hex, self._name, packed, *arguments)
        self._running[future] = job
        future.add_done_callback(self._done.put)

    def _receive(self, future: Future[bytes | None], in_order: bool, seconds: float) -> None:
        if (job := self._running.pop(future, None)) is None:
            return
        ran, job.seconds = job.seconds, 0
        # Dask fails a span when a worker dies just as its result is being fetched.
        fault = future.cancelled() or future.exception()
        if fault and not (job.failed or isinstance(fault, BrokenExecutor)):
            job.failed = True
        elif (packed := result_of(future)) is None:  # the worker lacks the tree
            self._requests += 1
        else:
            job.outcome = outcome = pickle.loads(packed)
            if outcome.position is not None:
                self._requeue(job, outcome.position, in_order, seconds / ran)

    def _requeue(self, job: Job, position: Position, in_order: bool, slices: float) -> None:
        """Queue what remains of a job's span, split if the workers need more spans."""
        queue, wanted = self.queue, 2 * self._pool.width
        if in_order:  # work is needed near the front
            rest = split(job.span, position, wanted)
        elif len(queue) < self._enough or job is queue[-1]:
            rest = split(job.span, position, wanted, round(slices))
        else:
            rest = [Span(position, job.span.stop)]
        after = queue.index(job) + 1
        queue[after:after] = map(Job, rest)


def in_parallel(
    tree: Spec, workers: int | None, executor: Executor | None, ordered: bool
) -> Search[Any]:
    """A search whose solutions are found by workers."""
    jobs, meter = Jobs(tree, Pool(workers, executor), (Span(),)), Meter()
    meter.set_max_dose(PLENTY)
    meter.set_on_stop(jobs.stop)
    return Search(tree, meter, _gathered(jobs, meter, ordered), traceable=False)


def _gathered(jobs: Jobs, meter: Meter, ordered: bool) -> Walk:
    """The solutions of each job: in serial order, or as soon as the job is done."""
    queue = jobs.queue
    meter.watch_frontier(queue)
    try:
        while queue:
            job = queue[0] if ordered else next(filter(attrgetter("outcome"), queue), queue[0])
            if (outcome := job.outcome) is None:
                jobs.advance(None)
                yield PAUSED
                continue
            paid = 0  # the job's nodes that have been charged to the budget
            meter.reach(outcome.max_depth)
            for nodes, solution in outcome.found:
                yield from meter.charge(nodes - paid)
                paid = nodes
                yield Event(SOLUTION, solution)
            yield from meter.charge(outcome.nodes - paid)
            if outcome.error is not None:
                raise outcome.error
            queue.remove(job)
    finally:
        jobs.stop()
