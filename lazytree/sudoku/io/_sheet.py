"""Many pictures in one file: pages to print, or one SVG. Both read back as their puzzles."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from math import ceil, sqrt
from typing import NamedTuple

from more_itertools import chunked

from lazytree._support.text import clipped, printable
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._heading import NO_HEADING, Heading
from lazytree.sudoku.draw._marked import Marked
from lazytree.sudoku.draw._svg import side_by_side, svg
from lazytree.sudoku.io._formats import as_json

_MOST = 12  # figures on a page, unless the user asks for more
_WIDTH, _HEIGHT = 190, 245  # mm for the figures, which fit on both A4 and the shorter Letter
_RULES_SIZE = 3.2  # mm, which is 9 pt
_LONGEST = 120  # characters of a title, an author or a grade

# In print a page is as tall as the paper. A drawing shrinks to leave room for the words about it,
# which Chromium does only if `contain` tells it that the page is not to be split.
_STYLE = f"""\
@page {{ margin: 10mm }}
body {{ font-family: Helvetica, Arial, sans-serif; margin: 0; print-color-adjust: exact }}
section {{ display: flex; flex-direction: column; width: {_WIDTH}mm; height: 277mm; margin: auto }}
section {{ contain: size; break-inside: avoid }}
section + section {{ break-before: page }}
@media print {{ section {{ height: 99.8vh }} }}
@media screen {{ section {{ padding: 10mm 0; border-bottom: 1px solid #ccc }} }}
h1 {{ font-size: 14pt; margin: 0 0 2mm }}
footer {{ font-size: 9pt; text-align: center; padding-top: 1mm }}
main {{ flex: 1; min-height: 0; display: grid; gap: 2mm 4mm }}
figure {{ display: flex; flex-direction: column; margin: 0;
  min-height: 0; min-width: 0; overflow-wrap: anywhere }}
figure > svg {{ width: 100%; height: auto; min-height: 0 }}
figcaption {{ font-size: 10pt; font-weight: bold; text-align: center; margin-bottom: 1mm }}
figcaption span {{ font-weight: normal }}
figure > p {{ margin: 1mm 0 0; line-height: 1.2; text-align: center }}"""


class Entry(NamedTuple):
    """A puzzle, if it could be read, and what was found: SVG, or a word such as "timeout"."""

    puzzle: Grid | None
    answers: list[str]
    heading: Heading = NO_HEADING


class _Figure(NamedTuple):
    caption: str  # as HTML
    drawing: str  # as SVG; empty where a word in the caption is all there is
    per_page: int  # how many of its kind a page holds, unless the user says
    rules: str = ""
    data: str = ""  # the attribute from which its puzzle is read back


def printed(grid: Grid, puzzle: Grid | None = None) -> str:
    """A puzzle, or a solution of one, as a sheet draws it."""
    return svg(Marked(grid, puzzle, in_print=True))


def pages(
    entries: Sequence[Entry],
    *,
    puzzles_first: bool,
    per_page: int | None = None,
    title: str = "Sudoku",
) -> Iterator[str]:
    """The lines of an HTML document to print, which is also well-formed XML.

    With `puzzles_first` the answers are solutions, and follow all the puzzles at a smaller size.
    """
    title, numbered = escape(printable(title)), [*enumerate(entries, 1)]
    answers = [f for n, entry in numbered for f in _answers(n, entry, as_key=puzzles_first)]
    if puzzles_first:
        puzzles = [_puzzle(n, entry) for n, entry in numbered]
        parts = [(title, puzzles, per_page), ("Solutions", answers, None)]
    else:
        parts = [(title, answers, per_page)]
    laid_out = [(name, *page) for name, figures, n in parts for page in _paginated(figures, n)]
    yield '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8"/>'
    yield _ascii(f"<title>{title}</title><style>\n{_STYLE}\n</style></head><body>")
    for number, (name, figures, places) in enumerate(laid_out, 1):
        footer = f"<footer>Page {number} of {len(laid_out)}</footer>"
        yield _ascii(f"<section><h1>{name}</h1>{_arranged(figures, places)}{footer}</section>")
    yield "</body></html>"


def _puzzle(number: int, entry: Entry) -> _Figure:
    puzzle, _, heading = entry
    if puzzle is None:
        return _Figure(f"No. {number}: error", "", _MOST)
    rules = " ".join(puzzle.rules_text().splitlines())
    if len(puzzle) > 12 or len(rules) > 900:
        per_page = 1
    else:
        per_page = 4 if puzzle.rules or len(puzzle) > 9 else 6
    caption = f"No. {number}{_described(heading)}"
    return _Figure(caption, printed(puzzle), per_page, rules, _data(entry))


def _answers(number: int, entry: Entry, *, as_key: bool) -> Iterator[_Figure]:
    """The figures of an answer key or, if there are no pages of puzzles, of the whole sheet."""
    puzzle, answers, heading = entry
    side = len(puzzle) if puzzle else 0
    if not as_key:
        per_page = 1 if side > 12 else 4
    elif side > 12:
        per_page = 2
    else:
        per_page = 6 if side > 9 or (puzzle and puzzle.rules) else _MOST
    for nth, answer in enumerate(answers, 1):
        caption = f"No. {number}"
        if len(answers) > 1:
            caption += f" ({nth} of {len(answers)})"
        if not _is_svg(answer):
            caption += f": {escape(answer)}"
        caption += _described(Heading(heading.title) if as_key else heading)
        data = _data(entry) if nth == 1 and not as_key else ""
        yield _Figure(caption, answer if _is_svg(answer) else "", per_page, data=data)


def _described(heading: Heading) -> str:
    title, author, grade = (printable(clipped(text, _LONGEST)) for text in heading)
    parts = filter(None, [title, author and f"by {author}", grade])
    return "".join(f"<span> · {escape(part)}</span>" for part in parts)


def _paginated(
    figures: Sequence[_Figure], per_page: int | None
) -> Iterator[tuple[list[_Figure], int]]:
    """Each page's figures, and how many places it has: as few as any of those figures asks for."""
    if per_page:
        yield from ((page, per_page) for page in chunked(figures, per_page))
        return
    page: list[_Figure] = []
    places = _MOST
    for figure in figures:
        if len(page) >= min(places, figure.per_page):
            yield page, places
            page, places = [], _MOST
        page.append(figure)
        places = min(places, figure.per_page)
    if page:
        yield page, places


def _arranged(figures: Sequence[_Figure], places: int) -> str:
    """The figures of one page, in as many columns as makes them largest."""
    columns = max(range(1, places + 1), key=lambda n: min(_WIDTH / n, _HEIGHT / ceil(places / n)))
    rows = ceil(places / columns)
    area = _WIDTH / columns * _HEIGHT / rows
    tracks = f"repeat({rows}, minmax(0, 1fr)) / repeat({columns}, minmax(0, 1fr))"
    body = "\n".join(_element(figure, area) for figure in figures)
    return f'<main style="grid-template: {tracks}">\n{body}</main>'


def _element(figure: _Figure, area: float) -> str:
    rules = ""
    if figure.rules:
        # Long rules shrink to a third of the figure's area. A letter takes about 0.7 of a square.
        size = min(_RULES_SIZE, sqrt(area / 3 / (0.7 * len(figure.rules))))
        rules = f'<p style="font-size: {size:.1f}mm">{escape(printable(figure.rules))}</p>'
    caption = f"<figcaption>{figure.caption}</figcaption>"
    return f"<figure{figure.data}>{caption}{figure.drawing}{rules}</figure>"


def one_svg(entries: Iterable[Entry]) -> str:
    """Every picture in one document. A puzzle with no answer is drawn as it is."""
    drawings = []
    for entry in entries:
        if entry.puzzle is None:
            continue
        title, author, grade = entry.heading
        about = ", ".join(filter(None, [title, author and f"by {author}", grade]))
        first, *rest = (
            answer if _is_svg(answer) else svg(Marked(entry.puzzle, caption=answer))
            for answer in entry.answers or [about]
        )
        drawings += [first.replace(">", _data(entry) + ">", 1), *rest]
    return side_by_side(drawings, 2 if len(drawings) == 4 else 3)


def _is_svg(answer: str) -> bool:
    return answer.startswith("<svg")


def _data(entry: Entry) -> str:
    return f' data-puzzle="{escape(as_json(entry.puzzle, entry.heading))}"' if entry.puzzle else ""


def _ascii(html: str) -> str:
    """Character references keep the file right in whatever encoding it is saved."""
    return html.encode("ascii", "xmlcharrefreplace").decode()
