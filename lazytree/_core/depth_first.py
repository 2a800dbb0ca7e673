"""The depth-first walk: the recursive generator, with its stack made explicit."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from lazytree._core import compiled
from lazytree._core.admit import admitter, is_overdue
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.visited import Classify, classifier
from lazytree._core.walk import (
    BACKTRACK,
    ENTER,
    PAUSE,
    SOLUTION,
    Event,
    Link,
    Position,
    Walk,
)


class Level(NamedTuple):
    """One level of the stack that a walk begins with."""

    parent: Link | None  # None at the level of the roots
    edges: Iterator[Any]  # those out of the parent that are still to come
    first: int  # the index of the next of them


def descend(spec: Spec, meter: Meter, classify: Classify) -> Walk:
    """Walk a whole tree under a strategy's own tests of a node, in C if it can be."""
    if compiled.serves(spec):
        return compiled_descent(spec, meter, classify)
    return python_descent(spec, meter, classify)


def python_descent(
    spec: Spec,
    meter: Meter,
    classify: Classify | None = None,
    start: Position = (),
    stop: Position | None = None,
) -> Walk:
    """Walk the positions from `start` up to `stop`, whose parent must be an ancestor of `start`."""
    admit = admitter(spec, meter, classify or classifier(spec))
    levels: list[Level] = []
    yield from seek(spec, start, stop, levels)
    stack = [(level.parent, enumerate(level.edges, level.first)) for level in levels]
    while stack:
        parent, edges = stack[-1]
        for index, edge in edges:
            link = spec.link(edge, parent, index)
            kind = yield from admit(link)
            if kind is ENTER or (kind is SOLUTION and spec.expand_goals):
                stack.append((link, enumerate(spec.edges_from(link))))
                break
        else:  # the edges have run dry, so we backtrack
            stack.pop()
            overdue = is_overdue(meter, stack)
            if parent is not None and (overdue or not meter.fuel):
                yield Event(BACKTRACK, parent.node, parent, parent.depth)
                if overdue:
                    yield Event(PAUSE, depth=parent.depth)


def compiled_descent(
    spec: Spec,
    meter: Meter,
    classify: Classify | None = None,
    start: Position = (),
    stop: Position | None = None,
) -> compiled.walks.DepthFirst:
    """The same walk in C, for a tree that it serves."""

    def begin() -> list[Level]:
        levels: list[Level] = []
        deque(seek(spec, start, stop, levels), maxlen=0)
        return levels

    if classify is None and spec.key is not None and spec.limit is not None:
        classify = classifier(spec)  # C by itself can only visit each key once
    return compiled.walks.DepthFirst(spec, meter, begin, classify)


def seek(spec: Spec, start: Position, stop: Position | None, levels: list[Level]) -> Walk:
    """Fill `levels` with the stack as it stands just before `start`. This only pauses."""
    if not spec.forest:  # give the only root an index too, as the roots of a forest have
        start = (0, *start)
        stop = (0, *stop) if stop else None
    parent = None
    for depth, index in enumerate(start or (0,)):
        is_leaf = parent is not None and not spec.is_inner(parent.node, parent.depth)
        edges = islice(() if is_leaf else spec.edges_from(parent), index, _end(stop, depth))
        way_down = list(islice(edges, 1)) if depth + 1 < len(start) else []
        if not way_down:  # this is `start` or, if there is no such position, the next one
            levels.append(Level(parent, edges, index))
            return
        levels.append(Level(parent, edges, index + 1))
        parent = spec.link(way_down[0], parent, index)
        if spec.prepare is not None:
            yield from spec.prepare(parent.node)


def _end(stop: Position | None, depth: int) -> int | None:
    """The index of the first edge at this depth that lies wholly outside a span."""
    if stop is None or depth >= len(stop):
        return None
    return stop[depth] if depth + 1 == len(stop) else stop[depth] + 1
