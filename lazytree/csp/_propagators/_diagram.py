"""Arc consistency on a multi-valued decision diagram (MDD)."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TypeAlias

from lazytree._support.masks import bits
from lazytree.csp._cnf._literals import TRUE, Clause, Clauses, Literal, Literals
from lazytree.csp._propagators._base import Filter, Masks, Scope

Edge: TypeAlias = tuple[int, int, int]  # from a node, on any value of a mask, to a node
Moves: TypeAlias = dict[Hashable, int]  # from one state: each next state, and the values to it

_MAX_DEAD_ENDS = 48  # that are cheaper to forbid one by one than to give each edge a literal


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

    def clauses(self, literals: Literals, scope: Scope) -> Clauses:
        possible = [literals.masks[variable] for variable in scope]
        layers = [
            [(source, values & mask, target) for source, values, target in layer if values & mask]
            for layer, mask in zip(self.layers, possible, strict=True)
        ]
        nogoods = _dead_ends(literals, scope, layers)
        return _paths(literals, scope, layers) if nogoods is None else nogoods

    def clause_estimate(self, sizes: Sequence[int]) -> int:
        edges = sum(map(len, self.layers))
        return edges if edges <= _MAX_DEAD_ENDS else 4 * edges

    def numbers(self) -> Iterable[int]:
        """The nodes, numbered through all layers: how many, each layer's first, each one's first
        edge (the last node has none, and so ends the list), and each edge's target."""
        firsts = [*accumulate((layer[-1][0] + 1 for layer in self.layers), initial=0)]
        fans: list[int] = []
        targets: list[int] = []
        for layer, first_below in zip(self.layers, firsts[1:], strict=True):
            fans += Counter([source for source, _, _ in layer]).values()
            targets += [first_below + target for _, _, target in layer]
        return [firsts[-1] + 1, *firsts, *accumulate(fans, initial=0), *targets]

    def masks(self) -> Iterable[int]:
        return [mask for layer in self.layers for _, mask, _ in layer]


def _dead_ends(
    literals: Literals, scope: Scope, layers: Sequence[Sequence[Edge]]
) -> Clauses | None:
    """A clause against each way to leave the diagram, or None if there are many of those."""
    clauses: list[Clause] = []
    ways: list[tuple[Clause, int]] = [((), 0)]  # the start of a clause, and the node that it is at
    for variable, layer in zip(scope, layers, strict=True):
        if len(ways) + len(clauses) > _MAX_DEAD_ENDS or len(layer) > _MAX_DEAD_ENDS:
            return None
        starts, ways = ways, []
        for start, node in starts:
            onward = 0
            for source, values, target in layer:
                if source == node:
                    onward |= values
                    ways.append(((*start, -literals.within(variable, values)), target))
            if onward != literals.masks[variable]:
                clauses.append((*start, literals.within(variable, onward)))
    return clauses


def _paths(literals: Literals, scope: Scope, layers: Sequence[Sequence[Edge]]) -> Clauses:
    """A literal for each node and each edge, which is true if the path goes through it."""
    sources = {0: TRUE}
    for variable, layer in zip(scope, layers, strict=True):
        leaving: dict[int, list[Literal]] = {source: [] for source in sources}
        entering = defaultdict[int, list[Literal]](list)
        supports: dict[int, list[Literal]] = {bit: [] for bit in bits(literals.masks[variable])}
        for source, values, target in layer:
            if source in sources:
                edge = literals.fresh()
                yield from ([-edge, sources[source]], [-edge, literals.within(variable, values)])
                for edges in (
                    leaving[source],
                    entering[target],
                    *map(supports.__getitem__, bits(values)),
                ):
                    edges.append(edge)
        yield from ([-sources[source], *edges] for source, edges in leaving.items())
        yield from ([-literals.within(variable, 1 << bit), *each] for bit, each in supports.items())
        sources = {target: literals.fresh() for target in entering}
        for target, edges in entering.items():
            yield [-sources[target], *edges]
            yield from ([-edge, sources[target]] for edge in edges)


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
