"""A progress bar on stderr, with the time left."""

import shutil
import sys
from math import inf
from time import perf_counter

DELAY = 1.0  # seconds before a bar appears


class Bar:
    """One line that is redrawn on a terminal; elsewhere, a new line now and then."""

    def __init__(self, shown: bool) -> None:
        self.began, self._drawn = perf_counter(), False
        self._next = self.began + DELAY if shown else inf

    def due(self) -> bool:
        return perf_counter() >= self._next

    def draw(self, share: float | None, left: float | None, text: str) -> None:
        if share is not None:
            text = f"[{'#' * int(20 * share):.<20}] {share:4.0%}  {text}"
        if left is not None:
            text += f"  {_duration(left)} left"
        if sys.stderr.isatty():
            text, self._drawn = f"\r{text[: shutil.get_terminal_size().columns - 1]}\x1b[K", True
        print(text, end="" if self._drawn else "\n", file=sys.stderr, flush=True)
        self._next = perf_counter() + (0.1 if self._drawn else 10)

    def advance(self, done: int, total: int | None, text: str) -> None:
        share = min(done / total, 1) if total else None
        self.draw(share, share and (perf_counter() - self.began) * (1 / share - 1), text)

    def clear(self) -> None:
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._drawn = False


def _duration(seconds: float) -> str:
    for unit, size in [("years", 31_557_600), ("days", 86_400), ("h", 3600), ("min", 60)]:
        if seconds >= 2 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.0f} s"
