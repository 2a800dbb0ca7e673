"""The depth-first walk, on an explicit stack."""

from collections.abc import Callable, Iterator
from itertools import islice
from time import perf_counter
from typing import Any, TypeAlias

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.visited import classifier
from lazytree._core.walk import (
    BACKTRACK,
    ENTER,
    PAUSE,
    SOLUTION,
    Event,
    Kind,
    Link,
    Position,
    Walk,
)
from lazytree._support.functions import always, opposite

Examine: TypeAlias = Callable[[Any, int, Any], Kind]  # classifies a node, given depth and edge
_DEEP = 64  # backtracking burns no fuel, so from deeper than this it reads the clock itself
_FINISHED: Event = BACKTRACK, None, None, -1


def descend(
    spec: Spec,
    meter: Meter,
    examine: Examine | None = None,
    start: Position = (),
    stop: Position | None = None,
) -> Walk:
    """Walk the positions from `start` up to `stop`, whose parent must be an ancestor of `start`.

    The links are the stack: each is (edge, parent's link, index, the siblings still to come).
    """
    edges_of, labelled, limit, expand = spec.edges, spec.labelled, spec.limit, spec.expand_goals
    valid, bad, classify = spec.valid, opposite(spec.valid), classifier(spec)
    goal = None if spec.goal is always else spec.goal
    plain = examine is None and spec.key is None and spec.settle is None
    edges, parent, index, depth = _seek(spec, start, stop)
    known = -1  # down to this depth, a plain tree's nodes need no bookkeeping
    kind: Kind
    while True:
        for edge in edges:
            node = edge[1] if labelled else edge
            # This lane does what follows it, without a call: dfs takes a third less time.
            if depth <= known and (fuel := meter.fuel) > 1:
                meter.fuel = fuel - 1
                if valid is not None and (not valid(node) if bad is None else bad(node)):
                    index += 1
                    continue
                if goal is not None and not goal(node):
                    parent = edge, parent, index, edges
                    edges, index = iter(edges_of(node)), 0
                    depth += 1
                    break
                link = edge, parent, index, edges
                yield SOLUTION, node, link, depth
                if not expand:
                    index += 1
                    continue
                parent, edges, index = link, iter(edges_of(node)), 0
                depth += 1
                break
            if spec.settle is not None:
                for _ in spec.settle(node):
                    yield PAUSE, node, (edge, parent, index, edges), depth
            if not meter.fuel:
                yield PAUSE, node, (edge, parent, index, edges), depth
            meter.fuel -= 1
            if depth > meter.max_depth:
                meter.max_depth = depth
            if plain:
                known = meter.max_depth - (meter.max_depth == limit)
            kind = examine(node, depth, edge) if examine else classify(node, depth, None)
            link = edge, parent, index, edges
            if kind is SOLUTION or not meter.fuel:
                yield kind, node, link, depth
            if kind is ENTER or (expand and kind is SOLUTION):
                parent = link
                edges, index = iter(() if depth == limit else edges_of(node)), 0
                depth += 1
                break
            index += 1
        else:
            if parent is None:
                meter.event = _FINISHED
                return
            if depth > _DEEP and perf_counter() >= meter.deadline:
                yield PAUSE, None, (None, parent, index, edges), depth
            depth -= 1
            if not meter.fuel:
                yield BACKTRACK, spec.node(parent[0]), parent, depth
            _, parent, index, edges = parent
            index += 1


def _seek(
    spec: Spec, start: Position, stop: Position | None
) -> tuple[Iterator[Any], Any, int, int]:
    """The edges that begin at `start`, with their parent's link, first index and depth."""
    edges: Iterator[Any] = iter(spec.root_edges())
    parent: Link | None = None
    index = depth = 0
    if spec.forest:
        index, start = start[0] if start else 0, start[1:]
        edges = islice(edges, index, stop[0] + (len(stop) > 1) if stop else None)
        stop = stop and stop[1:]
    for wanted in start:
        pulled = list(islice(edges, 1))
        if not pulled:  # no such position: go on from the next that exists
            break
        parent, node = (pulled[0], parent, index, edges), spec.node(pulled[0])
        end = None
        if stop is not None and depth < len(stop):
            end = stop[depth] + (depth + 1 < len(stop))
        edges = islice(spec.edges(node) if spec.is_inner(node, depth) else (), wanted, end)
        index, depth = wanted, depth + 1
    return edges, parent, index, depth
