"""From a solution's number to its position in the tree, and back.

The diagrams have an order of their own, and the tree chooses each variable as it goes. So we go
down the tree itself, and ask the diagrams how many solutions lie under each child.
"""

from bisect import bisect
from collections.abc import Mapping
from itertools import accumulate, islice

from lazytree._core.walk import Position
from lazytree._support.masks import bits
from lazytree.csp._counting._marginals import Marginals
from lazytree.csp._tree._nodes import Node
from lazytree.space._attempt import ROUND, Work


class TreeRanking:
    """The `Ranking` of a counted problem. `marginals` has the part of each constrained variable."""

    def __init__(self, root: Node, marginals: Mapping[int, Marginals], size: int) -> None:
        self._root, self._marginals, self.size = root, marginals, size

    def rank(self, position: Position) -> Work[int]:
        descent, before = _Descent(self._root, self._marginals, self.size), 0
        for index in position:
            before += sum((yield from descent.sizes())[:index])
            yield from descent.enter(index)
        return before

    def unrank(self, n: int) -> Work[Position]:
        descent, position = _Descent(self._root, self._marginals, self.size), []
        while not descent.node.is_goal():
            starts = list(accumulate((yield from descent.sizes()), initial=0))
            index = bisect(starts, n) - 1
            n -= starts[index]
            position.append(index)
            yield from descent.enter(index)
        return tuple(position)


class _Descent:
    """A node of the tree, with the diagrams under the choices that lead to it.

    They need not be told what propagation has removed, since that belongs to no solution.
    """

    def __init__(self, root: Node, marginals: Mapping[int, Marginals], size: int) -> None:
        self.node, self._size, self._marginals = root, size, marginals
        self._forks: dict[Marginals, Marginals] = {}

    def sizes(self) -> Work[list[int]]:
        """The number of solutions under each child."""
        variable = self.node.branch()
        self._values = list(bits(self.node.masks()[variable]))
        if part := (yield from self._part_of(variable)):
            own = yield from part.by_value(variable)
        else:
            own = dict.fromkeys(self._values, 1)
        in_other_parts = self._size // sum(own.values())
        self._sizes = [own.get(bit, 0) * in_other_parts for bit in self._values]
        return self._sizes

    def enter(self, index: int) -> Work[None]:
        """Go down to a child, once `sizes` has been asked."""
        variable = self.node.branch()
        if part := (yield from self._part_of(variable)):
            part.fix(variable, self._values[index])
        self._size = self._sizes[index]
        _, self.node = next(islice(self.node.moves(), index, None))
        yield from prepared(self.node)

    def _part_of(self, variable: int) -> Work[Marginals | None]:
        if (shared := self._marginals.get(variable)) is None:
            return None
        if shared not in self._forks:
            self._forks[shared] = yield from shared.fork()
        return self._forks[shared]


def prepared(node: Node) -> Work[None]:
    """Propagate a node. Its work is not measured, so a pause for the clock costs a round."""
    for _ in node.prepare():
        yield ROUND
    yield ROUND // 2
