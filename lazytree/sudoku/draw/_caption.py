"""The words under a picture of a grid."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

from lazytree._support.text import clipped, printable
from lazytree.sudoku.draw._marked import Marked
from lazytree.sudoku.draw._shapes import LETTER, Disc, Shape, Text
from lazytree.sudoku.rules._marks import (
    Line,
    Mark,
    Outline,
)


def caption(
    marked: Marked, by_rule: Sequence[Sequence[Mark]], y: float, width: float, size: float
) -> Iterator[Shape]:
    """The caption, and then a key: it names each kind of rule, since not all have marks."""
    letters, step = int(width / (0.95 * LETTER * size)), 1.35 * size
    for line in wrap(printable(marked.caption), letters):
        yield Text((y, -0.5), line, size, flush_left=True)
        y += step
    y += size / 3 * bool(marked.caption)
    key: dict[tuple[str, str | None], None] = {}
    for rule, marks in zip(marked.grid.rules, by_rule, strict=True):
        if rule.name != "cage":
            name = rule._noun.partition("{")[0].removesuffix(" of ") if marks else str(rule)
            key[printable(name.removeprefix("the ").strip()), _swatch(marks)] = None
    x = 0.0
    for name, color in key:
        text = clipped(name, letters - 2)
        length = size * (LETTER * len(text) + 1)
        if x and x + length > width:
            x, y = 0, y + step
        yield Disc((y, x - 0.5 + size / 3), size / (3 if color else 8), color or "#555555")
        yield Text((y, x - 0.5 + size), text, 0.95 * size, "#555555", flush_left=True)
        x += length + size / 2


def _swatch(marks: Sequence[Mark]) -> str | None:
    match marks:
        case [Line(color=color), *_] | [Outline(fill=color), *_]:
            return color
    return None
