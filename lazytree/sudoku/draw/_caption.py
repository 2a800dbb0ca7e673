"""The words under a picture of a grid."""

from collections.abc import Iterator
from textwrap import wrap

from lazytree._support.text import printable
from lazytree.sudoku.draw._marked import Marked
from lazytree.sudoku.draw._shapes import LETTER, Shape, Text
from lazytree.sudoku.rules._sentences import sentences


def caption(marked: Marked, y: float, width: float, size: float) -> Iterator[Shape]:
    """The caption, and then the rules."""
    step = 1.35 * size
    for line in wrap(printable(marked.caption), int(width / (0.95 * LETTER * size))):
        yield Text((y, -0.5), line, size, flush_left=True)
        y += step
    if marked.caption:
        y += size / 3
    # Our own sentences have few wide letters, so more of them fit on a line.
    size, step = 0.9 * size, 0.9 * step
    for sentence in rules_under(marked):
        for line in wrap(printable(sentence), int(width / (0.88 * LETTER * size))):
            yield Text((y, -0.5), line, size, "#444444", flush_left=True)
            y += step
        y += size / 4


def rules_under(marked: Marked) -> list[str]:
    """All the rules but that of rows, columns and boxes, which every solver knows."""
    grid = marked.grid
    return [] if marked.in_print else sentences(grid._rules, grid.symbols)[1:]
