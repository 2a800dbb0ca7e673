"""`If`."""

from collections.abc import Hashable, Sequence

from lazytree.csp._domains import Domain
from lazytree.csp._propagators._base import Scope
from lazytree.csp._propagators._bounds import ALWAYS, NEVER
from lazytree.csp._propagators._conditional import Conditional
from lazytree.csp.constraints._base import (
    Compiling,
    Constraint,
    checked_value,
    once_each,
    require_constraint,
    require_one_value,
)
from lazytree.csp.constraints._compiler import Compiler


class If(Constraint):
    """Where the variable has the value, the constraint holds. That may be any constraint.

    >>> from lazytree import solutions
    >>> from lazytree.csp import CSP, Sum
    >>> rainy = If("sky", "rain", Sum(["walk"], at_most=1))
    >>> list(solutions(CSP({"sky": ["rain", "sun"], "walk": [1, 5]}, [rainy])))
    [{'sky': 'rain', 'walk': 1}, {'sky': 'sun', 'walk': 1}, {'sky': 'sun', 'walk': 5}]

    It works both ways: once the constraint cannot hold, the variable loses the value.
    """

    def __init__(self, variable: Hashable, value: Hashable, constraint: Constraint) -> None:
        self.variable = variable
        self.constraint = require_constraint(constraint)
        self.variables = (variable, *constraint.variables)
        self.value = checked_value(self, value)

    def _arguments_(self) -> list[str]:
        return [repr(self.variable), repr(self.value), repr(self.constraint)]

    def _tied_(self, scope: Scope) -> Scope:
        return self.constraint._tied_(scope[1:])

    def _check_(self, domains: Sequence[Domain], scope: Scope) -> None:
        require_one_value(self, self.value, [domains[scope[0]]])
        self.constraint._check_(domains, scope[1:])

    def _calls_back_(self, domains: Sequence[Domain], scope: Scope) -> bool:
        return self.constraint._calls_back_(domains, scope[1:])

    def _compile_(self, scope: Scope, compiler: Compiler) -> Compiling:
        value = compiler.domains_of(scope[:1])[0].mask_for(self.value)
        if not value:
            return (), ALWAYS
        inner_scope, inner = yield from self.constraint._compile_(scope[1:], compiler)
        scope, places = once_each((scope[0], *(() if inner is NEVER else inner_scope)))
        return scope, Conditional(value, inner, places[1:])
