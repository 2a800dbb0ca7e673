"""`AllDifferent`."""

from collections.abc import Hashable, Iterable

from lazytree.csp._domains import in_order
from lazytree.csp.constraints._base import Constraint


class AllDifferent(Constraint):
    """No two of the variables have the same value.

    >>> from lazytree import solutions
    >>> from lazytree.csp import CSP
    >>> list(solutions(CSP({"x": [1, 2], "y": [1]}, [AllDifferent("xy")])))
    [{'x': 2, 'y': 1}]

    A variable that is given twice cannot differ from itself, so there is no solution.
    """

    def __init__(self, variables: Iterable[Hashable]) -> None:
        self.variables = in_order(variables)
