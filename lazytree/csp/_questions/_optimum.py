"""`minimize` and `maximize`: solve again and again, under an ever tighter bound.

The step by which the bound falls doubles while solutions are found. A question that asks for more
than the least improvement is only a probe: it is dropped if it proves hard, since to refute it
would prove nothing about the best solution so far.
"""

from collections.abc import Hashable, Mapping
from math import inf
from numbers import Integral
from reprlib import repr as brief
from types import FunctionType
from typing import Any, TypeAlias

from lazytree._core.meter import Meter
from lazytree._core.walk import SOLUTION, Event, Walk
from lazytree._support.masks import bits
from lazytree.csp._model import CSP
from lazytree.csp._pausing import Pausing
from lazytree.csp._propagators._base import Propagator
from lazytree.csp._questions._asking import network_of
from lazytree.csp._solver._engine import fixpoint, masks_of
from lazytree.csp._solver._solve import Solver
from lazytree.csp._tree._assignment import Assignment
from lazytree.csp._tree._network import Network
from lazytree.csp.constraints._sum import Sum
from lazytree.search import Search

Objective: TypeAlias = Hashable | Mapping[Any, int]
Weights: TypeAlias = dict[Any, int]

# A probe may take so many nodes, and also this share of all the nodes so far.
_PROBE_NODES, _PROBE_SHARE = 200, 0.25
_MAX_RELISTED = 200_000  # values in all the domains of a problem that is compiled anew


def minimize(
    problem: CSP,
    objective: Objective,
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Search[Assignment]:
    """Yield ever better solutions. Once the search is exhausted, its last is proved best.

    >>> from more_itertools import last
    >>> coins = {"ones": 1, "threes": 3, "fours": 4}
    >>> change = CSP(dict.fromkeys(coins, range(7)), [Sum(coins, 6, weights=coins)])
    >>> last(minimize(change, dict.fromkeys(coins, 1)))
    {'ones': 0, 'threes': 2, 'fours': 0}

    The objective is a variable, or a dict from variables to their weights. All are integers. When
    the budget runs out, `OutOfBudget` is raised and the search's `.last` is the best so far.
    """
    return _optimize(problem, objective, 1, max_nodes, timeout)


def maximize(
    problem: CSP,
    objective: Objective,
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Search[Assignment]:
    """As `minimize`, but each solution has a greater objective than the one before.

    >>> from more_itertools import last
    >>> last(maximize(CSP(dict.fromkeys("xy", range(9)), [Sum("xy", 20, [3, 2])]), "x"))
    {'x': 6, 'y': 1}
    """
    return _optimize(problem, objective, -1, max_nodes, timeout)


def _optimize(
    problem: CSP, objective: Objective, sign: int, max_nodes: int | None, timeout: float | None
) -> Search[Assignment]:
    """Minimize the objective times a sign."""
    network, meter = network_of(problem), Meter()
    weights = {name: sign * weight for name, weight in _weights(network, objective).items()}
    walk, strategy = _ever_lower(network, weights, meter), "minimize" if sign > 0 else "maximize"
    return Search(None, meter, walk, max_nodes, timeout, strategy=strategy, traceable=False)


def _weights(network: Network, objective: Any) -> Weights:
    if isinstance(objective, FunctionType) or not isinstance(objective, Hashable | Mapping):
        wanted = "a variable, or a dict from variables to weights"
        raise TypeError(f"an objective is {wanted}; got {brief(objective)}")
    weights = objective if isinstance(objective, Mapping) else {objective: 1}
    for variable, weight in weights.items():
        if variable not in network.index:
            raise ValueError(f"the objective has an unknown variable, {variable!r}")
        domain = network.domains[network.index[variable]]
        if not domain.integral:
            found = f"{variable!r} has {brief(list(domain.own))}"
            raise TypeError(f"an objective adds up integers, and {found}")
        if not isinstance(weight, Integral):
            raise TypeError(f"an objective needs integers as weights, got {weight!r}")
    return {variable: int(weight) for variable, weight in weights.items()}


def _ever_lower(network: Network, weights: Weights, meter: Meter) -> Walk:
    """The optimum lies from `floor` up to `value`, the best so far, until the two meet."""
    yield from network.compile()
    bounded = _Bounded(network, weights, meter)
    best = yield from bounded.solver.first()
    if best is None:
        return
    value, floor = bounded.value(best), bounded.floor()
    step = value - floor
    yield Event(SOLUTION, Assignment(best))
    while floor < value:
        yield from bounded.tighten(value)
        step = min(step, (value - floor + 1) // 2)  # never further than bisection would go
        limit = inf if step == 1 else meter.visited * (1 + _PROBE_SHARE) + _PROBE_NODES
        for event in (yield from bounded.solutions(value - step, best)):
            if event.kind is SOLUTION:
                best, value, step = event.node, bounded.value(event.node), 2 * step
                yield Event(SOLUTION, Assignment(best))
                break
            yield event
            if meter.visited > limit:  # the probe is too hard, so ask for less
                step = (step + 3) // 4
                break
        else:  # no solution is so good
            floor, step = value - step + 1, (step + 1) // 2


class _Bounded:
    """A problem, and a solver that is asked for solutions within a bound on the objective."""

    def __init__(self, network: Network, weights: Weights, meter: Meter) -> None:
        self._network, self._weights, self._meter = network, weights, meter
        self._words = network.words
        self.solver = Solver(network, network.masks, meter)

    def value(self, solution: Assignment) -> int:
        return sum(weight * int(solution[name]) for name, weight in self._weights.items())

    def floor(self) -> int:
        """The least value that the domains alone allow."""
        network, floor = self._network, 0
        for name, weight in self._weights.items():
            values = network.domains[network.index[name]].own
            floor += weight * int(values[0] if weight > 0 else values[-1])
        return floor

    def solutions(self, at_most: int, near: Assignment) -> Pausing[Walk]:
        """The walk over solutions within a bound, which begins near one that is known."""
        bound = yield from self._bound(at_most)
        return self.solver.solutions(extra=bound, prefer=masks_of(self._network, near))

    def tighten(self, value: int) -> Walk:
        """Forget what is worse than this value, if that halves the width of the masks.

        A generous range then costs only the first few solutions.
        """
        if self._words == 1:
            return
        network = self._network
        bound = yield from self._bound(value)
        masks = yield from fixpoint(network.with_propagators(bound), network.masks)
        assert masks is not None
        sizes = [*map(int.bit_count, masks)]
        words = (max(sizes) + 63) // 64
        if 2 * words <= self._words and sum(sizes) <= _MAX_RELISTED:
            each = zip(network.variables, network.domains, masks, strict=True)
            left = {name: [domain.values[bit] for bit in bits(mask)] for name, domain, mask in each}
            self._network, self._words = Network(left, network.constraints), words
            yield from self._network.compile()
            self.solver = Solver(self._network, self._network.masks, self._meter)

    def _bound(self, at_most: int) -> Pausing[list[Propagator]]:
        bound = Sum(self._weights, weights=self._weights, at_most=at_most)
        return self._network.compile_apart([bound])
