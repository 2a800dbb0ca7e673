"""Forward checking of a predicate that is too big for a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from lazytree._core.walk import PAUSED
from lazytree._support.masks import bits
from lazytree.csp._cnf._literals import BREAK, Clauses, Literals
from lazytree.csp._domains import Domain
from lazytree.csp._pausing import Pacer, Pausing
from lazytree.csp._propagators._base import MAX_WIDENED, Masks, Scope, SlowFilter


@dataclass(eq=False)
class Call(SlowFilter):
    """It waits until at most one variable is open, and then tries each of that one's values."""

    kind = 5
    holds: Callable[..., Any]
    domains: Sequence[Domain]

    def narrowing(self, masks: Masks) -> Pausing[Masks | None]:
        undecided = [i for i, mask in enumerate(masks) if mask & mask - 1]
        if len(undecided) > 1:
            return masks
        last = undecided[0] if undecided else 0
        values = [d.values[m.bit_length() - 1] for d, m in zip(self.domains, masks, strict=True)]
        kept, pacer = 0, Pacer()
        for bit in bits(masks[last]):
            if pacer.due():
                yield PAUSED
            values[last] = self.domains[last].values[bit]
            if self.holds(*values):
                kept |= 1 << bit
        return [*masks[:last], kept, *masks[last + 1 :]] if kept else None

    def cuts(self, literals: Literals, scope: Scope, masks: Masks) -> Clauses:
        """For each variable: while the others stay as they are, it needs a value that works."""
        values = [d.values[m.bit_length() - 1] for d, m in zip(self.domains, masks, strict=True)]
        if self.holds(*values):
            return
        changed = [-literal for literal in map(literals.within, scope, masks)]
        yield changed
        for i, variable in enumerate(scope if len(scope) <= MAX_WIDENED else ()):
            if literals.masks[variable].bit_count() > MAX_WIDENED:
                continue
            working = 0
            for bit in bits(literals.masks[variable]):
                if self.holds(*values[:i], self.domains[i].values[bit], *values[i + 1 :]):
                    working |= 1 << bit
                yield BREAK
            yield [*changed[:i], *literals.any_of(variable, working), *changed[i + 1 :]]

    def attachment(self) -> object:
        return self.holds
