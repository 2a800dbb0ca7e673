"""Counting with a key: the solutions under a key are counted once, and stepped over after that.

This is memoised recursion on an explicit stack. One walk counts, indexes and lists, since all
three step over the first so many solutions, and differ only in how many.
"""

from collections.abc import Hashable
from reprlib import repr as brief
from typing import Any

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.walk import PAUSED, SOLUTION, Event, Walk


class Shared:
    """The `Index` of a tree with a key."""

    shares = True

    def __init__(self, spec: Spec, meter: Meter) -> None:
        self._tree, self._meter = spec, meter
        self.size: int | None = None
        # For each key, the solutions under it; or the mark of a walk that is still counting them.
        self.counts: dict[Hashable, Any] = {}

    def walk(self, skip: int | None, traced: bool = True) -> Walk:
        spec, meter, counts = self._tree, self._meter, self.counts
        edges_of, labelled, limit, expand = spec.edges, spec.labelled, spec.limit, spec.expand_goals
        valid, key, goal = spec.valid, spec.key, spec.goal
        assert key is not None
        unfinished = object()
        meter.set_max_dose(Meter.max_dose)
        top: Any = None
        edges: Any = iter(spec.root_edges())
        link: Any = None  # the stack: edge, parent's link, siblings to come, key, and two counts
        found = depth = 0
        while True:
            for edge in edges:
                if spec.prepare:
                    yield from spec.prepare(spec.node(edge))
                while not meter.fuel:
                    meter.solutions = found
                    yield PAUSED
                meter.fuel -= 1
                node = edge[1] if labelled else edge
                if valid is not None and not valid(node):
                    continue
                # Under a depth limit, a state's future depends on how deep it lies.
                name = key(node) if limit is None else (key(node), depth)
                known = counts.get(name)
                if type(known) is not int:
                    if known is unfinished:
                        raise cycle(spec, node)
                    counts[name], known = unfinished, None
                elif skip is None or not known or found + known <= skip:
                    found += known
                    continue
                link = edge, link, edges, name, found, known
                top = spec.link(edge, top)
                if depth > meter.max_depth:
                    meter.max_depth = depth
                if goal(node):
                    if skip is not None and found >= skip:
                        meter.solutions = found
                        yield Event(SOLUTION, node, top, depth)
                    found += 1
                    edges = iter(edges_of(node)) if expand and depth != limit else ()
                else:
                    edges = iter(edges_of(node)) if depth != limit else ()
                depth += 1
                break
            else:
                if link is None:
                    self.size = meter.solutions = found
                    return
                edge, link, edges, name, before, known = link
                top = top.parent
                depth -= 1
                if known is None:
                    counts[name] = found - before
                elif known != found - before:
                    raise ValueError(
                        f"the key of {brief(spec.state(spec.node(edge)))} is also that of a state "
                        "with another number of solutions"
                    )


def cycle(spec: Spec, node: object) -> ValueError:
    return ValueError(f"there is a cycle: {brief(spec.state(node))} leads back to its own key")
