"""How many of a part's solutions give a variable each value, as other variables become fixed.

That is the sum, over the value's edges, of the paths from the top to an edge times those from it
to the bottom (the forward-backward algorithm). Fixing a variable spoils only the numbers that were
carried across its layer. They are made again when they are needed, and as they cross a layer they
drop the edges that no path uses any more, so the diagram shrinks quickly.
"""

from array import array
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import compress
from operator import mul
from typing import Self

from lazytree.csp._counting._layers import Edges, Layer, add_paths
from lazytree.space._attempt import Work


class Marginals:
    def __init__(self, order: Sequence[int], layers: Sequence[Layer]) -> None:
        self._depths = {variable: depth for depth, variable in enumerate(order)}
        self._edges = [layer.edges for layer in layers]
        self._widths = [1, *(layer.width for layer in layers)]
        # The paths to each node, a list for each level that is known: from the top down, and from
        # the bottom up.
        self._from_top, self._from_bottom = [[1]], [[1]]

    def fork(self) -> Work[Self]:
        """A copy whose variables can be fixed. All copies share the first sweep from the bottom."""
        yield from self._sweep_up_to(0)
        forked = copy(self)
        forked._edges = self._edges.copy()
        forked._from_top, forked._from_bottom = self._from_top.copy(), self._from_bottom.copy()
        return forked

    def by_value(self, variable: int) -> Work[dict[int, int]]:
        depth = self._depths[variable]
        yield from self._sweep_down_to(depth)
        yield from self._sweep_up_to(depth)
        above = self._from_top[depth].__getitem__
        below = self._from_bottom[len(self._edges) - 1 - depth].__getitem__
        solutions = {}
        for bit, (sources, targets) in self._edges[depth].items():
            solutions[bit] = sum(map(mul, map(above, sources), map(below, targets)))
            yield 1 + len(sources) // 8
        return solutions

    def fix(self, variable: int, bit: int) -> None:
        depth = self._depths[variable]
        self._edges[depth] = {bit: self._edges[depth][bit]}
        del self._from_top[depth + 1 :]
        del self._from_bottom[len(self._edges) - depth :]

    def _sweep_down_to(self, goal: int) -> Work[None]:
        while (depth := len(self._from_top) - 1) < goal:
            paths, kept = [0] * self._widths[depth + 1], {}
            for bit, (sources, targets) in self._edges[depth].items():
                kept[bit] = Edges(*_carried(self._from_top[-1], sources, targets, paths))
            self._edges[depth] = kept
            self._from_top.append(paths)
            yield _work(kept.values())

    def _sweep_up_to(self, goal: int) -> Work[None]:
        while (depth := len(self._edges) - len(self._from_bottom)) > goal:
            paths, kept = [0] * self._widths[depth], {}
            for bit, (sources, targets) in self._edges[depth].items():
                targets, sources = _carried(self._from_bottom[-1], targets, sources, paths)
                kept[bit] = Edges(sources, targets)
            self._edges[depth] = kept
            self._from_bottom.append(paths)
            yield _work(kept.values())


def _carried(
    paths: list[int], near: Sequence[int], far: Sequence[int], to: list[int]
) -> tuple[Sequence[int], Sequence[int]]:
    """As `add_paths`. Return the near and far ends of the edges that carried any."""
    used = [paths[node] for node in near]
    if not all(used):
        near, far = array("I", compress(near, used)), array("I", compress(far, used))
    add_paths(paths, near, far, to)
    return near, far


def _work(edges: Iterable[Edges]) -> int:
    return 1 + sum(2 + len(each.sources) // 4 for each in edges)
