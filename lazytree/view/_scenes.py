"""How a step is shown: as a user's text, or as a Sudoku with its guesses and backtracks."""

import sys
from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from more_itertools import ilen, intersperse

from lazytree._core.walk import BACKTRACK, REJECT, Link, lineage
from lazytree._support.text import printable
from lazytree.search import Search, Step
from lazytree.sudoku import Grid
from lazytree.sudoku._geometry import cell_name
from lazytree.sudoku.draw._marked import Marked, puzzle_of
from lazytree.view._styles import Frame, Still

_LEGEND = [("clue", "clue"), ("guess", "guess"), ("forced", "forced"), ("taken back", "undone")]


class Scene(NamedTuple):
    """How to show a step: as a picture with its legend, and on one line of the log."""

    still: Callable[[Step[Any]], Still]
    line: Callable[[Step[Any]], str]


def scene_of(search: Search[Any], render: Callable[[Any], object]) -> Scene:
    model = search._spec.model
    sudoku: Scene | None = None

    def still(step: Step[Any]) -> Still:
        nonlocal sudoku
        if render is not str or not isinstance(step.state, Grid):
            return Still(_frame(render(step.state)), [])
        if model and model.name == "sudoku":
            sudoku = sudoku or sudoku_scene(search, puzzle_of(model, step.state))
            return sudoku.still(step)
        # A user's own tree of grids, whose moves we do not know.
        root = search._spec.state(lineage(latest_link(search))[0].node)
        alike = isinstance(root, Grid) and len(root) == len(step.state)
        return Still(Marked(step.state, root if alike else None), [])

    return Scene(still, lambda step: " / ".join(_lines(render(step.state))))


def _lines(shown: object) -> list[str]:
    return [*map(printable, str(shown).expandtabs().splitlines())]


def _frame(shown: Any) -> Frame:
    if not ("rich.text" in sys.modules and isinstance(shown, sys.modules["rich.text"].Text)):
        return [("\n".join(_lines(shown)), "")]
    from rich.console import Console

    console = Console()
    shown = shown.copy()
    shown.expand_tabs(8)
    shown.end = ""
    return [
        ("\n".join(map(printable, text.split("\n"))), str(style or ""))
        for text, style, _ in console.render(shown, console.options.update_width(10**6))
    ]


def sudoku_scene(search: Search[Grid], puzzle: Grid) -> Scene:
    known: dict[int, tuple[Link, bool]] = {}  # on the last path: was each move one of several?

    def path() -> list[Link]:
        return lineage(latest_link(search))[1:]

    def is_guess(link: Link) -> bool:
        return ilen(islice(search._spec.edges(_parent_node(link)), 2)) > 1

    def still(step: Step[Grid]) -> Still:
        nonlocal known
        links = path()
        known = {id(link): known.get(id(link)) or (link, is_guess(link)) for link in links}
        roles = {link.edge[0][:2]: "guess" for link, guess in known.values() if guess}
        if links and step.kind in (REJECT, BACKTRACK):
            before = search._spec.state(_parent_node(links[-1]))
            roles |= {(r, c): "undone" for r, c in before.empty_cells() if step.state[r][c]}
        legend = [*intersperse(("  ", ""), _LEGEND), ("\n", "")]
        return Still(Marked(step.state, puzzle, roles), legend)

    def line(step: Step[Grid]) -> str:
        moves = (link.edge[0] for link in path()[-1:])
        move = "".join(f"{cell_name(r, c)}={puzzle.symbols[v - 1]}" for r, c, v in moves)
        return f"{move or 'start':<10} {step.state}"

    return Scene(still, line)


def latest_link(search: Search[Any]) -> Link:
    """The link of the step that a search has just taken."""
    link = search._meter.link
    assert link is not None
    return link


def _parent_node(link: Link) -> Any:
    return link.parent and link.parent.node
