"""Play a search step by step: animated on a terminal, and as a plain log elsewhere."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any, NamedTuple, TypeVar

from lazytree._support.text import printable
from lazytree._walk import SOLUTION, Link
from lazytree.search import Search, Step
from lazytree.view._styles import Frame

S = TypeVar("S")


class Scene(NamedTuple):
    """How to show a step: as a picture, and on one line of the log."""

    picture: Callable[[Step[Any]], Frame]
    line: Callable[[Step[Any]], str]


def watch(
    search: Search[S],
    render: Callable[[S], object] = str,
    *,
    speed: float = 10,
    solutions: int | None = 1,
    gif: str | os.PathLike[str] | None = None,
) -> list[S]:
    """Show each step as the text `render(state)`, and return the solutions that were found.

    >>> from lazytree import Tree, dfs
    >>> watch(dfs(Tree(0, lambda n: [n + 1], lambda n: n == 1)), lambda n: "*" * (n + 1))
    enter       0  *
    solution    1  **
    [1]

    It plays `speed` steps a second, up to the first solution or as many as `solutions` (None:
    all). Space pauses, n takes one step and q quits. When piped it prints a line a step, at
    full speed. `gif` records it, in at most 200 frames.
    """

    def lines(step: Step[S]) -> list[str]:
        return [*map(printable, str(render(step.state)).expandtabs().splitlines())]

    scene = Scene(lambda step: [("\n".join(lines(step)), "")], lambda step: " / ".join(lines(step)))
    return play(search, scene, speed, solutions, gif)


def play(
    search: Search[S],
    scene: Scene,
    speed: float,
    solutions: int | None,
    gif: str | os.PathLike[str] | None,
) -> list[S]:
    require_search(search)
    if not speed > 0:
        raise ValueError(f"speed must be above 0 steps a second, got {speed}")
    if solutions is not None and solutions < 1:
        raise ValueError(f"solutions must be at least 1, or None; got {solutions}")
    found: list[S] = []

    def frame(step: Step[S]) -> Frame:
        stats = search.stats
        counters = f"nodes {stats.visited:<5,} depth {step.depth:<3} frontier {stats.frontier:,}"
        return [*scene.picture(step), (f"\n{step.kind:<10}{counters}", "")]

    def steps() -> Iterator[Step[S]]:
        for step in search.steps():
            if film:
                film.add(frame(step))
            found.extend([step.state] * (step.kind is SOLUTION))
            yield step
            if len(found) == solutions:
                return

    with ExitStack() as stack:
        film = None
        if gif is not None:
            from lazytree.view._film import Film

            film = stack.enter_context(Film(gif, speed))
        if sys.stdout.isatty():
            from lazytree.view._terminal import animate

            animate(steps(), frame, speed)
        else:
            for step in steps():
                print(f"{step.kind:<10}{step.depth:>3}  {scene.line(step)}")
    return found


def require_search(search: object) -> None:
    if not isinstance(search, Search):
        raise TypeError(f"expected a Search, such as dfs(problem); got {type(search).__name__}")


def latest_link(search: Search[Any]) -> Link:
    """The link of the step that a search has just taken."""
    event = search._meter.event
    assert event is not None and event[2] is not None
    return event[2]
