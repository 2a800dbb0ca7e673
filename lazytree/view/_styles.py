"""Text with roles, and how each role looks. Without colour they still differ in weight."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeAlias

from lazytree.sudoku import Grid
from lazytree.sudoku._draw import UNICODE, pieces

if TYPE_CHECKING:
    from rich.text import Text

Frame: TypeAlias = list[tuple[str, str]]  # (text, role)

# Role -> its style on a terminal, and its ink and paper in a picture.
ROLES = {
    "": ("", "#222222", None),
    "frame": ("dim", "#999999", None),
    "clue": ("bold", "#000000", "#e4e4e4"),
    "guess": ("underline yellow", "#7a4b00", "#ffd966"),
    "forced": ("cyan", "#0b6fa4", None),
    "undone": ("reverse red", "#ffffff", "#d43f3f"),
}


def grid_frame(grid: Grid, puzzle: Grid, marked: Mapping[tuple[int, int], str]) -> Frame:
    """A grid whose cells are clues, forced or empty, unless they are marked otherwise."""

    def role(cell: int | None) -> str:
        if cell is None or not grid._cells[cell]:
            return "frame"
        return marked.get(divmod(cell, len(grid)), "clue" if puzzle._cells[cell] else "forced")

    return [(text, role(cell)) for text, cell in pieces(grid._written(), grid._rules, UNICODE)]


def styled(frame: Frame) -> "Text":
    from rich.text import Text

    return Text.assemble(*((text, ROLES[role][0]) for text, role in frame), no_wrap=True)


def for_terminal(frame: Frame) -> str:
    from rich.console import Console

    console = Console(force_terminal=True)
    with console.capture() as capture:
        console.print(styled(frame), end="", soft_wrap=True)
    return capture.get()
