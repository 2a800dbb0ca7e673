"""A span of a depth-first search: run it for a while, and split what remains."""

from itertools import chain, islice, pairwise, repeat
from time import perf_counter
from typing import Any, NamedTuple

from more_itertools import locate

from lazytree._meter import Meter
from lazytree._spec import Spec
from lazytree._walk import (
    Position,
)
from lazytree.search import OutOfBudget, Search
from lazytree.strategies._depth_first import PythonCursor
from lazytree.strategies._engines import cursor_at

BATCH = 4096  # solutions that one run hands back, at most


class Span(NamedTuple):
    """The positions from `start` up to `stop`, whose parent is an ancestor of `start`."""

    start: Position = ()
    stop: Position | None = None  # None: to the end of the tree


class Outcome(NamedTuple):
    solutions: int
    nodes: int
    max_depth: int
    position: Position | None  # where the run stopped short; None if the span is finished
    found: list[tuple[int, Any]]  # unless counting: each solution, after how many nodes
    error: Exception | None


def require_positions(tree: Spec) -> Spec:
    if tree.key is not None:
        raise ValueError(
            "a tree with key= cannot be estimated, split or saved: "
            "what counts as a duplicate depends on all that went before"
        )
    return tree


def run(
    tree: Spec, span: Span, seconds: float, quota: int | None, max_nodes: int | None
) -> Outcome:
    """Count up to `quota` solutions, or without one gather a batch of them."""
    meter, began = Meter(), perf_counter()
    # Counting in bulk would run far past a budget of nodes.
    in_bulk = tree.bulk and quota is not None and max_nodes is None
    cursor = (PythonCursor if in_bulk else cursor_at)(tree, meter, *span)
    meter.max_dose = max(meter.max_dose, 1024)  # a late slice costs less than a busy clock
    walk = cursor.run() if quota is None else cursor.count(quota)
    search: Search[Any] = Search(tree, meter, walk, max_nodes=0)
    found: list[tuple[int, Any]] = []
    try:
        for seeking in (True, False):
            try:  # a walk that counts yields no solution
                found += ((meter.visited, each) for each in islice(search, BATCH))
            except OutOfBudget:
                if search.status == "broken":
                    raise
            if seeking:  # which in a deep tree may take longer than a slice
                meter.set_budget(max_nodes, max(seconds, 5 * (perf_counter() - began)))
    except Exception as error:
        return Outcome(meter.solutions, meter.visited, meter.max_depth, None, found, error)
    return Outcome(meter.solutions, meter.visited, meter.max_depth, cursor.position(), found, None)


def split(span: Span, position: Position, wanted: int) -> list[Span]:
    """Cut what remains of a span, from `position` on, into spans in their serial order."""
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
    if not cuts and small < len(position):  # their siblings go in strides of as many
        cuts = {(*position[:small], position[small] + 1 + gains[small] * n) for n in range(wanted)}
    inside = sorted(cut for cut in cuts if span.stop is None or cut < span.stop)
    ends: list[Any] = [position, *inside, span.stop]
    return [Span(*pair) for pair in pairwise(ends)]
