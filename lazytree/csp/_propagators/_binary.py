"""Arc consistency for any relation between two variables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import chain
from operator import or_

from lazytree._support.masks import bits
from lazytree.csp._cnf._literals import Clauses, Literals
from lazytree.csp._domains import Domain
from lazytree.csp._propagators._base import Arc, Filter, Masks, Scope

_REMEMBERED = 4096  # masks whose supports a table keeps


class Supports(dict[int, int]):
    """For a mask of one variable, the values of another that go with some value in it."""

    def __init__(self, rows: Masks) -> None:
        self.rows = rows

    def __missing__(self, mask: int) -> int:
        if len(self) > _REMEMBERED:
            self.clear()
        self[mask] = supported = reduce(or_, map(self.rows.__getitem__, bits(mask)), 0)
        return supported


@dataclass(eq=False)
class BinaryTable(Filter):
    kind = 2
    forward: Supports
    backward: Supports

    def narrow(self, masks: Masks) -> Masks | None:
        second = masks[1] & self.forward[masks[0]]
        return [masks[0] & self.backward[second], second] if second else None

    def arcs(self) -> tuple[Arc, Arc]:
        return self.forward, self.backward

    def clauses(self, literals: Literals, scope: Scope) -> Clauses:
        """The support encoding. Values with the same supports share a clause."""
        for (this, other), supports in (scope, self.forward), (scope[::-1], self.backward):
            possible, alike = literals.masks[other], defaultdict[int, int](int)
            for bit in bits(literals.masks[this]):
                alike[supports.rows[bit] & possible] |= 1 << bit
            alike.pop(possible, None)
            for supported, values in alike.items():
                allowed = literals.any_of(other, supported)
                yield from ([-value, *allowed] for value in literals.any_of(this, values))

    def clause_estimate(self, sizes: Sequence[int]) -> int:
        return sum(sizes)

    def numbers(self) -> Iterable[int]:
        """For each direction its rows, then the most values that may fail to support a value."""
        firsts, seconds = len(self.forward.rows), len(self.backward.rows)
        forward = firsts - min(map(int.bit_count, self.backward.rows), default=0)
        backward = seconds - min(map(int.bit_count, self.forward.rows), default=0)
        return firsts, seconds, forward, backward

    def masks(self) -> Iterable[int]:
        return chain(self.forward.rows, self.backward.rows)


def binary_table(rows: Masks, first: Domain, second: Domain) -> BinaryTable:
    """`rows` has a mask of the second variable for each of the first's own values."""
    forward, backward = [0] * len(first.values), [0] * len(second.values)
    for bit, row in zip(first.bits, rows, strict=True):
        forward[bit] = row
        for other in second.bits:
            if row >> other & 1:
                backward[other] |= 1 << bit
    return BinaryTable(Supports(forward), Supports(backward))
