"""A problem in numbers: variables by index, domains as masks, and constraints as propagators."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from itertools import chain
from reprlib import repr as brief
from threading import RLock
from typing import Any

from more_itertools import consume

from lazytree._walk import PAUSED, Walk
from lazytree.csp._compile import Compiler, Propagator, Scope
from lazytree.csp._constraints import AllDifferent, Combination, Constraint, Sum
from lazytree.csp._domains import MAX_VALUES, Domain, listed, numbered
from lazytree.csp._filters import Diagram, Masks, Supports, Table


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
    _propagators: list[Propagator] | None = None

    def __init__(
        self, domains: Mapping[Any, Iterable[Any]], constraints: Iterable[Constraint]
    ) -> None:
        self.variables = tuple(domains)
        self.index = {variable: i for i, variable in enumerate(self.variables)}
        self.constraints = list(constraints)
        self.scopes = [*map(self._scope, self.constraints)]
        self.domains = self._numbered(domains)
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
        while self._propagators is None:
            with vars(self).setdefault("_lock", RLock()):
                job, self._job = self._job or self._compiling(), None
                pause = next(job, None)
                self._job = pause and job  # after an exception, the next search begins again
            if pause:
                yield pause

    def _compiling(self) -> Walk:
        if self._base:
            yield from self._base.compile()
        made = list(self._base.propagators) if self._base else []
        compiler = Compiler(self.domains, self._differ)
        for i in range(len(made), len(self.constraints)):
            made.append((yield from compiler.compile(self.constraints[i], self.scopes[i])))
            if not (i + 1) % 512:
                yield PAUSED
        self._propagators = made

    @property
    def propagators(self) -> list[Propagator]:
        """One for each constraint, in order."""
        if self._propagators is None:
            consume(self.compile())
        assert self._propagators is not None
        return self._propagators

    def narrowed_by(self, constraint: int, masks: Masks) -> list[int] | None:
        """All the masks, less what the constraint with this index alone excludes."""
        scope, propagator = self.propagators[constraint]
        narrowed = list(masks)
        if (left := propagator.narrow([masks[variable] for variable in scope])) is None:
            return None
        for variable, mask in zip(scope, left, strict=True):
            narrowed[variable] &= mask
        return narrowed if all(narrowed) else None

    def propagate(self, masks: list[int], changed: int | None = None) -> Scope | None:
        """Narrow the masks in place, until they rest; or return the scope of what failed.

        They were at rest before the variable `changed` did; with None, nothing is assumed.
        """
        propagators, (arcs, watchers) = self.propagators, self._neighbours
        if changed is not None:
            variables, waiting = {changed}, deque[int]()
        elif all(masks):
            variables, waiting = set(range(len(masks))), deque(range(len(propagators)))
        else:
            return ()
        queued, running = set(waiting), -1
        while True:
            while variables:
                variable = variables.pop()
                mask = masks[variable]
                # Tables are followed here, without a call: queens take a third of the time.
                for other, supports in arcs[variable]:
                    if (left := masks[other] & supports[mask]) != masks[other]:
                        if not left:
                            return variable, other
                        masks[other], running = left, -1
                        variables.add(other)
                for watcher in watchers[variable]:
                    if watcher not in queued and watcher != running:
                        queued.add(watcher)
                        waiting.append(watcher)
            if not waiting:
                return None
            queued.remove(running := waiting.popleft())
            scope, propagator = propagators[running]
            before = [masks[variable] for variable in scope]
            if (after := propagator.narrow(before)) is None:
                return scope
            if after != before:
                for variable, old, new in zip(scope, before, after, strict=True):
                    if new != old:
                        masks[variable] &= new
                        if not masks[variable]:
                            return scope
                        variables.add(variable)
                if type(propagator) is Diagram and len(set(scope)) < len(scope):
                    running = -1  # it reads a variable twice, and so has not come to rest

    @cached_property
    def _neighbours(self) -> tuple[list[list[tuple[int, Supports]]], list[list[int]]]:
        arcs: list[list[tuple[int, Supports]]] = [[] for _ in self.variables]
        watchers: list[list[int]] = [[] for _ in self.variables]
        for number, (scope, propagator) in enumerate(self.propagators):
            if isinstance(propagator, Table):
                arcs[scope[0]].append((scope[1], propagator.forward))
                arcs[scope[1]].append((scope[0], propagator.backward))
            else:
                for variable in scope:
                    watchers[variable].append(number)
        return arcs, watchers

    def _differ(self, scope: Scope) -> bool:
        """Does one constraint make all these variables differ?"""
        return any(group.issuperset(scope) for group in self._groups[scope[0]])

    @cached_property
    def _groups(self) -> list[tuple[frozenset[int], ...]]:
        """For each variable, the sets of different variables that it is in."""
        groups: list[Any] = list(self._base._groups) if self._base else [()] * len(self.variables)
        for i in range(len(self._base.constraints) if self._base else 0, len(self.constraints)):
            if isinstance(self.constraints[i], (AllDifferent, Combination)):
                for variable in (group := frozenset(self.scopes[i])):
                    groups[variable] += (group,)
        return groups

    def _scope(self, constraint: Constraint) -> Scope:
        if not isinstance(constraint, Constraint):
            kinds = "an AllDifferent, Sum, Predicate or Automaton"
            raise TypeError(f"a constraint is {kinds}, got {brief(constraint)}")
        try:
            return tuple([self.index[variable] for variable in constraint.variables])
        except KeyError as error:
            raise ValueError(f"{constraint} has an unknown variable, {error.args[0]!r}") from None
        except TypeError as error:
            raise TypeError(f"{constraint} has something that is no variable: {error}") from None

    def _numbered(self, given: Mapping[Any, Iterable[Any]]) -> list[Domain]:
        lists: dict[Hashable, tuple[Any, ...]] = {}  # equal lists become one object
        read: dict[int, tuple[object, tuple[Any, ...]]] = {}
        owns = []
        for variable, values in given.items():
            if id(values) not in read:
                own = listed(variable, values)
                read[id(values)] = values, lists.setdefault((own, *map(type, own)), own)
            owns.append(read[id(values)][1])
        domains: dict[int, Domain] = {}
        made: dict[Scope, dict[int, Domain]] = {}
        for first in range(len(owns)):
            if first not in domains:
                tied = sorted(self._tied(first)) if len(lists) > 1 else range(len(owns))
                distinct = {id(owns[variable]): owns[variable] for variable in tied}
                if (key := tuple(distinct)) not in made:
                    try:
                        made[key] = dict(zip(key, numbered(distinct.values()), strict=True))
                    except OverflowError:
                        raise ValueError(
                            f"the variables that AllDifferent ties to {self.variables[first]!r} "
                            f"have more than the limit of {MAX_VALUES:,} values among them"
                        ) from None
                domains |= {variable: made[key][id(owns[variable])] for variable in tied}
        return [domains[variable] for variable in range(len(owns))]

    def _tied(self, first: int) -> set[int]:
        tied, fresh, seen = {first}, {first}, set[frozenset[int]]()
        while fresh:
            groups = set(chain.from_iterable(self._groups[each] for each in fresh)) - seen
            fresh = set[int]().union(*groups) - tied
            seen |= groups
            tied |= fresh
        return tied

    def _check_sums(self) -> None:
        for constraint, scope in zip(self.constraints, self.scopes, strict=True):
            for variable in scope if isinstance(constraint, Sum) else ():
                if not (domain := self.domains[variable]).integral:
                    found = f"{self.variables[variable]!r} has {brief(list(domain.own))}"
                    raise TypeError(f"{constraint} adds up integers, and {found}")
