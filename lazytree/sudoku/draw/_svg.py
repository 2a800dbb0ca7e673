"""Pictures of grids as SVG."""

import re
from collections.abc import Sequence
from html import escape
from itertools import groupby

from more_itertools import chunked

from lazytree.sudoku._geometry import Point
from lazytree.sudoku.draw._marked import Marked
from lazytree.sudoku.draw._shapes import Disc, Patch, Shape, Stroke, Text

_UNIT = 40  # to a cell
_LARGEST = 720  # pixels that a grid is shown wide, unless it has candidates
_GAP = 20  # pixels between two pictures
_SIZE = re.compile(r'<svg [^>]*width="(\d+)" height="(\d+)"')
_STYLES = {
    "round": 'stroke-linecap="round" stroke-linejoin="round"',
    "square": 'stroke-linecap="square"',
    "flat": 'stroke-linecap="butt"',
    "dashed": 'stroke-dasharray="3 2.5"',
}


def svg(marked: Marked) -> str:
    # This brings in the rules and the constraint solver, which a plain solve should not wait for.
    from lazytree.sudoku.draw._figure import is_roomy, picture

    paper, shapes = picture(marked)
    parts = [_element(paper)]
    for font, run in groupby(shapes, _font):
        body = "".join(map(_element, run))
        parts.append(f"<g {font}>{body}</g>" if font else body)
    scale = 1.4 * _UNIT if is_roomy(marked) else min(1.1 * _UNIT, _LARGEST / paper.width)
    view = f"{_xy(paper.top_left)} {_xy((paper.height, paper.width))}"
    # Character references keep the file right in whatever encoding it is saved.
    body = "".join(parts).encode("ascii", "xmlcharrefreplace").decode()
    return _document(round(paper.width * scale), round(paper.height * scale), view, body)


def side_by_side(documents: Sequence[str], across: int = 2) -> str:
    """Several of our SVG documents as one."""
    if len(documents) == 1:
        return documents[0]
    parts, right, y = [], 0, 0
    for row in chunked(documents, across):
        x = bottom = 0
        for document in row:
            parts.append(f'<g transform="translate({x} {y})">{document}</g>')
            width, height = map(int, _SIZE.findall(document)[0])
            x, bottom = x + width + _GAP, max(bottom, y + height)
        right, y = max(right, x - _GAP), bottom + _GAP
    bottom = max(0, y - _GAP)
    return _document(right, bottom, f"0 0 {right} {bottom}", "".join(parts))


def _document(width: int, height: int, view: str, body: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="{view}" font-family="Helvetica, Arial, sans-serif">{body}</svg>'
    )


def _element(shape: Shape) -> str:
    match shape:
        case Stroke(lines, color, width, style):
            path = "".join("M" + " ".join(map(_xy, line)) for line in lines)
            pen = f'stroke="{color}" stroke-width="{_units(width)}" {_STYLES[style]}'
            return f'<path d="{path}" fill="none" {pen}/>'
        case Patch((r, c), height, width, color):
            size = f'width="{_units(width)}" height="{_units(height)}"'
            return f'<rect x="{_units(c)}" y="{_units(r)}" {size} fill="{color}"/>'
        case Disc((r, c), radius, color):
            return (
                f'<circle cx="{_units(c)}" cy="{_units(r)}" r="{_units(radius)}" fill="{color}"/>'
            )
        case Text((r, c), text, size):
            # Not every viewer knows dominant-baseline, so we place the baseline ourselves.
            return f'<text x="{_units(c)}" y="{_units(r + 0.36 * size)}">{escape(text)}</text>'


def _font(shape: Shape) -> str:
    """The attributes of a text, which a run of texts can share. Other shapes have none."""
    if not isinstance(shape, Text):
        return ""
    weight = ' font-weight="bold"' if shape.bold else ""
    anchor = "" if shape.flush_left else ' text-anchor="middle"'
    return f'font-size="{_units(shape.size)}" fill="{shape.color}"{weight}{anchor}'


def _xy(point: Point) -> str:
    return f"{_units(point[1])} {_units(point[0])}"


def _units(cells: float) -> str:
    return f"{round(cells * _UNIT, 1):zg}"
