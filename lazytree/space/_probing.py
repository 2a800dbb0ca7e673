"""Knuth's estimate of the plain count's work, from a few random paths down the tree.

An attempt at sharing has to be well under way before it can prove that the plain count is hopeless.
An estimate says so much sooner.
"""

from random import Random
from typing import Any

from lazytree._core.spec import Spec
from lazytree.space._attempt import ROUND, Work

PROBED_NODES = 300
_CAUTION = 4  # The mean is unbiased, so at most one problem in four gets this many times too much.
_ENOUGH = 10**12  # nodes, which buy all the time that an attempt can use
_PREPARING = 40  # the work of preparing a node, which for a `CSP` is to propagate it in Python


class Probes:
    """`nodes` is a cautious estimate of the nodes that the plain count visits."""

    def __init__(self, spec: Spec) -> None:
        self._tree = spec
        self.nodes = 0

    def run(self) -> Work[None]:
        spec, random = self._tree, Random(0)
        yield ROUND
        root = yield from prepared(spec, spec.start())
        node, weight, total, probes = root, 1, 0, 1
        for _ in range(PROBED_NODES):
            edges = []
            for edge in spec.edges(node) if spec.is_inner(node, 0) else ():
                edges.append(edge)
                yield 1
            # A model's own counter may skip all of the tree but its solutions.
            if not spec.counter or (not edges and spec.valid and spec.valid(node)):
                total += weight
            self.nodes = total // probes // _CAUTION
            if self.nodes > _ENOUGH:
                return
            if edges:
                node = yield from prepared(spec, spec.node(random.choice(edges)))
                weight *= len(edges)
            else:
                node, weight, probes = root, 1, probes + 1


def prepared(spec: Spec, node: Any) -> Work[Any]:
    """The node, once it has been prepared."""
    if spec.prepare is not None:
        for _ in spec.prepare(node):
            yield ROUND
        yield _PREPARING
    return node
