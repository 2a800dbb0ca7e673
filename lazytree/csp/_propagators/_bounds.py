"""Bounds consistency for a weighted sum."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from lazytree.csp._cnf._literals import Clauses, Literals
from lazytree.csp._cnf._sums import sum_within, term
from lazytree.csp._domains import largest_magnitude
from lazytree.csp._propagators._base import Filter, Masks, Scope

_WIDE = 256  # values
_FEW_PASSES = 32


@dataclass(eq=False)
class Bounds(Filter):
    """Each term must fit between what the others add up to at least and at most."""

    kind = 3
    totals: range  # rising, not empty, and within reach
    weights: Sequence[int]  # none is zero
    values: Sequence[Sequence[int]]  # for each variable, by bit

    def __post_init__(self) -> None:
        # A pass may remove just one value, as for 2x - 2y = 1. So on wide domains a call makes only
        # a few passes, and the propagation that calls it again can pause.
        self.idempotent = max(map(len, self.values), default=0) <= _WIDE

    def narrow(self, masks: Masks) -> Masks | None:
        masks, low, high = list(masks), self.totals[0], self.totals[-1]
        for _ in count() if self.idempotent else range(_FEW_PASSES):
            ends = []
            least = most = 0
            for mask, weight, values in zip(masks, self.weights, self.values, strict=True):
                first = weight * values[(mask & -mask).bit_length() - 1]
                last = weight * values[mask.bit_length() - 1]
                if weight < 0:
                    first, last = last, first
                least += first
                most += last
                ends.append((first, last))
            if least > high or most < low or (least == most and least not in self.totals):
                return None
            rise, fall = high - least, most - low  # how far a term may be from either end
            slack, changed = min(rise, fall), False
            for i, (first, last) in enumerate(ends):
                if last - first > slack:
                    masks[i] &= self._with_term_between(i, last - fall, first + rise)
                    if not masks[i]:
                        return None
                    changed = True
            if not changed:
                break
        return masks

    def _with_term_between(self, i: int, floor: int, ceiling: int) -> int:
        """The mask of the values that put term i between these two, inclusive."""
        weight = self.weights[i]
        if weight < 0:
            floor, ceiling = ceiling, floor
        lowest, highest = -(-floor // weight), ceiling // weight  # rounded inwards
        begin, end = bisect_left(self.values[i], lowest), bisect_right(self.values[i], highest)
        return (1 << end) - (1 << begin) if begin < end else 0

    def clauses(self, literals: Literals, scope: Scope) -> Clauses:
        terms = zip(scope, self.weights, self.values, strict=True)
        return sum_within(literals, [term(literals, *each) for each in terms], self.totals)

    def clause_estimate(self, sizes: Sequence[int]) -> int:
        """Adding two terms takes a clause for each pair of their values that leaves room."""
        steps = sum(sizes) - len(sizes)
        return steps * self._room if len(sizes) > 2 else steps

    @cached_property
    def _room(self) -> int:
        """About how many values of a partial sum have to be told apart."""
        terms = zip(self.weights, self.values, strict=True)
        ends = [(weight * values[0], weight * values[-1]) for weight, values in terms]
        least, most = sum(map(min, ends)), sum(map(max, ends))
        return max(min(self.totals[-1] - least, most - self.totals[0], (most - least) // 2), 1)

    def numbers(self) -> Iterable[int]:
        return self.totals[0], self.totals[-1], self.totals.step, *self.weights

    def magnitude(self) -> int:
        terms = zip(self.weights, self.values, strict=True)
        return sum(abs(weight) * max(64, largest_magnitude(values)) for weight, values in terms)


# The empty sum is 0, so these two hold always and never. They have no variables.
ALWAYS, NEVER = Bounds(range(1), (), ()), Bounds(range(1, 2), (), ())
