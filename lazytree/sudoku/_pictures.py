"""Grids for a terminal, and for a page to print."""

from collections.abc import Iterable, Iterator
from html import escape

from lazytree.sudoku._draw import UNICODE, pieces, svg
from lazytree.sudoku._grid import Grid
from lazytree.sudoku.io._formats import as_json

_SHEET = """\
<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"/><title>Sudoku</title><style>
@page { margin: 14mm }
body { font-family: sans-serif; max-width: 180mm; margin: auto }
h1 { font-size: 16pt; margin: 4mm 0 }
figure { display: inline-block; width: 46%; margin: 0 2% 4mm; break-inside: avoid }
figure svg { width: 100%; max-height: 68mm }
figure.large { width: 96% }
figure.large svg { max-height: 170mm }
figcaption { font-size: 10pt; margin-bottom: 1mm; text-align: center }
.solutions { break-before: page }
.solutions figure { width: 29.3% }
.solutions figure.large { width: 46% }
</style></head><body>
<h1>Sudoku</h1>"""


def framed(grid: Grid) -> Iterator[tuple[str, int | None]]:
    """The drawing for a terminal: each bit of its text, and the cell that it shows, if any."""
    return pieces(grid._written(), grid._rules, UNICODE)


def sheet(solved: Iterable[tuple[Grid, Grid]]) -> Iterator[str]:
    """The lines of a page to print: puzzles, then their solutions. It is also well-formed XML."""
    yield _SHEET
    answers, figures = [], []
    for number, (puzzle, solution) in enumerate(solved, 1):
        start = f'<figure class="{"large" if len(puzzle) > 12 else "small"}"'
        caption = f"<figcaption>No. {number}</figcaption>"
        data = f'data-puzzle="{escape(as_json(puzzle))}"'
        figures.append(f"{start} {data}>{caption}{puzzle._repr_svg_()}</figure>")
        blanks = {cell for cell, value in enumerate(puzzle._cells) if not value}
        answers.append(
            f"{start}>{caption}{svg(solution._written(), puzzle._rules, blanks)}</figure>"
        )
    # A comment joins the lines: a space between two figures would wrap the row early.
    yield "<!--\n-->".join(figures)
    yield '<section class="solutions"><h1>Solutions</h1>'
    yield "<!--\n-->".join(answers)
    yield "</section></body></html>"
