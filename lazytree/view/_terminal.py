"""Animation in place, with keys."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.live import Live

from lazytree.sudoku.draw._marked import Marked
from lazytree.sudoku.draw._pens import UNICODE
from lazytree.view._styles import Frame, Still, styled

T = TypeVar("T")

_FASTEST = 1 / 30  # seconds between redraws; at higher speeds, some steps are not drawn
_KEYS = "space pause  n step  + - speed  q quit"


def animate(steps: Iterator[T], still: Callable[[T], Still], speed: float) -> None:
    paused, due, drawn = False, time.monotonic(), 0.0
    with _keyboard() as key_within, Live(auto_refresh=False) as live:
        last = None
        try:
            for last in steps:
                now = time.monotonic()
                due = max(due + 1 / speed, now - _FASTEST)
                while paused or due > now or now >= drawn + _FASTEST:
                    if paused or now >= drawn + _FASTEST:
                        hint = f"\n{'paused: ' * paused}{_KEYS}"
                        live.update(styled([*_frame(still(last)), (hint, "frame")]), refresh=True)
                        drawn = now
                    key = key_within(1 if paused else max(0, due - time.monotonic()))
                    if key == "q":
                        return
                    speed *= {"+": 2, "=": 2, "-": 0.5}.get(key, 1)
                    paused = key in ("n", "s") or paused != (key in (" ", "p"))
                    if key in ("n", "s") or not paused:
                        break
        finally:
            if last is not None:
                live.update(styled(_frame(still(last))))


def _frame(still: Still) -> Frame:
    picture = still.picture
    text = picture.frame(UNICODE, brief=True) if isinstance(picture, Marked) else picture
    return [*text, ("\n", ""), *still.status]


@contextmanager
def _keyboard() -> Iterator[Callable[[float], str]]:
    """A function that waits up to some seconds for a key."""
    if sys.platform == "win32":
        import msvcrt

        def poll(seconds: float) -> str:
            time.sleep(min(seconds, 1))
            return msvcrt.getwch().lower() if msvcrt.kbhit() else ""

        yield poll
    else:
        import select
        import termios
        import tty

        # The puzzle may have come in on stdin, so read the terminal that we draw on.
        with open(os.ttyname(sys.stdout.fileno()), "rb", buffering=0, opener=_quietly) as keys:

            def wait(seconds: float) -> str:
                ready = select.select([keys], [], [], seconds)[0]
                return keys.read(1).decode("latin-1").lower() if ready else ""

            before = termios.tcgetattr(keys)
            try:
                tty.setcbreak(keys.fileno(), termios.TCSANOW)
                yield wait
            finally:
                termios.tcsetattr(keys, termios.TCSAFLUSH, before)


def _quietly(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOCTTY", 0))
