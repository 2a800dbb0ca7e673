"""Play a search step by step: animated on a terminal or in a notebook, and elsewhere as a log."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TypeAlias, TypeVar

from lazytree._core.walk import BACKTRACK, REJECT, SOLUTION
from lazytree.search import Search, Step
from lazytree.view._scenes import Scene, scene_of
from lazytree.view._styles import Still

S = TypeVar("S")
Path: TypeAlias = str | os.PathLike[str]

_ROLES = {SOLUTION: "placed", REJECT: "undone", BACKTRACK: "undone"}


def watch(
    search: Search[S],
    render: Callable[[S], object] = str,
    *,
    speed: float = 10,
    solutions: int | None = 1,
    gif: Path | None = None,
    font: Path | None = None,
) -> list[S]:
    """Show each step as the text `render(state)`, and return the solutions that were found.

    >>> from lazytree import Tree, dfs
    >>> watch(dfs(Tree(0, lambda n: [n + 1], lambda n: n == 1)), lambda n: "*" * (n + 1))
    enter       0  *
    solution    1  **
    [1]

    It plays `speed` steps a second, up to the first solution or as many as `solutions` (None:
    all). Space pauses, n takes one step and q quits. In a notebook it plays in place, and when
    piped it prints a line a step, at full speed. A `Grid` needs no `render`, and for colours of
    your own `render` may return a `rich.text.Text`. `gif` records it, in at most 200 frames;
    `font` names a font file for that, and a warning names any characters that no font has.
    """
    require_search(search)
    return play(search, scene_of(search, render), speed, solutions, gif, font)


def play(
    search: Search[S],
    scene: Scene,
    speed: float,
    solutions: int | None,
    gif: Path | None,
    font: Path | None,
) -> list[S]:
    if not speed > 0:
        raise ValueError(f"speed must be above 0 steps a second, got {speed}")
    if solutions is not None and solutions < 1:
        raise ValueError(f"solutions must be at least 1, or None; got {solutions}")
    if font is not None and gif is None:
        raise ValueError("a font is only for a gif")
    found: list[S] = []

    def still(step: Step[S]) -> Still:
        stats, kind = search.stats, step.kind
        counters = f"nodes {stats.visited:<5,} depth {step.depth:<3} frontier {stats.frontier:,}"
        picture, legend = scene.still(step)
        status = [(kind, _ROLES.get(kind, "")), (" " * (10 - len(kind)) + counters, "")]
        return Still(picture, [*legend, *status])

    def steps() -> Iterator[Step[S]]:
        for step in search.steps():
            if film:
                film.add(still(step))
            found.extend([step.state] * (step.kind is SOLUTION))
            yield step
            if len(found) == solutions:
                return

    with ExitStack() as stack:
        film = None
        if gif is not None:
            from lazytree.view._film import Film

            film = stack.enter_context(Film(gif, speed, font))
        # Asking stdout, and not IPython, keeps the log for whoever has redirected it.
        if type(sys.stdout).__module__.startswith("ipykernel."):
            from lazytree.view._notebook import animate_in_notebook

            animate_in_notebook(steps(), still, speed)
        elif sys.stdout.isatty():
            from lazytree.view._terminal import animate

            animate(steps(), still, speed)
        else:
            for step in steps():
                print(f"{step.kind:<10}{step.depth:>3}  {scene.line(step)}")
    return found


def require_search(search: object) -> None:
    if not isinstance(search, Search):
        raise TypeError(f"expected a Search, such as dfs(problem); got {type(search).__name__}")
