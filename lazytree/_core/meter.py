"""A search's counters, clock and budget, which decide how much fuel a walk gets.

One unit of *fuel* pays for one node. A walk looks only at its fuel, and pauses when that runs out.
Its driver then checks the budget, and refuels it. Under a timeout, each *dose* of fuel is sized to
last about two milliseconds, so the clock is read often enough and no more.
"""

import operator
from collections.abc import Callable, Sized
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

from lazytree._core.walk import PAUSE, PAUSED, Event, Link, Walk
from lazytree._native import walks

PLENTY = 2**30 - 1  # the largest integer that CPython holds in one digit
NO_LIMIT = 2**200  # more solutions than any walk will count
DOSE = 64  # the most fuel between looks at the clock, in case nodes suddenly become slow
_TICK = 0.002  # seconds between looks at the clock
_WIDE = 100  # children that a state may always queue, however small max_nodes is


class Stats(NamedTuple):
    """What a search has done so far."""

    visited: int  # states examined, rejected ones and duplicates too
    solutions: int
    max_depth: int
    frontier: int  # entries in the strategy's stack or queue
    seconds: float  # spent searching, not in the consumer


Stats.__module__ = "lazytree.search"  # its public home, which pickles name


class OutOfBudget(Exception):
    """`max_nodes` or `timeout` ran out with work left; `Search.set_budget` lets it go on.

    >>> from lazytree import Tree, count_solutions
    >>> count_solutions(Tree(0, lambda n: [n + 1]), max_nodes=5)
    Traceback (most recent call last):
    lazytree.search.OutOfBudget: max_nodes ran out after 5 nodes

    `.stats` says how far the search had got.
    """

    __module__ = "lazytree.search"

    def __init__(self, *args: object, stats: Stats = Stats(0, 0, 0, 0, 0.0)) -> None:  # noqa: B008
        super().__init__(*args)
        self.stats = stats


class Counters:
    """The fields of a `Meter` that change at every node or solution."""

    interrupted = False  # by another thread; the twin in C has no need of this

    def __init__(self) -> None:
        self.fuel = PLENTY
        self.queued = 0  # fuel burnt on children that were queued, to be visited later
        self.solutions = 0
        self.max_depth = 0
        self.depth = -1  # of the latest event
        self.paused = False  # is the walk waiting for fuel?
        self.seconds = 0.0
        self.deadline = inf

    def burn(self) -> bool:
        """Use up one unit of fuel. If there is none, return False: the walk must pause."""
        if not self.fuel or self.interrupted:
            return False
        self.fuel -= 1
        return True

    def reach(self, depth: int) -> None:
        """Note that a state at this depth was visited."""
        if depth > self.max_depth:
            self.max_depth = depth


_COUNTERS = tuple(vars(Counters()))

if not TYPE_CHECKING and walks is not None:
    Counters = walks.Counters  # its twin, whose fields the walks in C can reach


