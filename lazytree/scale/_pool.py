"""The processes that do the work: a pool of our own, or the caller's executor."""

import multiprocessing
import operator
import os
import pickle
import signal
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from functools import lru_cache
from itertools import islice
from multiprocessing.connection import wait
from time import perf_counter
from typing import Any, TypeVar

from lazytree._support.extras import extra
from lazytree.scale._spans import Outcome, run

T = TypeVar("T")

MAX_WORKERS = 1024  # processes of our own


class Pool:
    """Our own pool starts at the first `submit`, and again after a `dismiss`."""

    def __init__(self, workers: int | None, executor: Executor | None) -> None:
        if workers is not None and operator.index(workers) < 1:
            raise ValueError(f"workers must be at least 1, got {workers}")
        if executor is None and (workers or 0) > MAX_WORKERS:
            raise ValueError(f"{workers} workers are more than the limit of {MAX_WORKERS}")
        if executor is not None and not isinstance(executor, Executor):
            raise TypeError("executor must be an Executor; for Dask, pass client.get_executor()")
        self.width = workers or os.cpu_count() or 1
        self._executor = executor
        self._pool: ProcessPoolExecutor | None = None

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        if self._executor is not None:
            return self._executor.submit(function, *args)
        if self._pool is None:
            self._alarm, self._button = multiprocessing.Pipe(duplex=False)
            self._pool = ProcessPoolExecutor(self.width, None, _enlist, (self._alarm,))
        return self._pool.submit(_on_duty, function, *args)

    def dismiss(self, futures: Iterable[Future[Any]]) -> None:
        """Abandon these futures, and leave no process of ours behind."""
        if self._pool is not None:
            pool, self._pool = self._pool, None
            self._button.send_bytes(b"")
            pool.shutdown()
            self._button.close()
            self._alarm.close()
        elif self._executor is not None:
            for future in futures:
                future.cancel()

    def map(self, function: Callable[[Any], T], items: Iterable[Any]) -> Generator[T, None, None]:
        """As `map`, a bounded way ahead, in batches that grow until each is worth its journey."""
        items, size = iter(items), 1
        futures: deque[Future[tuple[list[T], float]]] = deque()
        try:
            while True:
                while len(futures) < 3 * self.width and (batch := list(islice(items, size))):
                    futures.append(self.submit(_timed_map, function, batch))
                if not futures:
                    return
                results, seconds = futures.popleft().result()
                size = min(2 * len(results), 1024) if seconds < 0.05 else len(results) // 2 or 1
                yield from results
        finally:
            self.dismiss(futures)


def _timed_map(function: Callable[[Any], T], batch: list[Any]) -> tuple[list[T], float]:
    began = perf_counter()
    return [*map(function, batch)], perf_counter() - began


def pack(value: Any) -> bytes:
    """Pickle a value, with its lambdas and notebook functions if cloudpickle is there."""
    try:
        return bytes(extra("cloudpickle", "parallel").dumps(value))
    except ImportError as missing:
        try:
            return pickle.dumps(value)
        except (pickle.PicklingError, AttributeError) as error:
            raise missing from error


_unpack_tree = lru_cache(maxsize=4)(pickle.loads)


def run_packed(_nonce: str, tree: bytes, *args: Any) -> bytes:
    """`run` in a worker. Whatever holds users' classes travels packed, both ways.

    Dask takes equal calls for one task, even a cancelled one; the nonce keeps them apart.
    """
    outcome = run(_unpack_tree(tree), *args)
    if outcome.error is not None:
        story = "In a worker:\n" + "".join(traceback.format_exception(outcome.error))
        try:
            error = pickle.loads(pack(outcome.error))
        except Exception:  # not every exception survives pickling
            error = RuntimeError(repr(outcome.error))
        error.add_note(story)
        outcome = outcome._replace(error=error)
    return pack(outcome)


def outcome_of(future: Future[bytes]) -> Outcome:
    outcome: Outcome = pickle.loads(future.result())
    return outcome


# In a worker of our own. It may be ended only on duty: a result that is cut off in the
# sending would hang the pool.
_off_duty = threading.Lock()


def _enlist(alarm: Any) -> None:
    global _off_duty
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    _off_duty = threading.Lock()
    _off_duty.acquire()
    threading.Thread(target=_watch, args=[alarm], daemon=True).start()


def _watch(alarm: Any) -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([alarm, parent.sentinel])
    while parent.is_alive() and not _off_duty.acquire(timeout=0.05):
        pass
    os._exit(0)


def _on_duty(function: Callable[..., T], *args: Any) -> T:
    _off_duty.release()
    try:
        return function(*args)
    finally:
        _off_duty.acquire()
