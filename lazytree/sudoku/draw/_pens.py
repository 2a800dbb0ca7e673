"""The characters with which a grid is drawn as text."""

from typing import NamedTuple, TypeAlias

Piece: TypeAlias = tuple[str, int | None]  # some text, and the cell that it shows, if any


class Pen(NamedTuple):
    """The characters to draw with."""

    frame: str  # corners and crossings by row (top, middle, bottom), then the two strokes
    # A variant's walls: none, a cage's, a region's, and a region's that runs through a cage.
    level: str
    upright: str


ASCII = Pen("+++++++++-|", " -=~", " |#:")
UNICODE = Pen("┌┬┐├┼┤└┴┘─│", " ─━╍", " │┃╏")
