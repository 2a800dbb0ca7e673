"""Pieces of one search, kept in their serial order while a crew works on them."""

from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass
from time import perf_counter
from typing import Any, TypeVar
from uuid import uuid4

from lazytree._walk import PAUSE, SOLUTION, Link, Meter, Walk, charge
from lazytree.scale._crew import Crew, outcome_of, pack, run_packed
from lazytree.scale._pieces import Outcome, Piece, require_places, split
from lazytree.search import _PLENTY, Search
from lazytree.tree import Tree

S = TypeVar("S")

SHORTEST, LONGEST = 0.01, 0.5  # seconds that a piece runs before it hands back what remains
_PATIENCE = 0.02  # seconds between looks at the budget


@dataclass(eq=False)
class Job:
    piece: Piece
    future: Future[bytes] | None = None
    outcome: Outcome | None = None
    failed: bool = False


class Jobs:
    """Each place that is not yet accounted for lies in exactly one of `queue`."""

    def __init__(self, tree: Tree[Any], crew: Crew, pieces: tuple[Piece, ...]) -> None:
        self._parcel, self._crew, self._began = pack(require_places(tree)), crew, perf_counter()
        self.queue = [Job(piece) for piece in pieces]
        self._running: dict[Future[bytes], Job] = {}

    def advance(self, quota: int | None, max_nodes: int | None = None) -> None:
        """Keep the crew busy near the front of the queue, and wait a moment for outcomes."""
        width, running = self._crew.width, self._running
        # Slices grow with the run, but are short when workers may soon wait for one to be split.
        seconds = min(max((perf_counter() - self._began) / 15, 3 * SHORTEST), LONGEST)
        if len(self.queue) <= width:
            seconds = SHORTEST
        for job in self.queue[: 8 * width]:
            if len(running) < 2 * width and not (job.future or job.outcome):
                last = job is self.queue[-1]  # which is where most new pieces come from
                terms = job.piece, SHORTEST if last else seconds, quota, max_nodes
                job.future = self._crew.submit(run_packed, uuid4().hex, self._parcel, *terms)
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
            if (place := job.outcome.place) is not None:
                # In order, work is needed near the front. A count can use it anywhere.
                short = quota is None or len(self.queue) < 2 * width or job is self.queue[-1]
                rest = (
                    split(job.piece, place, 2 * width) if short else [Piece(place, job.piece.stop)]
                )
                after = self.queue.index(job) + 1
                self.queue[after:after] = map(Job, rest)

    def rest(self) -> None:
        """Stop the crew. What it was working on will be done again."""
        running, self._running = self._running, {}
        for job in running.values():
            job.future = None
        self._crew.dismiss(running)


def in_parallel(tree: Tree[S], workers: int | None, executor: Executor | None) -> Search[S]:
    return _Parallel(tree, Jobs(tree, Crew(workers, executor), (Piece(),)))


class _Parallel(Search[S]):
    _max_dose = _PLENTY

    def __init__(self, tree: Tree[S], jobs: Jobs) -> None:
        self._jobs, meter = jobs, Meter()
        super().__init__(tree, meter, _in_order(jobs, meter), None, None)

    def __next__(self) -> S:
        try:
            return super().__next__()
        except BaseException:
            self._jobs.rest()
            raise

    def _state(self, link: Link) -> Any:
        return link

    def _reveal(self) -> None:
        raise TypeError("paths() and steps() need a search without workers")


def _in_order(jobs: Jobs, meter: Meter) -> Walk:
    meter.frontier = queue = jobs.queue
    try:
        while queue:
            if (outcome := queue[0].outcome) is None:
                jobs.advance(None)
                yield PAUSE, None, 0
                continue
            paid = 0
            meter.max_depth = max(meter.max_depth, outcome.max_depth)
            for nodes, solution in outcome.found:
                yield from charge(meter, nodes - paid)
                paid = nodes
                yield SOLUTION, solution, 0
            yield from charge(meter, outcome.nodes - paid)
            if outcome.error is not None:
                raise outcome.error
            del queue[0]
    finally:
        jobs.rest()
