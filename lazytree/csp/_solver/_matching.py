"""Arc consistency for variables that must all differ, by matching each with a value of its own.

Some variables that have only as many values among them are a Hall set: they need all of those, so
no other variable can have one. This costs too much to run at every node, so `Matcher` rations it.
"""

from collections.abc import Sequence

from lazytree._core.walk import PAUSED
from lazytree._support.masks import bits
from lazytree.csp._pausing import Pacer, Pausing
from lazytree.csp._propagators._base import Masks, Scope
from lazytree.csp._propagators._different import DIFFERENT
from lazytree.csp._tree._network import Network
from lazytree.csp._tree._propagation import Propagation, Trail

_MIN_GROUP, _MAX_GROUP = 4, 300  # variables
_FIRST_REST, _MAX_REST = 256, 1024  # failures before the first pass, and the most between two


class Matcher:
    """Matches all the groups of a network now and then: more often while that ends branches."""

    def __init__(self, network: Network, propagation: Propagation) -> None:
        self._network, self._propagation = network, propagation
        self._rest = self._wait = _FIRST_REST

    def note_failure(self) -> None:
        self._wait -= 1

    def run(self, masks: list[int], trail: Trail) -> Pausing[Scope | None]:
        """As `Propagation.run`, from masks that are at its fixpoint."""
        if self._wait > 0:
            return None
        culprits = yield from self._match_groups(masks, trail)
        self._rest = min(2 * self._rest + 1, _MAX_REST) if culprits is None else self._rest // 4
        self._wait = self._rest
        return culprits

    def _match_groups(self, masks: list[int], trail: Trail) -> Pausing[Scope | None]:
        pacer = Pacer()
        for scope in self._network.derived(_groups):
            narrowed = matched([masks[variable] for variable in scope])
            if narrowed is None:
                return scope
            for variable, mask in zip(scope, narrowed, strict=True):
                if not masks[variable] & mask:
                    return scope
                if masks[variable] & ~mask:
                    trail.append((variable, masks[variable]))
                    masks[variable] &= mask
                    culprits = yield from self._propagation.run(masks, variable, trail)
                    if culprits is not None:
                        return culprits
            if pacer.due():
                yield PAUSED
        return None


def _groups(network: Network) -> list[Scope]:
    different = (scope for scope, each in network.propagators if each is DIFFERENT)
    return [scope for scope in different if _MIN_GROUP <= len(scope) <= _MAX_GROUP]


def matched(masks: Masks) -> Masks | None:
    """The values that each variable has in some matching; None if there is no matching.

    >>> matched([0b011, 0b011, 0b111]), matched([0b011, 0b011, 0b011])
    ([3, 3, 4], None)
    """
    owners: dict[int, int] = {}  # for each bit in the matching, its variable
    for start in range(len(masks)):
        path, _ = _augmenting_path(masks, owners, start)
        if not path:
            return None
        owners.update(path)
    narrowed = list(masks)
    for start in range(len(masks)):
        path, hall = _augmenting_path(narrowed, owners, start)
        if not path:
            for bit, variable in owners.items():
                if not hall >> bit & 1:
                    narrowed[variable] &= ~hall
    return narrowed


def _augmenting_path(
    masks: Masks, owners: dict[int, int], start: int
) -> tuple[Sequence[tuple[int, int]], int]:
    """Search breadth first from a variable to the owners of its values, until a value is free.

    This gives the new (bit, variable) pairs that make room for the start, and the values seen.
    If no value is free, there are no pairs and the values are those of a Hall set.
    """
    queue: list[tuple[int, tuple[tuple[int, int], ...]]] = [(start, ())]
    seen = 0
    for variable, path in queue:
        for bit in bits(masks[variable] & ~seen):
            longer = (*path, (bit, variable))
            if bit not in owners:
                return longer, seen
            queue.append((owners[bit], longer))
        seen |= masks[variable]
    return (), seen
