"""A span of a depth-first search: run it for a while, and split what remains."""

from collections.abc import Sequence
from itertools import chain, count, islice, pairwise, repeat
from math import inf
from time import perf_counter
from typing import Any, NamedTuple

from more_itertools import locate

from lazytree._core.cursors import cursor_at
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
    marks: tuple[Position, ...] = ()  # the positions of some solutions
    max_depth: int = 0  # since the ledger was read


class Outcome(NamedTuple):
    solutions: int = 0
    nodes: int = 0
    max_depth: int = 0
    position: Position | None = None  # where the run stopped short; None if the span is finished
    found: Sequence[tuple[int, Any]] = ()  # unless counting: each solution, after how many nodes
    marks: Sequence[Position] = ()  # if counting: the positions of some solutions
    error: Exception | None = None


def require_positions(tree: Spec) -> Spec:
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
    """Count up to `quota` solutions, or without one gather a batch of them."""
    meter, began = Meter(), perf_counter()
    cursor = cursor_at(tree, meter, *span)
    meter.set_max_dose(max(meter.max_dose, 1024))  # a late slice costs less than a busy clock
    marks: list[Position] = []
    if quota is None:
        walk = cursor.run()
    elif tree.model and tree.model.known_by_data:  # so it needs no marks
        walk = cursor.count(quota)
    else:
        walk = _marking(cursor, meter, quota, marks)
    search: Search[Any] = Search(tree, meter, walk, max_nodes=0)
    found: list[tuple[int, Any]] = []
    try:
        for turn in count():  # the first only seeks the start
            try:  # a walk that counts yields no solution
                found += ((meter.visited, each) for each in islice(search, BATCH))
                break
            except OutOfBudget:
                if search.status == "broken":
                    raise
            # One node may take longer than a slice, and the next run would begin it again.
            if turn and (meter.visited or max_nodes == 0 or perf_counter() >= deadline):
                break
            # In a deep tree, so may the seeking.
            meter.set_budget(max_nodes, max(seconds, 0 if turn else 5 * (perf_counter() - began)))
    except Exception as error:
        return Outcome(meter.solutions, meter.visited, meter.max_depth, None, found, error=error)
    return Outcome(meter.solutions, meter.visited, meter.max_depth, cursor.position(), found, marks)


def _marking(cursor: Cursor, meter: Meter, quota: int, marks: list[Position]) -> Walk:
    """As `cursor.count`, and note where solutions lie: each of the first, then ever fewer."""
    due = 1
    for event in cursor.run():
        if event.kind is PAUSE:
            yield event
        elif event.kind is SOLUTION:
            meter.add_solutions()
            if meter.solutions >= due:
                due = min(due + 1 + due // 32, quota)
                if len(marks) * event.depth < _MARKED:
                    marks.append((cursor.position() or ())[:-1])  # the cursor is at its first child
                if meter.solutions >= quota:
                    return


def split(span: Span, position: Position, wanted: int, runs: int = 1) -> list[Span]:
    """Cut what remains of a span, from `position` on, into spans in their serial order.

    Siblings go in up to `wanted` strides, each as long as some `runs` like the one just made.
    """
    floor = len(span.stop) - 1 if span.stop else 0
    # The run got through whole subtrees from this level down, so those are not worth a cut.
    gains = [
        now - before for now, before in zip(position, chain(span.start, repeat(0)), strict=False)
    ]
    small = next(locate(gains), len(position))
    levels = {floor + offset for offset in [0, *(2**i for i in range(len(position).bit_length()))]}
    cuts = {(*position[:level], position[level] + 1) for level in levels if level < small} - {
        span.stop
    }
    if not cuts and small < len(position):
        # No one knows how many siblings are left: guess at a few times as many as have gone.
        first, stride = position[small] + 1, gains[small] * runs
        cuts = {(*position[:small], index) for index in range(first, 3 * first, stride)[:wanted]}
    inside = sorted(cut for cut in cuts if span.stop is None or cut < span.stop)
    ends: list[Any] = [position, *inside, span.stop]
    return [Span(*pair) for pair in pairwise(ends)]
