"""`Sum`, which compiles to the strongest filter that is still cheap."""

import operator
import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, repeat
from math import comb
from numbers import Number
from reprlib import repr as brief
from typing import Any, TypeAlias

from lazytree._support.ranges import clipped
from lazytree.csp._domains import Domain, largest_magnitude
from lazytree.csp._propagators._base import Filter, Scope
from lazytree.csp._propagators._binary import binary_table
from lazytree.csp._propagators._bounds import NEVER, Bounds
from lazytree.csp._propagators._sets import Sets
from lazytree.csp.constraints._base import (
    Compiling,
    Constraint,
    ordered_variables,
    unordered_variables,
)
from lazytree.csp.constraints._compiler import Compiler

Weights: TypeAlias = tuple[int, ...]
_Goal: TypeAlias = tuple[int | range | None, int | None, int | None]  # total, at least, at most

_MAX_SUBSETS, _MAX_SETS = 13_000, 600  # tried and kept, for a sum of different values


class Sum(Constraint):
    """The values, each times its weight, add up to `total`: an integer, or any in a range.

    >>> from lazytree import solutions
    >>> from lazytree.csp import CSP
    >>> coins = {"twos": 2, "fives": 5}
    >>> purse = dict.fromkeys(coins, range(9))
    >>> list(solutions(CSP(purse, [Sum(coins, 13, weights=coins)])))
    [{'twos': 4, 'fives': 1}]
    >>> list(solutions(CSP(purse, [Sum(["twos", "fives"], weights=[2, 5], at_most=3)])))
    [{'twos': 0, 'fives': 0}, {'twos': 1, 'fives': 0}]

    `at_least` and `at_most` bound the sum, inclusively, in place of a total or beside it. Values
    and weights are integers, of either sign or zero. By default each weight is 1.
    """

    # An instance has these only if they were given, and so equals one from an older pickle.
    at_least: int | None = None
    at_most: int | None = None

    def __init__(
        self,
        variables: Iterable[Hashable],
        total: int | range | None = None,
        weights: Iterable[int] | Mapping[Any, int] | None = None,
        *,
        at_least: int | None = None,
        at_most: int | None = None,
    ) -> None:
        by_position = weights is not None and not isinstance(weights, Mapping)
        self.variables = (ordered_variables if by_position else unordered_variables)(variables)
        self.total = total
        if total is not None and not isinstance(total, range):
            self.total = self.__integer(total, "an integer or a range as total")
        self.weights = None if weights is None else self.__listed(weights)
        if at_least is not None:
            self.at_least = self.__integer(at_least, "an integer as at_least")
        if at_most is not None:
            self.at_most = self.__integer(at_most, "an integer as at_most")
        if total is None and at_least is None and at_most is None:
            raise TypeError(f"{self._title_} needs a total, at_least or at_most")
        if weights is None and hasattr(variables, "keys") and _holds_numbers(variables):
            warnings.warn(
                f"{self._title_} reads only the keys of this dict. If its numbers are weights, "
                "pass it as weights too; if not, pass list() of it",
                stacklevel=2,
            )

    def __integer(self, given: Any, wanted: str) -> int:
        try:
            return operator.index(given)
        except TypeError:
            raise TypeError(f"{self._title_} needs {wanted}, got {given!r}") from None

    def __listed(self, weights: Iterable[int] | Mapping[Any, int]) -> Weights:
        if isinstance(weights, (set, frozenset)):
            raise TypeError(f"{self._title_} takes its weights as a list or a dict, not a set")
        if isinstance(weights, Mapping):
            if missing := [variable for variable in self.variables if variable not in weights]:
                raise ValueError(f"{self._title_} has no weight for {missing[0]!r}")
            weights = [weights[variable] for variable in self.variables]
        try:
            listed = tuple(map(operator.index, weights))
        except TypeError:
            got = brief(weights)
            raise TypeError(f"{self._title_} needs integers as weights, got {got}") from None
        if len(listed) != len(self.variables):
            sizes = f"{len(listed)} weights for {len(self.variables)} variables"
            raise ValueError(f"{self._title_} has {sizes}")
        return listed

    def _arguments_(self) -> list[str]:
        weights = None if self.weights is None else list(self.weights)
        named = {"weights": weights, "at_least": self.at_least, "at_most": self.at_most}
        keywords = [f"{name}={value}" for name, value in named.items() if value is not None]
        total = [] if self.total is None else [repr(self.total)]
        return [*super()._arguments_(), *total, *keywords]

    def _check_(self, domains: Sequence[Domain], scope: Scope) -> None:
        for name, variable in zip(self.variables, scope, strict=True):
            if not domains[variable].integral:
                found = f"{name!r} has {brief(list(domains[variable].own))}"
                raise TypeError(f"{self._title_} adds up integers, and {found}")

    def _compile_(self, scope: Scope, compiler: Compiler) -> Compiling:
        yield from ()
        weights = self.weights
        if len(set(scope)) < len(scope) or (weights and 0 in weights):
            scope, weights = _collected(scope, weights)
        domains, differ = compiler.domains_of(scope), len(scope) > 1 and compiler.differ(scope)
        small = 0 < len(domains) <= 128 and len(domains[0].values) <= 64
        goal = self.total, self.at_least, self.at_most
        return scope, (_remembered if small else _filter)(domains, weights, goal, differ)

    def _plain_totals_(self, domains: Sequence[Domain], scope: Scope) -> range | None:
        if {*(self.weights or [1])} != {1}:
            return None
        goal = self.total, self.at_least, self.at_most
        return _within_reach([domains[variable] for variable in scope], (1,) * len(scope), goal)


