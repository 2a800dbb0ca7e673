"""`Predicate`: a table if it is small enough, and otherwise called during the search."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import product
from math import prod
from types import FunctionType
from typing import Any

from lazytree._core.walk import PAUSED
from lazytree._support.functions import require_function
from lazytree.csp._domains import Domain
from lazytree.csp._functions import Pure, function_key
from lazytree.csp._pausing import Pacer, Pausing
from lazytree.csp._propagators._base import Filter, Scope
from lazytree.csp._propagators._binary import binary_table
from lazytree.csp._propagators._bounds import ALWAYS, NEVER
from lazytree.csp._propagators._call import Call
from lazytree.csp._propagators._diagram import Diagram, Moves, merged_layer
from lazytree.csp.constraints._base import (
    Compiling,
    Constraint,
    name_of,
    once_each,
    ordered_variables,
)
from lazytree.csp.constraints._compiler import Compiler

MAX_PAIRS = 65_536  # entries in the table of a predicate on one or two variables
MAX_TUPLES = 10_000  # the same, on more
_STAR_ARGS = 4  # inspect.CO_VARARGS, without that slow import


class Predicate(Constraint):
    """`holds(*values)` is true of the variables' values.

    >>> from lazytree import solutions
    >>> from lazytree.csp import CSP
    >>> square = Predicate("xy", lambda x, y: x * x == y)
    >>> list(solutions(CSP({"x": range(9), "y": range(5, 15)}, [square])))
    [{'x': 3, 'y': 9}]

    `holds` may be called on any values of the domains, even ones that other constraints forbid.
    """

    def __init__(self, variables: Iterable[Hashable], holds: Callable[..., object]) -> None:
        require_function("holds", holds)
        self.variables, self.holds = ordered_variables(variables), holds
        if type(holds) is FunctionType and not holds.__code__.co_flags & _STAR_ARGS:
            most = holds.__code__.co_argcount
            if not most - len(holds.__defaults__ or ()) <= len(self.variables) <= most:
                takes = f"{most} argument{'s' * (most != 1)}"
                raise TypeError(
                    f"{self._title_} passes one value per variable, and its function takes {takes}"
                )

    def _arguments_(self) -> list[str]:
        return [*super()._arguments_(), name_of(self.holds)]

    def _compile_(self, scope: Scope, compiler: Compiler) -> Compiling:
        holds, places = self.holds, None
        if len(set(scope)) < len(scope):
            scope, places = once_each(scope)
            holds = partial(_with_repeats, holds, places)
        domains = compiler.domains_of(scope)
        key = function_key(self.holds), places, domains
        # Many predicates share each table, so `compiler.once` would cost more than all the rest.
        cache = compiler.cache(pure=type(self.holds) is Pure)
        if (compiled := cache.get(key)) is None:
            cache[key] = compiled = yield from _filter(holds, domains, compiler.pacer)
        return scope, compiled

    def _calls_back_(self, domains: Sequence[Domain], scope: Scope) -> bool:
        return not _fits_table([domains[variable] for variable in set(scope)])

    def _functions_(self) -> tuple[object, ...]:
        return (self.holds,)


def _with_repeats(holds: Callable[..., Any], places: Scope, *values: Any) -> Any:
    return holds(*[values[place] for place in places])


def _fits_table(domains: Sequence[Domain]) -> bool:
    tuples = prod([len(domain.own) for domain in domains])
    return tuples <= (MAX_PAIRS if len(domains) < 3 else MAX_TUPLES)


def _filter(holds: Callable[..., Any], domains: Sequence[Domain], pacer: Pacer) -> Pausing[Filter]:
    if not domains:
        return ALWAYS if holds() else NEVER
    if not all(domain.own for domain in domains):
        return NEVER
    if not _fits_table(domains):
        return Call(holds, domains)
    *leading, last = domains
    rows, choices = [], [*zip(last.own, last.bits, strict=True)]
    for values in product(*(domain.own for domain in leading)):
        row = 0
        for value, bit in choices:
            if holds(*values, value):
                row |= 1 << bit
            if pacer.due():
                yield PAUSED
        rows.append(row)
    # A binary table has a row for every bit, even one that only other variables use.
    if len(domains) == 2 and all(len(d.values) <= max(64, 2 * len(d.own)) for d in domains):
        return binary_table(rows, *domains)
    return _diagram(rows, leading)


def _diagram(rows: Sequence[int], leading: Sequence[Domain]) -> Filter:
    """`rows` has a mask of the last variable for each tuple of the others, in order."""
    below, edges = merged_layer({i: {0: row} for i, row in enumerate(rows) if row}, {0: 0})
    layers, states = [edges], len(rows)
    for domain in reversed(leading):
        size = len(domain.bits)
        states //= size
        layer: dict[Hashable, Moves] = {
            state: {state * size + i: 1 << bit for i, bit in enumerate(domain.bits)}
            for state in range(states)
        }
        below, edges = merged_layer(layer, below)
        layers.append(edges)
    return Diagram(layers[::-1]) if below else NEVER
