"""A grid as framed text."""

from collections.abc import Container, Iterator, Sequence
from html import escape
from typing import NamedTuple, TypeAlias

from lazytree.sudoku._rules import Rules

Piece: TypeAlias = tuple[str, int | None]  # some text, and the cell that it shows, if any


class Pen(NamedTuple):
    """The characters to draw with."""

    frame: str  # corners and crossings by row (top, middle, bottom), then the two strokes
    # A variant's walls: none, a cage's, a region's, and a region's that runs through a cage.
    level: str
    upright: str


ASCII = Pen("+++++++++-|", " -=~", " |#:")
UNICODE = Pen("┌┬┐├┼┤└┴┘─│", " ─━╍", " │┃╏")


def pieces(
    written: Sequence[str], rules: Rules, pen: Pen, *, ragged: bool = False
) -> Iterator[Piece]:
    """The drawing, bit by bit. If it is `ragged`, each column is only as wide as it needs."""
    side = rules.side
    widths = [max(map(len, written[c::side] if ragged else written)) for c in range(side)]
    if rules.box and rules.only_units and not rules.diagonal:
        return _framed(written, rules.box, widths, pen.frame)
    from lazytree.sudoku._walls import walled

    return walled(written, rules, widths, pen)


def _framed(
    written: Sequence[str], box: tuple[int, int], widths: Sequence[int], frame: str
) -> Iterator[Piece]:
    side, (rows, columns) = len(widths), box
    spans = [sum(widths[c : c + columns]) + columns + 1 for c in range(0, side, columns)]

    def rule(left: str, middle: str, right: str) -> str:
        return left + middle.join(frame[9] * span for span in spans) + right

    for r in range(side):
        if not r % rows:
            yield rule(*(frame[3:6] if r else frame[:3])) + "\n", None
        for c in range(side):
            yield "" if c % columns else frame[10] + " ", None
            yield written[r * side + c].rjust(widths[c]), r * side + c
            yield " ", None
        yield frame[10] + "\n", None
    yield rule(*frame[6:9]), None


_CELL = 40


def svg(written: Sequence[str], rules: Rules, faint: Container[int] = ()) -> str:
    """A picture with the regions, diagonals and cages; `faint` cells are not clues."""
    side, size = rules.side, rules.side * _CELL
    lines = "".join(f"M{i} 0V{size}M0 {i}H{size}" for i in range(0, size, _CELL))
    parts = [
        f'<rect width="{size}" height="{size}" fill="#fff"/>',
        _path(lines, 'stroke="#999"'),
        _path(f"M0 0L{size} {size}M0 {size}L{size} 0" * rules.diagonal, 'stroke="#bbb"'),
        _path(
            _outline(dict(enumerate(rules.regions)), side, 0), 'stroke="#000" stroke-width="2.5"'
        ),
    ]
    owners = {cell: number for number, (_, cells) in enumerate(rules.cages) for cell in cells}
    parts.append(_path(_outline(owners, side, 4), 'stroke="#555" stroke-dasharray="2 3"'))
    for total, (cell, *_) in rules.cages:
        x, y = cell % side * _CELL + 2, cell // side * _CELL + 2
        parts.append(f'<rect x="{x}" y="{y}" width="13" height="10" fill="#fff"/>')
        parts.append(f'<text x="{x + 1}" y="{y + 9}" font-size="10">{total}</text>')
    for cell, text in enumerate(written):
        if text:
            x, y = cell % side * _CELL + _CELL // 2, cell // side * _CELL + 29
            style = 'fill="#46a"' if cell in faint else 'font-weight="bold"'
            parts.append(
                f'<text x="{x}" y="{y}" text-anchor="middle" {style}>{escape(text)}</text>'
            )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-2 -2 {size + 4} {size + 4}" '
        f'width="{min(size, 640)}" font-family="sans-serif" font-size="24">{"".join(parts)}</svg>'
    )


def _path(strokes: str, style: str) -> str:
    return strokes and f'<path d="{strokes}" fill="none" stroke-linecap="square" {style}/>'


def _outline(group_of: dict[int, int], side: int, inset: int) -> str:
    """Strokes around each group of cells, `inset` pixels inside it."""

    def group(r: int, c: int) -> int | None:
        return group_of.get(r * side + c) if 0 <= r < side and 0 <= c < side else None

    strokes = []
    half = _CELL // 2
    for cell, own in group_of.items():
        r, c = divmod(cell, side)
        for down, right in [(-1, 0), (1, 0), (0, -1), (0, 1)]:
            if group(r + down, c + right) != own:
                x, y = (
                    c * _CELL + half + right * (half - inset),
                    r * _CELL + half + down * (half - inset),
                )
                for letter, along in [("M", -1), ("L", 1)]:
                    dr, dc = along * abs(right), along * abs(down)
                    turns_in = group(r + dr + down, c + dc + right) == own
                    reach = (
                        half - inset if group(r + dr, c + dc) != own else half + inset * turns_in
                    )
                    strokes.append(f"{letter}{x + dc * reach} {y + dr * reach}")
    return "".join(strokes)
