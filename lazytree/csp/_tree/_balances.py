"""Sums by row and sums by column add up to the same, which no one of them can see.

Without this, a roster gives its first few people too little, and finds out only at the last.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from more_itertools import map_reduce

from lazytree.csp._domains import Domain
from lazytree.csp._propagators._balance import Balance
from lazytree.csp._propagators._base import Scope
from lazytree.csp.constraints._base import Constraint

_MAX_FAMILIES = 8  # of sums of one length


class _PlainSum(NamedTuple):
    scope: Scope
    lowest: int
    highest: int


@dataclass
class _Family:
    """Sums of one length that share no variable, such as the rows of a table."""

    sums: list[_PlainSum] = field(default_factory=list)
    variables: set[int] = field(default_factory=set)

    def add(self, each: _PlainSum) -> None:
        self.sums.append(each)
        self.variables.update(each.scope)

    @property
    def lowest(self) -> int:
        return sum(each.lowest for each in self.sums)

    @property
    def highest(self) -> int:
        return sum(each.highest for each in self.sums)


def balances(
    constraints: Sequence[Constraint], scopes: Sequence[Scope], domains: Sequence[Domain]
) -> Iterator[tuple[Scope, Balance]]:
    """Families over the same variables have one grand total, so each takes the others' bounds."""
    families = _families(_plain_sums(constraints, scopes, domains))
    for alike in map_reduce(families, lambda family: frozenset(family.variables)).values():
        low = max(family.lowest for family in alike)
        high = min(family.highest for family in alike)
        for family in alike:
            if (family.lowest, family.highest) != (low, high):
                scope = tuple(chain.from_iterable(each.scope for each in family.sums))
                parts = [(len(each.scope), each.lowest, each.highest) for each in family.sums]
                yield scope, Balance(low, high, parts, [domains[each].integers for each in scope])


def _plain_sums(
    constraints: Sequence[Constraint], scopes: Sequence[Scope], domains: Sequence[Domain]
) -> Iterator[_PlainSum]:
    """The sums that have no weights and repeat no variable."""
    for constraint, scope in zip(constraints, scopes, strict=True):
        totals = constraint._plain_totals_(domains, scope)
        if totals is not None and scope and len(set(scope)) == len(scope):
            totals = totals or range(1)  # If there are none, the sum itself fails.
            yield _PlainSum(scope, totals[0], totals[-1])


def _families(sums: Iterator[_PlainSum]) -> Iterator[_Family]:
    """Each sum joins the first family that it fits."""
    by_length: dict[int, list[_Family]] = {}
    for each in sums:
        families = by_length.setdefault(len(each.scope), [])
        fitting = (family for family in families if family.variables.isdisjoint(each.scope))
        family = next(fitting, None)
        if family is None and len(families) < _MAX_FAMILIES:
            family = _Family()
            families.append(family)
        if family is not None:
            family.add(each)
    return chain.from_iterable(by_length.values())
