"""Counting with no key: a cursor counts up to the solution that is wanted, and stops there.

On the way it leaves bookmarks, so that a later request starts from the nearest one.
"""

from bisect import bisect, insort
from collections.abc import Callable

from lazytree._core.cursors import cursor_at
from lazytree._core.meter import NO_LIMIT, Meter
from lazytree._core.spec import Cursor, Spec
from lazytree._core.walk import PAUSE, PAUSED, SOLUTION, Position, Walk

_NEAREST = 64  # nodes between bookmarks, at least
_SPACING = 32  # and otherwise, one part in this many of the nodes that the cursor has visited
_ROOM = 2**18  # for bookmarks, as the sum of their lengths


class Plain:
    """The `Index` of a tree with no key."""

    shares = False

    def __init__(self, spec: Spec, meter: Meter) -> None:
        self._tree, self._meter = spec, meter
        self.size: int | None = None
        # For a number of solutions, the last known position that has just so many before it.
        self._bookmarks: dict[int, Position | None] = {0: ()}
        self._numbers, self._stored = [0], 0  # its keys in order, and its length

    def walk(self, skip: int | None, traced: bool) -> Walk:
        spec, meter = self._tree, self._meter
        if skip is None and spec.counter:
            own = _empty_meter()
            yield from self._fuelled(spec.counter(own, NO_LIMIT), own, 0, None)
            self.size = meter.solutions = own.solutions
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
                if event[0] is SOLUTION:
                    found, own.solutions = found + 1, own.solutions + 1
                    if found in self._bookmarks:  # no solution lies between here and there
                        break
            else:
                self._mark(found, None)
        self.size = meter.solutions = found

    def _open(self, found: int) -> tuple[Cursor, Meter]:
        own = _empty_meter()
        return cursor_at(self._tree, own, self._bookmarks[found]), own

    def _fuelled(
        self, walk: Walk, own: Meter, before: int, position: Callable[[], Position | None] | None
    ) -> Walk:
        """Run a walk on its own meter, at the expense of ours, which other walks share."""
        meter, paid, due = self._meter, 0, _NEAREST
        while True:
            own.drain()
            own.fuel = min(meter.fuel, max(due - paid, 1))
            own.granted += own.fuel
            event = next(walk, None)
            meter.max_depth = max(meter.max_depth, own.max_depth)
            meter.max_dose = own.max_dose
            meter.solutions = before + own.solutions
            yield from meter.charge(own.visited - paid)
            paid = own.visited
            if event is None:
                return
            if event[0] is SOLUTION:
                meter.solutions = before + own.solutions
                yield event
            elif event[0] is PAUSE:
                if paid >= due:
                    due = paid + max(paid // _SPACING, _NEAREST)
                    if position:
                        self._mark(before + own.solutions, position())
                yield PAUSED
                while not meter.fuel:
                    yield PAUSED

    def _mark(self, found: int, position: Position | None) -> None:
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


def _empty_meter() -> Meter:
    meter = Meter()
    meter.drain()
    return meter
