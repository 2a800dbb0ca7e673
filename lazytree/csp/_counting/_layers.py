"""The decision diagram (MDD) of one part, made from the top with a layer for each variable.

A node stands for all the partial assignments that leave every open constraint in the same state.
A node's *key* packs those states into one integer, with a `Field` for each. So nodes are quick to
compare, and those that agree on what a variable's own constraints read are expanded together.
"""

from array import array
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, count
from random import Random
from typing import Any, NamedTuple

from more_itertools import sliced

from lazytree.csp._counting._fields import Field, Puts, Slots, field_of
from lazytree.csp._counting._parts import Part, Rule
from lazytree.csp._propagators._base import Masks
from lazytree.space._attempt import Work

_BATCH = 2048  # nodes that are expanded between two pauses

# Rough sizes in bytes. A node that is kept has room for the counts that ranking adds to it.
_OPEN_NODE, _KEPT_NODE, _KEPT_EDGE, _KEPT_VALUE = 250, 48, 8, 300


class Edges(NamedTuple):
    """The edges of a layer that have one value, as the numbers of the nodes at their two ends."""

    sources: Sequence[int]
    targets: Sequence[int]


class Layer(NamedTuple):
    edges: dict[int, Edges]  # by value
    width: int  # the number of nodes below it


def add_paths(paths: Sequence[int], near: Iterable[int], far: Iterable[int], to: list[int]) -> None:
    """Carry the numbers of paths across some edges, from their near ends to their far ends."""
    for start, end in zip(near, far, strict=True):
        to[end] += paths[start]


class Builder:
    """Makes a part's `layers`, and counts its `solutions`.

    Given a `width`, it keeps a random sample of that many nodes in each layer, and weights them
    to make up for the rest (a particle filter). `solutions` is then an unbiased estimate, unless
    `is_exact` says that no layer was so wide.
    """

    solutions: int

    def __init__(self, part: Part, masks: Masks, width: int | None, random: Random) -> None:
        self._part, self._masks, self._width, self._random = part, masks, width, random
        self.layers: list[Layer] = []
        self.is_exact = True
        self.paths_per_node = 1  # in the latest layer, which says how much is being shared
        self._kept_bytes = 0
        self._slots = Slots()
        self._keys, self._paths = [0], [1]  # of each node above the next layer
        self._below: dict[int, int] = {}  # the numbers of the nodes below it, by key
        self._reading: list[Field] = []

    @property
    def bytes(self) -> int:
        """About how much memory it holds."""
        bits = self._slots.bits + self.paths_per_node.bit_length()
        nodes = (len(self._keys) + len(self._below)) * (_OPEN_NODE + bits // 8)
        return self._kept_bytes + nodes + sum(field.bytes for field in self._reading)

    def run(self) -> Work[None]:
        order, rules = self._part
        position = {variable: i for i, variable in enumerate(order)}
        opening = defaultdict(list)
        for rule in rules:
            opening[min(rule.undecided, key=position.__getitem__)].append(rule)
        fields_of: dict[int, list[Field]] = defaultdict(list)
        for variable in order:
            for rule in opening[variable]:
                field = yield from self._open(rule, position)
                for each in rule.undecided:
                    fields_of[each].append(field)
            if not self._keys:
                break
            yield from self._add_layer(fields_of.pop(variable), self._masks[variable])
            if self._width and len(self._keys) > self._width:
                self._keep_a_sample(self._width)
        self.solutions = sum(self._paths)

    def _open(self, rule: Rule, position: dict[int, int]) -> Work[Field]:
        """Give a constraint a field, and put its first state in every key."""
        field = field_of(rule, position, self._slots)
        first = yield from field.open()
        if first is None:
            self._keys, self._paths = [], []
        elif first:
            self._keys = [key + first for key in self._keys]
        return field

    def _add_layer(self, fields: list[Field], mask: int) -> Work[None]:
        for field in fields:
            field.begin_layer(mask)
        self._reading, self._below = fields, defaultdict(count().__next__)
        edges = yield from self._edges()
        width = len(self._below)
        paths = [0] * width
        for sources, targets in edges.values():
            add_paths(self._paths, sources, targets, paths)
            yield 1 + len(sources) // 8
        self.layers.append(Layer(edges, width))
        self._kept_bytes += _KEPT_NODE * width + _KEPT_VALUE * (1 + len(edges))
        self._keys, self._paths = list(self._below), paths
        self._below, self._reading = {}, []
        self.paths_per_node = sum(paths) // (width or 1)
        for field in fields:
            field.end_layer()
        yield 10 + 4 * len(fields)

    def _edges(self) -> Work[dict[int, Edges]]:
        """Make a layer's edges, and number the nodes that they lead to."""
        edges: dict[int, Any] = defaultdict(lambda: Edges(array("I"), array("I")))
        keys, below = self._keys, self._below
        slowness = 1 + self._slots.bits // 1024  # of the arithmetic on long keys
        for read, nodes in (yield from self._grouped()).items():
            moves = yield from _common_moves(self._reading, read)
            for batch in sliced(nodes, _BATCH) if len(nodes) > _BATCH else [nodes]:
                rests = [keys[node] - read for node in batch]
                for bit, put in moves.items():
                    sources, targets = edges[bit]
                    sources.extend(batch)
                    targets.extend([below[rest + put] for rest in rests])
                    self._kept_bytes += _KEPT_EDGE * len(batch)
                    yield 1 + slowness * len(batch) // 4
        return dict(edges)

    def _grouped(self) -> Work[dict[int, list[int]]]:
        """The nodes above the layer, by the bits of their keys that its variable reads."""
        groups, keys = defaultdict(list), self._keys
        read = sum(field.bits for field in self._reading)
        for batch in sliced(range(len(keys)), _BATCH):
            for node in batch:
                groups[keys[node] & read].append(node)
            yield len(batch) // 4
        return groups

    def _keep_a_sample(self, size: int) -> None:
        """Systematic resampling: evenly spaced paths are drawn, and each stands for its gap."""
        bounds = list(accumulate(self._paths))
        gap = bounds[-1] // size
        first = self._random.randrange(gap)
        drawn = Counter(bisect(bounds, n) for n in range(first, bounds[-1], gap))
        self._keys = [self._keys[node] for node in drawn]
        self._paths = [gap * times for times in drawn.values()]
        self.is_exact = False


def _common_moves(fields: Sequence[Field], read: int) -> Work[Puts]:
    """The values that all of a variable's constraints allow, in the states that were read."""
    common, work = None, 0
    for field in fields:
        if (own := field.known.get(read & field.bits)) is None:
            own = yield from field.learn(read & field.bits)
        work += 1 + len(own) // 8
        if common is not None:
            own = {bit: put + own[bit] for bit, put in common.items() if bit in own}
        common = own
    yield work
    return common or {}
