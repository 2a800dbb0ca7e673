"""Counting with no key: a cursor counts up to the solution that is wanted, and stops there.

On the way it leaves bookmarks, so that a later request starts from the nearest one.
"""

from bisect import bisect, insort
from collections.abc import Callable

from lazytree._core.cursors import cursor_at
from lazytree._core.meter import NO_LIMIT, Meter
from lazytree._core.spec import Cursor, Spec
from lazytree._core.walk import PAUSE, PAUSED, SOLUTION, Position, Walk
from lazytree.space._pausing import answer, fuelled

_NEAREST = 64  # Bookmarks lie at least this many nodes apart.
_SPACING = 32  # Further on, they lie apart by this fraction of the nodes that have been visited.
_ROOM = 2**18  # When their lengths add up to more than this, every other one is dropped.


class Plain:
    """The `Index` of a tree with no key."""

    shares = False

    def __init__(self, spec: Spec, meter: Meter) -> None:
        self._tree, self._meter = spec, meter
        self.size: int | None = None
        # For a number of solutions, the last known position that has just so many before it.
        self._bookmarks: dict[int, Position | None] = {0: ()}
        self._numbers = [0]  # the keys of the bookmarks, in order
        self._stored = 0  # the sum of their lengths

    def walk(self, skip: int | None, traced: bool) -> Walk:
        """Count on from the nearest bookmark to the first solution that is wanted, and list."""
        spec = self._tree
        if skip is None and spec.counter:
            own = _empty_meter()
            yield from self._fuelled(spec.counter(own, NO_LIMIT), own, 0, None)
            self._finish(own.solutions)
            return
        wanted = NO_LIMIT if skip is None else skip
        found = self._numbers[bisect(self._numbers, wanted) - 1]
        if found < wanted:
            cursor, own = self._open(found)
            counting = cursor.count(min(wanted - found, NO_LIMIT))
            yield from self._fuelled(counting, own, found, cursor.position)
            found += own.solutions
            self._mark(found, cursor.position() if found == wanted else None)
        while self._bookmarks[found] is not None:
            cursor, own = self._open(found)
            cursor = cursor.traced(spec) if traced else cursor
            for event in self._fuelled(cursor.run(), own, found, None):
                yield event
                if event.kind is SOLUTION:
                    found += 1
                    own.add_solutions()
                    if found in self._bookmarks:  # no solution lies between here and there
                        break
            else:
                self._mark(found, None)
        self._finish(found)

    def rank(self, position: Position) -> Walk:
        """Count until the position is passed, and then list from the last bookmark before it."""
        found = self._nearest(position)
        cursor, own = self._open(found)
        for pause in self._fuelled(cursor.count(NO_LIMIT), own, found, cursor.position):
            if _is_past(cursor.position(), position):
                break
            yield pause
        found = self._nearest(position)
        cursor, own = self._open(found)
        for event in self._fuelled(cursor.run(), own, found, None):
            if event.kind is PAUSE:
                yield event
            elif _is_past(cursor.position(), position):
                break
            else:
                own.add_solutions()
        yield answer(found + own.solutions)

    def _finish(self, size: int) -> None:
        self.size = size
        self._meter.set_solutions(size)

    def _nearest(self, position: Position) -> int:
        """The number of the last bookmark that is not past a position."""
        numbers, bookmarks = self._numbers, self._bookmarks
        return numbers[bisect(numbers, False, key=lambda n: _is_past(bookmarks[n], position)) - 1]

    def _open(self, found: int) -> tuple[Cursor, Meter]:
        own = _empty_meter()
        return cursor_at(self._tree, own, self._bookmarks[found]), own

    def _fuelled(
        self, walk: Walk, own: Meter, before: int, position: Callable[[], Position | None] | None
    ) -> Walk:
        """Run a walk on its own meter, at the expense of ours, which other walks share.

        It starts after `before` solutions. Given a way to ask its `position`, it leaves bookmarks.
        """
        meter, paid, due = self._meter, 0, _NEAREST
        while True:
            own.refuel(min(meter.fuel, max(due - paid, 1)))
            event = next(walk, None)
            meter.reach(own.max_depth)
            meter.set_solutions(before + own.solutions)
            yield from meter.charge(own.visited - paid)
            paid = own.visited
            meter.set_max_dose(own.max_dose)
            if event is None:
                return
            if event.kind is SOLUTION:
                meter.set_solutions(before + own.solutions)
                yield event
            elif event.kind is PAUSE:
                if paid >= due:
                    due = paid + max(paid // _SPACING, _NEAREST)
                    if position:
                        self._mark(before + own.solutions, position())
                yield PAUSED
                yield from fuelled(meter)

    def _mark(self, found: int, position: Position | None) -> None:
        """Keep a position that has `found` solutions before it. None is the end of the tree."""
        bookmarks, numbers = self._bookmarks, self._numbers
        if self._stored > _ROOM:
            del numbers[1::2]
            self._bookmarks = bookmarks = {n: bookmarks[n] for n in numbers}
            self._stored = sum(len(each or ()) for each in bookmarks.values())
        if found not in bookmarks:
            insort(numbers, found)
        old = bookmarks.setdefault(found, ())
        if old is not None and (position is None or position > old):
            bookmarks[found] = position
            self._stored += len(position or ()) - len(old)


def _is_past(reached: Position | None, position: Position) -> bool:
    return reached is None or reached > position


def _empty_meter() -> Meter:
    meter = Meter()
    meter.drain()
    return meter
