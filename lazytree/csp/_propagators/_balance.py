"""A check on sums that cover the same variables in two ways."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from lazytree.csp._cnf._literals import Clauses, Literals
from lazytree.csp._domains import largest_magnitude
from lazytree.csp._propagators._base import Filter, Masks, Scope


@dataclass(eq=False)
class Balance(Filter):
    """Sums, end to end, that together lie between `low` and `high`. It fails, or does nothing."""

    kind = 6
    low: int
    high: int
    parts: Sequence[tuple[int, int, int]]  # each one's length, lowest total and highest
    values: Sequence[Sequence[int]]  # for each variable, by bit

    def narrow(self, masks: Masks) -> Masks | None:
        pairs = [*zip(self.values, masks, strict=True)]
        firsts = (values[(mask & -mask).bit_length() - 1] for values, mask in pairs)
        lasts = (values[mask.bit_length() - 1] for values, mask in pairs)
        least = sum(max(low, sum(islice(firsts, size))) for size, low, _ in self.parts)
        most = sum(min(high, sum(islice(lasts, size))) for size, _, high in self.parts)
        return masks if least <= self.high and most >= self.low else None

    def clauses(self, literals: Literals, scope: Scope) -> Clauses:
        """None, since the sums imply it."""
        return ()

    def clause_estimate(self, sizes: Sequence[int]) -> int:
        return 0

    def numbers(self) -> Iterable[int]:
        return self.low, self.high, *chain.from_iterable(self.parts)

    def magnitude(self) -> int:
        return 2 * sum(map(largest_magnitude, self.values))
