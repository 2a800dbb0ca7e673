"""Inference that only the solver makes, as in csp_calls.h: a big predicate is tried early."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from operator import contains

from lazytree._core.walk import PAUSED
from lazytree._support.masks import bits, mask_of
from lazytree.csp._pausing import Pacer, Pausing
from lazytree.csp._propagators._base import Filter, Masks, Propagator, SlowFilter
from lazytree.csp._propagators._call import Call
from lazytree.csp._propagators._conditional import Conditional

_FEW = 256  # tuples


@dataclass(eq=False)
class EarlyCall(SlowFilter):
    """Once few tuples are left, it keeps the values that are in one for which the call holds."""

    call: Call

    def narrowing(self, masks: Masks) -> Pausing[Masks | None]:
        if prod(map(int.bit_count, masks)) > _FEW:
            return (yield from self.call.narrowing(masks))
        supported, pacer = [set[int]() for _ in masks], Pacer()
        for row in product(*map(bits, masks)):
            if all(map(contains, supported, row)):
                continue
            if self.call.holds(*[d.values[b] for d, b in zip(self.call.domains, row, strict=True)]):
                for kept, bit in zip(supported, row, strict=True):
                    kept.add(bit)
            if pacer.due():
                yield PAUSED
        return [*map(mask_of, supported)] if all(supported) else None


def with_early_calls(propagators: Sequence[Propagator]) -> Iterator[Propagator]:
    return (Propagator(scope, _early(each)) for scope, each in propagators)


def _early(each: Filter) -> Filter:
    if isinstance(each, Conditional):
        return replace(each, inner=_early(each.inner))
    return EarlyCall(each) if isinstance(each, Call) else each
