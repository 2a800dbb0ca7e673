"""From a constraint to its propagator. Whatever calls a user's function pauses now and then."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache, partial
from itertools import product
from math import prod
from typing import Any, TypeAlias

from lazytree._core.walk import PAUSED
from lazytree.csp._domains import Domain
from lazytree.csp._functions import Pure, sameness
from lazytree.csp._propagators._base import Filter, Pausing, Scope
from lazytree.csp._propagators._binary import table
from lazytree.csp._propagators._bounds import ALWAYS, NEVER
from lazytree.csp._propagators._call import Call
from lazytree.csp._propagators._diagram import Diagram, Edge
from lazytree.csp._propagators._different import DIFFERENT
from lazytree.csp._propagators._sets import Sets
from lazytree.csp.constraints._automaton import Automaton
from lazytree.csp.constraints._base import Constraint
from lazytree.csp.constraints._combination import Combination
from lazytree.csp.constraints._predicate import Predicate
from lazytree.csp.constraints._sum import Sum, collected, sum_filter

Moves: TypeAlias = dict[Hashable, int]  # from one state: each next state, and the values to it

MAX_PAIRS = 65_536  # entries in the table of a predicate on one or two variables
MAX_TUPLES = 10_000  # the same, on more
MAX_STEPS = 1_000_000  # states times values, over all the variables of an automaton
_MAX_KEPT = 4096  # propagators of pure functions that outlive their problem
_BETWEEN_PAUSES = 64  # calls of a user's function

_kept: dict[Hashable, Filter] = {}


class Compiler:
    """Compiles the constraints of one problem, and equal ones only once.

    A Sudoku is solved in the time that a few hundred constraints take here, so what has been
    compiled before costs little more than one look-up.
    """

    def __init__(self, domains: Sequence[Domain], differ: Callable[[Scope], bool]) -> None:
        self._domains, self._differ = domains, differ
        self._only = (domains[0],) if len(set(domains)) == 1 else None
        self._made: dict[Hashable, Filter] = {}
        self._calls = 0

    def compile(
        self, constraints: Iterable[Constraint], given: Iterable[Scope]
    ) -> Pausing[tuple[list[Scope], list[Filter]]]:
        """A scope and a filter for each constraint."""
        scopes, filters = list[Scope](), list[Filter]()
        found: Filter | None
        for constraint, scope in zip(constraints, given, strict=True):
            repeats = len(set(scope)) < len(scope)
            if isinstance(constraint, Sum):
                weights = constraint.weights
                if repeats or (weights and 0 in weights):
                    scope, weights = collected(scope, weights)
                differ = len(scope) > 1 and self._differ(scope)
                found = sum_filter(self._domains_of(scope), weights, constraint.total, differ)
            elif isinstance(constraint, Predicate):
                holds, places = constraint.holds, None
                if repeats:
                    scope, places = _once_each(scope)
                domains, pure = self._domains_of(scope), type(holds) is Pure
                made = _kept if pure else self._made
                key: Hashable = sameness(holds), places, domains
                if (found := made.get(key)) is None:
                    holds = partial(_repeating, holds, places) if places else holds
                    job = self._predicate(holds, domains)
                    made[key] = found = yield from _noting(constraint, job)
            elif isinstance(constraint, Automaton):
                start, step, accept = constraint.start, constraint.step, constraint.accept
                pure = type(step) is Pure and (accept is None or type(accept) is Pure)
                domains, made = self._domains_of(scope), _kept if pure else self._made
                key = start if pure else sameness(start), sameness(step), sameness(accept), domains
                if (found := made.get(key)) is None:
                    job = self._automaton(constraint, domains)
                    made[key] = found = yield from _noting(constraint, job)
            elif repeats:
                found = NEVER
            elif isinstance(constraint, Combination) and scope:
                found = _sets(self._domains[scope[0]], constraint.sets)
            else:
                found = DIFFERENT
            scopes.append(() if found is NEVER else scope)
            filters.append(found)
            if not len(filters) % 1024:
                yield PAUSED
        if len(_kept) > _MAX_KEPT:
            _kept.clear()
        return scopes, filters

    def _domains_of(self, scope: Scope) -> tuple[Domain, ...]:
        return self._only * len(scope) if self._only else (*map(self._domains.__getitem__, scope),)

    def _predicate(self, holds: Callable[..., Any], domains: Sequence[Domain]) -> Pausing[Filter]:
        if not domains:
            return ALWAYS if holds() else NEVER
        if not all(domain.own for domain in domains):
            return NEVER
        if not fits_table(domains):
            return Call(holds, domains)
        *leading, last = domains
        rows, choices = [], [*zip(last.own, last.bits, strict=True)]
        for values in product(*(domain.own for domain in leading)):
            row = 0
            for value, bit in choices:
                if holds(*values, value):
                    row |= 1 << bit
                self._calls += 1
                if not self._calls % _BETWEEN_PAUSES:
                    yield PAUSED
            rows.append(row)
        # A table has a row for every bit, even one that only other variables use.
        if len(domains) == 2 and all(len(d.values) <= max(64, 2 * len(d.own)) for d in domains):
            return table(rows, *domains)
        return _diagram_of(rows, leading)

    def _automaton(self, automaton: Automaton, domains: Sequence[Domain]) -> Pausing[Filter]:
        step, accept = automaton.step, automaton.accept
        known: dict[Domain, dict[Hashable, Moves]] = {domain: {} for domain in domains}
        layers: list[dict[Hashable, Moves]] = []
        states, steps = [automaton.start], 0
        for domain in domains:
            steps += len(states) * len(domain.own)
            if steps > MAX_STEPS:
                raise ValueError(
                    f"{automaton} takes more than the limit of {MAX_STEPS:,} steps to unroll: "
                    f"it has {len(states):,} states after {len(layers)} variables"
                )
            moves_of, choices = known[domain], [*zip(domain.own, domain.bits, strict=True)]
            for state in states:
                if state not in moves_of:
                    moves = moves_of[state] = {}
                    for value, bit in choices:
                        if (after := step(state, value)) is not None:
                            moves[after] = moves.get(after, 0) | 1 << bit
                        self._calls += 1
                        if not self._calls % _BETWEEN_PAUSES:
                            yield PAUSED
            layers.append({state: moves_of[state] for state in states})
            states = [*{after: None for moves in layers[-1].values() for after in moves}]
            yield PAUSED
        final = {}
        for index, state in enumerate(states, 1):
            if accept is None or accept(state):
                final[state] = 0
            if not index % _BETWEEN_PAUSES:
                yield PAUSED
        edges = []
        for layer in reversed(layers):
            final, merged = _merged(layer, final)
            edges.append(merged)
            yield PAUSED
        return NEVER if not final else Diagram(edges[::-1]) if edges else ALWAYS


def fits_table(domains: Sequence[Domain]) -> bool:
    return prod([len(each.own) for each in domains]) <= (
        MAX_PAIRS if len(domains) < 3 else MAX_TUPLES
    )


def _noting(constraint: Constraint, job: Pausing[Filter]) -> Pausing[Filter]:
    try:
        return (yield from job)
    except Exception as error:
        error.add_note(f"in {constraint}")
        raise


def _merged(
    layer: dict[Hashable, Moves], below: dict[Hashable, int]
) -> tuple[dict[Hashable, int], list[Edge]]:
    """Each state's node, and their edges. States with the same future are one node."""
    nodes: dict[tuple[tuple[int, int], ...], int] = {}
    node_of = {}
    for state, moves in layer.items():
        targets: dict[int, int] = {}
        for after, mask in moves.items():
            if (target := below.get(after)) is not None:
                targets[target] = targets.get(target, 0) | mask
        if targets:
            node_of[state] = nodes.setdefault(tuple(sorted(targets.items())), len(nodes))
    return node_of, [(node, mask, to) for edges, node in nodes.items() for to, mask in edges]


