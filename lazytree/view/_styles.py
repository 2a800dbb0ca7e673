"""Text with roles, and how each role looks. Without colour they still differ in weight."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, TypeAlias

from lazytree.sudoku import Grid
from lazytree.sudoku._draw import UNICODE
from lazytree.sudoku._marked import Marked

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
    "placed": ("bold reverse green", "#0a7a33", "#c4efcb"),
    "undone": ("reverse red", "#ffffff", "#d43f3f"),
}


def grid_frame(
    grid: Grid,
    puzzle: Grid,
    marked: Mapping[tuple[int, int], str],
    candidates: Mapping[tuple[int, int], Collection[int]] | None = None,
) -> Frame:
    """A grid whose cells are clues, forced or empty, unless they are marked otherwise."""
    return Marked(grid, puzzle, marked, candidates or {}).frame(UNICODE)


def styled(frame: Frame) -> "Text":
    from rich.text import Text

    return Text.assemble(*((text, ROLES[role][0]) for text, role in frame), no_wrap=True)


def for_terminal(frame: Frame) -> str:
    from rich.console import Console

    console = Console(force_terminal=True)
    with console.capture() as capture:
        console.print(styled(frame), end="", soft_wrap=True)
    return capture.get()
