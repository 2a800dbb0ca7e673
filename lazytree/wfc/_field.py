"""The cells of a wave, each a bit mask of the tiles that it may still hold.

One search has one mutable `Field`; a state is a version of it, so a node costs what it changes.
One choice may change every cell, so the long loops are generators, which pause for the clock.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterable, Sequence
from functools import lru_cache, partial
from heapq import heappop, heappush
from itertools import chain, count
from math import fsum, log, prod
from typing import Any, NamedTuple, TypeAlias

from more_itertools import consume, map_reduce

from lazytree._core.walk import PAUSED, Event, Walk
from lazytree._support.masks import bits
from lazytree._support.versions import Store, Version

Change: TypeAlias = tuple[int, int, int]  # a cell, its mask before, and its mask after

_STRIDE = 2000  # cells between pauses: a few milliseconds


class Layout(NamedTuple):
    shape: tuple[int, ...]
    periodic: tuple[bool, ...]
    weights: tuple[float, ...]
    follows: tuple[tuple[int, ...], ...]  # by axis, then by tile: the mask of what may follow
    fixed: tuple[tuple[int, int], ...]  # (cell, mask)


def _support(table: Sequence[int], mask: int) -> int:
    union = 0
    for tile in bits(mask):
        union |= table[tile]
    return union


def _entropy(weights: Sequence[float], mask: int) -> float:
    odds = [weights[tile] for tile in bits(mask)]
    total = fsum(odds)
    # Rounded, so that ties are ties on every machine.
    return round(log(total) - fsum(w * log(w) for w in odds) / total, 9)


class Field(Store):
    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout, tiles = layout, len(layout.weights)
        self.masks = [(1 << tiles) - 1] * prod(layout.shape)
        remember = lru_cache(maxsize=1 << 16)
        self.entropy = remember(partial(_entropy, layout.weights))
        # For each direction: its stride, size and step, whether it wraps, and what it supports.
        self.directions = []
        for axis, follows in enumerate(layout.follows):
            precedes = [0] * tiles
            alike = map_reduce(
                range(tiles),
                follows.__getitem__,
            )
            for mask, group in alike.items():
                sources = sum(1 << tile for tile in group)
                for other in bits(mask):
                    precedes[other] |= sources
            stride, size = prod(layout.shape[axis + 1 :]), layout.shape[axis]
            for step, table in [(1, follows), (-1, precedes)]:
                support = remember(partial(_support, table))
                self.directions.append((stride, size, step, layout.periodic[axis], support))
        self.heap: list[tuple[float, int, int]] = []  # (entropy, cell, mask), some out of date
        self.work: Walk = iter(())  # of a node that is half propagated

    def begin(self) -> Generator[Event, None, Version | None]:
        for cell, mask in self.layout.fixed:
            self.masks[cell] &= mask
        cells = range(len(self.masks))
        if not all(self.masks) or not (yield from self.propagate(cells, [])):
            return None
        yield from self.offer(cells)
        return self.version

    def collapse(
        self, parent: Version, cell: int, tile: int
    ) -> Generator[Event, None, Version | None]:
        self.checkout(parent)
        changes = [(cell, self.masks[cell], 1 << tile)]
        self.masks[cell] = 1 << tile
        if not (yield from self.propagate([cell], changes)):
            for cell, before, _ in reversed(changes):  # the heap has not seen these changes
                self.masks[cell] = before
            return None
        yield from self.offer(_cells(changes))
        return self.commit(changes)

    def propagate(
        self, cells: Sequence[int], changes: list[Change]
    ) -> Generator[Event, None, bool]:
        masks, queue, queued = self.masks, deque(cells), set(cells)
        for done in count(1):
            if not queue:
                break
            if not done % _STRIDE:
                yield PAUSED
            cell = queue.popleft()
            queued.remove(cell)
            for stride, size, step, wraps, support in self.directions:
                other = cell + step * stride
                if not 0 <= cell // stride % size + step < size:
                    if not wraps:
                        continue
                    other -= step * stride * size
                before = masks[other]
                after = before & support(masks[cell])
                if after != before:
                    if not after:
                        return False
                    masks[other] = after
                    changes.append((other, before, after))
                    if other not in queued:
                        queued.add(other)
                        queue.append(other)
        return True

    def least(self) -> int | None:
        """The first open cell of least entropy."""
        consume(self.tidy())
        return self.heap[0][1] if self.heap else None

    def tidy(self) -> Walk:
        heap, masks, done = self.heap, self.masks, 0
        while heap and masks[heap[0][1]] != heap[0][2]:
            heappop(heap)
            if not (done := done + 1) % _STRIDE:
                yield PAUSED

    def offer(self, cells: Iterable[int]) -> Walk:
        if len(self.heap) > 4 * len(self.masks):  # most are out of date
            self.heap, cells = [], range(len(self.masks))
        for done, cell in enumerate(cells, 1):
            if (mask := self.masks[cell]) & mask - 1:
                heappush(self.heap, (self.entropy(mask), cell, mask))
            if not done % _STRIDE:
                yield PAUSED

    def undo(self, changes: list[Any]) -> None:
        for cell, before, _ in reversed(changes):
            self.masks[cell] = before
        consume(self.offer(_cells(changes)))

    def redo(self, changes: list[Any]) -> None:
        for cell, _, after in changes:
            self.masks[cell] = after
        consume(self.offer(_cells(changes)))


def _cells(changes: list[Change]) -> set[int]:
    return {change[0] for change in changes}


class Choice:
    """A node of the tree. Shuffling makes all of a node's children, so each propagates late."""

    __slots__ = ("cell", "field", "parent", "propagated", "tile", "version")

    def __init__(self, field: Field, parent: Version | None, cell: int = 0, tile: int = 0) -> None:
        self.field, self.parent, self.cell, self.tile = field, parent, cell, tile
        self.version: Version | None = None
        self.propagated = False

    def prepare(self) -> Walk:
        """Propagate, with pauses. Whoever needs the field next finishes what is left of that."""
        consume(self.field.work)
        if not self.propagated:
            self.field.work = self._propagate()
        return chain(self.field.work)  # which a walk that is dropped cannot close

    def _propagate(self) -> Walk:
        field, parent = self.field, self.parent
        work = field.collapse(parent, self.cell, self.tile) if parent else field.begin()
        self.version = yield from work
        self.propagated = True
        yield from field.tidy()

    def holds(self) -> bool:
        """Is this free of contradiction? Afterwards the field shows it, or else its parent."""
        field, parent = self.field, self.parent
        consume(field.work if self.propagated else self.prepare())
        field.checkout(self.version or parent or field.version)
        return self.version is not None

    def is_collapsed(self) -> bool:
        return self.holds() and self.field.least() is None
