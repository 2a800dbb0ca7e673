"""`Automaton`."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from lazytree._support.functions import require_function
from lazytree.csp._domains import _sequence
from lazytree.csp.constraints._base import Constraint


class Automaton(Constraint):
    """From `start`, `step(state, value)` reads the variables in order and never gives None.

    >>> from lazytree import count_solutions
    >>> from lazytree.csp import CSP
    >>> no_two_ones = Automaton(range(10), 0, lambda last, bit: None if last and bit else bit)
    >>> count_solutions(CSP(dict.fromkeys(range(10), [0, 1]), [no_two_ones]))
    144

    `accept(state)`, if given, must be true of the last state. States are hashable, and the
    fewer there are, the quicker the constraint is. Only None refuses: False and 0 are states.
    """

    def __init__(
        self,
        variables: Iterable[Hashable],
        start: Hashable,
        step: Callable[[Any, Any], Hashable | None],
        accept: Callable[[Any], object] | None = None,
    ) -> None:
        require_function("step", step)
        if accept is not None:
            require_function("accept", accept)
        self.variables = _sequence(variables)
        self.start, self.step, self.accept = start, step, accept
        try:
            hash(start)
        except TypeError:
            raise TypeError(
                f"{self} needs hashable states, such as tuples, got {start!r}"
            ) from None
