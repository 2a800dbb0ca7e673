"""A search's counters, clock and budget: what decides how much fuel a walk gets."""

import operator
from collections.abc import Callable, Sized
from math import inf
from time import perf_counter
from typing import Any, NamedTuple

from lazytree._core.walk import PAUSE, PAUSED, Event, Walk

PLENTY = 2**30 - 1  # the largest integer that CPython holds in one digit
NO_LIMIT = 2**200  # more solutions than any walk will count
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


class Meter:
    """What a walk and its driver share. It starts full, and with no budget."""

    # What hot loops read is in slots, which is quicker to read. The rest has class defaults,
    # which are quicker to make: a Sudoku is solved in the time of fifty assignments.
    __slots__ = (
        "__dict__",
        "cost",
        "deadline",
        "event",
        "fuel",
        "max_depth",
        "queued",
        "seconds",
        "solutions",
    )
    granted = PLENTY
    frontier: Sized | None = None  # None: a stack as deep as the latest event
    max_dose = 64  # bounds the overshoot when nodes suddenly get slow; C pauses by itself
    on_tick: Callable[[], None] | None = None  # called every few milliseconds
    on_stop: Callable[[], None] | None = None  # called when the budget runs out
    traceable = True  # False if the walk has no links to give, and no cursor that has
    _max_nodes: int | None = None
    _dose = 1  # fuel between looks at the clock; it follows the cost of a node
    _fuelled = 0.0

    def __init__(self) -> None:
        self.fuel, self.deadline = PLENTY, inf
        self.queued = 0  # fuel burnt on children that were pulled, to be visited later
        self.solutions = self.max_depth = 0
        self.event: Event | None = None  # the latest
        self.cost: Any = None  # of the latest solution's path, if the walk keeps count
        self.seconds = 0.0

    @property
    def visited(self) -> int:
        return self.granted - self.fuel - self.queued

    @property
    def stats(self) -> Stats:
        depth = self.event[3] if self.event else -1
        frontier = depth + 1 if self.frontier is None else len(self.frontier)
        return Stats(self.visited, self.solutions, self.max_depth, frontier, self.seconds)

    def set_budget(self, max_nodes: int | None, timeout: float | None) -> None:
        """Replace both limits, counted from now."""
        if isinstance(max_nodes, float):
            raise TypeError(f"max_nodes must be an integer, got {max_nodes!r}")
        if max_nodes is not None and operator.index(max_nodes) < 0:
            raise ValueError(f"max_nodes cannot be negative, got {max_nodes}")
        _check_timeout(timeout)
        self.drain()
        self._max_nodes = None if max_nodes is None else self.visited + max_nodes
        self.deadline = inf if timeout is None else perf_counter() + timeout
        self._max_queued = max(max_nodes or 0, _WIDE)
        self._last_visit = self.visited, self.queued
        self._fuelled = 0.0

    def drain(self) -> None:
        """Take back the fuel, so that the walk pauses before its next state."""
        self.granted -= self.fuel
        self.fuel = 0

    def refuel(self, fuel: int = PLENTY) -> OutOfBudget | None:
        """Give a paused walk up to this much fuel, or return the reason why it gets none."""
        self.drain()
        if self._max_nodes is not None:
            if (visited := self.visited) != self._last_visit[0]:
                self._last_visit = visited, self.queued
            # Endless children can be queued for ever with no state visited.
            if visited >= self._max_nodes or self.queued - self._last_visit[1] > self._max_queued:
                return self._spent("max_nodes")
            fuel = min(fuel, self._max_nodes - visited)
        if self.deadline < inf or self.on_tick:
            if (now := perf_counter()) >= self.deadline:
                return self._spent("timeout")
            if self.on_tick:
                self.on_tick()
            most = self.max_dose if self.deadline < inf else max(self.max_dose, 1024)
            quick = now - self._fuelled < _TICK
            if quick:
                self._dose = min(2 * self._dose, most)
            elif most < PLENTY:  # C needs no smaller dose, and its count would be slower for one
                self._dose = self._dose // 8 or 1
            self._fuelled = now
            fuel = min(fuel, self._dose, most)
        self.fuel = fuel
        self.granted += fuel
        return None

    def charge(self, nodes: int) -> Walk:
        """Pay for nodes that were visited ahead of the budget, pausing whenever fuel runs out."""
        while nodes > self.fuel:
            nodes, self.fuel = nodes - self.fuel, 0
            yield PAUSED
        self.fuel -= nodes

    def finish(self, walk: Walk) -> None:
        """Run a walk that only pauses to its end. After `OutOfBudget`, call this again."""
        began = perf_counter()
        spent = self.refuel() if self.event and self.event[0] is PAUSE else None
        for self.event in () if spent else walk:
            if spent := self.refuel():
                break
        self.seconds += perf_counter() - began
        if spent:
            spent.stats = self.stats  # with its time
            raise spent

    def _spent(self, limit: str) -> OutOfBudget:
        if self.on_stop:
            self.on_stop()
        return OutOfBudget(f"{limit} ran out after {self.visited:,} nodes", stats=self.stats)


def countdown(timeout: float | None) -> Callable[[], float | None]:
    """A function that gives the time left, so that several searches share one deadline."""
    _check_timeout(timeout)
    began = perf_counter()
    return lambda: timeout and max(0, began + timeout - perf_counter())


def _check_timeout(timeout: float | None) -> None:
    if timeout is not None and not timeout >= 0:
        raise ValueError(f"timeout must be zero or more seconds, got {timeout}")
