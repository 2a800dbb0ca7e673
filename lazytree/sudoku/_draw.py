"""A grid as framed text, and as SVG."""

from collections.abc import Container, Iterator, Sequence
from html import escape

from lazytree.sudoku._rules import Rules

# Corners and crossings by row (top, middle, bottom), then the two strokes.
ASCII, UNICODE = "+++++++++-|", "┌┬┐├┼┤└┴┘─│"
_CELL = 40  # pixels


def pieces(written: Sequence[str], rules: Rules, frame: str) -> Iterator[tuple[str, int | None]]:
    """The drawing, bit by bit: its text, and the cell that each bit shows, if any."""
    side, width = rules.side, max(map(len, written))
    rows, columns = rules.box or (side, side)

    def rule(left: str, middle: str, right: str) -> str:
        return (
            left + middle.join([frame[9] * (columns * (width + 1) + 1)] * (side // columns)) + right
        )

    for r in range(side):
        if not r % rows:
            yield rule(*(frame[3:6] if r else frame[:3])) + "\n", None
        for c in range(side):
            yield "" if c % columns else frame[10] + " ", None
            yield written[r * side + c].rjust(width), r * side + c
            yield " ", None
        yield frame[10] + "\n", None
    yield rule(*frame[6:9]), None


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