class Meter(Counters):
    """What a walk and its driver share. It starts full, and with no budget.

    Anyone may read its fields, but only its own methods change them.
    """

    # These are class defaults, since setting each would add much to a Sudoku's few microseconds.
    granted = PLENTY  # all the fuel that has been given, less what was taken back
    max_dose = DOSE
    link: Link | None = None  # of the latest event that was recorded
    _frontier: Sized | None = None  # None stands for a stack as deep as the latest event
    _on_tick: Callable[[], None] | None = None
    _on_stop: Callable[[], None] | None = None
    _max_nodes: int | None = None
    _advice = ""
    _dose = 1  # the fuel between looks at the clock, which follows the cost of a node
    _fuelled_at = 0.0

    def __getstate__(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return vars(self), {name: getattr(self, name) for name in _COUNTERS}

    @property
    def visited(self) -> int:
        return self.granted - self.fuel - self.queued

    @property
    def stats(self) -> Stats:
        frontier = self.depth + 1 if self._frontier is None else len(self._frontier)
        return Stats(self.visited, self.solutions, self.max_depth, frontier, self.seconds)

    # What a walk calls.

    def defer(self) -> None:
        """Note that the last unit of fuel went on queueing a child, which is not yet a visit."""
        self.queued += 1

    def spend(self, nodes: int) -> None:
        """Use up the fuel that an engine has burnt, even if it was taken back in the meantime."""
        left = self.fuel - nodes
        if left < 0:
            self.granted -= left
            left = 0
        self.fuel = left

    def charge(self, nodes: int) -> Walk:
        """Pay for nodes that were visited ahead of the budget, pausing whenever fuel runs out."""
        while nodes > self.fuel:
            nodes, self.fuel = nodes - self.fuel, 0
            yield PAUSED
        self.fuel -= nodes

    def add_solutions(self, number: int = 1) -> None:
        self.solutions += number

    def set_solutions(self, number: int) -> None:
        self.solutions = number

    def is_late(self) -> bool:
        return self.deadline < inf and perf_counter() >= self.deadline

    def watch_frontier(self, frontier: Sized) -> None:
        """Report the length of this container as `Stats.frontier`."""
        self._frontier = frontier

    def set_max_dose(self, dose: int) -> None:
        """Limit the fuel between looks at the clock.

        An engine that pauses by itself takes `PLENTY`. What it leaves of that is taken back when
        a slower walk takes over.
        """
        self.max_dose = dose
        if self.fuel > dose and self._reads_the_clock():
            self.ration(dose)

    # What a driver calls.

    def restore(self, solutions: int, visited: int) -> None:
        """Count on from where a saved search had got to."""
        self.solutions = solutions
        self.granted += visited

    def set_budget(self, max_nodes: int | None, timeout: float | None) -> None:
        """Replace both limits, counted from now."""
        if isinstance(max_nodes, float):
            raise TypeError(f"max_nodes must be an integer, got {max_nodes!r}")
        if max_nodes is not None and operator.index(max_nodes) < 0:
            raise ValueError(f"max_nodes cannot be negative, got {max_nodes}")
        _check_timeout(timeout)
        self.drain()
        self._max_nodes = None if max_nodes is None else self.visited + max_nodes
        self._max_queued = max(max_nodes or 0, _WIDE)
        self._last_visited, self._queued_by_then = self.visited, self.queued
        self.deadline = inf if timeout is None else perf_counter() + timeout
        self._fuelled_at = 0.0

    def set_on_tick(self, function: Callable[[], None] | None) -> None:
        """Have a function called every few milliseconds while the walk runs."""
        self._on_tick = function
        self.drain()

    def set_on_stop(self, function: Callable[[], None]) -> None:
        """Have a function called when the budget runs out, or an exception ends the walk."""
        self._on_stop = function

    def set_advice(self, advice: str) -> None:
        """Add this to the message if the budget runs out before there is any solution."""
        self._advice = advice

    def stop(self) -> None:
        if self._on_stop:
            self._on_stop()

    def record(self, event: Event) -> None:
        """Note what the walk has just reported."""
        self.paused = event.kind is PAUSE
        self.link = event.link
        self.depth = event.depth

    def add_seconds(self, seconds: float) -> None:
        self.seconds += seconds

    def drain(self) -> None:
        """Take back the fuel, so that the walk pauses before its next state."""
        self.granted -= self.fuel
        self.fuel = 0

    def interrupt(self) -> None:
        """Make the walk pause soon. Unlike `drain`, this may be called from any thread."""
        if walks is None:  # There may be no GIL, and then two threads must not change the fuel.
            self.interrupted = True
        else:
            self.drain()

    def ration(self, fuel: int) -> None:
        """Take back any fuel beyond this much."""
        if self.fuel > fuel:
            self.granted -= self.fuel - fuel
            self.fuel = fuel

    def refuel(self, fuel: int = PLENTY) -> OutOfBudget | None:
        """Give a paused walk up to this much fuel, or return the reason why it gets none."""
        self.drain()
        self.interrupted = False
        if self._max_nodes is not None:
            if self.visited >= self._max_nodes or self._is_only_queueing():
                return self._spent("max_nodes")
            fuel = min(fuel, self._max_nodes - self.visited)
        if self._reads_the_clock():
            now = perf_counter()
            if now >= self.deadline:
                return self._spent("timeout")
            if self._on_tick:
                self._on_tick()
            fuel = min(fuel, self._next_dose(now))
        self.granted += fuel
        self.fuel = fuel
        self.paused = False
        return None

    def finish(self, walk: Walk) -> None:
        """Run a walk that only pauses to its end. After `OutOfBudget`, call this again."""
        began = perf_counter()
        spent = self.refuel() if self.paused else None
        while not spent and (pause := next(walk, None)):
            self.record(pause)
            spent = self.refuel()
        self.seconds += perf_counter() - began
        if spent:
            spent.stats = self.stats  # which now has the time
            raise spent

    def _reads_the_clock(self) -> bool:
        return self.deadline < inf or self._on_tick is not None

    def _is_only_queueing(self) -> bool:
        """Endless children can be queued for ever with no state visited, so that is limited too."""
        if self.visited != self._last_visited:
            self._last_visited, self._queued_by_then = self.visited, self.queued
        return self.queued - self._queued_by_then > self._max_queued

    def _next_dose(self, now: float) -> int:
        """The dose grows while it is used up within a tick, and shrinks when it is not."""
        most = self.max_dose if self.deadline < inf else max(self.max_dose, 1024)
        if now - self._fuelled_at < _TICK:
            self._dose = min(2 * self._dose, most)
        elif most < PLENTY:  # an engine that pauses by itself would only be slowed by less
            self._dose = max(min(self._dose // 8, most), 1)
        self._fuelled_at = now
        return self._dose

    def _spent(self, limit: str) -> OutOfBudget:
        self.stop()
        message = f"{limit} ran out after {self.visited:,} nodes"
        if self._advice and not self.solutions:
            message += f"; {self._advice}"
        return OutOfBudget(message, stats=self.stats)


def countdown(timeout: float | None) -> Callable[[], float | None]:
    """A function that gives the time left, so that several searches share one deadline."""
    _check_timeout(timeout)
    began = perf_counter()
    return lambda: None if timeout is None else max(0, began + timeout - perf_counter())


def _check_timeout(timeout: float | None) -> None:
    if timeout is not None and not timeout >= 0:
        raise ValueError(f"timeout must be zero or more seconds, got {timeout}")
