"""Depth-first search with Hopcroft and Tarjan's low points, which finds cut vertices and blocks."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import NamedTuple, TypeAlias

from lazytree.csp._cnf._literals import TRUE, Literal
from lazytree.csp._propagators._members import OUT


class Link(NamedTuple):
    """A way to a vertex. It can be used unless its gate, a variable's place, is OUT."""

    target: int
    gate: int


Graph: TypeAlias = Sequence[Sequence[Link]]  # the links from each vertex


def graph_numbers(graph: Graph) -> Iterable[int]:
    """For C: how many vertices there are, where the links of each begin, and the links."""
    firsts = accumulate(map(len, graph), initial=0)
    return chain([len(graph)], firsts, chain.from_iterable(chain.from_iterable(graph)))


def components(graph: Graph, passable: Sequence[bool], starts: Iterable[int]) -> list[set[int]]:
    """The parts of the graph that hold these vertices, through the gates that are passable."""
    parts, seen = [], set[int]()
    for start in starts:
        if start in seen:
            continue
        part, stack = {start}, [start]
        while stack:
            for other, gate in graph[stack.pop()]:
                if passable[gate] and other not in part:
                    part.add(other)
                    stack.append(other)
        parts.append(part)
        seen |= part
    return parts


def surest_of(members: Sequence[Literal]) -> Literal:
    """One to stand for a part in a cut: if it can be, one that is a member in every solution."""
    return TRUE if TRUE in members else min(members)


def far_pairs(
    parts: Sequence[set[int]], members: Sequence[Literal]
) -> list[tuple[Literal, Literal]]:
    """The member for each part, paired with that of the other part which is likeliest to stay."""
    ranked = sorted(range(len(parts)), key=lambda i: (members[i] != TRUE, -len(parts[i])))
    first, second = ranked[:2]
    return [(own, members[second if i == first else first]) for i, own in enumerate(members)]


class DepthFirstTree:
    """The vertices that can be reached from a root.

    `order` numbers them as they were reached, and lists them so. `low` is the lowest such number
    that a link leads to from a vertex's subtree. `above` is the link back to a vertex's parent.
    """

    def __init__(self, graph: Graph, state: Sequence[int], root: int) -> None:
        order, low = {root: 0}, {root: 0}
        self.order, self.low, self.above = order, low, dict[int, Link]()
        stack = [(root, -1, iter(graph[root]))]
        while stack:
            vertex, entry, links = stack[-1]
            for other, gate in links:
                if state[gate] == OUT or gate == entry:
                    continue
                if other not in order:
                    order[other] = low[other] = len(order)
                    self.above[other] = Link(vertex, gate)
                    stack.append((other, gate, iter(graph[other])))
                    break
                low[vertex] = min(low[vertex], order[other])
            else:
                stack.pop()
                if stack:
                    parent = stack[-1][0]
                    low[parent] = min(low[parent], low[vertex])

    def hangs_on_parent(self, vertex: int) -> bool:
        """Does every way out of this vertex's subtree lead through its parent?"""
        return self.low[vertex] >= self.order[self.above[vertex].target]

    def bridges(self) -> list[int]:
        """The gates of the links that are on no cycle."""
        above = self.above.items()
        return [link.gate for v, link in above if self.low[v] > self.order[link.target]]
