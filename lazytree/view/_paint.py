"""Stills as images, painted with Pillow."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from math import ceil, dist
from typing import Any, NamedTuple

from rich.cells import cell_len

from lazytree._support.extras import extra
from lazytree.sudoku._geometry import Point
from lazytree.sudoku.draw._figure import picture
from lazytree.sudoku.draw._marked import Marked
from lazytree.sudoku.draw._shapes import Disc, Patch, Picture, Shape, Stroke, Text
from lazytree.sudoku.draw._walls import junctions
from lazytree.sudoku.rules._marks import towards
from lazytree.view._styles import Frame, Look, Still, look

# The fonts that Linux, macOS and Windows come with, each with its bold. Pillow's own is the last
# resort, since it has little but ASCII.
FONTS = [
    ("DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf"),
    ("Menlo.ttc", None),
    ("consola.ttf", "consolab.ttf"),
    ("LiberationMono-Regular.ttf", "LiberationMono-Bold.ttf"),
    ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"),
    ("NotoSansCJK-Regular.ttc", None),
    ("Arial Unicode.ttf", None),
    ("seguisym.ttf", None),
]
_SIZE, _WIDTH, _HEIGHT = 16, 10, 19  # of a character, in pixels
_COLUMNS, _LINES = 160, 60  # the most text that is drawn
_CELL, _LARGEST = 44, 900  # pixels of a cell, and of a whole grid
_WAYS = [(0, -1), (1, 0), (0, 1), (-1, 0)]  # up, right, down and left
_FINE = 2  # Pillow's lines are jagged, so shapes are painted this much larger and then reduced


class _Spot(NamedTuple):
    column: int
    line: int
    char: str
    look: Look


class Painter:
    """Each character is taken from the first font that has it."""

    def __init__(self, font: str | os.PathLike[str] | None) -> None:
        self._image, self._draw, self._fonts = (
            extra(f"PIL.{name}", "pictures") for name in ("Image", "ImageDraw", "ImageFont")
        )
        self._load, self._glyph = cache(self._load_font), cache(self._make_glyph)
        self._names = [*FONTS, ("", None)]
        self.missing: dict[str, None] = {}
        if font is not None:
            self._names.insert(0, (os.fspath(font), None))
            if not os.fspath(font) or not self._load(os.fspath(font), _SIZE):
                raise ValueError(f"{os.fspath(font)!r} is not a font file that can be opened")

    def paint(self, stills: Sequence[Still]) -> Iterator[Any]:
        """Images of one size, each with its own palette."""
        grids = [picture(p) if isinstance(p, Marked) else None for p, _ in stills]
        texts = [
            _spots(status if isinstance(p, Marked) else [*p, ("\n", ""), *status])
            for p, status in stills
        ]
        papers = [grid.paper for grid in grids if grid]
        across = max((paper.width for paper in papers), default=0)
        down = max((paper.height for paper in papers), default=0)
        scale = min(_CELL, _LARGEST // ceil(across or 1))
        columns = max((spot.column for spots in texts for spot in spots), default=0)
        lines = max((spot.line for spots in texts for spot in spots), default=0)
        width = max(ceil(across * scale) + 2 * _WIDTH, (columns + 3) * _WIDTH)
        top = ceil(down * scale) + _WIDTH
        for grid, spots in zip(grids, texts, strict=True):
            image = self._image.new("RGB", (width, top + (lines + 1) * _HEIGHT + _WIDTH), "white")
            if grid:
                image.paste(self._grid(grid, scale), (_WIDTH, _WIDTH // 2))
            self._text(image, spots, top)
            yield image.quantize(128, self._image.Quantize.MAXCOVERAGE)

    def _text(self, image: Any, spots: Sequence[_Spot], top: int) -> None:
        pen, arms = self._draw.Draw(image), {char: arms for arms, char in junctions().items()}
        for column, line, char, (ink, paper, bold) in spots:
            left, y, width = (column + 1) * _WIDTH, top + line * _HEIGHT, cell_len(char) * _WIDTH
            if paper and width:
                pen.rectangle([left, y, left + width - 1, y + _HEIGHT - 1], paper)
            x, y = left + (width or -_WIDTH) // 2, y + _HEIGHT // 2
            if char not in arms:
                self._stamp(image, char, _SIZE, bold, ink, x, y)
            # Drawn as lines, these join up in any font, and are there without one.
            for weight, (dx, dy) in zip(arms.get(char, ()), _WAYS, strict=False):
                if weight:
                    end = x + dx * _WIDTH // 2, y + dy * (_HEIGHT // 2)
                    pen.line([x, y, *end], ink, 2 * weight - 1)

    def _grid(self, drawn: Picture, scale: int) -> Any:
        extent = (_FINE * ceil(n * scale) for n in (drawn.paper.width, drawn.paper.height))
        image = self._image.new("RGB", tuple(extent), "white")
        pen = self._draw.Draw(image)
        for shape in drawn.shapes:
            _shape(pen, shape, drawn.paper.top_left, _FINE * scale)
        image = image.reduce(_FINE)
        top, left = drawn.paper.top_left
        for shape in drawn.shapes:
            if isinstance(shape, Text):
                (r, c), text, size, ink, bold, flush_left = shape
                size = max(1, round(size * scale))
                advances = [self._glyph(char, size, bold)[1] for char in text]
                x = (c - left) * scale - (0 if flush_left else sum(advances) / 2)
                for char, advance in zip(text, advances, strict=True):
                    self._stamp(image, char, size, bold, ink, x + advance / 2, (r - top) * scale)
                    x += advance
        return image

    def _stamp(
        self, image: Any, char: str, size: int, bold: bool, ink: str, x: float, y: float
    ) -> None:
        image.paste(ink, (round(x) - size, round(y) - size), self._glyph(char, size, bold)[0])

    def _make_glyph(self, char: str, size: int, bold: bool) -> tuple[Any, float]:
        """A square mask with the character in its middle, and the character's width."""

        def drawn(text: str, font: Any) -> Any:
            mask = self._image.new("L", (2 * size, 2 * size))
            self._draw.Draw(mask).text((size, round(1.36 * size)), text, 255, font, anchor="ms")
            return mask

        for regular, heavy in self._names:
            # A font draws all that it lacks alike, and every font lacks U+FFFF.
            font = (bold and heavy and self._load(heavy, size)) or self._load(regular, size)
            if font and (char == " " or drawn(char, font) != drawn("\uffff", font)):
                break
        else:
            self.missing[char] = None
        return drawn(char, font), font.getlength(char)

    def _load_font(self, name: str, size: int) -> Any:
        with suppress(OSError):
            return self._fonts.truetype(name, size) if name else self._fonts.load_default(size)
        return None


