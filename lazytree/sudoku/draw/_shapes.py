"""Four plain shapes, which SVG and the GIF each know how to paint."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from lazytree.sudoku._geometry import Point

LETTER = 0.58  # the width to allow for a character, as a share of its size


class Stroke(NamedTuple):
    lines: Sequence[Sequence[Point]]
    color: str
    width: float
    style: str = "round"  # or "square", "flat" or "dashed"


class Patch(NamedTuple):
    top_left: Point
    height: float
    width: float
    color: str


class Disc(NamedTuple):
    at: Point
    radius: float
    color: str


class Text(NamedTuple):
    at: Point  # its middle or, if it is flush left, the middle of its left edge
    text: str
    size: float
    color: str = "#000000"
    bold: bool = False
    flush_left: bool = False


Shape: TypeAlias = Stroke | Patch | Disc | Text


class Picture(NamedTuple):
    """Shapes on a sheet of paper. As in a rule's marks, a point is (row, column), in cells."""

    paper: Patch
    shapes: Sequence[Shape]
