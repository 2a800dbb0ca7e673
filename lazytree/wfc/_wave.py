"""`Wave`: tiles, the rule for neighbours, and a shape to fill."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import inf, prod
from typing import Any

from more_itertools import batched, duplicates_everseen, map_reduce

from lazytree._core.spec import Model, Spec, spec_of
from lazytree._core.transforms import seeded
from lazytree._support.functions import require_function
from lazytree._support.masks import bits
from lazytree._support.mix import salt_of
from lazytree.tree import Tree
from lazytree.wfc._field import Choice, Field, Layout
from lazytree.wfc._sample import Pattern, head, overlaps, patterns, pixels, tail

MAX_CELLS, MAX_TILES = 4_000_000, 4096


class Wave:
    """Fill a shape with tiles so that `allowed(a, b, axis)` holds wherever b follows a.

    >>> from lazytree import count_solutions, solutions
    >>> stripes = lambda a, b, axis: (a == b) == (axis == 1)
    >>> list(solutions(Wave("-=", stripes, (2, 3), fixed={(0, 0): "="})))
    [(('=', '=', '='), ('-', '-', '-'))]

    A solution is nested tuples of tiles; in other states an open cell is None. `weights` is a
    list beside `tiles`, or a mapping from them. `periodic` joins opposite edges, on all axes
    or by axis. Without a `seed`, a fresh one is drawn and kept as `.seed`.
    """

    def __init__(
        self,
        tiles: Iterable[Any],
        allowed: Callable[[Any, Any, int], object],
        shape: Sequence[int],
        *,
        weights: Iterable[float] | Mapping[Any, float] | None = None,
        fixed: Mapping[Any, Any] | None = None,
        periodic: bool | Sequence[bool] = False,
        seed: int | None = None,
    ) -> None:
        require_function("allowed", allowed)
        self._tiles = tiles = list(tiles)
        self._shape = shape = _checked_shape(shape)
        if len(tiles) > MAX_TILES:
            raise ValueError(f"{len(tiles):,} tiles are more than the limit of {MAX_TILES:,}")
        for tile in duplicates_everseen(tiles):
            raise ValueError(f"tile {tile!r} is given twice; to favour it, use weights=")
        follows = tuple(self._follows(allowed, axis) for axis in range(len(shape)))
        wraps = tuple(periodic) if isinstance(periodic, Sequence) else (periodic,) * len(shape)
        if len(wraps) != len(shape):
            raise ValueError(f"periodic has {len(wraps)} axes, and the shape has {len(shape)}")
        pins = tuple(sorted(self._pin(*item) for item in (fixed or {}).items()))
        self._layout = Layout(shape, (*map(bool, wraps),), _odds(weights, tiles), follows, pins)
        self.seed = salt_of(None) if seed is None else seed

    @staticmethod
    def from_sample(
        sample: Any,
        n: int,
        shape: Sequence[int],
        *,
        wrap: bool = False,
        periodic: bool = False,
        seed: int | None = None,
    ) -> Wave:
        r"""Make a wave in which every n×n window of a solution occurs in the sample.

        >>> from lazytree import solutions
        >>> sorted(solutions(Wave.from_sample("aba\nbab", 2, (2, 4))))[0]
        (('a', 'b', 'a', 'b'), ('b', 'a', 'b', 'a'))

        The sample is text, rows or a Pillow image; a solution has `shape` (rows, columns), and
        holds its characters, values or RGBA colours. Patterns weigh as often as they occur.
        With `wrap`, they also run across the sample's edges.
        """
        return _Overlapping(patterns(pixels(sample), n, wrap), n, shape, periodic, seed)

    def tree(self) -> Tree[tuple[Any, ...]]:
        """The search tree: collapse the cell of least entropy, in weighted seeded order.

        >>> tree = Wave("ab", lambda a, b, axis: a != b, (3,), seed=1).tree()
        >>> sorted(child.root for child in tree.subtrees())
        [('a', 'b', 'a'), ('b', 'a', 'b')]

        Moves are labelled (position, tile's index).
        """
        return Tree._of(Model("wave", self._data, {1: self._by_entropy}).spec())

    def _by_entropy(self) -> Spec:
        tree = Tree.from_nodes(
            self._root, self._moves, Choice.is_collapsed, show=self._show, is_valid=Choice.holds
        )
        spec = replace(
            spec_of(tree), weight=self._weight, height=prod(self._shape), prepare=Choice.prepare
        )
        return seeded(spec, salt_of(self.seed))

    def _follows(self, allowed: Callable[[Any, Any, int], object], axis: int) -> tuple[int, ...]:
        tiles = self._tiles
        return tuple(sum(1 << j for j, b in enumerate(tiles) if allowed(a, b, axis)) for a in tiles)

    def _root(self) -> Choice:
        return Choice(Field(self._layout), None)

    def _moves(self, node: Choice) -> Iterator[tuple[Any, Choice]]:
        node.holds()
        cell = node.field.least()
        assert cell is not None
        shape = self._shape
        position = tuple(cell // prod(shape[axis + 1 :]) % n for axis, n in enumerate(shape))
        for tile in bits(node.field.masks[cell]):
            yield (position, tile), Choice(node.field, node.version, cell, tile)

    def _weight(self, move: tuple[Any, int]) -> float:
        return self._layout.weights[move[1]]

    def _show(self, node: Choice) -> Any:
        holds = node.holds()
        masks = node.field.masks.copy()
        if not holds and node.parent:
            masks[node.cell] = 1 << node.tile
        tiles = self._tiles
        cells: Any = [tiles[m.bit_length() - 1] if m.bit_count() == 1 else None for m in masks]
        for size in reversed(self._shape[1:]):
            cells = batched(cells, size)
        return tuple(cells)

    def _data(self) -> list[Any]:
        return [self._layout, salt_of(self.seed)]

    def _pin(self, position: Any, tile: Any) -> tuple[int, int]:
        indices = position if isinstance(position, tuple) else (position,)
        pairs = list(zip(indices, self._shape, strict=False))
        if len(indices) != len(self._shape) or not all(0 <= i < size for i, size in pairs):
            raise ValueError(f"fixed cell {position!r} is outside the shape {self._shape}")
        if tile not in self._tiles:
            raise ValueError(f"fixed cell {position!r} holds {tile!r}, which is not a tile")
        cell = sum(i * prod(self._shape[axis + 1 :]) for axis, i in enumerate(indices))
        return operator.index(cell), 1 << self._tiles.index(tile)


class _Overlapping(Wave):
    """Each tile is a pattern, whose top left corner lies on its cell."""

    def __init__(
        self,
        counts: Counter[Pattern],
        n: int,
        shape: Sequence[int],
        periodic: bool,
        seed: int | None,
    ) -> None:
        self._size = _checked_shape(shape)
        if len(self._size) != 2 or min(self._size) < n:
            raise ValueError(f"the shape must be (rows, columns), each at least {n}; got {shape}")
        if len(counts) > MAX_TILES:
            found = f"the sample has {len(counts):,} patterns, and the limit is {MAX_TILES:,}"
            raise ValueError(f"{found}; use fewer colours or a smaller n")
        corners = [size if periodic else size - n + 1 for size in self._size]
        super().__init__(counts, overlaps, corners, weights=counts, periodic=periodic, seed=seed)

    def _follows(self, allowed: object, axis: int) -> tuple[int, ...]:
        """By looking up each pattern's tail: there may be millions of pairs."""
        numbered = enumerate(self._tiles)
        masks = map_reduce(numbered, lambda p: head(p[1], axis), lambda p: 1 << p[0], sum)
        return tuple(masks.get(tail(pattern, axis), 0) for pattern in self._tiles)

    def _show(self, node: Choice) -> Any:
        corners = super()._show(node)
        (height, width), (last_row, last_column) = self._size, (n - 1 for n in self._shape)
        cells = []
        for r, c in product(range(height), range(width)):
            top, left = min(r, last_row), min(c, last_column)
            pattern = corners[top][left]
            cells.append(pattern and pattern[r - top][c - left])
        return tuple(batched(cells, width))


def _checked_shape(shape: Sequence[int]) -> tuple[int, ...]:
    sizes = tuple(map(operator.index, shape))
    if not sizes or min(sizes) < 1:
        raise ValueError(f"a shape is one or more sizes of at least 1, got {shape!r}")
    if prod(sizes) > MAX_CELLS:
        raise ValueError(f"{prod(sizes):,} cells are more than the limit of {MAX_CELLS:,}")
    return sizes


def _odds(
    weights: Iterable[float] | Mapping[Any, float] | None, tiles: list[Any]
) -> tuple[float, ...]:
    if isinstance(weights, Mapping):
        known = set(tiles)
        for tile in [*tiles, *weights]:
            if tile not in weights or tile not in known:
                raise ValueError(f"weights and tiles must match, and only one has {tile!r}")
        weights = [weights[tile] for tile in tiles]
    odds = (1.0,) * len(tiles) if weights is None else tuple(map(float, weights))
    if len(odds) != len(tiles):
        raise ValueError(f"there are {len(odds)} weights for {len(tiles)} tiles")
    if not all(0 < weight < inf for weight in odds):
        raise ValueError("each weight must be a number above 0; leave out a tile that has none")
    return odds
