"""Indexing a tree whose model can compute where each solution is, as a counted `CSP` can."""

from collections.abc import Generator
from typing import Protocol

from lazytree._core.cursors import cursor_at
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.walk import PAUSE, SOLUTION, Event, Position, Walk
from lazytree.space._attempt import Work, paid
from lazytree.space._pausing import answer, fuelled

_PATIENCE = 10_000  # nodes that a cursor may visit between two solutions


class Ranking(Protocol):
    """A ranking of the solutions in the tree's order, and its inverse."""

    @property
    def size(self) -> int: ...
    def rank(self, position: Position) -> Work[int]: ...
    def unrank(self, n: int) -> Work[Position]: ...


class Ranked:
    """The `Index` of such a tree. A cursor makes the solutions, from the position of the first."""

    shares = True

    def __init__(self, spec: Spec, meter: Meter, ranking: Ranking) -> None:
        self._tree, self._meter, self._ranking = spec, meter, ranking
        self.size = ranking.size

    def walk(self, skip: int | None, traced: bool) -> Walk:
        found = self.size if skip is None else skip
        while found < self.size:
            position = yield from paid(self._ranking.unrank(found), self._meter)
            found = yield from self._listing(position, found, traced)
        self._meter.set_solutions(self.size)

    def rank(self, position: Position) -> Walk:
        yield answer((yield from paid(self._ranking.rank(position), self._meter)))

    def _listing(self, start: Position, found: int, traced: bool) -> Generator[Event, None, int]:
        """List solutions for as long as they lie close together. Return the number reached."""
        # A stretch with no solution may be vast, and `unrank` steps over it.
        meter, first = self._meter, found
        cursor = cursor_at(self._tree, meter, start)
        walk = (cursor.traced(self._tree) if traced else cursor).run()
        barren = 0  # nodes since the latest solution
        while found < self.size and (found == first or barren < _PATIENCE):
            yield from fuelled(meter)
            meter.ration(_PATIENCE)
            before = meter.visited
            event = next(walk)
            barren += meter.visited - before
            if event.kind is SOLUTION:
                meter.set_solutions(found)
                found, barren = found + 1, 0
            if event.kind is SOLUTION or event.kind is PAUSE:
                yield event
        return found
