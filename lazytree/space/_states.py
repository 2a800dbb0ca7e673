"""The states that lie on the way to some solution, parents before their children."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.walk import SOLUTION, Event, Walk
from lazytree.space._pausing import visit
from lazytree.space._shared import cycle


class _Step(NamedTuple):
    node: Any
    name: Any  # its key, and its depth if the tree has a limit; None if the tree has no key
    siblings: Iterator[Any]  # the edges that follow it


def live_states(spec: Spec, meter: Meter) -> Walk:
    """Yield each as if it were a solution, as soon as a solution is found under it."""
    key = spec.key or (spec.share and spec.share.key)
    # Is there a solution under each name that has been met? None while its state is on the path.
    live: dict[Hashable, bool | None] = {}
    shown: set[Hashable] = set()
    path: list[_Step] = []
    proven = 0  # the length of the path that is known to lead to a solution
    edges: Iterator[Any] = iter(spec.root_edges())
    while True:
        for edge in edges:
            node, depth = spec.node(edge), len(path)
            yield from visit(spec, meter, node)
            if spec.valid is not None and not spec.valid(node):
                continue
            name = (key(node), 0 if spec.limit is None else depth) if key else None
            if key and name in live:
                if (found := live[name]) is None:
                    raise cycle(spec, node)
            else:
                live[name], found = None, bool(spec.goal(node))
                path.append(_Step(node, name, edges))
                grows = depth != spec.limit and (spec.expand_goals or not found)
                edges = iter(spec.edges(node) if grows else ())
            if found:
                yield from _not_yet_shown(spec, path, proven, shown)
                proven = len(path)
            break
        else:
            if not path:
                return
            _, name, edges = path.pop()
            live[name] = proven > len(path)
            proven = min(proven, len(path))


def _not_yet_shown(spec: Spec, path: list[_Step], start: int, shown: set[Hashable]) -> Walk:
    """The states of the path from a depth on, but for those whose key has been shown."""
    for depth, (node, name, _) in enumerate(path[start:], start):
        if name is not None:
            if name[0] in shown:
                continue
            shown.add(name[0])
        yield Event(SOLUTION, spec.state(node), None, depth)
