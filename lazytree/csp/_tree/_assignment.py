"""A state of a `CSP`, as users see it."""

from collections.abc import Hashable
from typing import Any

from lazytree._support.masks import bits
from lazytree.csp._propagators._base import Masks
from lazytree.csp._tree._network import Network


class Assignment(dict[Any, Any]):
    """A dict of the variables decided so far. A solution is one that holds them all.

    >>> from lazytree.csp import CSP, AllDifferent
    >>> state = CSP({"x": [1], "y": [1, 2, 3]}, [AllDifferent("xy")]).tree().root
    >>> state, state.candidates("y")
    ({'x': 1}, (2, 3))
    """

    _rest: tuple[Network, Masks] | None = None  # where to find the open variables' values

    def candidates(self, variable: Hashable) -> tuple[Any, ...]:
        """The values that a variable may still take; one, if it is decided.

        >>> Assignment(x=1).candidates("x")
        (1,)
        """
        if self._rest is None or variable in self:
            return (self[variable],)
        network, masks = self._rest
        number = network.index[variable]
        return tuple([network.domains[number].values[bit] for bit in bits(masks[number])])


def assignment(network: Network, masks: Masks) -> Assignment:
    decided = {
        variable: domain.values[mask.bit_length() - 1]
        for variable, domain, mask in zip(network.variables, network.domains, masks, strict=True)
        if mask.bit_count() == 1
    }
    state = Assignment(decided)
    if len(state) < len(masks):
        state._rest = network, masks
    return state
