"""Counting a model that offers a key, such as an exact cover, where sharing may or may not pay.

Sharing runs in Python and keeps every state; the plain count runs in C and keeps none. So the
plain count goes first, and a small part of the time goes to a trial, which counts the tree's
*nodes* with sharing. Its gain is the nodes that it has counted for each that it visited. If that
grows large, sharing takes over. If the trial fills its memory first, it is dropped.
"""

import pickle
from dataclasses import replace
from functools import partial
from typing import Any

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.walk import PAUSE, Walk
from lazytree._native import cover
from lazytree._support.functions import always
from lazytree.space._plain import Plain
from lazytree.space._shared import Shared

EVEN_GAIN = 32  # about the number of nodes that C visits while Python visits one
CLEAR_GAIN = 100  # a gain that ends the trial early, if it has seen this many nodes:
EVIDENCE = 1000
ROOM = 2**25  # bytes
_PRICE = EVEN_GAIN if cover else 1  # of a node of the trial, in nodes of the plain count
_ROUND = 64  # nodes between verdicts


class Trial:
    """The `Index` of a tree that has `Spec.share`."""

    def __init__(self, spec: Spec, meter: Meter) -> None:
        self._tree, self._meter = spec, meter
        self._index: Plain | Shared = Plain(spec, meter)
        self._trial: tuple[Meter, Shared, Walk] | None = _counting_nodes(spec)
        self._credit = 0.0  # nodes that the plain count has visited, and the trial has not matched

    @property
    def size(self) -> int | None:
        return self._index.size

    @property
    def shares(self) -> bool:
        return self._index.shares

    def walk(self, skip: int | None, traced: bool) -> Walk:
        index, meter = self._index, self._meter
        before = meter.visited
        walk = index.walk(skip, traced)
        for event in walk:
            self._credit += meter.visited - before
            yield event
            if event[0] is not PAUSE:  # the counting is over
                yield from walk
                return
            while self._trial and self._credit > 0:
                yield from meter.charge(self._round())
            if self._index is not index:
                yield from self._index.walk(skip, traced)
                return
            before = meter.visited

    def _round(self) -> int:
        """Take the trial a little further, perhaps to a verdict; return the nodes that it took."""
        assert self._trial
        meter, shared, walk = self._trial
        meter.refuel(_ROUND)
        if (finished := next(walk, None) is None) and shared.size is None:  # Ctrl-C has ended it
            self._trial = _counting_nodes(self._tree)
            return 0
        counts = shared.counts
        gain = min(meter.solutions // meter.visited, CLEAR_GAIN) or 1
        # A key takes about as much as its pickle, and its entry a hundred bytes more.
        full = len(counts) * (100 + len(pickle.dumps(next(reversed(counts))))) > ROOM
        if finished or full or (gain == CLEAR_GAIN and meter.visited >= EVIDENCE):
            self._trial = None
        if not self._trial and gain >= EVEN_GAIN:
            self._index = Shared(replace(self._tree, key=self._tree.share), self._meter)
        # The more it promises, the more time it gets. Its first descent can show nothing.
        if meter.visited > 2 * meter.max_depth:
            self._credit -= _ROUND * _PRICE * max(EVEN_GAIN / gain, 1)
        return _ROUND - meter.fuel


def _counting_nodes(spec: Spec) -> tuple[Meter, Shared, Walk]:
    """A shared count of the same tree with every node a solution, the invalid ones too."""
    edges, key, meter = partial(_edges_if_inner, spec), partial(_key_if_valid, spec), Meter()
    nodes = replace(spec, edges=edges, key=key, valid=None, goal=always, expand_goals=True)
    shared = Shared(nodes, meter)
    return meter, shared, shared.walk(None)


def _edges_if_inner(spec: Spec, node: Any) -> Any:
    return spec.edges(node) if spec.is_inner(node, 0) else ()


def _key_if_valid(spec: Spec, node: Any) -> Any:
    assert spec.share and spec.valid
    return spec.share(node) if spec.valid(node) else None
