"""Long work is a generator that pauses every few milliseconds, so that a timeout reaches it."""

from collections.abc import Generator
from time import perf_counter
from typing import TypeAlias, TypeVar

from lazytree._core.walk import Event

T = TypeVar("T")
Pausing: TypeAlias = Generator[Event, None, T]

_TICK = 0.002  # seconds between pauses


class Pacer:
    """Says when to pause. It reads the clock, since a user's function may take any time."""

    def __init__(self) -> None:
        self._next = perf_counter() + _TICK

    def due(self) -> bool:
        if (now := perf_counter()) < self._next:
            return False
        self._next = now + _TICK
        return True


def result_of(work: Pausing[T]) -> T:
    """Do all of the work at once."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        result: T = end.value
        return result
