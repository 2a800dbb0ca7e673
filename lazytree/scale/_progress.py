"""How far a search has come, judged by random probes of its tree."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, count
from random import Random
from time import perf_counter
from typing import Self

from lazytree._core.spec import spec_of
from lazytree._support.bar import Bar
from lazytree.scale._estimate import Size, probe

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
        self._limit = limit
        self._first: Size | None = None  # at the first update; a resumed count does not begin at 0
        self._now = Size(0, 0)
        self._steps: Iterator[Size | None] | None = None  # of one probe after another
        self._probes, self._sums = 0, Size(0, 0)
        self._seconds_probing = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if self._lasting and error:
            self.bar.draw(None, None, self._text())
        elif self._lasting:
            self.bar.draw(1, 0, self._text())
        self.bar.clear(keep=self._lasting)

    def update(self, nodes: int, solutions: int, sharing: bool = False) -> None:
        self._now = Size(nodes, solutions)
        self._first = self._first or self._now
        if self._now == self._first or not self.bar.due():
            return
        if sharing:  # probes tell the size of the whole tree, which is then no guide
            self.bar.draw(None, None, self._text())
            return
        elapsed = perf_counter() - self.bar.began
        self._probe(elapsed * _PROBING)
        first, done, total = self._measure(self._first)
        if first < done < total < 1e300:
            seconds_left = (total - done) / (done - first) * elapsed
            self.bar.draw(done / total, seconds_left, self._text())
        else:
            self.bar.draw(None, None, self._text())

    def _measure(self, first: Size) -> tuple[int, int, int]:
        """The work done at first, by now, and at the end, all in nodes or all in solutions."""
        whole = Size(*(total // max(self._probes, 1) for total in self._sums))
        if self._limit is not None and self._limit < whole.solutions:
            return first.solutions, self._now.solutions, self._limit
        if self._by_solutions:
            return first.solutions, self._now.solutions, whole.solutions
        return first.nodes, self._now.nodes, whole.nodes

    def _text(self) -> str:
        nodes, solutions = self._now
        first = self._first or self._now
        rate = (nodes - first.nodes) / (perf_counter() - self.bar.began)
        found = f"{solutions:,}" if solutions < 10**15 else f"{Decimal(solutions):.3e}"
        return f"{found} solutions  {rate:,.0f} nodes/s"

    def _probe(self, allowance: float) -> None:
        """Go on probing until that has taken so many seconds in all."""
        if self._problem is None:
            return
        began = perf_counter()
        if self._steps is None:
            spec, random = spec_of(self._problem), Random(0)
            # A counter has nodes of its own, which probes say nothing about.
            self._by_solutions = spec.counter is not None
            self._steps = chain.from_iterable(probe(spec, random) for _ in count())
        while self._seconds_probing + perf_counter() - began < allowance:
            if guess := next(self._steps):
                self._probes += 1
                nodes, solutions = self._sums
                self._sums = Size(nodes + guess.nodes, solutions + guess.solutions)
        self._seconds_probing += perf_counter() - began
