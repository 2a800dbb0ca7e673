"""Arc consistency on a multi-valued decision diagram (MDD)."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
from typing import TypeAlias

from lazytree.csp._propagators._base import Filter, Masks

Edge: TypeAlias = tuple[int, int, int]  # from a node, on any value of a mask, to a node
Moves: TypeAlias = dict[Hashable, int]  # from one state: each next state, and the values to it


@dataclass(eq=False)
class Diagram(Filter):
    """A layer of edges a variable, from node 0 to node 0. A value needs a whole path through it."""

    kind = 4
    layers: Sequence[Sequence[Edge]]  # each is in the order of its edges' sources

    def narrow(self, masks: Masks) -> Masks | None:
        reached, passable = {0}, []
        for layer, mask in zip(self.layers, masks, strict=True):
            passable.append([edge for edge in layer if edge[0] in reached and edge[1] & mask])
            if not (reached := {edge[2] for edge in passable[-1]}):
                return None
        kept = []
        for mask in reversed(masks):
            supported, sources = 0, set()
            for source, values, target in passable.pop():
                if target in reached:
                    supported |= values
                    sources.add(source)
            kept.append(mask & supported)
            reached = sources
        return kept[::-1]

    def numbers(self) -> Iterable[int]:
        """The nodes, numbered through all layers: how many, each layer's first, each one's first
        edge (the last node has none, and so ends the list), and each edge's target."""
        firsts = [*accumulate((layer[-1][0] + 1 for layer in self.layers), initial=0)]
        below = [*zip(self.layers, pairwise(firsts), strict=True)]
        fans = Counter(first + edge[0] for layer, (first, _) in below for edge in layer)
        targets = (first + edge[2] for layer, (_, first) in below for edge in layer)
        return chain([firsts[-1] + 1], firsts, accumulate(fans.values(), initial=0), targets)

    def masks(self) -> Iterable[int]:
        return (mask for layer in self.layers for _, mask, _ in layer)


def merged_layer(
    layer: Mapping[Hashable, Moves], below: Mapping[Hashable, int]
) -> tuple[dict[Hashable, int], list[Edge]]:
    """Each state's node, and their edges, given the nodes of the states in the layer below.

    States with the same future become one node, and a state with no future gets none.
    """
    nodes: dict[tuple[tuple[int, int], ...], int] = {}
    node_of = {}
    for state, moves in layer.items():
        targets: dict[int, int] = {}
        for after, mask in moves.items():
            if (target := below.get(after)) is not None:
                targets[target] = targets.get(target, 0) | mask
        if targets:
            node_of[state] = nodes.setdefault(tuple(sorted(targets.items())), len(nodes))
    return node_of, [(node, mask, to) for edges, node in nodes.items() for to, mask in edges]
