"""The propagators. Each takes its variables' masks, and gives them narrowed, or None if it fails.

Each is monotone: given less, it never leaves more. So the order in which they run does not change
where they come to rest, and C, which has its own order, gives the same tree. Each also comes to
rest by itself, and is exact once all its variables are decided.
"""

import sys
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import accumulate, chain, pairwise
from operator import or_
from typing import Any, ClassVar, TypeAlias

from lazytree._support.masks import bits
from lazytree.csp._domains import Domain

Scope: TypeAlias = tuple[int, ...]  # variables, by number
Masks: TypeAlias = Sequence[int]
Edge: TypeAlias = tuple[int, int, int]  # from a node, on any value of a mask, to a node
Packed: TypeAlias = tuple[int, bytes, int, bytes, object]

_REMEMBERED = 4096  # masks whose supports a table keeps


class Filter:
    kind: ClassVar[int]  # as in csp.h

    def narrow(self, masks: Masks) -> Masks | None:
        raise NotImplementedError

    def numbers(self) -> Iterable[int]:
        """All that defines it, but for its masks."""
        return ()

    def masks(self) -> Iterable[int]:
        return ()

    def magnitude(self) -> int:
        """Of the largest number that it may compute."""
        return 0

    @cached_property
    def packed(self) -> Packed:
        """For C: the kind, the numbers, the words in a mask, the masks, and any function."""
        if self.magnitude() >= 2**60:
            raise OverflowError
        masks, numbers = list(self.masks()), array("q", self.numbers()).tobytes()
        words = (max(masks, default=0).bit_length() + 63) // 64 or 1
        return self.kind, numbers, words, pack(masks, words), getattr(self, "holds", None)


def pack(masks: Masks, words: int) -> bytes:
    if words == 1:
        return array("Q", masks).tobytes()
    packed = array("Q", b"".join([mask.to_bytes(8 * words, "little") for mask in masks]))
    if sys.byteorder == "big":
        packed.byteswap()
    return packed.tobytes()


class Different(Filter):
    """A decided value leaves the others. If every value is needed, one with one place takes it."""

    kind = 0

    def narrow(self, masks: Masks) -> Masks | None:
        while True:
            decided = once = twice = 0
            for mask in masks:
                if not mask & mask - 1:
                    if decided & mask or not mask:
                        return None
                    decided |= mask
                twice |= once & mask
                once |= mask
            if (spare := once.bit_count() - len(masks)) < 0:
                return None
            if decided & twice:
                masks = [mask & ~decided if mask & mask - 1 else mask for mask in masks]
            elif not spare and (hidden := once & ~twice & ~decided):
                if any((mask & hidden).bit_count() > 1 for mask in masks):
                    return None
                masks = [mask & hidden or mask for mask in masks]
            else:
                return masks


DIFFERENT = Different()


@dataclass(eq=False)
class Sets(Filter):
    """Different values that make up one of these sets: what `Different` leaves within any."""

    kind = 1
    sets: Masks

    def narrow(self, masks: Masks) -> Masks | None:
        kept: Masks = [0] * len(masks)
        missing = ~reduce(or_, masks, 0)
        for values in self.sets:
            if not values & missing and (left := DIFFERENT.narrow([m & values for m in masks])):
                kept = [*map(or_, kept, left)]
                if kept == masks:
                    break
        return kept if all(kept) else None

    def masks(self) -> Iterable[int]:
        return self.sets


class Supports(dict[int, int]):
    """For a mask of one variable, the values of another that go with some value in it."""

    def __init__(self, rows: Masks) -> None:
        self.rows = rows

    def __missing__(self, mask: int) -> int:
        if len(self) > _REMEMBERED:
            self.clear()
        self[mask] = supported = reduce(or_, map(self.rows.__getitem__, bits(mask)), 0)
        return supported


@dataclass(eq=False)
class Table(Filter):
    """Any relation between two variables."""

    kind = 2
    forward: Supports
    backward: Supports

    def narrow(self, masks: Masks) -> Masks | None:
        second = masks[1] & self.forward[masks[0]]
        return [masks[0] & self.backward[second], second] if second else None

    def numbers(self) -> Iterable[int]:
        """For each direction its rows, then the most values that may fail to support a value."""
        sizes = len(self.forward.rows), len(self.backward.rows)
        forward = sizes[0] - min(map(int.bit_count, self.backward.rows), default=0)
        return *sizes, forward, sizes[1] - min(map(int.bit_count, self.forward.rows), default=0)

    def masks(self) -> Iterable[int]:
        return chain(self.forward.rows, self.backward.rows)


