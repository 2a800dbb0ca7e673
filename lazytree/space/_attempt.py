"""What a model offers when it may be able to count without visiting every solution."""

from collections.abc import Generator, Iterator
from typing import Generic, Protocol, TypeAlias, TypeVar

from lazytree._core.meter import Meter
from lazytree._core.walk import PAUSED, Event
from lazytree.space._index import Index

T = TypeVar("T")

# A computation that now and then yields the work that it has done since it last did. A unit of
# work is about one node in Python, or a microsecond, and a budget pays for it as for a node.
Work: TypeAlias = Generator[int, None, T]

ROUND = 128  # units of work between two yields of a loop
ROOM = 2**25  # bytes that an attempt may take while it shows no promise
MAX_ROOM = 2**29  # bytes that it may take at all


class Attempt(Protocol):
    """A count with sharing, which may turn out not to pay."""

    @property
    def price(self) -> float:
        """The nodes of the plain count that one unit of its work is reckoned as."""

    @property
    def estimate(self) -> int:
        """About how many nodes the plain count must visit in all, or 0 if it cannot tell."""

    def run(self) -> Work[Index | None]:
        """Give the index that takes over, or None. After an exception this is called again."""


class Rounds(Generic[T]):
    """Iterates over some work in amounts of about `ROUND`, and then holds its `value`."""

    value: T

    def __init__(self, work: Work[T]) -> None:
        self._work = work

    def __iter__(self) -> Iterator[int]:
        amount = 0
        try:
            while True:
                amount += next(self._work)
                if amount >= ROUND:
                    yield amount
                    amount = 0
        except StopIteration as stop:
            self.value = stop.value
        yield amount


def paid(work: Work[T], meter: Meter) -> Generator[Event, None, T]:
    """Do some work on a meter's budget, as a walk that only pauses, and return its result."""
    rounds = Rounds(work)
    for amount in rounds:
        yield from meter.charge(amount)
        yield PAUSED
    return rounds.value
