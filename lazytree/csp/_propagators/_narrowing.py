"""A user's own `narrow`, which sees values where a filter sees masks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import and_, is_
from reprlib import repr as brief
from typing import Any

from lazytree._support.masks import bits
from lazytree.csp._domains import Domain
from lazytree.csp._propagators._base import Filter, Masks, pack


class Narrowing(Filter):
    kind = 12
    idempotent = False

    def __init__(self, narrow: Callable[..., Any], domains: Sequence[Domain], title: str) -> None:
        self._narrow, self.domains, self._title = narrow, domains, title

    def narrow(self, masks: Masks) -> Masks | None:
        candidates = [
            tuple(map(domain.values.__getitem__, bits(mask)))
            for domain, mask in zip(self.domains, masks, strict=True)
        ]
        allowed = self._allowed(candidates)
        if isinstance(allowed, bool):
            return masks if allowed else None
        narrowed = list(map(and_, masks, allowed))
        return narrowed if all(narrowed) else None

    def _allowed(self, candidates: Sequence[tuple[Any, ...]]) -> Masks | bool:
        """Masks of the values that may stay: True if all may, and False if the rule cannot hold."""
        answer = self._narrow(list(candidates))
        if answer is None:
            return False
        listed = self._listed(answer)
        if all(map(is_, listed, candidates)):
            return True
        return [
            domain.mask if values is given else self._mask(domain, values)
            for domain, given, values in zip(self.domains, candidates, listed, strict=True)
        ]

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
        known = domain.bit.keys() & values
        # One value that is not in a list, such as "red", reads as several unknown ones.
        if not known and isinstance(values, str | tuple) and values and values in domain.bit:
            raise self._wrong_shape(values)
        return sum(1 << domain.bit[value] for value in known)

    def _wrong_shape(self, got: object) -> TypeError:
        return TypeError(
            f"narrow of {self._title} must return None, or a list with the values of each of its "
            f"{len(self.domains)} variables, in order; got {brief(got)}"
        )

    def attachment(self) -> object:
        return self._allowed_packed

    def _allowed_packed(self, candidates: Sequence[tuple[Any, ...]], words: int) -> bytes | bool:
        allowed = self._allowed(candidates)
        return allowed if isinstance(allowed, bool) else pack(allowed, words)
