"""`Call`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from lazytree._support.masks import bits
from lazytree.csp._domains import Domain
from lazytree.csp._propagators._base import Filter, Masks


@dataclass(eq=False)
class Call(Filter):
    """A predicate that is too big for a table. It waits until at most one variable is open."""

    kind = 5
    holds: Callable[..., Any]
    domains: Sequence[Domain]

    def narrow(self, masks: Masks) -> Masks | None:
        undecided = [i for i, mask in enumerate(masks) if mask & mask - 1]
        if len(undecided) > 1:
            return masks
        last, kept = undecided[0] if undecided else 0, 0
        values = [d.values[m.bit_length() - 1] for d, m in zip(self.domains, masks, strict=True)]
        for bit in bits(masks[last]):
            values[last] = self.domains[last].values[bit]
            if self.holds(*values):
                kept |= 1 << bit
        return [*masks[:last], kept, *masks[last + 1 :]] if kept else None
