"""All different, by naked and hidden singles."""

from collections import defaultdict
from collections.abc import Sequence

from lazytree._support.masks import bits
from lazytree.csp._cnf._literals import Clauses, Literal, Literals
from lazytree.csp._propagators._base import Filter, Masks, Scope


class Different(Filter):
    """A decided value leaves the others. If every value is needed, one with one place takes it."""

    kind = 0

    def narrow(self, masks: Masks) -> Masks | None:
        while True:
            decided = once = twice = 0
            for mask in masks:
                if not mask & mask - 1:
                    if decided & mask or not mask:
                        return None
                    decided |= mask
                twice |= once & mask
                once |= mask
            if (spare := once.bit_count() - len(masks)) < 0:
                return None
            if decided & twice:
                masks = [mask & ~decided if mask & mask - 1 else mask for mask in masks]
            elif not spare and (hidden := once & ~twice & ~decided):
                if any((mask & hidden).bit_count() > 1 for mask in masks):
                    return None
                masks = [mask & hidden or mask for mask in masks]
            else:
                return masks

    def clauses(self, literals: Literals, scope: Scope) -> Clauses:
        places = places_of_values(literals, scope)
        for having in places.values():
            yield from literals.at_most_one(having)
        if len(places) <= len(scope):  # every value is needed, or there are too few
            yield from places.values() if len(places) == len(scope) else [[]]

    def clause_estimate(self, sizes: Sequence[int]) -> int:
        return 4 * sum(sizes)


def places_of_values(literals: Literals, scope: Scope) -> dict[int, list[Literal]]:
    """For the bit of each value, the literals which say that one of these variables has it."""
    places = defaultdict[int, list[Literal]](list)
    for variable in scope:
        for bit in bits(literals.masks[variable]):
            places[bit].append(literals.within(variable, 1 << bit))
    return places


DIFFERENT = Different()
