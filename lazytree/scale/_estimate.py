"""The size of a tree, by Knuth's random probes."""

import operator
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import inf, isqrt
from random import Random
from typing import Any, NamedTuple

from lazytree._core.spec import Spec, spec_of
from lazytree._core.visited import classifier
from lazytree._core.walk import SOLUTION, Link
from lazytree.scale._spans import require_positions
from lazytree.tree import Problem

MAX_PROBE = 2_000_000  # states that one probe examines


class Estimate(NamedTuple):
    """What a whole depth-first search would visit and find, with standard errors."""

    nodes: float
    solutions: float
    nodes_error: float
    solutions_error: float


class Size(NamedTuple):
    """So many nodes and solutions."""

    nodes: int
    solutions: int


def estimate(problem: Problem[Any], *, probes: int = 1000, seed: int | None = 0) -> Estimate:
    """Estimate the nodes and solutions of a finite tree from random descents.

    >>> from lazytree import Tree
    >>> estimate(Tree("", lambda s: (s + "0", s + "1"), lambda s: len(s) == 40), probes=10)
    Estimate(nodes=2199023255551.0, solutions=1099511627776.0, nodes_error=0.0, solutions_error=0.0)

    The estimate is unbiased. But where most of a tree hides under a few rare branches, it is
    usually too low, and so are its errors.
    """
    tree, random = require_positions(spec_of(problem)), Random(seed)
    tree = replace(tree, prepare=None)  # with no budget to look at, nothing needs to pause
    if operator.index(probes) < 1:
        raise ValueError(f"probes must be at least 1, got {probes}")
    results = []
    for _ in range(probes):
        result = next(filter(None, islice(probe(tree, random), MAX_PROBE)), None)
        if result is None:
            raise ValueError(f"a probe met over {MAX_PROBE:,} states; is the tree endless?")
        results.append(result)
    nodes, nodes_error = _mean([guess.nodes for guess in results])
    found, found_error = _mean([guess.solutions for guess in results])
    return Estimate(nodes, found, nodes_error, found_error)


def probe(tree: Spec, random: Random) -> Iterator[Size | None]:
    """Descend at random, yielding None at each state or pause, and at last a guess at the size."""
    classify = classifier(tree)
    nodes = solutions = 0
    weight = 1  # the number of nodes that each at this depth stands for
    parent: Link | None = None
    while True:
        inner = []
        for index, edge in enumerate(tree.edges_from(parent)):
            link = tree.link(edge, parent, index)
            if tree.prepare is not None:
                yield from (None for _ in tree.prepare(link.node))
            kind = classify(link)
            nodes += weight
            if kind is SOLUTION:
                solutions += weight
            if tree.expands(kind, link.depth):
                inner.append(link)
            yield None
        if not inner:
            yield Size(nodes, solutions)
            return
        chosen = inner[int(random.random() * len(inner))]
        if tree.in_place and parent is not None:  # the state has been stepped back since
            next(islice(tree.edges_from(parent), chosen.index, None))
        weight *= len(inner)
        parent = chosen


def _mean(values: list[int]) -> tuple[float, float]:
    """The mean and its standard error, by way of integers, which cannot overflow."""
    n, total = len(values), sum(values)
    spread = n * sum(value * value for value in values) - total * total
    try:
        if n == 1:
            return float(total), inf
        scale = 2**32  # which keeps some digits after the point through the integer square root
        return total / n, isqrt(spread * scale**2 // (n - 1)) / (n * scale)
    except OverflowError:
        return inf, inf
