"""The vertices that are members form one connected piece."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, count
from operator import eq

from lazytree.csp._cnf._literals import FALSE, TRUE, Clauses, Incomplete, Literal, Literals
from lazytree.csp._cnf._sums import indicator, sum_within
from lazytree.csp._propagators._base import Masks, Scope
from lazytree.csp._propagators._graphs import (
    DepthFirstTree,
    Graph,
    components,
    far_pairs,
    graph_numbers,
    surest_of,
)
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

_MAX_LAYERED = 10_000  # vertices times steps, each of which takes a literal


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

    def clauses(self, literals: Literals, scope: Scope) -> Clauses:
        """A small piece around a sure member is stated in full. Any other needs cuts."""
        members = self.memberships(literals, scope)
        yield from sum_within(literals, map(indicator, members), self.sizes)
        root = members.index(TRUE) if TRUE in members else None
        if root is not None and len(members) * self.sizes[-1] <= _MAX_LAYERED:
            yield from self._near(literals, members, root)
            return
        for vertex, links in enumerate(self.graph):
            if self.sizes[0] > 1 or root not in (None, vertex):  # it cannot stand alone
                yield [-members[vertex], *(members[other] for other, _ in links)]
        raise Incomplete

    def _near(self, literals: Literals, members: Sequence[Literal], root: int) -> Clauses:
        """Each member can be reached from the root, in fewer steps than the largest size."""
        reached = {root: TRUE}  # for each vertex: there is a way to it of at most so many steps
        for _ in range(self.sizes[-1] - 1):
            before, reached = reached, {root: TRUE}
            for vertex in {other for each in before for other, _ in self.graph[each]} | {*before}:
                if vertex != root and members[vertex] != FALSE:
                    here = reached[vertex] = literals.fresh()
                    ways = [before[other] for other, _ in self.graph[vertex] if other in before]
                    yield from ([-here, members[vertex]], [-here, *ways])
        yield from ([-member, reached.get(vertex, FALSE)] for vertex, member in enumerate(members))

    def cuts(self, literals: Literals, scope: Scope, masks: Masks) -> Clauses:
        """A vertex of a piece and a vertex of another are both members only if it has grown."""
        used = [*map(eq, masks, self.wanted)]
        pieces = components(self.graph, used, compress(count(), used))
        if len(pieces) < 2:  # the size may be wrong, if it took too many clauses to state
            if sum(used) not in self.sizes:
                yield from super().cuts(literals, scope, masks)
            return
        members = self.memberships(literals, scope)
        surest = [surest_of([members[vertex] for vertex in piece]) for piece in pieces]
        for piece, (own, other) in zip(pieces, far_pairs(pieces, surest), strict=True):
            rim = {members[v] for vertex in piece for v, _ in self.graph[vertex] if v not in piece}
            yield [-own, *rim] if len(piece) < self.sizes[0] else [-own, -other, *rim]

    def clause_estimate(self, sizes: Sequence[int]) -> int:
        return len(sizes) * (1 if len(self.sizes) > len(sizes) else 2 * self.sizes[-1])

    def numbers(self) -> Iterable[int]:
        return chain(super().numbers(), size_numbers(self.sizes), graph_numbers(self.graph))
