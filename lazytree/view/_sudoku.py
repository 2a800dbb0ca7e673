"""The steps of a Sudoku search, with clues, guesses, forced cells and backtracks told apart."""

from itertools import islice
from typing import Any

from more_itertools import ilen

from lazytree._walk import BACKTRACK, REJECT, Link, lineage
from lazytree.search import Search, Step
from lazytree.sudoku import Grid
from lazytree.view._styles import Frame, grid_frame
from lazytree.view._watch import Scene, latest_link

_LEGEND = {"clue": "clue", "guess": "guess", "forced": "forced", "undone": "taken back"}


def scene(search: Search[Grid], puzzle: Grid) -> Scene:
    known: dict[int, tuple[Link, bool]] = {}  # on the last path: was each move one of several?

    def path() -> list[Link]:
        return lineage(latest_link(search))[1:]

    def is_guess(link: Link) -> bool:
        return ilen(islice(search._spec.edges(_parent_node(link)), 2)) > 1

    def picture(step: Step[Grid]) -> Frame:
        nonlocal known
        links = path()
        known = {id(link): known.get(id(link)) or (link, is_guess(link)) for link in links}
        marked: dict[Any, str] = {
            link[0][0][:2]: "guess" for link, guess in known.values() if guess
        }
        if links and step.kind in (REJECT, BACKTRACK):
            before = search._spec.state(_parent_node(links[-1]))
            marked |= dict.fromkeys(before.empty_cells(), "undone")
        frame = grid_frame(step.state, puzzle, marked)
        breaks = [i for i, (text, _) in enumerate(frame) if text.endswith("\n")]
        for i, (role, name) in reversed(list(zip(breaks[1:], _LEGEND.items(), strict=False))):
            frame[i : i + 1] = [(frame[i][0][:-1] + "  ", "frame"), (name, role), ("\n", "")]
        return frame

    def line(step: Step[Grid]) -> str:
        moves = (link[0][0] for link in path()[-1:])
        move = "".join(f"r{r + 1}c{c + 1}={puzzle.symbols[v - 1]}" for r, c, v in moves)
        return f"{move or 'start':<10} {step.state}"

    return Scene(picture, line)


def _parent_node(link: Link) -> Any:
    return link[1] and link[1][0][1]
