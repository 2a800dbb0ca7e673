"""What a constraint may ask while it compiles itself."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from lazytree.csp._domains import Domain
from lazytree.csp._pausing import Pacer, Pausing
from lazytree.csp._propagators._base import Scope

T = TypeVar("T")

_MAX_KEPT = 4096  # filters of pure functions that outlive their problem

_kept: dict[Hashable, Any] = {}


class Compiler:
    """The domains of one problem, and what has been compiled for it so far.

    `differ(scope)` says whether a single constraint makes all of these variables differ.
    """

    def __init__(self, domains: Sequence[Domain], differ: Callable[[Scope], bool]) -> None:
        self.differ, self.pacer = differ, Pacer()
        self._domains = domains
        self._only = (domains[0],) if len(set(domains)) == 1 else None
        self._made: dict[Hashable, Any] = {}
        if len(_kept) > _MAX_KEPT:
            _kept.clear()

    def domains_of(self, scope: Scope) -> tuple[Domain, ...]:
        # All the cells of a Sudoku have one domain, and it has hundreds of constraints.
        return self._only * len(scope) if self._only else (*map(self._domains.__getitem__, scope),)

    def cache(self, pure: bool = False) -> dict[Hashable, Any]:
        """What has been made for this problem or, from `pure` functions, for any problem."""
        return _kept if pure else self._made

    def once(self, key: Hashable, work: Pausing[T], pure: bool = False) -> Pausing[T]:
        """The result of the work, which is done once for each key."""
        cache = self.cache(pure)
        result: T | None = cache.get(key)
        if result is None:
            cache[key] = result = yield from work
        return result
