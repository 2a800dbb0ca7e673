"""The states that lie on the way to some solution, parents before their children."""

from collections.abc import Hashable
from typing import Any

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.walk import PAUSED, SOLUTION, Event, Walk
from lazytree.space._shared import cycle


def live_states(spec: Spec, meter: Meter) -> Walk:
    """Yield each as if it were a solution, as soon as a solution is found under it."""
    key, valid, limit = spec.key or spec.share, spec.valid, spec.limit
    live: dict[Hashable, bool | None] = {}  # None while a state is on the path
    shown: set[Hashable] = set()
    path: list[tuple[Any, Any, Any]] = []  # a node, its key, and its siblings to come
    proven = 0  # so many nodes of the path have a solution under them
    edges: Any = iter(spec.root_edges())
    while True:
        for edge in edges:
            if spec.prepare:
                yield from spec.prepare(spec.node(edge))
            while not meter.fuel:
                yield PAUSED
            meter.fuel -= 1
            node, depth = spec.node(edge), len(path)
            if valid is not None and not valid(node):
                continue
            name = key and (key(node), limit and depth)
            if key and name in live:
                if (found := live[name]) is None:
                    raise cycle(spec, node)
            else:
                live[name], found = None, bool(spec.goal(node))
                path.append((node, name, edges))
                grows = depth != limit and (spec.expand_goals or not found)
                edges = iter(spec.edges(node) if grows else ())
            while found and proven < len(path):
                node, name, _ = path[proven]
                if not key or name[0] not in shown:
                    shown.add(key and name[0])
                    yield Event(SOLUTION, spec.state(node), None, proven)
                proven += 1
            break
        else:
            if not path:
                return
            _, name, edges = path.pop()
            live[name] = proven > len(path)
            proven = min(proven, len(path))
