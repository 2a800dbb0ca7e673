"""How far a search has come, judged by random probes of its tree."""

import sys
from collections.abc import Callable, Iterator
from itertools import chain, count
from math import inf
from random import Random
from time import perf_counter
from typing import Any, Self, TypeVar

from lazytree._bar import Bar
from lazytree._native import twins
from lazytree.scale._estimate import probe
from lazytree.search import OutOfBudget, Search
from lazytree.strategies._depth_first import DepthFirst

T = TypeVar("T")

_PROBING = 0.015  # the share of the time that goes on estimating what is left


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
        self._by_solutions = False
        self._steps: Iterator[tuple[int, int] | None] | None = None
        self._probes, self._sums, self._probing = 0, (0, 0), 0.0
        self._first: tuple[int, int] | None = None
        self._now, self._limit = (0, 0), limit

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
            # The 9×9 twin counts nodes of its own, which probes say nothing about.
            self._by_solutions = bool(twins and tree._bulk)
            self._steps = chain.from_iterable(probe(tree, random) for _ in count())
        while self._probing + perf_counter() - began < allowance:
            if result := next(self._steps):
                self._probes += 1
                self._sums = self._sums[0] + result[0], self._sums[1] + result[1]
        self._probing += perf_counter() - began
