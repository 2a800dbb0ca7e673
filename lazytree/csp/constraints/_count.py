"""`Count`."""

from collections.abc import Hashable, Iterable, Sequence

from lazytree._support.ranges import clipped
from lazytree.csp._domains import Domain
from lazytree.csp._pausing import Pausing
from lazytree.csp._propagators._base import Filter, Scope
from lazytree.csp._propagators._bounds import NEVER
from lazytree.csp._propagators._tally import Tally
from lazytree.csp.constraints._base import (
    Compiling,
    Constraint,
    checked_sizes,
    checked_value,
    having,
    require_one_value,
    unordered_variables,
)
from lazytree.csp.constraints._compiler import Compiler


class Count(Constraint):
    """So many of the variables have the value. `times` is an integer, or a range of them.

    >>> from lazytree import count_solutions
    >>> from lazytree.csp import CSP
    >>> count_solutions(CSP(dict.fromkeys(range(4), "abc"), [Count(range(4), "a", 3)]))
    8

    A variable that is given twice counts twice.
    """

    def __init__(self, variables: Iterable[Hashable], value: Hashable, times: int | range) -> None:
        self.variables = unordered_variables(variables)
        self.value = checked_value(self, value)
        self.times = checked_sizes(self, "times", times)

    def _arguments_(self) -> list[str]:
        return [*super()._arguments_(), repr(self.value), repr(self.times)]

    def _check_(self, domains: Sequence[Domain], scope: Scope) -> None:
        require_one_value(self, self.value, (domains[variable] for variable in scope))

    def _compile_(self, scope: Scope, compiler: Compiler) -> Compiling:
        domains = compiler.domains_of(scope)
        key = Count, self.value, self.times, domains
        places, tally = yield from compiler.once(key, self.__tally(domains))
        return scope if len(places) == len(scope) else tuple(scope[i] for i in places), tally

    def __tally(self, domains: Sequence[Domain]) -> Pausing[tuple[list[int], Filter]]:
        """The places of the variables that can have the value, and the filter on those."""
        yield from ()
        places, wanted = having(self.value, domains)
        sizes = clipped(self.times, 0, len(places))
        return places, Tally(wanted, sizes) if sizes else NEVER

    def _plain_totals_(self, domains: Sequence[Domain], scope: Scope) -> range | None:
        """Counting ones among noughts and ones is adding them up."""
        if self.value == 1 and all(domains[variable].binary for variable in scope):
            return clipped(self.times, 0, len(scope))
        return None
