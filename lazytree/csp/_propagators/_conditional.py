"""Any filter under a condition: half reification."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lazytree._core.walk import PAUSED
from lazytree.csp._cnf._literals import FALSE, Clauses, Literals
from lazytree.csp._pausing import Pacer, Pausing
from lazytree.csp._propagators._base import Filter, Masks, Scope, SlowFilter


@dataclass(eq=False)
class Conditional(SlowFilter):
    """Once the first variable has the value, the inner filter runs. Until then, the variable loses
    the value if the inner filter would fail with it."""

    kind = 9
    value: int  # as a mask
    inner: Filter
    places: Scope  # of the inner filter's variables in this one's scope, which has no repeats

    def narrowing(self, masks: Masks) -> Pausing[Masks | None]:
        if not masks[0] & self.value:
            return masks
        supposed = yield from self._fixpoint([self.value, *masks[1:]])
        if masks[0] == self.value:
            return supposed
        return masks if supposed else [masks[0] & ~self.value, *masks[1:]]

    def _fixpoint(self, masks: list[int]) -> Pausing[Masks | None]:
        once, pacer = self.inner.idempotent and not self._repeats, Pacer()
        while True:
            before = [masks[place] for place in self.places]
            if isinstance(self.inner, SlowFilter):
                after = yield from self.inner.narrowing(before)
            else:
                after = self.inner.narrow(before)
            if after is None:
                return None
            for place, mask in zip(self.places, after, strict=True):
                masks[place] &= mask
            if not all(masks):
                return None
            if once or after == before:
                return masks
            if pacer.due():
                yield PAUSED

    @property
    def _repeats(self) -> bool:
        return len(set(self.places)) < len(self.places)

    def clauses(self, literals: Literals, scope: Scope) -> Clauses:
        if (condition := literals.within(scope[0], self.value)) != FALSE:
            for clause in self.inner.clauses(literals, self._inner_part(scope)):
                yield [-condition, *clause]

    def cuts(self, literals: Literals, scope: Scope, masks: Masks) -> Clauses:
        if masks[0] == self.value:
            for cut in self.inner.cuts(literals, self._inner_part(scope), self._inner_part(masks)):
                yield [-literals.within(scope[0], self.value), *cut]

    def clause_estimate(self, sizes: Sequence[int]) -> int:
        return self.inner.clause_estimate(self._inner_part(sizes))

    def _inner_part(self, items: Sequence[int]) -> tuple[int, ...]:
        return tuple(items[place] for place in self.places)

    def numbers(self) -> Iterable[int]:
        """C reads the inner filter from the attachment. Its data is here for checkpoints."""
        own = self.value.bit_length() - 1, int(self._repeats), len(self.places), *self.places
        return *own, self.inner.kind, *self.inner.numbers()

    def masks(self) -> Iterable[int]:
        return self.inner.masks()

    def attachment(self) -> object:
        return self.inner.packed

    def magnitude(self) -> int:
        return self.inner.magnitude()
