"""A user's own `narrow`, which sees values where a filter sees masks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress
from operator import getitem, is_
from reprlib import repr as brief
from typing import Any

from lazytree._support.masks import flags
from lazytree.csp._domains import Domain
from lazytree.csp._propagators._base import Filter, Masks, pack, unpack

_REMEMBERED = 250_000  # values, at most, in all the tuples that are kept for one domain


class _Candidates(dict[int, tuple[Any, ...]]):
    """The values in each mask of a domain."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain

    def __missing__(self, mask: int) -> tuple[Any, ...]:
        if len(self) * len(self.domain.own) > _REMEMBERED:
            self.clear()
        self[mask] = values = tuple(compress(self.domain.values, flags(mask)))
        return values


class Narrowing(Filter):
    kind = 12
    idempotent = False

    def __init__(self, narrow: Callable[..., Any], domains: Sequence[Domain], title: str) -> None:
        self._narrow, self.domains, self._title = narrow, domains, title
        shared = {domain: _Candidates(domain) for domain in domains}
        self._candidates = [shared[domain] for domain in domains]

    def narrow(self, masks: Masks) -> Masks | None:
        given = [*map(getitem, self._candidates, masks)]
        answer = self._narrow(given.copy())
        if answer is None:
            return None
        listed = self._listed(answer)
        if all(map(is_, listed, given)):
            return masks
        narrowed = [
            mask if values is before else mask & self._mask(domain, values)
            for domain, mask, before, values in zip(self.domains, masks, given, listed, strict=True)
        ]
        return narrowed if all(narrowed) else None

    def _listed(self, answer: Any) -> Sequence[Any]:
        if type(answer) is not list and (
            isinstance(answer, Mapping | set | frozenset) or not isinstance(answer, Iterable)
        ):
            raise self._wrong_shape(answer)
        if len(listed := list(answer)) != len(self.domains):
            raise self._wrong_shape(listed)
        return listed

    def _mask(self, domain: Domain, values: Any) -> int:
        if not isinstance(values, Iterable):
            raise self._wrong_shape(values)
        return sum(1 << domain.bit[value] for value in domain.bit.keys() & values)

    def _wrong_shape(self, got: object) -> TypeError:
        return TypeError(
            f"narrow of {self._title} must return None, or a list with the values of each of its "
            f"{len(self.domains)} variables, in order; got {brief(got)}"
        )

    def attachment(self) -> object:
        return self._narrow_packed

    def _narrow_packed(self, masks: bytes, words: int) -> bytes | None:
        before = unpack(masks, words)
        after = self.narrow(before)
        if after is None:
            return None
        return masks if after == before else pack(after, words)
