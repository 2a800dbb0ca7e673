"""A bar on stderr, with the rate and the time left."""

import shutil
import sys
from collections.abc import Callable, Iterator
from itertools import chain, count
from math import inf
from random import Random
from time import perf_counter
from typing import Any, Self, TypeVar

from lazytree.scale._estimate import probe
from lazytree.search import OutOfBudget, Search
from lazytree.strategies._depth_first import DepthFirst

T = TypeVar("T")

DELAY = 1.0  # seconds before a bar appears
_PROBING = 0.015  # the share of the time that goes on estimating what is left


class Bar:
    """One line that is redrawn on a terminal; elsewhere, a new line now and then."""

    def __init__(self, shown: bool) -> None:
        self.began, self._drawn = perf_counter(), False
        self._next = self.began + DELAY if shown else inf

    def due(self) -> bool:
        return perf_counter() >= self._next

    def draw(self, share: float | None, left: float | None, text: str) -> None:
        if share is not None:
            text = f"[{'#' * int(20 * share):.<20}] {share:4.0%}  {text}"
        if left is not None:
            text += f"  {_duration(left)} left"
        if sys.stderr.isatty():
            text, self._drawn = f"\r{text[: shutil.get_terminal_size().columns - 1]}\x1b[K", True
        print(text, end="" if self._drawn else "\n", file=sys.stderr, flush=True)
        self._next = perf_counter() + (0.1 if self._drawn else 10)

    def advance(self, done: int, total: int | None, text: str) -> None:
        share = min(done / total, 1) if total else None
        self.draw(share, share and (perf_counter() - self.began) * (1 / share - 1), text)

    def clear(self) -> None:
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._drawn = False


def _duration(seconds: float) -> str:
    for unit, size in [("years", 31_557_600), ("days", 86_400), ("h", 3600), ("min", 60)]:
        if seconds >= 2 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.0f} s"


class Progress:
    """A bar for one search. If it is `lasting`, its last state stays on the screen."""

    def __init__(
        self,
        search: Search[Any],
        *,
        shown: bool,
        lasting: bool = False,
        whole: bool = True,
        limit: int | None = None,
    ) -> None:
        self.bar, self._search, self._lasting = Bar(shown), search, lasting and shown
        # Only a depth-first search of the whole tree has a size that probes can tell.
        self._sized = whole and isinstance(search, DepthFirst)
        self._steps: Iterator[tuple[int, int] | None] | None = None
        self._probes, self._sums, self._probing = 0, (0, 0), 0.0
        self._first: tuple[int, int] | None = None
        self._now, self._by_solutions, self._limit = (0, 0), False, limit

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self.bar.clear()
        if self._lasting:
            self.bar.draw(None if error else 1, None if error else 0, self._text())
            print(end="\n" * sys.stderr.isatty(), file=sys.stderr)

    def patiently(
        self, action: Callable[[], T], timeout: float | None, max_nodes: int | None = None
    ) -> T:
        """Run an action of the search in slices, under a budget that began with this bar."""
        search = self._search
        search._max_dose = max(search._max_dose, 1024 * (timeout is None))
        deadline = inf if timeout is None else self.bar.began + timeout
        self._first = self._first or (0, 0)
        # The 9×9 twin counts nodes of its own, which probes of the tree say nothing about.
        self._by_solutions = hasattr(getattr(search, "_problem", None), "_rules")
        while True:
            nodes = None if max_nodes is None else max_nodes - search._visited()
            search.set_budget(max_nodes=nodes, timeout=max(0, min(0.1, deadline - perf_counter())))
            try:
                return action()
            except OutOfBudget:
                if search._failure or perf_counter() >= deadline or search._visited() == max_nodes:
                    raise
            finally:
                self.update(search._visited(), search._meter.solutions)

    def update(self, nodes: int, solutions: int) -> None:
        self._now = nodes, solutions
        self._first = self._first or self._now
        if not self.bar.due():
            return
        elapsed = perf_counter() - self.bar.began
        self._probe(elapsed * _PROBING)
        totals = [total // (self._probes or 1) for total in self._sums]
        limited = self._limit is not None and self._limit < totals[1]
        done, first, total = (
            pair[limited or self._by_solutions] for pair in (self._now, self._first, totals)
        )
        total = self._limit if limited and self._limit else total
        if first < done < total < 1e300:
            self.bar.draw(done / total, (total - done) / (done - first) * elapsed, self._text())
        else:
            self.bar.draw(None, None, self._text())

    def _text(self) -> str:
        nodes, solutions = self._now
        rate = (nodes - (self._first or self._now)[0]) / (perf_counter() - self.bar.began)
        return f"{solutions:,} solutions  {rate:,.0f} nodes/s"

    def _probe(self, allowance: float) -> None:
        if not isinstance(self._search, DepthFirst) or not self._sized:
            return
        began = perf_counter()
        if self._steps is None:
            tree, random = self._search._searched(), Random(0)
            self._steps = chain.from_iterable(probe(tree, random) for _ in count())
        while self._probing + perf_counter() - began < allowance:
            if result := next(self._steps):
                self._probes += 1
                self._sums = self._sums[0] + result[0], self._sums[1] + result[1]
        self._probing += perf_counter() - began
