"""Animation in one output of a Jupyter notebook."""

import time
from collections.abc import Callable, Iterator
from html import escape
from importlib import import_module
from typing import TypeVar

from lazytree.sudoku.draw._marked import Marked
from lazytree.sudoku.draw._svg import svg
from lazytree.view._styles import Frame, Still, look

T = TypeVar("T")

_FASTEST = 1 / 15  # seconds between updates; at higher speeds, some steps are not drawn


def animate_in_notebook(steps: Iterator[T], still: Callable[[T], Still], speed: float) -> None:
    output = import_module("IPython.display").display({"text/plain": ""}, raw=True, display_id=True)
    due, drawn, unseen = time.monotonic(), float("-inf"), list[T]()
    try:
        for step in steps:
            now, unseen = time.monotonic(), [step]
            due = max(due + 1 / speed, now - _FASTEST)
            if 1 / speed >= _FASTEST or now >= drawn + _FASTEST:
                output.update(_bundle(still(unseen.pop())), raw=True)
                drawn = now
            time.sleep(max(0, due - time.monotonic()))
    finally:
        for step in unseen:
            output.update(_bundle(still(step)), raw=True)


def _bundle(still: Still) -> dict[str, str]:
    """The same as HTML and, for a front end without it, as plain text."""
    picture, status = still
    if isinstance(picture, Marked):
        above, plain, text = svg(picture), picture.text() + "\n", status
    else:
        above, plain, text = "", "", [*picture, ("\n", ""), *status]
    return {
        "text/html": f'{above}<pre style="line-height:1.2">{_spans(text)}</pre>',
        "text/plain": plain + "".join(part for part, _ in text),
    }


def _spans(frame: Frame) -> str:
    def span(text: str, role: str) -> str:
        ink, paper, bold = look(role)
        style = f"color:{ink};background:{paper or '#fff'}" + ";font-weight:bold" * bold
        return f'<span style="{style}">{escape(text)}</span>' if role else escape(text)

    return "".join(span(*part) for part in frame)
