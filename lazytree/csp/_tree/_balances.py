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

_Part: TypeAlias = tuple[Scope, int, int]  # a sum's variables, and its lowest and highest total
_MAX_FAMILIES = 8  # of sums of one length


def balances(
    constraints: Sequence[Constraint], scopes: Sequence[Scope], domains: Sequence[Domain]
) -> Iterator[tuple[Scope, Balance]]:
    """Find families of plain sums, of one length and disjoint, that cover the same variables."""
    by_length: dict[int, list[tuple[set[int], list[_Part]]]] = {}
    for each, scope in zip(constraints, scopes, strict=True):
        totals = each._plain_totals(domains, scope)
        if totals is None or not 0 < len(set(scope)) == len(scope):
            continue
        families = by_length.setdefault(len(scope), [])
        family = next((one for one in families if one[0].isdisjoint(scope)), None)
        if family is None and len(families) < _MAX_FAMILIES:
            families.append(family := (set(), []))
        if family is not None:
            cover, parts = family
            cover.update(scope)
            totals = totals or range(1)  # if there are none, the sum itself fails
            parts.append((scope, totals[0], totals[-1]))
    by_cover: dict[frozenset[int], list[list[_Part]]] = {}
    for cover, parts in chain.from_iterable(by_length.values()):
        by_cover.setdefault(frozenset(cover), []).append(parts)
    for alike in by_cover.values():
        if len(alike) > 1:
            yield from _between(alike, domains)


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
