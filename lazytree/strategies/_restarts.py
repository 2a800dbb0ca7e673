"""Random restarts: complete, since the cut-off grows until one round covers the whole tree."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

from lazytree._core.depth_first import descend
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec, spec_of
from lazytree._core.transforms import seeded, unshuffled_position
from lazytree._core.visited import classifier, stale
from lazytree._core.walk import SOLUTION, Kind, Link, Walk
from lazytree._support.mix import mix, salt_of
from lazytree.search import Search
from lazytree.tree import Problem

S = TypeVar("S")


def restarts(
    problem: Problem[S],
    *,
    seed: int | None,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Search[S]:
    """Search depth first in a shuffled order, starting afresh after ever more nodes.

    >>> from lazytree import Tree
    >>> sorted(restarts(Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2), seed=1))
    [1, 2, 3, 4, 5, 6, 7]

    No solution comes twice, so memory grows with those yielded. `children` must be finite
    and deterministic.
    """
    spec, meter = spec_of(problem), Meter()
    spec.refuse_in_place("restarts")
    return Search(
        seeded(spec, 0),
        meter,
        _rounds(spec, meter, salt_of(seed)),
        max_nodes,
        timeout,
        strategy="restarts",
    )


def _rounds(spec: Spec, meter: Meter, salt: int) -> Walk:
    """Each round is a depth-first search of a new shuffle, with an allowance of nodes."""
    yielded: set[Any] = set()  # the keys of solutions or, without keys, their positions
    allowance, cut_short = 0.0, False

    def edges(node: Any) -> Iterator[Any]:
        nonlocal cut_short
        for edge in shuffled.edges(node):
            if allowance <= 0:  # every level runs dry, and the round unwinds
                cut_short = True
                return
            yield edge

    def examine(link: Link) -> Kind:
        nonlocal allowance
        allowance -= 1
        kind = classify(link)
        if kind is SOLUTION:
            key = shuffled.key
            name = key(link.node) if key else unshuffled_position(link.node)
            if name in yielded:
                return stale(spec)
            yielded.add(name)
        return kind

    for n in count():
        shuffled = seeded(spec, salt_of(mix(salt, n)))
        classify = classifier(shuffled)
        allowance = shuffled.height + 100 * 1.5**n  # a geometric schedule
        cut_short = False
        yield from descend(replace(shuffled, edges=edges), meter, examine)
        if not cut_short:
            return
