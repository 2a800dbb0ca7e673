"""The one step by which every walk takes in a node: set-up, fuel, its tests, and a report."""

from collections.abc import Callable, Generator, Sized
from typing import Final, Literal, TypeAlias

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.walk import PAUSE, SOLUTION, Event, Kind, Link

# A walk that scores children before it visits them admits each twice. This is the first verdict.
QUEUED: Final = "queued"
Verdict: TypeAlias = Kind | Literal["queued"]
Admit: TypeAlias = Callable[[Link], Generator[Event, None, Verdict]]

LONG_FRONTIER = 64  # entries in a stack or queue


def admitter(spec: Spec, meter: Meter, classify: Callable[[Link], Verdict]) -> Admit:
    """Make the step that a walk takes for each node, as `kind = yield from admit(link)`.

    `classify` holds the tests. It is usually a `classifier`: valid, then duplicate, then goal.
    """

    def admit(link: Link) -> Generator[Event, None, Verdict]:
        if spec.prepare is not None:
            for _ in spec.prepare(link.node):
                yield Event(PAUSE, link.node, link, link.depth)
        while not meter.burn():
            yield Event(PAUSE, link.node, link, link.depth)
        kind = classify(link)
        if kind == QUEUED:
            meter.defer()
            return kind
        meter.reach(link.depth)
        if kind is SOLUTION or not meter.fuel:
            yield Event(kind, link.node, link, link.depth)
        return kind

    return admit


def is_overdue(meter: Meter, frontier: Sized) -> bool:
    """Must a walk pause though it has no node to admit?

    Finding that a state has no more children burns no fuel, and a long stack or queue may hold
    many such states in a row. So a walk that has one reads the clock itself.
    """
    return len(frontier) > LONG_FRONTIER and meter.is_late()
