"""Sums by row and sums by column add up to the same, which no one of them can see.

Without this, a roster gives its first few people too little, and finds out only at the last.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TypeAlias

from lazytree.csp._domains import Domain
from lazytree.csp._propagators._balance import Balance
from lazytree.csp._propagators._base import Scope
from lazytree.csp.constraints._base import Constraint
from lazytree.csp.constraints._sum import Sum, within_reach

_Part: TypeAlias = tuple[Scope, int, int]  # a sum's variables, and its lowest and highest total
_MAX_FAMILIES = 8  # of sums of one length


def balances(
    constraints: Sequence[Constraint], scopes: Sequence[Scope], domains: Sequence[Domain]
) -> Iterator[tuple[Scope, Balance]]:
    """Find families of plain sums, of one length and disjoint, that cover the same variables."""
    by_length: dict[int, list[tuple[set[int], list[tuple[Scope, int | range]]]]] = {}
    for each, scope in zip(constraints, scopes, strict=True):
        if (
            isinstance(each, Sum)
            and {*(each.weights or [1])} == {1}
            and 0 < len({*scope}) == len(scope)
        ):
            families = by_length.setdefault(len(scope), [])
            family = next((one for one in families if one[0].isdisjoint(scope)), None)
            if family is None and len(families) < _MAX_FAMILIES:
                families.append(family := (set(), []))
            if family is not None:
                family[0].update(scope)
                family[1].append((scope, each.total))
    by_cover: dict[frozenset[int], list[list[tuple[Scope, int | range]]]] = {}
    for cover, sums in chain.from_iterable(by_length.values()):
        by_cover.setdefault(frozenset(cover), []).append(sums)
    for alike in by_cover.values():
        if len(alike) > 1:
            yield from _between(
                [[_part(*each, domains) for each in sums] for sums in alike], domains
            )


def _part(scope: Scope, total: int | range, domains: Sequence[Domain]) -> _Part:
    own = tuple(map(domains.__getitem__, scope))
    totals = within_reach(own, (1,) * len(scope), total) or [0]  # if none, the sum itself fails
    return scope, totals[0], totals[-1]


def _between(
    families: Sequence[Sequence[_Part]], domains: Sequence[Domain]
) -> Iterator[tuple[Scope, Balance]]:
    ends = [(sum(part[1] for part in each), sum(part[2] for part in each)) for each in families]
    low, high = max(end[0] for end in ends), min(end[1] for end in ends)
    for family, own in zip(families, ends, strict=True):
        if own != (low, high):
            scope = tuple(chain.from_iterable(part[0] for part in family))
            parts = [(len(variables), first, last) for variables, first, last in family]
            yield scope, Balance(low, high, parts, [domains[each].integers for each in scope])
