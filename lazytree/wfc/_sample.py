"""The overlapping patterns of a sample."""

import operator
from array import array
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Any, TypeAlias

from more_itertools import batched, sliding_window, strip

Pattern: TypeAlias = tuple[tuple[Any, ...], ...]

MAX_SAMPLE, MAX_N = 1_000_000, 8  # cells of a sample, and the side of a pattern
TOO_LARGE = f"the sample is larger than the limit of {MAX_SAMPLE:,} cells"


def pixels(sample: Any) -> list[tuple[Any, ...]]:
    """A rectangle of values, from text, rows or a Pillow image."""
    if hasattr(sample, "getpixel"):
        _require_small(sample.width * sample.height)
        deep = sample.mode[0] in "IF"
        colors = _greys(sample) if deep else batched(sample.convert("RGBA").tobytes(), 4)
        return list(batched(colors, sample.width))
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


def _greys(image: Any) -> Iterable[tuple[int, ...]]:
    """Shades of more than 8 bits, which Pillow would clip, as 8-bit greys that stay apart."""
    kind = image.mode[0]
    values = array(kind.lower(), image.convert(kind).tobytes())
    shades = sorted(set(values))
    spread = [255 * rank // max(len(shades) - 1, 1) for rank in range(len(shades))]
    scaled = ([int(shade // unit) for shade in shades] for unit in (1, 256) if kind == "I")
    for levels in [*scaled, spread]:
        if len(set(levels)) == len(shades) and set(levels) <= set(range(256)):
            greys = {shade: (n, n, n, 255) for shade, n in zip(shades, levels, strict=True)}
            return map(greys.__getitem__, values)
    raise ValueError(f"the sample has {len(shades):,} shades of grey, and the limit is 256")


def _is_blank(row: Any) -> bool:
    return not len(row.strip() if isinstance(row, str) else row)


def _require_small(cells: int) -> None:
    if cells > MAX_SAMPLE:
        raise ValueError(TOO_LARGE)


def patterns(rows: list[tuple[Any, ...]], n: int, wrap: bool) -> Counter[Pattern]:
    height, width = len(rows), len(rows[0])
    if not 1 <= operator.index(n) <= min(height, width, MAX_N):
        raise ValueError(f"n must be from 1 to {min(height, width, MAX_N)} here, got {n}")
    if wrap:
        rows = [row + row[: n - 1] for row in rows + rows[: n - 1]]
    runs = (list(sliding_window(row, n)) for row in rows)
    return Counter(chain.from_iterable(zip(*band, strict=True) for band in sliding_window(runs, n)))


def head(pattern: Pattern, axis: int) -> Pattern:
    return tuple(row[:-1] for row in pattern) if axis else pattern[:-1]


def tail(pattern: Pattern, axis: int) -> Pattern:
    return tuple(row[1:] for row in pattern) if axis else pattern[1:]


def overlaps(a: Pattern, b: Pattern, axis: int) -> bool:
    """The rule for neighbours: moved by one cell, two patterns agree where they overlap."""
    return tail(a, axis) == head(b, axis)
