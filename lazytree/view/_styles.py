"""Text with roles, and how each role looks. Without colour they still differ in weight."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from lazytree.sudoku import Grid
from lazytree.sudoku.draw._marked import COLORS, Marked
from lazytree.sudoku.draw._pens import UNICODE

if TYPE_CHECKING:
    from rich.text import Text

Frame: TypeAlias = list[tuple[str, str]]  # (text, role); a role may also be any style of rich's

_STYLES = {
    "frame": "dim",
    "clue": "bold",
    "guess": "underline yellow",
    "forced": "cyan",
    "placed": "bold reverse green",
    "undone": "reverse red",
}


class Still(NamedTuple):
    """One moment of an animation: a grid or some text, and the lines under it."""

    picture: Marked | Frame
    status: Frame


class Look(NamedTuple):
    """A role on white paper."""

    ink: str
    paper: str | None
    bold: bool


@lru_cache(maxsize=1024)
def look(role: str) -> Look:
    from rich.style import Style

    style = Style.parse(_STYLES.get(role, role))
    if role in COLORS:
        return Look(*COLORS[role], bool(style.bold))
    ink = style.color.get_truecolor().hex if style.color else "#888888" if style.dim else "#222222"
    paper = style.bgcolor.get_truecolor(foreground=False).hex if style.bgcolor else None
    return Look(*((paper or "#ffffff", ink) if style.reverse else (ink, paper)), bool(style.bold))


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

    return Text.assemble(*((text, _STYLES.get(role, role)) for text, role in frame), no_wrap=True)


def for_terminal(frame: Frame) -> str:
    from rich.console import Console

    console = Console(force_terminal=True)
    with console.capture() as capture:
        console.print(styled(frame), end="", soft_wrap=True)
    return capture.get()
