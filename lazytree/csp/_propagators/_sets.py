"""All different, and one of some sets of values: a killer cage's combinations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from lazytree.csp._cnf._literals import Clauses, Literals
from lazytree.csp._propagators._base import Filter, Masks, Scope
from lazytree.csp._propagators._different import DIFFERENT, places_of_values


@dataclass(eq=False)
class Sets(Filter):
    """Different values that make up one of these sets: what `Different` leaves within any."""

    kind = 1
    sets: Masks

    def narrow(self, masks: Masks) -> Masks | None:
        kept: Masks = [0] * len(masks)
        missing = ~reduce(or_, masks, 0)
        for values in self.sets:
            if not values & missing and (left := DIFFERENT.narrow([m & values for m in masks])):
                kept = [*map(or_, kept, left)]
                if kept == masks:
                    break
        return kept if all(kept) else None

    def clauses(self, literals: Literals, scope: Scope) -> Clauses:
        """One set is chosen, and just its values are used. That makes the variables differ."""
        places = places_of_values(literals, scope)
        missing = ~sum(1 << bit for bit in places)
        chosen = {values: literals.fresh() for values in self.sets if not values & missing}
        yield [*chosen.values()]
        for bit, having in places.items():
            used = literals.fresh()
            yield [-used, *having]
            yield from ([-each, used] for each in having)
            yield [-used, *(choice for values, choice in chosen.items() if values >> bit & 1)]
            for values, choice in chosen.items():
                yield [-choice, used if values >> bit & 1 else -used]

    def clause_estimate(self, sizes: Sequence[int]) -> int:
        return sum(sizes) + len(self.sets) * max(sizes)

    def masks(self) -> Iterable[int]:
        return self.sets
