"""Small pieces of a walk, which the walks of a `Space` have in common."""

from typing import Any

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.walk import PAUSED, SOLUTION, Event, Walk


def fuelled(meter: Meter) -> Walk:
    """Pause until there is fuel. One pause may not do, since other walks use the same meter."""
    while not meter.fuel:
        yield PAUSED


def visit(spec: Spec, meter: Meter, node: Any) -> Walk:
    """Prepare a node and burn its fuel, so that it may be examined. This only pauses."""
    if spec.prepare is not None:
        yield from spec.prepare(node)
    while not meter.burn():
        yield PAUSED


def answer(value: Any) -> Event:
    """The event that makes a `Search` hand out this value as it is."""
    return Event(SOLUTION, value)
