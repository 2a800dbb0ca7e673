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
from lazytree.csp._tree._network import Network
from lazytree.csp._tree._nodes import Node
from lazytree.space._attempt import MAX_ROOM, ROOM, Rounds, Work
from lazytree.space._index import Index
from lazytree.space._ranked import Ranked

WIDTHS = 8, 128, None  # of the diagrams that are made in turn, until a part has an exact one
_MANY = 10**6  # solutions, from which a count that is sharing well may take more room
_WELL_SHARED = 16  # partial assignments for each node


class ByDiagrams:
    """The `Attempt` of a constraint problem."""

    price = 4 if native else 1

    def __init__(self, network: Network, spec: Spec, meter: Meter) -> None:
        self._network, self._tree, self._meter = network, spec, meter
        self.estimate = 0  # of the solutions, each of which the plain count must visit
        self._exact: dict[int, Builder] = {}  # by the number of the part
        self._bytes = 0  # that those take

    def run(self) -> Work[Index | None]:
        root: Node = self._tree.start()
        yield from prepared(root)
        if not root.is_valid():
            return self._index(root, [], 0)
        masks, random = root.masks(), Random(0)
        parts = yield from parts_of(self._network.propagators, masks)
        constrained = {variable for part in parts for variable in part.order}
        free = prod(
            m.bit_count() for variable, m in enumerate(masks) if variable not in constrained
        )
        for width in WIDTHS:
            size = free
            for number, part in enumerate(parts):
                if not (built := self._exact.get(number)):
                    built = Builder(part, masks, width, random)
                    if not (yield from self._fits(built)):
                        return None
                    self._keep_if_exact(number, built)
                if built.is_exact and not built.solutions:
                    return self._index(root, [], 0)
                size *= built.solutions
            self.estimate = max(self.estimate, size)
        return self._index(root, parts, size)

    def _fits(self, builder: Builder) -> Work[bool]:
        """Run a builder to its end, unless it outgrows its room."""
        for work in Rounds(builder.run()):
            yield work
            if (held := self._bytes + builder.bytes) > ROOM:
                is_large = max(self.estimate, self._meter.solutions) >= _MANY
                if held > MAX_ROOM or not is_large or builder.paths_per_node < _WELL_SHARED:
                    return False
        return True

    def _keep_if_exact(self, number: int, builder: Builder) -> None:
        if builder.is_exact:
            self._exact[number] = builder
            self._bytes += builder.bytes

    def _index(self, root: Node, parts: list[Part], size: int) -> Index:
        marginals: dict[int, Marginals] = {}
        for number, part in enumerate(parts):
            marginals |= dict.fromkeys(
                part.order, Marginals(part.order, self._exact[number].layers)
            )
        return Ranked(self._tree, self._meter, TreeRanking(root, marginals, size))
