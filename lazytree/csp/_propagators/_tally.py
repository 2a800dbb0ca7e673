"""Arc consistency for the number of variables that have a value."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lazytree.csp._cnf._literals import Clauses, Literals
from lazytree.csp._cnf._sums import indicator, sum_within
from lazytree.csp._propagators._base import Scope
from lazytree.csp._propagators._members import (
    IN,
    OUT,
    MemberFilter,
    decide_all,
    size_numbers,
    sizes_left,
)


@dataclass(eq=False)
class Tally(MemberFilter):
    """A diagram would exclude the same, but its size is the variables times the count."""

    kind = 7
    sizes: range  # rising, not empty, and within reach

    def decide(self, state: list[int]) -> bool:
        if not (sizes := sizes_left(self.sizes, state)):
            return False
        if sizes[-1] == state.count(IN):
            decide_all(state, OUT)
        elif sizes[0] == len(state) - state.count(OUT):
            decide_all(state, IN)
        return True

    def clauses(self, literals: Literals, scope: Scope) -> Clauses:
        return sum_within(literals, map(indicator, self.memberships(literals, scope)), self.sizes)

    def clause_estimate(self, sizes: Sequence[int]) -> int:
        return len(sizes) * min(self.sizes[-1] + 1, len(sizes) - self.sizes[0] + 1)

    def numbers(self) -> Iterable[int]:
        return *super().numbers(), *size_numbers(self.sizes)
