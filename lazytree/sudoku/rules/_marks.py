"""What a rule looks like: five shapes, which every picture knows how to draw.

A point is (row, column), measured in cells. Whole numbers are the centres of cells, so (0, 0.5) is
on an edge, and a row or column of -1 is outside the grid. Colours are "#rrggbb".
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import hypot
from typing import NamedTuple, TypeAlias

from lazytree.sudoku._geometry import Cell, Point, share_a_side

BLACK, GREY, PALE, WHITE = "#000000", "#999999", "#d4d4d4", "#ffffff"
DIAGONAL = "#34bbe6"


class Line(NamedTuple):
    """A stroke with round ends and corners, under the digits."""

    points: Sequence[Point]
    color: str
    width: float
    arrowhead: bool = False  # at the last point
    directed: bool = False  # by a circle at its start; so it needs an arrow if it also ends in one


class Circle(NamedTuple):
    """A disc under the digits. Through several points it is a pill."""

    points: Sequence[Point]
    radius: float
    fill: str
    stroke: str | None = None
    shape: str = "round"  # or "square" or "diamond"


class Dot(NamedTuple):
    """A disc on an edge or a corner, over the grid's lines."""

    at: Point
    fill: str
    radius: float = 0.12
    stroke: str | None = BLACK


class Outline(NamedTuple):
    """A group of cells: shaded if it has a fill, and otherwise dashed like a cage."""

    cells: Sequence[Cell]
    fill: str | None = None


class Label(NamedTuple):
    """Text, over everything else. `size` is its height."""

    at: Point
    text: str
    size: float
    color: str = BLACK
    corner: bool = False  # not centred, but in the top left corner of that cell, like a cage's sum
    # In place of a text: these, in the grid's symbols. In the middle of a cell they are pencil
    # marks, which a value or other candidates replace.
    values: Sequence[int] = ()
    frame: str | None = None  # the shape of a `Circle` that is drawn round it


Mark: TypeAlias = Line | Circle | Dot | Outline | Label


def middle(cells: Sequence[Cell]) -> Point:
    return sum(r for r, _ in cells) / len(cells), sum(c for _, c in cells) / len(cells)


def towards(start: Point, end: Point, distance: float) -> Point:
    """The point at this distance from the start, on the way to the end."""
    down, right = end[0] - start[0], end[1] - start[1]
    scale = distance / (hypot(down, right) or 1)
    return start[0] + down * scale, start[1] + right * scale


def layered(lines: Iterable[Line]) -> list[Line]:
    """Lines in the order to paint them. One that runs along another is narrowed, so both show."""
    painted = []
    on_top: dict[frozenset[Point], Line] = {}
    for line in sorted(lines, key=lambda line: -line.width):
        steps = [*map(frozenset, pairwise(line.points))]
        below = [on_top[step] for step in steps if step in on_top]
        if widths := [other.width for other in below if other.color != line.color]:
            line = line._replace(width=min(line.width, 0.55 * min(widths)))
        on_top |= dict.fromkeys(steps, line)
        painted.append(line)
    return painted


def joined(pair: Sequence[Cell]) -> list[Mark]:
    """A line between two cells that share no side, since a dot alone would not say which."""
    return [] if share_a_side(*pair) else [Line(pair, GREY, 0.04)]


def outside(cells: Sequence[Cell], side: int) -> Cell | None:
    """Where the clue stands, if the cells run straight across the grid from edge to edge."""
    steps = {(r2 - r1, c2 - c1) for (r1, c1), (r2, c2) in pairwise(cells)}
    if len(steps) != 1:
        return None
    down, right = steps.pop()
    before = cells[0][0] - down, cells[0][1] - right
    after = cells[-1][0] + down, cells[-1][1] + right
    across = all(min(end) == -1 or max(end) == side for end in (before, after))
    return before if across and max(abs(down), abs(right)) == 1 else None


def clue(cells: Sequence[Cell], side: int, text: str, frame: str | None = None) -> list[Mark]:
    """A clue outside the grid or, for cells that no such clue could mean, on a line along them."""
    if (at := outside(cells, side)) is None:
        line = Line(cells, GREY, 0.04, arrowhead=len(cells) > 1)
        return [line, Label(cells[0], text, 0.25, corner=True)]
    return [Label(at, text, 0.45, frame=frame)]