def _shape(pen: Any, shape: Shape, origin: Point, scale: int) -> None:
    def xy(r: float, c: float) -> tuple[int, int]:
        return round((c - origin[1]) * scale), round((r - origin[0]) * scale)

    def box(r: float, c: float, down: float, right: float) -> list[int]:
        (x0, y0), (x1, y1) = xy(r, c), xy(r + down, c + right)
        return [x0, y0, max(x0, x1 - 1), max(y0, y1 - 1)]

    match shape:
        case Patch((r, c), height, width, color):
            pen.rectangle(box(r, c, height, width), color)
        case Disc((r, c), radius, color):
            pen.ellipse(box(r - radius, c - radius, 2 * radius, 2 * radius), color)
        case Stroke(lines, color, width, style):
            for segment in (pair for line in lines for pair in pairwise(line)):
                for start, end in _dashes(*segment) if style == "dashed" else [sorted(segment)]:
                    (r, c), (r1, c1) = start, end
                    if r == r1 or c == c1:  # exact, where Pillow's wide lines are a pixel out
                        beyond = width / 2 if style == "square" else 0
                        dr, dc = (width / 2, beyond) if r == r1 else (beyond, width / 2)
                        body = box(r - dr, c - dc, r1 - r + 2 * dr, c1 - c + 2 * dc)
                        pen.rectangle(body, color)
                    else:
                        pen.line([xy(r, c), xy(r1, c1)], color, max(1, round(width * scale)))
                for point in segment if style == "round" else ():
                    _shape(pen, Disc(point, width / 2, color), origin, scale)


def _dashes(start: Point, end: Point) -> Iterator[list[Point]]:
    count = max(1, round(dist(start, end) * 7))

    def at(dashes: float) -> Point:
        return towards(start, end, dist(start, end) * dashes / count)

    return (sorted([at(n), at(n + 0.55)]) for n in range(count))


def _spots(frame: Frame) -> list[_Spot]:
    spots, column, line = [], 0, 0
    for text, role in frame:
        for char in text:
            if char == "\n":
                column, line = 0, line + 1
            elif column < _COLUMNS and line < _LINES:
                spots += [_Spot(column, line, char, look(role))] * (char != " " or bool(role))
                column += cell_len(char)
    return spots
