"""`Bounds`."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lazytree.csp._propagators._base import Filter, Masks


@dataclass(eq=False)
class Bounds(Filter):
    """A weighted sum: each term must fit between what the others add up to at least and at most."""

    kind = 3
    totals: range  # rising, not empty, and within reach
    weights: Sequence[int]  # none is zero
    values: Sequence[tuple[int, ...]]  # for each variable, by bit

    def narrow(self, masks: Masks) -> Masks | None:
        masks, low, high = list(masks), self.totals[0], self.totals[-1]
        while True:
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
            slack, settled = min(high - least, most - low), True
            for i, (first, last) in enumerate(ends):
                if last - first > slack:
                    floor, ceiling, weight = (
                        last - most + low,
                        first + high - least,
                        self.weights[i],
                    )
                    if weight < 0:
                        floor, ceiling = ceiling, floor
                    begin = bisect_left(self.values[i], -(-floor // weight))
                    end = bisect_right(self.values[i], ceiling // weight)
                    masks[i] &= (1 << end) - 1 >> begin << begin
                    if not masks[i]:
                        return None
                    settled = False
            if settled:
                return masks

    def numbers(self) -> Iterable[int]:
        return self.totals[0], self.totals[-1], self.totals.step, *self.weights

    def magnitude(self) -> int:
        terms = zip(self.weights, self.values, strict=True)
        return sum(abs(weight) * max([64, *map(abs, v[:1] + v[-1:])]) for weight, v in terms)


ALWAYS, NEVER = Bounds(range(1), (), ()), Bounds(range(1, 2), (), ())
