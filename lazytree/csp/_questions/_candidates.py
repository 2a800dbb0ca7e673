"""`true_candidates`: the values that each variable has in some solution."""

from typing import Any

from lazytree._core.meter import Meter
from lazytree._support.masks import bits
from lazytree.csp._model import CSP
from lazytree.csp._propagators._base import Masks
from lazytree.csp._questions._asking import finished, meter_with, network_of
from lazytree.csp._solver._engine import masks_of
from lazytree.csp._solver._solve import Solver
from lazytree.csp._tree._network import Network


def true_candidates(
    problem: CSP, *, max_nodes: int | None = None, timeout: float | None = None
) -> dict[Any, tuple[Any, ...]]:
    """For each variable, the values that it has in some solution.

    >>> from lazytree.csp import AllDifferent, Sum
    >>> true_candidates(CSP(dict.fromkeys("xy", range(1, 10)), [AllDifferent("xy"), Sum("xy", 16)]))
    {'x': (7, 9), 'y': (7, 9)}

    With no solution, every tuple is empty. When the budget runs out, this raises `OutOfBudget`.
    """
    network = network_of(problem)
    masks = supported(network, meter_with(max_nodes, timeout), network.masks)
    each = zip(network.variables, network.domains, masks, strict=True)
    return {name: tuple(domain.values[bit] for bit in bits(mask)) for name, domain, mask in each}


def supported(network: Network, meter: Meter, given: Masks, alike: int = 0) -> list[int]:
    """The values in each mask that some solution has. One of those `alike` stands for them all.

    Each search must show something new in one variable, and prefers what is new in the others.
    """
    meter.finish(network.compile())
    solver, masks, unseen = Solver(network, given, meter), list(given), list(given)

    def has_solution(within: Masks) -> bool:
        solution = finished(solver.first(within, prefer=unseen), meter)
        if solution is None:
            return False
        for variable, value in enumerate(masks_of(network, solution)):
            unseen[variable] &= ~(alike if alike & value else value)
        return True

    if not has_solution(masks):
        return [0] * len(masks)
    for i in range(len(masks)):
        while unseen[i] and has_solution([*masks[:i], unseen[i], *masks[i + 1 :]]):
            pass
        masks[i] ^= unseen[i]
    return masks
