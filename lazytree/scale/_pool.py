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
        """Call this while waiting. Dask may never settle a future if its scheduler is lost."""
        if self._executor is not None and perf_counter() > self._submitted + _SILENCE:
            self.submit(int).cancel()  # it does refuse new work

    def dismiss(self, futures: Iterable[Future[Any]]) -> None:
        """Abandon these futures, and leave no process of ours behind."""
        for future in futures:
            future.cancel()
        if self._own is not None:
            own, self._own = self._own, None
            own.kill()

    def map(self, function: Callable[[Any], T], items: Iterable[Any]) -> Generator[T, None, None]:
        """As `map`, a bounded way ahead, in batches that grow until each is worth its journey."""
        items, size, ahead = iter(items), 1, 3 * self.width
        queue: deque[list[Any]] = deque()  # each is a batch, and its future once it has one
        try:
            while True:
                while len(queue) < ahead and (batch := list(islice(items, size))):
                    queue.append([batch, None])
                if not queue:
                    return
                for entry in islice(queue, ahead):
                    entry[1] = entry[1] or self.submit(_some, function, entry[0])
                while not (queue[0][1].done() or wait(queue[0][1:], _SILENCE).done):
                    self.check()
                done = result_of(queue[0][1])
                rest = queue.popleft()[0][len(done) :]
                size = len(done) if rest else min(2 * len(done), 1024)
                queue.extendleft([batch, None] for batch in reversed([*chunked(rest, size)]))
                for result in done:
                    if isinstance(result, Exception):
                        raise result
                    yield result
        finally:
            self.dismiss(future for _, future in queue if future)


def _some(function: Callable[[Any], Any], batch: list[Any]) -> list[Any]:
    """The results of the first items. An exception takes the place of its item's result."""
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
    def __init__(self, width: int) -> None:
        self._calls: SimpleQueue[Any] = SimpleQueue()
        workers: list[tuple[Process, Thread]] = []
        # It also runs when we are dropped, and at exit before Python waits for its children.
        self.kill = Finalize(self, _kill, (workers, self._calls), exitpriority=0)
        try:
            for _ in range(width):
                ours, theirs = multiprocessing.Pipe()
                with theirs:
                    (process := Process(target=_serve, args=[theirs])).start()
                workers.append(
                    (process, Thread(None, _feed, args=(ours, self._calls), daemon=True))
                )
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
    guard = '; if it did not even start, put the work under `if __name__ == "__main__":`'
    imports_main = multiprocessing.get_start_method() != "fork"
    return BrokenProcessPool("a worker process died" + guard * imports_main)


def _kill(workers: list[tuple[Process, Thread]], calls: SimpleQueue[Any]) -> None:
    for process, _ in workers:
        process.kill()
        calls.put(None)
    for process, thread in workers:
        process.join()
        with suppress(RuntimeError):  # it never started, or is the one that collects us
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