def _diagram_of(rows: Sequence[int], leading: Sequence[Domain]) -> Filter:
    """`rows` has a mask of the last variable for each tuple of the others, in order."""
    below, edges = _merged({i: {0: row} for i, row in enumerate(rows) if row}, {0: 0})
    layers, states = [edges], len(rows)
    for domain in reversed(leading):
        size = len(domain.bits)
        states //= size
        layer: dict[Hashable, Moves] = {
            state: {state * size + i: 1 << bit for i, bit in enumerate(domain.bits)}
            for state in range(states)
        }
        below, edges = _merged(layer, below)
        layers.append(edges)
    return Diagram(layers[::-1]) if below else NEVER


def _once_each(scope: Scope) -> tuple[Scope, Scope]:
    """The variables, and where among them each of the scope is."""
    places = {variable: place for place, variable in enumerate(dict.fromkeys(scope))}
    return tuple(places), tuple(map(places.__getitem__, scope))


@lru_cache(1024)
def _sets(domain: Domain, sets: tuple[tuple[int, ...], ...]) -> Sets:
    return Sets([sum(1 << domain.bit[value] for value in values) for values in sets])


def _repeating(holds: Callable[..., Any], places: Scope, *values: Any) -> Any:
    return holds(*[values[place] for place in places])
