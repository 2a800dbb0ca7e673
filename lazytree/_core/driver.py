"""The loop of a `Search`, which feeds a walk with fuel until there is something to hand out."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock, get_ident
from time import perf_counter, sleep
from typing import TYPE_CHECKING, Any, NoReturn

from lazytree._core.compiled import walks
from lazytree._core.meter import PLENTY, Meter, OutOfBudget
from lazytree._core.walk import PAUSE, SOLUTION, Event, Walk

_POLL = 0.0005  # seconds for which one thread sleeps while it waits for another
_HALTING = RLock()  # held by the one thread that is keeping a search still


class PythonDriver:
    """Runs a walk, and keeps track of how it ended."""

    _meter: Meter
    _walk: Walk
    _show: Callable[[Any], Any] | None = None  # gives the state of a node that has a link
    _failure: BaseException | None = None  # what broke or closed the search
    _exhausted = False
    _runner = 0  # the thread that is inside `next`, if there is one
    _halting = False  # does another thread want the walk to stand still?
    last: Any = None

    def __next__(self) -> Any:
        return self._advance(self._solution)

    def _next_with_cost(self) -> Any:
        return self._advance(self._with_cost)

    def _solution(self, event: Event) -> Any:
        is_state = self._show is None or event.link is None
        self.last = event.node if is_state else self._show(event.node)  # type: ignore[misc]
        return self.last

    def _with_cost(self, event: Event) -> Any:
        raise NotImplementedError

    def _advance(self, present: Callable[[Event], Any], stepping: bool = False) -> Any:
        """Run to the next solution or, if `stepping`, the next step, and return it as presented."""
        if self._failure is not None or self._runner:
            self._refuse()
        meter, began = self._meter, perf_counter()
        try:
            self._runner = get_ident()
            if stepping or began >= meter.deadline:
                meter.drain()
            outcome = self._run(stepping)
            if isinstance(outcome, Event):
                return present(outcome)
        except BaseException as error:
            self._break(error)
            raise
        finally:
            self._runner = 0
            meter.add_seconds(perf_counter() - began)
        self._end(outcome)

    def _run(self, stepping: bool) -> Event | OutOfBudget | None:
        """The event to present, or the reason to stop, or None if the walk is over."""
        meter = self._meter
        while True:
            if meter.paused and (spent := meter.refuel(1 if stepping else PLENTY)):
                return spent
            if self._halting:
                self._stand_still()
            event = next(self._walk, None)
            if event is None:
                return None
            meter.record(event)
            if event.kind is SOLUTION:
                meter.add_solutions()
                return event
            if stepping and event.kind is not PAUSE:
                return event

    def _refuse(self) -> NoReturn:
        if self._failure is None:
            raise ValueError("this search is already running")
        raise RuntimeError("this search was closed, or broken by an exception") from self._failure

    def _break(self, error: BaseException) -> None:
        """Give up the walk after an exception, which the caller then raises again."""
        self._abandon(error)
        self._meter.stop()
        if isinstance(error, StopIteration):  # it must not pass for exhaustion
            raise RuntimeError("a function of the tree raised StopIteration") from error

    def _abandon(self, reason: BaseException) -> None:
        self._failure = reason
        self._walk = iter(())

    def _end(self, spent: OutOfBudget | None) -> NoReturn:
        if self._failure is not None:  # it was closed while it ran
            self._refuse()
        if spent:
            spent.stats = self._meter.stats  # which now has the time
            raise spent
        self._exhausted = True
        self._meter.watch_frontier(())
        raise StopIteration

    @contextmanager
    def _halted(self) -> Iterator[None]:
        """Wait until no other thread is moving the walk, and keep it so.

        Each side sets its own flag before it reads the other's, so at least one of them waits.
        """
        with _HALTING:
            self._halting = True
            try:
                while self._runner not in (0, get_ident()):
                    self._meter.interrupt()
                    sleep(_POLL)
                yield
            finally:
                self._halting = False

    def _stand_still(self) -> None:
        while self._halting:
            self._runner = 0
            sleep(_POLL)
            self._runner = get_ident()


if TYPE_CHECKING or walks is None:
    Driver = PythonDriver
else:

    class Driver(walks.Driver, PythonDriver):
        """C replaces `__next__` and `_next_with_cost`, which may run millions of times."""
