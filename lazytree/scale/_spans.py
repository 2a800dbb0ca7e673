"""A span of a depth-first search: run it for a while, and split what remains."""

from collections.abc import Sequence
from itertools import chain, islice, pairwise, repeat, starmap
from math import inf
from time import perf_counter
from typing import Any, NamedTuple

from more_itertools import locate

from lazytree._core.cursors import CompiledCursor, cursor_at
from lazytree._core.meter import Meter
from lazytree._core.spec import Cursor, Spec
from lazytree._core.walk import PAUSE, SOLUTION, Position, Walk
from lazytree.search import OutOfBudget, Search

BATCH = 4096  # solutions that one run hands back, at most
_MARKED = 5000  # indices in all the marks of one run, which matters in a deep tree


class Span(NamedTuple):
    """The positions from `start` up to `stop`, whose parent is an ancestor of `start`."""

    start: Position = ()
    stop: Position | None = None  # None: to the end of the tree


class Ledger(NamedTuple):
    """What has been counted, and the spans that hold all the rest."""

    solutions: int = 0
    nodes: int = 0
    pending: tuple[Span, ...] = (Span(),)
    marks: tuple[Position, ...] = ()  # the positions of some solutions, at which witnesses start
    max_depth: int = 0  # since the ledger was read


class Outcome(NamedTuple):
    """What one run of a span did."""

    solutions: int = 0
    nodes: int = 0
    max_depth: int = 0
    position: Position | None = None  # where the run stopped short; None if the span is finished
    found: Sequence[tuple[int, Any]] = ()  # unless counting: each solution, after how many nodes
    marks: Sequence[Position] = ()  # if counting: the positions of some solutions
    error: Exception | None = None


def require_positions(tree: Spec) -> Spec:
    """Return the tree, if a search of it can begin at any position."""
    if tree.key is not None:
        raise ValueError(
            "a tree with key= cannot be estimated, split or saved: "
            "what counts as a duplicate depends on all that went before"
        )
    return tree


def run(
    tree: Spec,
    span: Span,
    seconds: float,
    quota: int | None,
    max_nodes: int | None,
    deadline: float = inf,
) -> Outcome:
    """Run for about so many seconds, counting up to `quota` solutions.

    Without a quota, gather a batch of the solutions themselves.
    """
    meter, began = Meter(), perf_counter()
    cursor = cursor_at(tree, meter, *span)
    meter.set_max_dose(max(meter.max_dose, 1024))  # a slice may end late, so the clock is read less
    marks: list[Position] = []
    if quota is None:
        walk = cursor.run()
    elif tree.model and tree.model.known_by_data:  # so it needs no marks
        walk = cursor.count(quota)
    else:
        walk = _marking(cursor, meter, quota, marks)
    search: Search[Any] = Search(tree, meter, walk, max_nodes=0)
    found: list[tuple[int, Any]] = []

    def is_cut_short() -> bool:
        """Use up the budget. A walk that counts yields no solution."""
        try:
            for solution in islice(search, BATCH):
                found.append((meter.visited, solution))
        except OutOfBudget:
            if search.status == "broken":  # it came from the user's own function
                raise
            return True
        return False

    try:
        # With no nodes allowed, this call only replays the path to the start of the span.
        if is_cut_short():
            # That is slow in a deep tree, so the run lasts at least five times as long.
            seeking = perf_counter() - began
            meter.set_budget(max_nodes, max(seconds, 5 * seeking))
            # Go on until one node is done, since the next run would have to begin it again.
            while is_cut_short() and not (meter.visited or max_nodes == 0):
                if perf_counter() >= deadline:
                    break
                meter.set_budget(max_nodes, seconds)
    except Exception as error:
        return Outcome(meter.solutions, meter.visited, meter.max_depth, None, found, error=error)
    return Outcome(meter.solutions, meter.visited, meter.max_depth, cursor.position(), found, marks)


def _marking(cursor: Cursor, meter: Meter, quota: int, marks: list[Position]) -> Walk:
    """Count as `cursor.count` does, and record the positions of ever fewer of the solutions."""
    due = 1
    for event in cursor.run():
        if event.kind is PAUSE:
            yield event
        elif event.kind is SOLUTION:
            meter.add_solutions()
            if meter.solutions >= quota or meter.solutions >= due:
                due += 1 + due // 32
                if len(marks) * event.depth < _MARKED:
                    first_child = cursor.position() or ()
                    marks.append(first_child[:-1])
            if meter.solutions >= quota:
                return
            if isinstance(cursor, CompiledCursor):
                # Its count goes on with the same walk, and passes solutions without an event each.
                yield from cursor.count(min(due, quota) - 1)


def split(span: Span, position: Position, wanted: int, runs: int = 1) -> list[Span]:
    """Cut what remains of a span, from `position` on, into spans in their serial order.

    The cuts come after the position's ancestors that lie 0, 1, 2, 4... levels below the top of the
    span, and that the last run never left. If there are none, up to `wanted` cuts come among the
    siblings at the shallowest level that advanced. They are `runs` times that advance apart.
    """
    start = chain(span.start, repeat(0))
    passed = [now - before for now, before in zip(position, start, strict=False)]
    # From this depth down the run got through whole subtrees, so those are not worth a cut.
    shallowest_moved = next(locate(passed), len(position))
    top = len(span.stop) - 1 if span.stop else 0
    offsets = [0, *(2**power for power in range(len(position).bit_length()))]
    depths = [top + offset for offset in offsets if top + offset < shallowest_moved]
    cuts = {(*position[:depth], position[depth] + 1) for depth in depths}
    cuts.discard(span.stop)
    if not cuts and shallowest_moved < len(position):
        # No one knows how many siblings are left, so allow for twice as many as have gone.
        parent, first = position[:shallowest_moved], position[shallowest_moved] + 1
        indices = range(first, 3 * first, passed[shallowest_moved] * runs)
        cuts = {(*parent, index) for index in indices[:wanted]}
    starts = [position, *sorted(cut for cut in cuts if span.stop is None or cut < span.stop)]
    return [*starmap(Span, pairwise(starts)), Span(starts[-1], span.stop)]
