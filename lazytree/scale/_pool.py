"""The processes that do the work: a pool of our own, or the caller's executor.

Our own has a pipe and a thread for each process. `ProcessPoolExecutor` shares one pipe between
its workers, so to kill a stuck one could leave half a result there, and hang the rest.
"""

import multiprocessing
import operator
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from multiprocessing import Process
from multiprocessing.util import Finalize
from queue import SimpleQueue
from threading import Thread
from time import perf_counter
from typing import Any, TypeVar

from more_itertools import chunked

T = TypeVar("T")

MAX_WORKERS = 1024  # processes of our own
_MAX_ON_WINDOWS = 61  # as in Python's own pools: Windows waits on only so many handles at once
_SILENCE = 2.0  # seconds after which we ask whether the caller's executor is still there
_BATCH = 0.1  # seconds after which a worker hands back the rest of a batch
_MAX_BATCH = 1024  # items


@dataclass
class _Batch:
    items: list[Any]
    future: Future[list[Any]] | None = None  # None until it has been submitted


class Pool:
    """Our own processes start at the first `submit`, and again after a `dismiss`."""

    def __init__(self, workers: int | None, executor: Executor | None) -> None:
        if workers is not None and operator.index(workers) < 1:
            raise ValueError(f"workers must be at least 1, got {workers}")
        if executor is None and (workers or 0) > MAX_WORKERS:
            raise ValueError(f"{workers} workers are more than the limit of {MAX_WORKERS}")
        if executor is not None and not isinstance(executor, Executor):
            raise TypeError("executor must be an Executor; for Dask, pass client.get_executor()")
        self.width = workers or os.cpu_count() or 1
        if executor is None and sys.platform == "win32":
            self.width = min(self.width, _MAX_ON_WINDOWS)
        self._executor = executor
        self._submitted = perf_counter()
        self._own: _Processes | None = None

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        if self._executor is None:
            self._own = self._own or _Processes(self.width)
            return self._own.submit(function, *args)
        self._submitted = perf_counter()
        with _blaming_the_executor():
            return self._executor.submit(function, *args)

    def check(self) -> None:
        """Call this while waiting. Dask may never complete a future if its scheduler is lost."""
        if self._executor is not None and perf_counter() > self._submitted + _SILENCE:
            self.submit(int).cancel()  # but it does refuse new work, and then this raises

    def dismiss(self, futures: Iterable[Future[Any]]) -> None:
        """Abandon these futures, and leave no process of ours behind."""
        for future in futures:
            future.cancel()
        if self._own is not None:
            own, self._own = self._own, None
            own.kill()

    def map(self, function: Callable[[Any], T], items: Iterable[Any]) -> Generator[T, None, None]:
        """As `map`, working a bounded way ahead of the consumer.

        Items travel in batches, which double in size until a worker hands part of one back.
        """
        items, size, ahead = iter(items), 1, 3 * self.width
        queue: deque[_Batch] = deque()
        try:
            while True:
                while len(queue) < ahead and (more := list(islice(items, size))):
                    queue.append(_Batch(more))
                if not queue:
                    return
                for batch in islice(queue, ahead):
                    if batch.future is None:
                        batch.future = self.submit(_apply_to_first, function, batch.items)
                results = self._awaited(queue[0])
                undone = queue.popleft().items[len(results) :]
                size = len(results) if undone else min(2 * len(results), _MAX_BATCH)
                queue.extendleft(reversed([_Batch(part) for part in chunked(undone, size)]))
                for result in results:
                    if isinstance(result, Exception):
                        raise result
                    yield result
        finally:
            self.dismiss(batch.future for batch in queue if batch.future)

    def _awaited(self, batch: _Batch) -> list[Any]:
        future = batch.future
        assert future is not None
        while not (future.done() or wait([future], _SILENCE).done):
            self.check()
        return result_of(future)


def _apply_to_first(function: Callable[[Any], Any], batch: list[Any]) -> list[Any]:
    """The results of as many items as there is time for. An exception stands for its result."""
    results, deadline = [], perf_counter() + _BATCH
    try:
        for item in batch:
            results.append(function(item))
            if perf_counter() > deadline:
                break
    except Exception as error:
        results.append(error)
    return results


def result_of(future: Future[T]) -> T:
    """What we submit returns its exceptions, so one that is raised here is the executor's."""
    with _blaming_the_executor():
        return future.result()


@contextmanager
def _blaming_the_executor() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor:
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0] or "it cancelled the work"
        raise BrokenExecutor(f"lost the cluster or executor: {cause}") from error


class _Processes:
    """Worker processes, each with a thread that feeds it calls from one queue."""

    def __init__(self, width: int) -> None:
        self._calls: SimpleQueue[Any] = SimpleQueue()
        workers: list[tuple[Process, Thread]] = []
        # It also runs when we are dropped, and at exit before Python waits for its children.
        self.kill = Finalize(self, _kill, (workers, self._calls), exitpriority=0)
        try:
            for _ in range(width):
                ours, theirs = multiprocessing.Pipe()
                with theirs:
                    process = Process(target=_serve, args=[theirs])
                    process.start()
                feeder = Thread(target=_feed, args=(ours, self._calls), daemon=True)
                workers.append((process, feeder))
            for _, thread in workers:  # last, since a fork is not safe among threads
                thread.start()
        except BaseException as error:
            self.kill()
            if isinstance(error, EOFError | ConnectionError):  # from a fork server that died
                raise _died() from None
            raise

    def submit(self, function: Callable[..., T], *args: Any) -> Future[T]:
        future: Future[T] = Future()
        self._calls.put((future, function, args))
        return future


def _feed(pipe: Any, calls: SimpleQueue[Any]) -> None:
    for future, *call in iter(calls.get, None):
        if future.set_running_or_notify_cancel():
            try:
                pipe.send(call)
                future.set_result(pipe.recv())
            except (EOFError, OSError):
                future.set_exception(_died())
            except Exception as error:
                future.set_exception(error)


def _died() -> BrokenProcessPool:
    message = "a worker process died"
    if multiprocessing.get_start_method() != "fork":  # so workers import the main script again
        message += '; if it did not even start, put the work under `if __name__ == "__main__":`'
    return BrokenProcessPool(message)


def _kill(workers: list[tuple[Process, Thread]], calls: SimpleQueue[Any]) -> None:
    for process, _ in workers:
        process.kill()
        calls.put(None)
    for process, thread in workers:
        process.join()
        with suppress(RuntimeError):  # it never started, or it is the thread that is running this
            thread.join()


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            function, args = pipe.recv()
            pipe.send(function(*args))


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(0)
