"""Inference that only the solver makes, as in csp_strong.h: sums know which terms must differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from lazytree.csp._propagators._base import Filter, Masks, Propagator
from lazytree.csp._propagators._bounds import Bounds
from lazytree.csp._propagators._different import DIFFERENT

_MAX_TERMS = 256  # in a sum that is split into groups, which takes square time


@dataclass(eq=False)
class GroupedBounds(Filter):
    """A sum, whose terms in a group have one weight and different values. Their least sum comes of
    giving each, in any order, the first free value from its own lowest on; the most, likewise."""

    idempotent = False
    bounds: Bounds
    groups: Sequence[Sequence[int]]  # of places in the scope

    def narrow(self, masks: Masks) -> Masks | None:
        least = most = 0
        ends = []
        for group in self.groups:
            weight, values = self.bounds.weights[group[0]], self.bounds.values[group[0]]
            possible = reduce(or_, map(masks.__getitem__, group))
            lowest = highest = first = last = 0
            for i in group:
                above = possible & ~lowest & (masks[i] | -masks[i])
                below = possible & ~highest & (1 << masks[i].bit_length()) - 1
                if not above or not below:
                    return None
                lowest |= above & -above
                highest |= 1 << below.bit_length() - 1
                first += values[(above & -above).bit_length() - 1]
                last += values[below.bit_length() - 1]
            least += weight * (first if weight > 0 else last)
            most += weight * (last if weight > 0 else first)
            ends.append((weight, values, lowest, highest))
        slack = self.bounds.totals[-1] - least, most - self.bounds.totals[0]
        if min(slack) < 0:
            return None
        narrowed = list(masks)
        for group, (weight, values, lowest, highest) in zip(self.groups, ends, strict=True):
            rise, fall = (each // abs(weight) for each in (slack if weight > 0 else slack[::-1]))
            # Values are integers, so one that is n bits further is at least n more.
            allowed = _spread(lowest, rise, len(values), 1) & _spread(
                highest, fall, len(values), -1
            )
            for i in group:
                narrowed[i] &= allowed
        return narrowed if all(narrowed) else None


def _spread(mask: int, distance: int, width: int, direction: int) -> int:
    """The bits that are at most this far up, or down, from one of the mask."""
    for _ in range(distance if distance < width else 0):
        mask |= mask << 1 if direction > 0 else mask >> 1
    return mask if distance < width else -1


def grouped(propagators: Sequence[Propagator]) -> Iterator[Propagator]:
    """A stronger propagator for each sum that has terms which must differ."""
    different: dict[int, list[frozenset[int]]] = {}
    for scope, each in propagators:
        for variable in (group := frozenset(scope if each is DIFFERENT else ())):
            different.setdefault(variable, []).append(group)
    for scope, each in propagators:
        if (
            isinstance(each, Bounds)
            and 1 < len(scope) <= _MAX_TERMS
            and max(map(len, each.values)) <= 64
        ):
            place = {variable: i for i, variable in enumerate(scope)}
            options = {
                frozenset(v for v in group & place.keys() if each.weights[place[v]] == weight)
                for variable, weight in zip(scope, each.weights, strict=True)
                for group in different.get(variable, ())
            }
            left, groups = set(scope), []
            while len(best := max(map(left.intersection, options), key=len, default=set())) > 1:
                groups.append(sorted(map(place.__getitem__, best)))
                left -= best
            if groups:
                groups += ([place[variable]] for variable in sorted(left))
                yield Propagator(scope, GroupedBounds(each, groups))
