"""An animation, recorded as a GIF."""

import os
import warnings
from typing import Self

from lazytree._support.text import clipped
from lazytree.view._paint import Painter
from lazytree.view._styles import Still

MAX_FRAMES = 200


class Film:
    """It keeps evenly spaced frames, and the last, however long the search is."""

    def __init__(
        self, path: str | os.PathLike[str], speed: float, font: str | os.PathLike[str] | None
    ) -> None:
        self._painter = Painter(font)
        self._path, self._delay = path, min(max(round(1000 / speed), 40), 5000)
        self._frames: list[Still] = []
        self._last = Still([], [])
        self._seen, self._stride = 0, 1
        open(path, "ab").close()  # a bad path should fail before the search, not after it

    def add(self, still: Still) -> None:
        if self._seen and not (self._seen - 1) % self._stride:
            self._frames.append(self._last)
        if len(self._frames) == MAX_FRAMES:
            self._frames, self._stride = self._frames[::2], 2 * self._stride
        self._last, self._seen = still, self._seen + 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        first, *rest = self._painter.paint([*self._frames, self._last])
        delays = [self._delay] * len(rest) + [2500]
        first.save(self._path, "GIF", save_all=True, append_images=rest, duration=delays, loop=0)
        if missing := clipped(" ".join(self._painter.missing), 80):
            advice = "name a font that has them, with font= or --font"
            warnings.warn(f"the GIF's fonts lack {missing}; {advice}", stacklevel=5)
