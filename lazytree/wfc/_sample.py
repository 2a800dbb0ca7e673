"""The overlapping patterns of a sample."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import product
from typing import Any, TypeAlias

from more_itertools import batched, strip

Pattern: TypeAlias = tuple[tuple[Any, ...], ...]

MAX_SAMPLE, MAX_N = 1_000_000, 8  # cells of a sample, and the side of a pattern


def pixels(sample: Any) -> list[tuple[Any, ...]]:
    """A rectangle of values, from text, rows or a Pillow image."""
    if hasattr(sample, "getpixel"):
        _require_small(sample.width * sample.height)
        return list(batched(batched(sample.convert("RGBA").tobytes(), 4), sample.width))
    if isinstance(sample, str):
        _require_small(len(sample) // 2)
    rows = sample.splitlines() if isinstance(sample, str) else sample
    rows = rows.tolist() if hasattr(rows, "tolist") else rows
    rows = list(rows)
    # Spaces may be cells, so only a blank line of the wrong width is a margin.
    widths = {len(row) for row in rows if not _is_blank(row)}
    numbered = list(
        strip(enumerate(rows, 1), lambda p: _is_blank(p[1]) and len(p[1]) not in widths)
    )
    if not numbered:
        raise ValueError("the sample is empty")
    first, width = numbered[0][0], len(numbered[0][1])
    _require_small(len(numbered) * width)
    for number, row in numbered:
        if len(row) != width:
            raise ValueError(f"line {number} has {len(row)} cells, and line {first} has {width}")
    return [tuple(tuple(x) if isinstance(x, list) else x for x in row) for _, row in numbered]


def _is_blank(row: Any) -> bool:
    return not len(row.strip() if isinstance(row, str) else row)


def _require_small(cells: int) -> None:
    if cells > MAX_SAMPLE:
        raise ValueError(f"the sample is larger than the limit of {MAX_SAMPLE:,} cells")


def patterns(rows: list[tuple[Any, ...]], n: int, wrap: bool) -> Counter[Pattern]:
    height, width = len(rows), len(rows[0])
    if not 1 <= operator.index(n) <= min(height, width, MAX_N):
        raise ValueError(f"n must be from 1 to {min(height, width, MAX_N)} here, got {n}")
    if wrap:
        rows = [row + row[: n - 1] for row in rows + rows[: n - 1]]
    corners = product(range(len(rows) - n + 1), range(len(rows[0]) - n + 1))
    return Counter(tuple(row[c : c + n] for row in rows[r : r + n]) for r, c in corners)


def overlap(tiles: Iterable[Pattern]) -> Callable[[Pattern, Pattern, int], bool]:
    """The rule for neighbours: moved by one cell, two patterns agree where they overlap."""
    heads = {id(p): (p[:-1], [row[:-1] for row in p]) for p in tiles}
    tails = {id(p): (p[1:], [row[1:] for row in p]) for p in tiles}
    return lambda a, b, axis: tails[id(a)][axis] == heads[id(b)][axis]
