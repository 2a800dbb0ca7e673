"""All different, and one of some sets of values: a killer cage's combinations."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import or_

from lazytree.csp._propagators._base import Filter, Masks
from lazytree.csp._propagators._different import DIFFERENT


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

    def masks(self) -> Iterable[int]:
        return self.sets
