"""How far a search has come, judged by random probes of its tree."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, count
from random import Random
from time import perf_counter
from typing import Self

from lazytree._core.spec import spec_of
from lazytree._support.bar import Bar
from lazytree.scale._estimate import probe

_PROBING = 0.015  # the share of the time that goes on estimating what is left


class Progress:
    """A bar for one search. If it is `lasting`, its last state stays on the screen.

    Give the `problem` only if all of its tree is searched depth first: probes tell that size.
    """

    def __init__(
        self, problem: object, *, shown: bool, lasting: bool = False, limit: int | None = None
    ) -> None:
        self.bar, self._problem, self._lasting = Bar(shown), problem, lasting and shown
        self._by_solutions = False
        self._steps: Iterator[tuple[int, int] | None] | None = None
        self._probes, self._sums, self._probing = 0, (0, 0), 0.0
        self._first: tuple[int, int] | None = None
        self._now, self._limit = (0, 0), limit

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if self._lasting:
            self.bar.draw(None if error else 1, None if error else 0, self._text())
        self.bar.clear(keep=self._lasting)

    def update(self, nodes: int, solutions: int, sharing: bool = False) -> None:
        self._now = nodes, solutions
        self._first = self._first or self._now
        if self._now == self._first or not self.bar.due():
            return
        if sharing:  # probes tell the size of the whole tree, which is then no guide
            self.bar.draw(None, None, self._text())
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
        found = f"{solutions:,}" if solutions < 10**15 else f"{Decimal(solutions):.3e}"
        return f"{found} solutions  {rate:,.0f} nodes/s"

    def _probe(self, allowance: float) -> None:
        if self._problem is None:
            return
        began = perf_counter()
        if self._steps is None:
            spec, random = spec_of(self._problem), Random(0)
            # A counter has nodes of its own, which probes say nothing about.
            self._by_solutions = spec.counter is not None
            self._steps = chain.from_iterable(probe(spec, random) for _ in count())
        while self._probing + perf_counter() - began < allowance:
            if result := next(self._steps):
                self._probes += 1
                self._sums = self._sums[0] + result[0], self._sums[1] + result[1]
        self._probing += perf_counter() - began
