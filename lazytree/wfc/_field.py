"""The cells of a wave, each a bit mask of the tiles that it may still hold.

One search has one mutable `Field`; a state is a version of it, so a node costs what it changes.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from heapq import heapify, heappop, heappush
from math import fsum, log, prod
from typing import Any, NamedTuple, TypeAlias

from lazytree._support.versions import Store, Version

Change: TypeAlias = tuple[int, int, int]  # a cell, its mask before, and its mask after


class Layout(NamedTuple):
    shape: tuple[int, ...]
    periodic: tuple[bool, ...]
    weights: tuple[float, ...]
    follows: tuple[tuple[int, ...], ...]  # by axis, then by tile: the mask of what may follow
    fixed: tuple[tuple[int, int], ...]  # (cell, mask)


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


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
            for tile, mask in enumerate(follows):
                for other in bits(mask):
                    precedes[other] |= 1 << tile
            stride, size = prod(layout.shape[axis + 1 :]), layout.shape[axis]
            for step, table in [(1, follows), (-1, precedes)]:
                support = remember(partial(_support, table))
                self.directions.append((stride, size, step, layout.periodic[axis], support))
        self.heap: list[tuple[float, int, int]] = []  # (entropy, cell, mask), some out of date

    def begin(self) -> Version | None:
        for cell, mask in self.layout.fixed:
            self.masks[cell] &= mask
        if not all(self.masks) or not self.propagate(range(len(self.masks)), []):
            return None
        self.rebuild()
        return self.version

    def collapse(self, parent: Version, cell: int, tile: int) -> Version | None:
        self.checkout(parent)
        changes = [(cell, self.masks[cell], 1 << tile)]
        self.masks[cell] = 1 << tile
        if not self.propagate([cell], changes):
            self.undo(changes)
            return None
        self.offer(changes)
        return self.commit(changes)

    def propagate(self, cells: Sequence[int], changes: list[Change]) -> bool:
        masks, queue, queued = self.masks, deque(cells), set(cells)
        while queue:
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
        while self.heap:
            _, cell, mask = self.heap[0]
            if self.masks[cell] == mask:
                return cell
            heappop(self.heap)
        return None

    def offer(self, changes: list[Change]) -> None:
        for cell in {change[0] for change in changes}:
            if (mask := self.masks[cell]) & mask - 1:
                heappush(self.heap, (self.entropy(mask), cell, mask))
        if len(self.heap) > 4 * len(self.masks):
            self.rebuild()

    def rebuild(self) -> None:
        self.heap = [(self.entropy(m), cell, m) for cell, m in enumerate(self.masks) if m & m - 1]
        heapify(self.heap)

    def undo(self, changes: list[Any]) -> None:
        for cell, before, _ in reversed(changes):
            self.masks[cell] = before
        self.offer(changes)

    def redo(self, changes: list[Any]) -> None:
        for cell, _, after in changes:
            self.masks[cell] = after
        self.offer(changes)


class Choice:
    """A node of the tree. Shuffling makes all of a node's children, so each propagates late."""

    __slots__ = ("cell", "field", "parent", "settled", "tile", "version")

    def __init__(self, field: Field, parent: Version | None, cell: int = 0, tile: int = 0) -> None:
        self.field, self.parent, self.cell, self.tile = field, parent, cell, tile
        self.version: Version | None = None
        self.settled = False

    def holds(self) -> bool:
        """Is this free of contradiction? Afterwards the field shows it, or else its parent."""
        field, parent = self.field, self.parent
        if not self.settled:
            self.version = field.collapse(parent, self.cell, self.tile) if parent else field.begin()
            self.settled = True
        field.checkout(self.version or parent or field.version)
        return self.version is not None

    def is_collapsed(self) -> bool:
        return self.holds() and self.field.least() is None
