"""The strongest propagator for a sum that is still cheap."""

import operator
from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from itertools import combinations, repeat
from math import comb
from reprlib import repr as brief
from typing import TypeAlias

from lazytree.csp._domains import Domain, _sequence, in_order
from lazytree.csp._propagators._base import Filter, Scope
from lazytree.csp._propagators._binary import table
from lazytree.csp._propagators._bounds import NEVER, Bounds
from lazytree.csp._propagators._sets import Sets
from lazytree.csp.constraints._base import Constraint

Weights: TypeAlias = tuple[int, ...]

_MAX_SUBSETS, _MAX_SETS = 13_000, 600  # tried and kept, for a sum of different values


def collected(scope: Scope, weights: Weights | None) -> tuple[Scope, Weights]:
    """The same sum, with each variable once and no weight of zero."""
    terms = dict.fromkeys(scope, 0)
    for variable, weight in zip(scope, weights or repeat(1), strict=False):
        terms[variable] += weight
    return tuple(filter(terms.get, terms)), tuple(filter(None, terms.values()))


def sum_filter(
    domains: tuple[Domain, ...], weights: Weights | None, total: int | range, differ: bool
) -> Filter:
    """The terms are collected, and `differ` says that their values must."""
    small = 0 < len(domains) <= 128 and len(domains[0].values) <= 64
    return (_remembered if small else _filter)(domains, weights, total, differ)


def _filter(
    domains: tuple[Domain, ...], weights: Weights | None, total: int | range, differ: bool
) -> Filter:
    weights = weights or (1,) * len(domains)
    if not (totals := within_reach(domains, weights, total)):
        return NEVER
    if differ and len(set(weights)) == 1 and len(domains[0].values) <= 64:
        values, size = domains[0].integers, len(domains)
        if comb(len(values), size) <= _MAX_SUBSETS:
            masks = combinations([1 << bit for bit in range(len(values))], size)
            subsets = zip(map(sum, combinations(values, size)), masks, strict=True)
            sets = [sum(mask) for subtotal, mask in subsets if weights[0] * subtotal in totals]
            if len(sets) <= _MAX_SETS:
                return Sets(sets)
    if len(domains) == 2 and max(len(domain.values) for domain in domains) <= 32:
        first, second = domains
        terms = [(weights[1] * second.integers[bit], 1 << bit) for bit in second.bits]
        starts = [weights[0] * first.integers[bit] for bit in first.bits]
        return table([sum(bit for y, bit in terms if x + y in totals) for x in starts], *domains)
    return Bounds(totals, weights, [domain.integers for domain in domains])


_remembered = lru_cache(4096)(_filter)


def within_reach(domains: tuple[Domain, ...], weights: Weights, total: int | range) -> range:
    """The totals, rising. "At least 5" may be range(5, sys.maxsize), which C could not take."""
    totals = range(total, total + 1) if isinstance(total, int) else total
    totals = totals if totals.step > 0 else totals[::-1]
    ends = (each.integers[:1] + each.integers[-1:] or (0,) for each in domains)
    most = sum(
        abs(weight) * max(map(abs, each)) for weight, each in zip(weights, ends, strict=True)
    )
    first, last = -((most + totals.start) // totals.step), (most - totals.start) // totals.step
    return totals[max(first, 0) : max(last + 1, 0)]


class Sum(Constraint):
    """The values, each times its weight, add up to `total`: an integer, or any in a range.

    >>> from lazytree import solutions
    >>> from lazytree.csp import CSP
    >>> coins = CSP({"twos": range(9), "fives": range(9)}, [Sum(["twos", "fives"], 13, [2, 5])])
    >>> list(solutions(coins))
    [{'twos': 4, 'fives': 1}]

    Values and weights are integers, of either sign or zero. By default each weight is 1.
    """

    def __init__(
        self,
        variables: Iterable[Hashable],
        total: int | range,
        weights: Iterable[int] | None = None,
    ) -> None:
        self.variables = in_order(variables) if weights is None else _sequence(variables)
        if isinstance(weights, Mapping | set | frozenset):
            raise TypeError(f"{self} takes its weights as a list, in the order of its variables")
        try:
            self.total = total if isinstance(total, range) else operator.index(total)
        except TypeError:
            raise TypeError(f"{self} needs an integer or a range as total, got {total!r}") from None
        try:
            self.weights = None if weights is None else tuple(map(operator.index, weights))
        except TypeError:
            raise TypeError(f"{self} needs integers as weights, got {brief(weights)}") from None
        if self.weights is not None and len(self.weights) != len(self.variables):
            sizes = f"{len(self.weights)} weights for {len(self.variables)} variables"
            raise ValueError(f"{self} has {sizes}")
