"""`Combination`, which is not public."""

from collections.abc import Hashable, Iterable
from functools import lru_cache

from lazytree.csp._domains import Domain
from lazytree.csp._propagators._base import Scope
from lazytree.csp._propagators._bounds import NEVER
from lazytree.csp._propagators._different import DIFFERENT
from lazytree.csp._propagators._sets import Sets
from lazytree.csp.constraints._base import Compiling, Constraint
from lazytree.csp.constraints._compiler import Compiler


class Combination(Constraint):
    """The values differ and, in some order, are one of `sets`. Our own models use this."""

    _all_differ_ = True

    def __init__(self, variables: Iterable[Hashable], sets: tuple[tuple[int, ...], ...]) -> None:
        self.variables, self.sets = tuple(variables), sets

    def _arguments_(self) -> list[str]:
        return [*super()._arguments_(), repr(self.sets)]

    def _compile_(self, scope: Scope, compiler: Compiler) -> Compiling:
        yield from ()
        if len(set(scope)) < len(scope):
            return scope, NEVER
        return scope, _filter(compiler.domains_of(scope)[0], self.sets) if scope else DIFFERENT


@lru_cache(1024)
def _filter(domain: Domain, sets: tuple[tuple[int, ...], ...]) -> Sets:
    return Sets([sum(1 << domain.bit[value] for value in values) for values in sets])
