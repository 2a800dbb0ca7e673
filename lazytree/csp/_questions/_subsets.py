"""Minimal sets of constraints: those that leave no solution, and those that leave only one.

Constraints are dropped in a set order, and each test has one right answer. So the result does
not depend on the engine that gives the answers.
"""

from collections.abc import Iterable, Sequence
from itertools import starmap
from random import Random

from lazytree._core.meter import Meter
from lazytree._support.shrinking import shrunk
from lazytree.csp._model import CSP
from lazytree.csp._propagators._base import Propagator
from lazytree.csp._questions._asking import finished, meter_with, network_of
from lazytree.csp._solver._solve import Solver
from lazytree.csp._tree._balances import balances
from lazytree.csp._tree._network import Network
from lazytree.csp.constraints._base import Constraint


def conflict(
    problem: CSP, *, max_nodes: int | None = None, timeout: float | None = None
) -> tuple[Constraint, ...]:
    """Some of the problem's constraints that cannot all hold, although any fewer of them can.

    >>> from lazytree.csp import AllDifferent, Sum
    >>> rules = [AllDifferent("xy"), Sum("yz", 3), Sum("xy", 2)]
    >>> conflict(CSP(dict.fromkeys("xyz", [1, 2]), rules))
    (AllDifferent(['x', 'y']), Sum(['x', 'y'], 2))

    They come in the order given. If a domain is empty, no constraint is needed and the tuple is
    empty. A problem that has a solution raises `ValueError`.
    """
    network, meter = network_of(problem), meter_with(max_nodes, timeout)
    subsets, everything = _Subsets(network, 0, meter), range(len(network.constraints))
    if subsets.count(everything, 1):
        raise ValueError("this problem has a solution, so its constraints are not in conflict")
    kept, _ = shrunk(everything, everything, lambda some: not subsets.count(some, 1))
    return tuple(network.constraints[i] for i in kept)


def minimal_clues(
    problem: CSP,
    clues: Iterable[Constraint],
    *,
    seed: int | None = None,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> tuple[Constraint, ...]:
    """Some of the clues that still leave the problem one solution, although any fewer do not.

    >>> from lazytree.csp import AllDifferent, Sum
    >>> row = CSP(dict.fromkeys("xyz", [1, 2, 3]), [AllDifferent("xyz")])
    >>> minimal_clues(row, [Sum("x", 2), Sum("y", 3), Sum("z", 1)], seed=1)
    (Sum(['y'], 3), Sum(['z'], 1))

    Clues are constraints. They are dropped in a random order, which a `seed` fixes, and those that
    stay come in the order given. Unless all of them together leave just one solution, this raises
    `ValueError`.
    """
    rules, meter = network_of(problem).constraints, meter_with(max_nodes, timeout)
    if isinstance(clues, Constraint):
        raise TypeError(f"clues must be a list, such as [{clues._title_}]")
    network, random = Network(network_of(problem).listed, [*rules, *clues]), Random(seed)
    subsets = _Subsets(network, len(rules), meter)
    everything = range(len(rules), len(network.constraints))
    if (count := subsets.count(everything, 2)) != 1:
        found = "more than one solution" if count else "no solution"
        raise ValueError(f"the clues must leave one solution, and all of them leave {found}")
    order = sorted(everything, key=lambda _: random.random())
    kept, _ = shrunk(everything, order, lambda some: subsets.count(some, 2) == 1)
    return tuple(network.constraints[i] for i in kept)


class _Subsets:
    """A network whose first few constraints always hold, while each of the others is optional."""

    def __init__(self, network: Network, fixed: int, meter: Meter) -> None:
        self._network, self._meter = network, meter
        base = network.truncated(fixed)
        meter.finish(base.compile())
        optional = finished(base.compile_apart(network.constraints[fixed:]), meter)
        self._propagators = dict(enumerate(optional, fixed))
        self._solver = Solver(base, base.masks, meter)

    def count(self, chosen: Sequence[int], limit: int) -> int:
        """The solutions, up to a limit, under the optional constraints with these numbers."""
        network = self._network
        constraints = [network.constraints[i] for i in chosen]
        implied = balances(constraints, [network.scopes[i] for i in chosen], network.domains)
        extra = [*map(self._propagators.__getitem__, chosen), *starmap(Propagator, implied)]
        self._meter.set_solutions(0)
        self._meter.finish(self._solver.count(limit, extra))
        return self._meter.solutions
