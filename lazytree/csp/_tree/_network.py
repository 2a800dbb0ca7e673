"""A problem in numbers: variables by index, domains as masks, and constraints as propagators."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from operator import and_
from threading import RLock
from typing import Any, TypeVar

from more_itertools import consume

from lazytree._core.walk import PAUSED, Walk
from lazytree._native import csp
from lazytree.csp._domains import Domain, domains_of, listed_domains
from lazytree.csp._pausing import Pausing
from lazytree.csp._propagators._base import Filter, Propagator, Scope
from lazytree.csp._propagators._bounds import NEVER
from lazytree.csp._tree._balances import balances
from lazytree.csp._tree._propagation import Propagation
from lazytree.csp.constraints._base import Constraint, require_constraint
from lazytree.csp.constraints._compiler import Compiler

T = TypeVar("T")


class Network:
    """A constraint network. It is checked when it is made, and compiled when it is first searched.

    A search may start from `masks`, or from any narrower ones, as a Sudoku's does from its clues.
    """

    listed: Mapping[Any, Sequence[Any]]  # each variable's values, in the order given
    variables: tuple[Hashable, ...]
    index: dict[Hashable, int]
    domains: list[Domain]
    masks: list[int]
    constraints: list[Constraint]
    scopes: list[Scope]
    words: int  # of 64 bits, in the widest mask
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
        self.listed = listed_domains(domains)
        pairs = [*zip(self.constraints, self.scopes, strict=True)]
        self.domains = domains_of(self.listed, (each._tied_(scope) for each, scope in pairs))
        self.masks = [domain.mask for domain in self.domains]
        widest = max((len(domain.values) for domain in set(self.domains)), default=0)
        self.words = max(1, (widest + 63) // 64)
        for constraint, scope in pairs:
            constraint._check_(self.domains, scope)

    def extended(self, constraints: Iterable[Constraint]) -> Network:
        """A network with more constraints, which reuses all that this one compiles.

        The values keep their numbers, so all the variables must have the same domain.
        """
        added = list(constraints)
        new = self._alike(self.constraints + added, [*self.scopes, *map(self._scope, added)])
        new._base = self
        return new

    def truncated(self, length: int) -> Network:
        """With the same domains, and only so many of its first constraints."""
        return self._alike(self.constraints[:length], self.scopes[:length])

    def with_propagators(self, extra: Sequence[Propagator]) -> Network:
        """With more propagators, which are for one search and belong to no constraint."""
        new, (scopes, filters) = self._alike(self.constraints, self.scopes), self.compiled
        new._compiled = [*scopes, *(p.scope for p in extra)], [*filters, *(p.filter for p in extra)]
        return new

    def _alike(self, constraints: list[Constraint], scopes: list[Scope]) -> Network:
        new = Network.__new__(Network)
        new.variables, new.index, new.listed = self.variables, self.index, self.listed
        new.domains, new.masks, new.words = self.domains, self.masks, self.words
        new.constraints, new.scopes = constraints, scopes
        return new

    def __getstate__(self) -> dict[str, Any]:
        """A worker compiles for itself, from what the user gave."""
        kept = "listed", "variables", "index", "domains", "masks", "constraints", "scopes", "words"
        return {name: getattr(self, name) for name in kept}

    def derived(self, make: Callable[[Network], T]) -> T:
        """`make(self)`, which is made once and kept. The layers above keep their tables here."""
        made: dict[object, T] = vars(self).setdefault("_derived", {})
        if make not in made:
            made[make] = make(self)
        return made[make]

    def compile(self) -> Walk:
        """Make the propagators, if that is still to do. This only pauses.

        Each search goes on where the last one stopped, so even short timeouts get through the work.
        """
        while self._compiled is None:
            with vars(self).setdefault("_lock", RLock()):
                job = self._job or self._compiling()
                self._job = None  # If the job raises, the next search begins it again.
                pause = next(job, None)
                if pause:
                    self._job = job
            if pause:
                yield pause

    def _compiling(self) -> Walk:
        base = self._base
        done = len(base.constraints) if base else 0
        if base:
            yield from base.compile()
        scopes, filters = yield from self._each(self.constraints[done:], self.scopes[done:])
        if base:
            base_scopes, base_filters = base.compiled
            scopes, filters = base_scopes + scopes, base_filters + filters
        else:
            for scope, balance in balances(self.constraints, self.scopes, self.domains):
                scopes.append(scope)
                filters.append(balance)
        self._compiled = scopes, filters

    def compile_apart(self, constraints: Sequence[Constraint]) -> Pausing[list[Propagator]]:
        """A propagator for each, which may rely on this network's constraints, and on no other."""
        scopes, filters = yield from self._each(constraints, [*map(self._scope, constraints)])
        return [*map(Propagator, scopes, filters)]

    def _each(
        self, constraints: Sequence[Constraint], given_scopes: Sequence[Scope]
    ) -> Pausing[tuple[list[Scope], list[Filter]]]:
        compiler = Compiler(self.domains, self._differ)
        scopes: list[Scope] = []
        filters: list[Filter] = []
        for constraint, given in zip(constraints, given_scopes, strict=True):
            try:
                scope, compiled = yield from constraint._compile_(given, compiler)
            except Exception as error:
                error.add_note(f"in {constraint._title_}")
                raise
            scopes.append(() if compiled is NEVER else scope)
            filters.append(compiled)
            if compiler.pacer.due():
                yield from _packing(compiled)
        return scopes, filters

    @property
    def compiled(self) -> tuple[list[Scope], list[Filter]]:
        """A scope and a filter for each constraint, in order; a base's balances follow its own."""
        if self._compiled is None:
            consume(self.compile())
        assert self._compiled is not None
        return self._compiled

    @cached_property
    def propagators(self) -> list[Propagator]:
        """Each scope, paired with its filter."""
        return [*map(Propagator, *self.compiled)]

    @cached_property
    def for_tree(self) -> Propagation:
        return Propagation(len(self.variables), self.propagators)

    def _differ(self, scope: Scope) -> bool:
        """Does one constraint make all these variables differ?"""
        return all(accumulate(map(self._groups.__getitem__, scope), and_))

    @cached_property
    def _groups(self) -> list[frozenset[int]]:
        """For each variable, the numbers of the constraints that make it differ from two others."""
        base = self._base
        groups = base._groups.copy() if base else [frozenset[int]()] * len(self.variables)
        for number in range(len(base.scopes) if base else 0, len(self.scopes)):
            if self.constraints[number]._all_differ_ and len(self.scopes[number]) > 2:
                group = frozenset([number])
                for variable in self.scopes[number]:
                    groups[variable] |= group
        return groups

    def _scope(self, constraint: Constraint) -> Scope:
        require_constraint(constraint)
        try:
            return (*map(self.index.__getitem__, constraint.variables),)
        except KeyError as error:
            unknown = error.args[0]
            raise ValueError(f"{constraint._title_} has an unknown variable, {unknown!r}") from None
        except TypeError as error:
            title = constraint._title_
            raise TypeError(f"{title} has something that is no variable: {error}") from None


def _packing(compiled: Filter) -> Walk:
    """Pause, and pack a filter for C. Opening an engine would pack them all with no pause, and
    those that were slow to make are slow to pack."""
    yield PAUSED
    if csp:
        with suppress(OverflowError):
            _ = compiled.packed
        yield PAUSED


def all_differ(constraint: Constraint) -> bool:
    """Must the variables of this constraint all have different values?"""
    return constraint._all_differ_
