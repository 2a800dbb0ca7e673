"""A `CSP`'s attempt at sharing: estimate the count from narrow diagrams, then make full ones."""

from math import prod
from random import Random

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._native import csp as native
from lazytree.csp._counting._layers import Builder
from lazytree.csp._counting._marginals import Marginals
from lazytree.csp._counting._parts import Part, parts_of
from lazytree.csp._counting._ranking import TreeRanking, prepared
from lazytree.csp._propagators._base import Filter, Masks
from lazytree.csp._propagators._conditional import Conditional
from lazytree.csp._propagators._cycle import Cycle
from lazytree.csp._propagators._diagram import Diagram
from lazytree.csp._propagators._narrowing import Narrowing
from lazytree.csp._propagators._piece import Piece
from lazytree.csp._propagators._rows import Rows
from lazytree.csp._tree._network import Network
from lazytree.csp._tree._nodes import Node
from lazytree.space._attempt import MAX_ROOM, ROOM, Rounds, Work
from lazytree.space._index import Index
from lazytree.space._ranked import Ranked

SAMPLE_WIDTHS = 8, 128  # of the narrow diagrams that estimate the count
_AMPLE = 10**10  # an estimate that earns the attempt all the time that it can use
_MANY = 10**6  # solutions, from which a count whose states do merge may take more room

# The microseconds that a costly filter takes in C, for each of its variables.
_COSTS: dict[type[Filter], float] = {
    Cycle: 0.05,
    Diagram: 0.02,
    Narrowing: 0.5,
    Piece: 0.03,
    Rows: 0.02,
}


class ByDiagrams:
    """The `Attempt` of a constraint problem."""

    def __init__(self, network: Network, spec: Spec, meter: Meter) -> None:
        self._tree, self._network, self._meter = spec, network, meter
        self.price = 1.0  # until the network is compiled
        self.estimate = 0  # of the solutions, each of which the plain count must visit
        self._random = Random(0)
        self._exact: dict[int, Builder] = {}  # by the number of the part
        self._bytes = 0  # that those take

    def run(self) -> Work[Index | None]:
        root: Node = self._tree.start()
        yield from prepared(root)
        self.price = 1 / _microseconds_a_node(self._network)
        if not root.is_valid():
            return self._index(root, [], 0)
        masks = root.masks()
        parts = yield from parts_of(self._network.propagators, masks)
        for width in SAMPLE_WIDTHS:
            if self.estimate < _AMPLE:
                estimate = yield from self._count(parts, masks, width)
                self.estimate = max(self.estimate, estimate or 0)
        size = yield from self._count(parts, masks, None)
        return None if size is None else self._index(root, parts, size)

    def _count(self, parts: list[Part], masks: Masks, width: int | None) -> Work[int | None]:
        """The solutions by diagrams of this width, or None if they do not fit in the room."""
        free = set(range(len(masks))).difference(*(part.order for part in parts))
        size = prod(masks[variable].bit_count() for variable in free)
        for number, part in enumerate(parts):
            if not (builder := self._exact.get(number)):
                builder = Builder(part, masks, width, self._random)
                if not (yield from self._fits(builder)):
                    return None
                if builder.is_exact:
                    self._exact[number] = builder
                    self._bytes += builder.bytes
            if not (size := size * builder.solutions):
                break
        return size

    def _fits(self, builder: Builder) -> Work[bool]:
        """Run a builder to its end, unless it outgrows its room."""
        for work in Rounds(builder.run()):
            yield work
            if (held := self._bytes + builder.bytes) > ROOM:
                is_large = max(self.estimate, self._meter.solutions) >= _MANY
                if held > MAX_ROOM or not is_large or builder.paths_per_node < 2:
                    return False
        return True

    def _index(self, root: Node, parts: list[Part], size: int) -> Index:
        marginals: dict[int, Marginals] = {}
        for number, part in enumerate(parts if size else ()):
            own = Marginals(part.order, self._exact[number].layers)
            marginals |= dict.fromkeys(part.order, own)
        return Ranked(self._tree, self._meter, TreeRanking(root, marginals, size))


def _microseconds_a_node(network: Network) -> float:
    """About how long the plain count takes, if a node decides one variable and runs its filters."""
    if not native:
        return 20
    filters = sum(_cost(rule) * len(scope) ** 2 for scope, rule in network.propagators)
    return min(network.words, 4) / 4 + filters / (len(network.masks) or 1)


def _cost(rule: Filter) -> float:
    return _cost(rule.inner) if isinstance(rule, Conditional) else _COSTS.get(type(rule), 0)
