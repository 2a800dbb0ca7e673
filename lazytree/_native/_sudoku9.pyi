"""The 9×9 engine. It counts in an order of its own, and walks in that of the exact cover tree."""

from collections.abc import Callable
from typing import Any, Self, TypeVar

from lazytree._core.meter import Meter
from lazytree._core.walk import Event, Position

G = TypeVar("G")

def report_as(event: type[Event], /) -> None: ...
def use(instruction_set: str, /) -> None: ...
def in_use() -> str: ...
def parse(text: object, /) -> bytes | None:
    """The cells of a plain one-line 9×9 puzzle; None for anything else."""

def unique(text: object, /) -> bool | None:
    """None unless the text is plain and the answer comes within a millisecond."""

def quick_count(cells: bytes, /) -> tuple[int, int, bytes | None]:
    """Solutions up to 2 (-1 if that takes over a millisecond), nodes, and the only solution."""

def new_grid(cls: type[G], rules: object, symbols: object, cells: bytes, /) -> G:
    """`cls(cells, rules, symbols)`, for a `Grid`, by setting its three slots."""

class Walker:
    """Walks from `start` up to `stop`. With no `start`, it first tries to do without the tree."""

    cells: bytes
    wrap: Callable[[bytes], Any]
    meter: Meter
    stop: Position | None
    def __init__(
        self,
        cells: bytes,
        wrap: Callable[[bytes], Any],
        meter: Meter,
        start: Position | None = None,
        stop: Position | None = None,
        /,
    ) -> None: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> Event: ...
    def run(self) -> Self: ...
    def position(self) -> Position | None: ...
    def skip(self, quota: int, /) -> tuple[int, int]:
        """Count for a few milliseconds: the solutions passed, and the depth (-1 at the end)."""

class Counter:
    def __init__(self, cells: bytes, /) -> None: ...
    def run(self, limit: int, nodes: int, /) -> tuple[int, int, int]:
        """Boards left (0 at the end), and solutions and nodes so far."""
