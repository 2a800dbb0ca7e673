"""`AllDifferent`."""

from collections.abc import Hashable, Iterable

from lazytree.csp._propagators._base import Scope
from lazytree.csp._propagators._bounds import NEVER
from lazytree.csp._propagators._different import DIFFERENT
from lazytree.csp.constraints._base import Compiling, Constraint, unordered_variables
from lazytree.csp.constraints._compiler import Compiler


class AllDifferent(Constraint):
    """No two of the variables have the same value.

    >>> from lazytree import solutions
    >>> from lazytree.csp import CSP
    >>> list(solutions(CSP({"x": [1, 2], "y": [1]}, [AllDifferent("xy")])))
    [{'x': 2, 'y': 1}]

    A variable that is given twice cannot differ from itself, so there is no solution.
    """

    _all_differ_ = True

    def __init__(self, variables: Iterable[Hashable]) -> None:
        self.variables = unordered_variables(variables)

    def _compile_(self, scope: Scope, compiler: Compiler) -> Compiling:
        yield from ()
        return scope, DIFFERENT if len(set(scope)) == len(scope) else NEVER