def _holds_numbers(variables: object) -> bool:
    if not isinstance(variables, Mapping):
        return False
    return any(isinstance(value, Number) for value in variables.values())


def _collected(scope: Scope, weights: Weights | None) -> tuple[Scope, Weights]:
    """The same sum, with each variable once and no weight of zero."""
    terms = dict.fromkeys(scope, 0)
    for variable, weight in zip(scope, weights or repeat(1), strict=False):
        terms[variable] += weight
    return tuple(filter(terms.get, terms)), tuple(filter(None, terms.values()))


def _filter(
    domains: tuple[Domain, ...], weights: Weights | None, goal: _Goal, differ: bool
) -> Filter:
    """The terms have been collected, and `differ` says that their values must all differ."""
    weights = weights or (1,) * len(domains)
    totals = _within_reach(domains, weights, goal)
    if not totals:
        return NEVER
    if differ and len(set(weights)) == 1 and len(domains[0].values) <= 64:
        sets = _sets_that_add_up(domains[0].integers, len(domains), weights[0], totals)
        if sets is not None:
            return Sets(sets)
    if len(domains) == 2 and max(len(domain.values) for domain in domains) <= 32:
        return _pairs_that_add_up(domains, weights, totals)
    return Bounds(totals, weights, [domain.integers for domain in domains])


def _sets_that_add_up(
    values: Sequence[int], size: int, weight: int, totals: range
) -> list[int] | None:
    """As masks, the sets of so many values that have an allowed total; None if too many."""
    if comb(len(values), size) > _MAX_SUBSETS:
        return None
    subtotals = map(sum, combinations(values, size))
    subsets = combinations([1 << bit for bit in range(len(values))], size)
    pairs = zip(subtotals, subsets, strict=True)
    sets = [sum(subset) for subtotal, subset in pairs if weight * subtotal in totals]
    return sets if len(sets) <= _MAX_SETS else None


def _pairs_that_add_up(domains: Sequence[Domain], weights: Weights, totals: range) -> Filter:
    (first, second), (first_weight, second_weight) = domains, weights
    starts = [first_weight * first.integers[bit] for bit in first.bits]
    terms = [(second_weight * second.integers[bit], 1 << bit) for bit in second.bits]
    rows = [sum(mask for term, mask in terms if start + term in totals) for start in starts]
    return binary_table(rows, first, second)


_remembered = lru_cache(4096)(_filter)


def _within_reach(domains: Sequence[Domain], weights: Weights, goal: _Goal) -> range:
    """The allowed totals, rising. Those that no sum can reach are cut off, for C's sake."""
    terms = zip(weights, domains, strict=True)
    reach = sum(abs(weight) * largest_magnitude(domain.integers) for weight, domain in terms)
    total, at_least, at_most = goal
    low = -reach if at_least is None else max(-reach, at_least)
    high = reach if at_most is None else min(reach, at_most)
    if total is None:
        return range(low, high + 1)
    return clipped(total, low, high)
