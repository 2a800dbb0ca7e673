"""Counting with a key: the solutions under a key are counted once, and stepped over after that.

This is memoised recursion on an explicit stack. One walk counts, indexes and lists, since all
three step over the first so many solutions, and differ only in how many.
"""

from collections.abc import Generator, Hashable, Iterable, Iterator
from itertools import islice
from reprlib import repr as brief
from typing import Any, TypeAlias

from lazytree._core.meter import DOSE, Meter
from lazytree._core.spec import Spec
from lazytree._core.walk import SOLUTION, Event, Link, Position, Walk
from lazytree.space._pausing import answer, visit

# An edge that has been entered, its siblings to come, its key, the solutions before it, and what
# was known of that key. It is a plain tuple, since a named one would make counting much slower.
_Entry: TypeAlias = tuple[Any, Iterator[Any], Hashable, int, object]


class Shared:
    """The `Index` of a tree with a key."""

    shares = True

    def __init__(self, spec: Spec, meter: Meter) -> None:
        self._tree, self._meter = spec, meter
        self.size: int | None = None
        # For each key, the solutions under it; or the mark of a walk that is still counting them.
        self.counts: dict[Hashable, Any] = {}

    def walk(self, skip: int | None, traced: bool = True) -> Walk:
        total = yield from self._descend(self._tree.root_edges(), 0, skip, 0)
        self._meter.set_solutions(total)
        self.size = total

    def rank(self, position: Position) -> Walk:
        """Add up what lies to the left of the path, and the goals on it."""
        spec = self._tree
        indices = position if spec.forest else (0, *position)
        edges, found = iter(spec.root_edges()), 0
        for depth, index in enumerate(indices):
            found = yield from self._descend(islice(edges, index), depth, None, found)
            node = spec.node(next(edges))
            if depth + 1 < len(indices):
                yield from visit(spec, self._meter, node)
                # A node is always checked before it is used, and may rely on that.
                found += bool((spec.valid is None or spec.valid(node)) and spec.goal(node))
                edges = iter(spec.edges(node))
        yield answer(found)

    def _descend(
        self, tops: Iterable[Any], depth: int, skip: int | None, found: int
    ) -> Generator[Event, None, int]:
        """Walk the subtrees of these edges, after `found` solutions. Return the new number."""
        spec, meter, counts = self._tree, self._meter, self.counts
        edges_of, labelled, limit, expand = spec.edges, spec.labelled, spec.limit, spec.expand_goals
        valid, key, goal, slow = spec.valid, spec.key, spec.goal, spec.prepare
        burn, reach = meter.burn, meter.reach
        assert key is not None
        meter.set_max_dose(DOSE)  # fuel that was given out for C would last far too long here
        unfinished = object()
        edges: Any = iter(tops)
        stack: list[_Entry] = []
        linked: list[tuple[_Entry, Link]] = []  # the stack as it was at the latest solution
        while True:
            for edge in edges:
                node = edge[1] if labelled else edge
                if slow or not burn():
                    meter.set_solutions(found)
                    yield from visit(spec, meter, node)
                if valid is not None and not valid(node):
                    continue
                # Under a depth limit, a state's future depends on how deep it lies.
                name = key(node) if limit is None else (key(node), depth)
                known = counts.get(name)
                if type(known) is not int:
                    if known is unfinished:
                        raise cycle(spec, node)
                    counts[name] = unfinished
                elif skip is None or not known or found + known <= skip:
                    found += known
                    continue
                stack.append((edge, edges, name, found, known))
                is_goal = bool(goal(node))
                if is_goal and skip is not None and found >= skip:
                    meter.set_solutions(found)
                    yield Event(SOLUTION, node, _top_link(spec, stack, linked), depth)
                found += is_goal
                edges = iter(edges_of(node)) if (expand or not is_goal) and depth != limit else ()
                reach(depth)
                depth += 1
                break
            else:
                if not stack:
                    return found
                edge, edges, name, before, known = stack.pop()
                depth -= 1
                counted = found - before
                counts[name] = counted if known is None else _checked(spec, edge, known, counted)


def cycle(spec: Spec, node: object) -> ValueError:
    return ValueError(f"there is a cycle: {brief(spec.state(node))} leads back to its own key")


def _top_link(spec: Spec, stack: list[_Entry], linked: list[tuple[_Entry, Link]]) -> Link:
    """The link to the top of the stack. Links are made only here, since a count needs none."""
    del linked[len(stack) :]
    while linked and linked[-1][0] is not stack[len(linked) - 1]:
        linked.pop()
    for entry in stack[len(linked) :]:
        linked.append((entry, spec.link(entry[0], linked[-1][1] if linked else None)))
    return linked[-1][1]


def _checked(spec: Spec, edge: object, known: object, counted: int) -> int:
    """The number that was counted under an edge, which must be what its key had, if it had any."""
    if type(known) is int and known != counted:
        raise ValueError(
            f"the key of {brief(spec.state(spec.node(edge)))} is also that of a state "
            "with another number of solutions"
        )
    return counted
