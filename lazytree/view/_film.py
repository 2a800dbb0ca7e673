"""Frames of text, recorded as a GIF."""

import os
from typing import Any, Self

from lazytree._support.extras import extra
from lazytree.view._styles import ROLES, Frame

MAX_FRAMES = 200
_WIDTH, _HEIGHT = 11, 21  # of a character, in pixels
_COLUMNS, _LINES = 160, 60  # the most that is drawn
_STROKES = {(0, -1): "│└┴┘├┼┤", (0, 1): "│┌┬┐├┼┤", (-1, 0): "─┬┐┼┤┴┘", (1, 0): "─┌┬├┼└┴"}


class Film:
    """It keeps evenly spaced frames, and the last, however long the search is."""

    def __init__(self, path: str | os.PathLike[str], speed: float) -> None:
        self._image = extra("PIL.Image", "pictures")
        self._path, self._delay = path, min(max(round(1000 / speed), 40), 5000)
        self._frames: list[Frame] = []
        self._last: Frame = []
        self._seen, self._stride = 0, 1
        open(path, "ab").close()  # a bad path should fail before the search, not after it

    def add(self, frame: Frame) -> None:
        if self._last and not (self._seen - 1) % self._stride:
            self._frames.append(self._last)
        if len(self._frames) == MAX_FRAMES:
            self._frames, self._stride = self._frames[::2], 2 * self._stride
        self._last, self._seen = frame, self._seen + 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        frames = [_characters(frame) for frame in [*self._frames, self._last]]
        columns = max((spot[0] for frame in frames for spot in frame), default=0)
        lines = max((spot[1] for frame in frames for spot in frame), default=0)
        size = (columns + 3) * _WIDTH, (lines + 2) * _HEIGHT
        font = extra("PIL.ImageFont", "pictures").load_default(16)
        first, *rest = (self._draw(frame, size, font) for frame in frames)
        delays = [self._delay] * len(rest) + [2500]
        first.save(self._path, "GIF", save_all=True, append_images=rest, duration=delays, loop=0)

    def _draw(self, spots: list[tuple[int, int, str, str]], size: Any, font: Any) -> Any:
        image = self._image.new("RGB", size, "white")
        pen = extra("PIL.ImageDraw", "pictures").Draw(image)
        for column, line, char, role in spots:
            _, ink, paper = ROLES[role]
            x, y = (column + 1.5) * _WIDTH, (line + 1) * _HEIGHT
            if paper:
                pen.rectangle([x - 7, y - 9, x + 7, y + 9], paper)
            strokes = [way for way, chars in _STROKES.items() if char in chars]
            for dx, dy in strokes:
                pen.line([x, y, x + dx * _WIDTH / 2, y + dy * _HEIGHT / 2], ink)
            if not strokes:
                pen.text((x, y), char, ink, font, anchor="mm")
        return image.quantize(64)


def _characters(frame: Frame) -> list[tuple[int, int, str, str]]:
    spots, column, line = [], 0, 0
    for text, role in frame:
        for char in text:
            if not char.isspace() and column < _COLUMNS and line < _LINES:
                spots.append((column, line, char, role))
            column, line = (0, line + 1) if char == "\n" else (column + 1, line)
    return spots
