"""What every question begins with."""

from typing import TypeVar

from lazytree._core.meter import Meter
from lazytree._core.walk import Walk
from lazytree.csp._model import CSP
from lazytree.csp._pausing import Pausing
from lazytree.csp._tree._network import Network

T = TypeVar("T")


def network_of(problem: object) -> Network:
    if not isinstance(problem, CSP):
        raise TypeError(f"expected a CSP, got {type(problem).__name__}")
    return problem._network


def meter_with(max_nodes: int | None, timeout: float | None) -> Meter:
    meter = Meter()
    meter.set_budget(max_nodes, timeout)
    return meter


def finished(work: Pausing[T], meter: Meter) -> T:
    """The result of the work, done on the meter's budget."""
    results = []

    def walk() -> Walk:
        results.append((yield from work))

    meter.finish(walk())
    return results[0]
