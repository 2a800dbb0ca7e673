"""The 9×9 twin, lent to counts that must be able to say where they are."""

from collections.abc import Callable
from typing import Any

from lazytree._native import twins

_WORTHWHILE = 15_000  # nodes of the twin that make the Python around one call negligible
_MOST = 600_000  # nodes, some tens of milliseconds, after which a subtree is given up
_WINDOW = 16  # calls between adjustments


class Bulk:
    """Counts a whole subtree, or declines. It learns how many empty cells it can take on.

    What it has learnt changes only the time: a subtree that it declines is walked instead.
    """

    def __init__(self, cells_of: Callable[[Any], bytes]) -> None:
        self._cells_of = cells_of
        self._most_empty = 40
        self._calls = self._nodes = 0

    def __call__(self, node: Any) -> tuple[int, int] | None:
        """The solutions under a node, and the nodes that it took to count them."""
        cells = self._cells_of(node)
        if (empty := cells.count(0)) > self._most_empty:
            return None
        left, found, nodes, _ = twins.Counter(cells).run(2**62, _MOST)
        self._calls, self._nodes = self._calls + 1, self._nodes + nodes
        if left:
            self._most_empty = empty - 1
            return None
        if self._calls >= _WINDOW:
            self._most_empty += self._nodes < self._calls * _WORTHWHILE
            self._calls = self._nodes = 0
        return found, nodes
