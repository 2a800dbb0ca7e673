"""A progress bar on stderr. It appears late, so that a quick run never imports rich."""

from math import inf
from time import perf_counter
from typing import Any

DELAY = 1.0  # seconds before a bar appears


class Bar:
    """One line that is redrawn on a terminal; elsewhere, a new line now and then."""

    def __init__(self, shown: bool) -> None:
        self.began = perf_counter()
        self._next = self.began + DELAY if shown else inf
        self._rich: Any = None

    def due(self) -> bool:
        return perf_counter() >= self._next

    def draw(self, share: float | None, left: float | None, text: str) -> None:
        if self._rich is None:
            from rich import console, progress

            columns = (
                progress.BarColumn(20),
                progress.TextColumn("{task.description}", markup=False),
            )
            stderr = console.Console(stderr=True)
            self._rich = progress.Progress(
                *columns, console=stderr, auto_refresh=False, transient=True, redirect_stdout=False
            )
            self._rich.add_task("", total=1)
        text = text if share is None else f"{share:4.0%}  {text}"
        text += "" if left is None else f"  {_duration(left)} left"
        self._rich.update(0, completed=share or 0, description=text)
        if terminal := self._rich.console.is_terminal:
            self._rich.start()
            self._rich.refresh()
        else:
            self._rich.console.print(text, markup=False, soft_wrap=True)
        self._next = perf_counter() + (0.1 if terminal else 10)

    def advance(self, done: int, total: int | None, text: str) -> None:
        share = min(done / total, 1) if total else None
        self.draw(share, share and (perf_counter() - self.began) * (1 / share - 1), text)

    def clear(self, keep: bool = False) -> None:
        """Give the line back; with `keep`, the bar stays on the screen above it."""
        if self._rich and self._rich.live.is_started:
            self._rich.live.transient = not keep
            self._rich.stop()


def _duration(seconds: float) -> str:
    for unit, size in [("years", 31_557_600), ("days", 86_400), ("h", 3600), ("min", 60)]:
        if seconds >= 2 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.0f} s"