def table(rows: Masks, first: Domain, second: Domain) -> Table:
    """`rows` has a mask of the second variable for each of the first's own values."""
    forward, backward = [0] * len(first.values), [0] * len(second.values)
    for bit, row in zip(first.bits, rows, strict=True):
        forward[bit] = row
        for other in second.bits:
            backward[other] |= (row >> other & 1) << bit
    return Table(Supports(forward), Supports(backward))


@dataclass(eq=False)
class Bounds(Filter):
    """A weighted sum: each term must fit between what the others add up to at least and at most."""

    kind = 3
    totals: range  # rising, not empty, and within reach
    weights: Sequence[int]  # none is zero
    values: Sequence[tuple[int, ...]]  # for each variable, by bit

    def narrow(self, masks: Masks) -> Masks | None:
        masks, low, high = list(masks), self.totals[0], self.totals[-1]
        while True:
            ends = []
            least = most = 0
            for mask, weight, values in zip(masks, self.weights, self.values, strict=True):
                first = weight * values[(mask & -mask).bit_length() - 1]
                last = weight * values[mask.bit_length() - 1]
                if weight < 0:
                    first, last = last, first
                least += first
                most += last
                ends.append((first, last))
            if least > high or most < low or (least == most and least not in self.totals):
                return None
            slack, settled = min(high - least, most - low), True
            for i, (first, last) in enumerate(ends):
                if last - first > slack:
                    floor, ceiling, weight = (
                        last - most + low,
                        first + high - least,
                        self.weights[i],
                    )
                    if weight < 0:
                        floor, ceiling = ceiling, floor
                    begin = bisect_left(self.values[i], -(-floor // weight))
                    end = bisect_right(self.values[i], ceiling // weight)
                    masks[i] &= (1 << end) - 1 >> begin << begin
                    if not masks[i]:
                        return None
                    settled = False
            if settled:
                return masks

    def numbers(self) -> Iterable[int]:
        return self.totals[0], self.totals[-1], self.totals.step, *self.weights

    def magnitude(self) -> int:
        terms = zip(self.weights, self.values, strict=True)
        return sum(abs(weight) * max([64, *map(abs, v[:1] + v[-1:])]) for weight, v in terms)


@dataclass(eq=False)
class Diagram(Filter):
    """A layer of edges a variable, from node 0 to node 0. A value needs a whole path through it."""

    kind = 4
    layers: Sequence[Sequence[Edge]]  # each is sorted

    def narrow(self, masks: Masks) -> Masks | None:
        reached, passable = {0}, []
        for layer, mask in zip(self.layers, masks, strict=True):
            passable.append([edge for edge in layer if edge[0] in reached and edge[1] & mask])
            if not (reached := {edge[2] for edge in passable[-1]}):
                return None
        kept = []
        for mask in reversed(masks):
            supported, sources = 0, set()
            for source, values, target in passable.pop():
                if target in reached:
                    supported |= values
                    sources.add(source)
            kept.append(mask & supported)
            reached = sources
        return kept[::-1]

    def numbers(self) -> Iterable[int]:
        """The nodes, numbered through all layers: how many, each layer's first, each one's first
        edge (the last node has none, and so ends the list), and each edge's target."""
        firsts = [*accumulate((layer[-1][0] + 1 for layer in self.layers), initial=0)]
        below = [*zip(self.layers, pairwise(firsts), strict=True)]
        fans = Counter(first + edge[0] for layer, (first, _) in below for edge in layer)
        targets = (first + edge[2] for layer, (_, first) in below for edge in layer)
        return chain([firsts[-1] + 1], firsts, accumulate(fans.values(), initial=0), targets)

    def masks(self) -> Iterable[int]:
        return (mask for layer in self.layers for _, mask, _ in layer)


@dataclass(eq=False)
class Call(Filter):
    """A predicate that is too big for a table. It waits until at most one variable is open."""

    kind = 5
    holds: Callable[..., Any]
    domains: Sequence[Domain]

    def narrow(self, masks: Masks) -> Masks | None:
        undecided = [i for i, mask in enumerate(masks) if mask & mask - 1]
        if len(undecided) > 1:
            return masks
        last, kept = undecided[0] if undecided else 0, 0
        values = [d.values[m.bit_length() - 1] for d, m in zip(self.domains, masks, strict=True)]
        for bit in bits(masks[last]):
            values[last] = self.domains[last].values[bit]
            if self.holds(*values):
                kept |= 1 << bit
        return [*masks[:last], kept, *masks[last + 1 :]] if kept else None


ALWAYS, NEVER = Bounds(range(1), (), ()), Bounds(range(1, 2), (), ())
