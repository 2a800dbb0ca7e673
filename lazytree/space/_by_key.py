"""An attempt to share by a model's key, as an exact cover does by the items that are left.

It counts the tree's *nodes* with sharing, since a tree with no solution may gain as much as any.
Its gain is the number of nodes that it has counted for each one that it has visited.
"""

import pickle
from dataclasses import replace
from functools import partial
from typing import Any

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._native import cover
from lazytree._support.functions import Function, always
from lazytree.space._attempt import ROOM, ROUND, Work
from lazytree.space._index import Index
from lazytree.space._shared import Shared

EVEN_GAIN = 32  # about the number of nodes that C visits while Python visits one
CLEAR_GAIN = 100  # a gain that ends the attempt early, if it has seen this many nodes:
EVIDENCE = 1000
_PRICE = 2 * EVEN_GAIN if cover else 1  # counting nodes takes longer than counting solutions
_ENTRY_BYTES = 100  # in a dict, beside the key, which takes about as much as its pickle


class ByKey:
    """The `Attempt` of a tree whose `Spec.share` has a key."""

    estimate = 0  # it sees only the first corner of the tree, and so cannot tell

    def __init__(self, spec: Spec, meter: Meter) -> None:
        assert spec.share and spec.share.key
        self._keyed, self._meter = replace(spec, key=spec.share.key), meter
        self._own = Meter()
        self._nodes = Shared(_every_node(spec, spec.share.key), self._own)

    @property
    def price(self) -> int:
        """The more that it gains, the more time it gets."""
        return max(_PRICE // self._gain(), 1)

    def run(self) -> Work[Index | None]:
        own = self._own
        own.refuel(ROUND)
        for _ in self._nodes.walk(None):
            is_clear = own.visited >= EVIDENCE and self._gain() >= CLEAR_GAIN
            if is_clear or self._bytes() > ROOM:
                break
            yield ROUND
            own.refuel(ROUND)
        return Shared(self._keyed, self._meter) if self._gain() >= EVEN_GAIN else None

    def _gain(self) -> int:
        return self._own.solutions // (self._own.visited or 1) or 1

    def _bytes(self) -> int:
        counts = self._nodes.counts
        latest = next(reversed(counts), None)
        return len(counts) * (_ENTRY_BYTES + len(pickle.dumps(latest)))


def _every_node(spec: Spec, key: Function) -> Spec:
    """The same tree with every node a solution, the invalid ones too."""
    edges, key = partial(_edges_if_inner, spec), partial(_key_if_valid, spec, key)
    return replace(spec, edges=edges, key=key, valid=None, goal=always, expand_goals=True)


def _edges_if_inner(spec: Spec, node: Any) -> Any:
    return spec.edges(node) if spec.is_inner(node, 0) else ()


def _key_if_valid(spec: Spec, key: Function, node: Any) -> Any:
    assert spec.valid
    return key(node) if spec.valid(node) else None
