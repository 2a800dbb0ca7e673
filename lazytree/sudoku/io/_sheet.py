"""Many pictures in one file: a sheet to print, or one SVG. Both read back as their puzzles."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from lazytree.sudoku._grid import Grid
from lazytree.sudoku.draw._marked import Marked
from lazytree.sudoku.draw._svg import side_by_side, svg

# The heights leave room for a heading and whole rows of figures, on A4 and on the shorter Letter.
_HEAD = """\
<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"/><title>Sudoku</title><style>
@page { margin: 14mm }
body { font-family: sans-serif; max-width: 180mm; margin: auto; print-color-adjust: exact }
section { orphans: 1; widows: 1 }
section + section { break-before: page }
h1 { font-size: 16pt; margin: 0; padding: 2mm 0; break-after: avoid }
figure { display: inline-block; vertical-align: top; width: 46%; margin: 0 2%; padding-top: 3mm;
  break-inside: avoid }
figure > svg { display: block; width: 100%; height: auto; max-height: 69mm }
figure.variant > svg { max-height: 108mm }
figure.large { width: 96% }
figure.large > svg { max-height: 200mm }
figcaption { font-size: 10pt; margin-bottom: 1mm; text-align: center }
.solutions figure { width: 29.3% }
.solutions figure.large, .solutions figure.variant { width: 46% }
</style></head><body>"""


class Entry(NamedTuple):
    """A puzzle, if it could be read, and what was found: SVG, or a word such as "timeout"."""

    puzzle: Grid | None
    answers: list[str]


def sheet(solved: Iterable[tuple[Grid, Grid]]) -> Iterator[str]:
    """The lines of a page with puzzles, and then their solutions."""
    entries = [Entry(puzzle, [svg(Marked(solution, puzzle))]) for puzzle, solution in solved]
    return page(entries, puzzles_first=True)


def page(entries: Sequence[Entry], *, puzzles_first: bool) -> Iterator[str]:
    """The lines of a page to print, which is also well-formed XML."""
    yield _HEAD
    if puzzles_first:
        unsolved = [Entry(p, [svg(Marked(p)) if p else "error"]) for p, _ in entries]
        yield _section("Sudoku", unsolved)
        yield _section("Solutions", entries) if entries else ""
    else:
        yield _section("Sudoku", entries)
    yield "</body></html>"


def _section(title: str, entries: Sequence[Entry]) -> str:
    figures = []
    for number, (puzzle, answers) in enumerate(entries, 1):
        size = "small" if not puzzle or not puzzle.rules else "variant"
        size = "large" if puzzle and len(puzzle) > 12 else size
        for nth, answer in enumerate(answers, 1):
            caption = f"No. {number}" + f" ({nth} of {len(answers)})" * (len(answers) > 1)
            data = _data(puzzle) if nth == 1 and title != "Solutions" else ""
            word, drawing = ("", answer) if _is_svg(answer) else (f": {escape(answer)}", "")
            figures.append(
                f'<figure class="{size}"{data}><figcaption>{caption}{word}</figcaption>'
                f"{drawing}</figure>"
            )
    # A comment joins the lines: a space between two figures would wrap the row early.
    body = "<!--\n-->".join(figures)
    return f'<section class="{title.lower()}"><h1>{title}</h1>\n{body}</section>'


def one_svg(entries: Iterable[Entry]) -> str:
    """Every picture in one document. A word stands under its puzzle."""
    drawings = []
    for puzzle, answers in entries:
        for nth, answer in enumerate(answers if puzzle else ()):
            assert puzzle
            drawing = answer if _is_svg(answer) else svg(Marked(puzzle, caption=answer))
            drawings.append(drawing if nth else drawing.replace(">", _data(puzzle) + ">", 1))
    return side_by_side(drawings, 2 if len(drawings) == 4 else 3)


def _is_svg(answer: str) -> bool:
    return answer.startswith("<svg")


def _data(puzzle: Grid | None) -> str:
    return f' data-puzzle="{escape(puzzle.to_json())}"' if puzzle else ""
