"""A problem in numbers: variables by index, domains as masks, and constraints as propagators."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property, reduce
from operator import and_
from reprlib import repr as brief
from threading import RLock
from typing import Any

from more_itertools import consume

from lazytree._core.walk import Walk
from lazytree.csp._domains import Domain, domains_of
from lazytree.csp._propagators._base import Filter, Propagator, Scope
from lazytree.csp._solver._groups import grouped
from lazytree.csp._tree._balances import balances
from lazytree.csp._tree._propagation import Propagation
from lazytree.csp.constraints._all_different import AllDifferent
from lazytree.csp.constraints._automaton import Automaton
from lazytree.csp.constraints._base import Constraint
from lazytree.csp.constraints._combination import Combination
from lazytree.csp.constraints._compiler import Compiler
from lazytree.csp.constraints._predicate import Predicate
from lazytree.csp.constraints._sum import Sum

_KINDS = Sum, Predicate, AllDifferent, Automaton, Combination


class Network:
    """Checked at once, and compiled on first use. A search starts from any masks within `masks`."""

    variables: tuple[Hashable, ...]
    index: dict[Hashable, int]
    domains: list[Domain]
    masks: list[int]
    constraints: list[Constraint]
    scopes: list[Scope]
    words: int  # of 64 bits, in the widest mask
    native: Any = None  # the problem as C holds it
    _base: Network | None = None
    _job: Walk | None = None
    _compiled: tuple[list[Scope], list[Filter]] | None = None

    def __init__(
        self, domains: Mapping[Any, Iterable[Any]], constraints: Iterable[Constraint]
    ) -> None:
        self.variables = tuple(domains)
        self.index = {variable: i for i, variable in enumerate(self.variables)}
        self.constraints = list(constraints)
        self.scopes = [*map(self._scope, self.constraints)]
        self.domains = domains_of(domains, self._different())
        self.masks = [domain.mask for domain in self.domains]
        self.words = (max((len(d.values) for d in set(self.domains)), default=0) + 63) // 64 or 1
        self._check_sums()

    def extended(self, constraints: Iterable[Constraint]) -> Network:
        """With more constraints, and nothing done twice. All variables must have one domain."""
        new, added = Network.__new__(Network), list(constraints)
        new.variables, new.index, new._base = self.variables, self.index, self
        new.domains, new.masks, new.words = self.domains, self.masks, self.words
        new.constraints = self.constraints + added
        new.scopes = [*self.scopes, *map(self._scope, added)]
        return new

    def __getstate__(self) -> dict[str, Any]:
        """A worker compiles for itself, from what the user gave."""
        kept = "variables", "index", "domains", "masks", "constraints", "scopes", "words"
        return {name: getattr(self, name) for name in kept}

    def compile(self) -> Walk:
        """Make the propagators, if that is still to do. This only pauses.

        Searches share the work, so that even ones that are each too short for it get through.
        """
        while self._compiled is None:
            with vars(self).setdefault("_lock", RLock()):
                job, self._job = self._job or self._compiling(), None
                pause = next(job, None)
                self._job = pause and job  # after an exception, the next search begins again
            if pause:
                yield pause

    def _compiling(self) -> Walk:
        scopes, filters = list[Scope](), list[Filter]()
        if self._base:
            yield from self._base.compile()
            scopes, filters = self._base.compiled
        done = len(self._base.constraints) if self._base else 0
        compiler = Compiler(self.domains, self._differ)
        more = yield from compiler.compile(self.constraints[done:], self.scopes[done:])
        scopes, filters = scopes + more[0], filters + more[1]
        if not self._base:
            for scope, balance in balances(self.constraints, self.scopes, self.domains):
                scopes.append(scope)
                filters.append(balance)
        self._compiled = scopes, filters

    @property
    def compiled(self) -> tuple[list[Scope], list[Filter]]:
        """A scope and a filter for each constraint, in order; a base's balances follow its own."""
        if self._compiled is None:
            consume(self.compile())
        assert self._compiled is not None
        return self._compiled

    @cached_property
    def propagators(self) -> list[Propagator]:
        """The same, in pairs."""
        return [*map(Propagator, *self.compiled)]

    @cached_property
    def for_tree(self) -> Propagation:
        return Propagation(len(self.variables), self.propagators)

    @cached_property
    def for_solver(self) -> Propagation:
        return Propagation(len(self.variables), [*self.propagators, *grouped(self.propagators)])

    def _differ(self, scope: Scope) -> bool:
        """Does one constraint make all these variables differ?"""
        return bool(reduce(and_, map(self._groups.__getitem__, scope)))

    @cached_property
    def _groups(self) -> list[int]:
        """For each variable, a mask of the constraints that make it differ from two or more."""
        groups = self._base._groups.copy() if self._base else [0] * len(self.variables)
        bit = 1 << max(groups, default=0).bit_length()
        for scope in self._different(len(self._base.scopes) if self._base else 0):
            if len(scope) > 2:
                for variable in scope:
                    groups[variable] |= bit
                bit <<= 1
        return groups

    def _different(self, start: int = 0) -> list[Scope]:
        each = zip(self.constraints[start:], self.scopes[start:], strict=True)
        return [scope for rule, scope in each if isinstance(rule, (AllDifferent, Combination))]

    def _scope(self, constraint: Constraint) -> Scope:
        if not isinstance(constraint, _KINDS):
            kinds = "an AllDifferent, Sum, Predicate or Automaton"
            raise TypeError(f"a constraint is {kinds}, got {brief(constraint)}")
        try:
            return (*map(self.index.__getitem__, constraint.variables),)
        except KeyError as error:
            raise ValueError(f"{constraint} has an unknown variable, {error.args[0]!r}") from None
        except TypeError as error:
            raise TypeError(f"{constraint} has something that is no variable: {error}") from None

    def _check_sums(self) -> None:
        for constraint, scope in zip(self.constraints, self.scopes, strict=True):
            for variable in scope if isinstance(constraint, Sum) else ():
                if not (domain := self.domains[variable]).integral:
                    found = f"{self.variables[variable]!r} has {brief(list(domain.own))}"
                    raise TypeError(f"{constraint} adds up integers, and {found}")
