"""The vertices that are members form one connected piece."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from lazytree.csp._propagators._graphs import DepthFirstTree, Graph, graph_numbers
from lazytree.csp._propagators._members import (
    IN,
    OPEN,
    OUT,
    MemberFilter,
    decide_all,
    put_out,
    size_numbers,
    sizes_left,
)


@dataclass(eq=False)
class Piece(MemberFilter):
    """A call applies only the first of these rules that changes anything.

    1. A piece of the largest size takes nothing more.
    2. With no member yet, a component that is too small is OUT.
    3. What the members cannot reach is OUT. A cut vertex is IN if without it they would be apart,
       or could not reach enough.
    4. A vertex is OUT if the way to it from some member would make the piece too large.
    """

    kind = 11
    idempotent = False
    sizes: range  # rising, not empty, and within reach
    graph: Graph  # each link goes both ways, and its gate is its target

    def decide(self, state: list[int]) -> bool:
        if not (sizes := sizes_left(self.sizes, state)):
            return False
        undecided, spare = state.count(OPEN), sizes[-1] - state.count(IN)
        if undecided and not spare:
            decide_all(state, OUT)
            return True
        if IN not in state:
            return sizes[0] < 2 or self._drop_small_components(state, sizes[0])
        if not self._keep_reachable(state, sizes[0]):
            return False
        if state.count(OPEN) < undecided or spare == undecided:
            return True
        return self._drop_distant(state, spare)

    def _drop_small_components(self, state: list[int], least: int) -> bool:
        reached, dropped = set[int](), list[int]()
        for root, each in enumerate(state):
            if each != OUT and root not in reached:
                component = DepthFirstTree(self.graph, state, root).order
                reached.update(component)
                if len(component) < least:
                    dropped += component
        return put_out(state, dropped)

    def _keep_reachable(self, state: list[int], least: int) -> bool:
        tree = DepthFirstTree(self.graph, state, state.index(IN))
        if not put_out(state, (v for v in range(len(state)) if v not in tree.order)):
            return False
        below = Counter[int]()  # how many vertices are in a subtree, but for its root
        behind = Counter[int]()  # how many of those can be reached only through its root
        holds_member = {vertex for vertex in tree.order if state[vertex] == IN}
        for vertex, (parent, _) in reversed(tree.above.items()):
            if len(tree.order) - 1 - behind[vertex] < least:
                state[vertex] = IN
            below[parent] += 1 + below[vertex]
            if tree.hangs_on_parent(vertex):
                behind[parent] += 1 + below[vertex]
                if vertex in holds_member:
                    state[parent] = IN
            if vertex in holds_member:
                holds_member.add(parent)
        return True

    def _drop_distant(self, state: list[int], spare: int) -> bool:
        """It measures from every member. From the nearest alone, it would not be monotone."""
        cleared = set[int]()  # members from which nothing can be too far
        for source, each in enumerate(state):
            if each != IN or source in cleared:
                continue
            distances = self._distances(state, source)
            if (farthest := max(distances.values())) > spare:
                return put_out(state, (v for v, far in distances.items() if far > spare))
            cleared.update(v for v, far in distances.items() if not far or far + farthest <= spare)
        return True

    def _distances(self, state: Sequence[int], source: int) -> dict[int, int]:
        """The fewest OPEN vertices on a way to each vertex, by a 0-1 breadth-first search."""
        distances, queue = {source: 0}, deque([source])
        while queue:
            vertex = queue.popleft()
            for other, _ in self.graph[vertex]:
                if state[other] == OUT or other in distances:
                    continue
                distances[other] = distances[vertex] + (state[other] == OPEN)
                if state[other] == OPEN:
                    queue.append(other)
                else:
                    queue.appendleft(other)
        return distances

    def numbers(self) -> Iterable[int]:
        return chain(super().numbers(), size_numbers(self.sizes), graph_numbers(self.graph))
