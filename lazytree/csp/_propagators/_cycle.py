"""The edges that are members form exactly one cycle."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations, compress, count
from operator import eq

from lazytree.csp._cnf._literals import FALSE, Clauses, Incomplete, Literals
from lazytree.csp._cnf._sums import indicator, sum_within
from lazytree.csp._propagators._base import Masks, Scope
from lazytree.csp._propagators._graphs import (
    DepthFirstTree,
    Graph,
    Link,
    components,
    far_pairs,
    graph_numbers,
    surest_of,
)
from lazytree.csp._propagators._members import IN, OPEN, OUT, MemberFilter, put_out

_MAX_LISTED = 8  # edges at a point, of which a clause forbids each three


@dataclass(eq=False)
class Cycle(MemberFilter):
    """There are three rules. A call applies only the cheapest that changes anything.

    1. A point has two edges or none.
    2. A path may not close while there are members outside it.
    3. A cycle lies within one block, a part of the graph that no single point disconnects.
    """

    kind = 10
    idempotent = False
    ends: Sequence[tuple[int, int]]  # of each edge; the points are numbered from 0 with no gaps

    @cached_property
    def graph(self) -> Graph:
        graph: list[list[Link]] = [[] for _ in range(max(chain(*self.ends)) + 1)]
        for edge, (u, v) in enumerate(self.ends):
            graph[u].append(Link(v, edge))
            graph[v].append(Link(u, edge))
        return graph

    def decide(self, state: list[int]) -> bool:
        undecided, used = state.count(OPEN), self._degrees(state, IN)
        if state.count(OUT) == len(state) or not self._keep_degrees(state, used):
            return False
        if state.count(OPEN) == undecided:
            self._forbid_early_closing(state, used)
        if state.count(OPEN) < undecided:
            return True
        return self._keep_one_block(state) if IN in state else self._drop_bridges(state)

    def _degrees(self, state: Sequence[int], kind: int) -> list[int]:
        degrees = [0] * len(self.graph)
        for (u, v), each in zip(self.ends, state, strict=True):
            if each == kind:
                degrees[u] += 1
                degrees[v] += 1
        return degrees

    def _keep_degrees(self, state: list[int], used: list[int]) -> bool:
        free, points = self._degrees(state, OPEN), [*range(len(self.graph))]
        while points:
            point = points.pop()
            if used[point] > 2 or (used[point] == 1 and not free[point]):
                return False
            if not free[point] or (used[point] < 2 and free[point] > 1):
                continue
            verdict = IN if used[point] == 1 else OUT
            for other, edge in self.graph[point]:
                if state[edge] == OPEN:
                    state[edge] = verdict
                    for end in (point, other):
                        free[end] -= 1
                        used[end] += verdict == IN
                    points.append(other)
        return True

    def _forbid_early_closing(self, state: list[int], used: Sequence[int]) -> None:
        members = state.count(IN)
        for start in (point for point, degree in enumerate(used) if degree == 1):
            end, length = self._follow_path(state, used, start)
            for other, edge in self.graph[start]:
                if other == end and state[edge] == OPEN and length < members:
                    state[edge] = OUT

    def _follow_path(
        self, state: Sequence[int], used: Sequence[int], start: int
    ) -> tuple[int, int]:
        """The other end of the path of members that ends at `start`, and its length."""
        point, came_by, length = start, -1, 0
        while not length or used[point] == 2:
            links = self.graph[point]
            point, came_by = next(x for x in links if state[x.gate] == IN and x.gate != came_by)
            length += 1
        return point, length

    def _keep_one_block(self, state: list[int]) -> bool:
        member = state.index(IN)
        tree = DepthFirstTree(self.graph, state, self.ends[member][0])
        blocks: dict[int, int] = {}  # of the edge above each point, named by its highest such point
        for point, link in tree.above.items():
            blocks[point] = point if tree.hangs_on_parent(point) else blocks[link.target]

        def block_of(edge: int) -> int | None:
            u, v = self.ends[edge]
            return blocks[u if tree.order[u] > tree.order[v] else v] if u in tree.order else None

        kept, possible = block_of(member), (e for e, each in enumerate(state) if each != OUT)
        return put_out(state, [edge for edge in possible if block_of(edge) != kept])

    def _drop_bridges(self, state: list[int]) -> bool:
        """With no member yet, any block will do but one that is a single edge."""
        reached, bridges = set[int](), []
        for point in range(len(self.graph)):
            if point not in reached:
                tree = DepthFirstTree(self.graph, state, point)
                reached.update(tree.order)
                bridges += tree.bridges()
        return put_out(state, bridges)

    def clauses(self, literals: Literals, scope: Scope) -> Clauses:
        """There is an edge, and each point has two or none. Cuts see that there is one cycle."""
        members = self.memberships(literals, scope)
        yield members
        for links in self.graph:
            around = [members[edge] for _, edge in links if members[edge] != FALSE]
            for i, member in enumerate(around):
                yield [-member, *around[:i], *around[i + 1 :]]
            if len(around) <= _MAX_LISTED:
                yield from combinations([-member for member in around], 3)
            else:
                yield from sum_within(literals, map(indicator, around), range(3))
        raise Incomplete

    def cuts(self, literals: Literals, scope: Scope, masks: Masks) -> Clauses:
        """An edge of a cycle and an edge of another are both used only if some edge leaves it.

        The other edge is needed, for without it the cut might forbid the answer itself.
        """
        used = [*map(eq, masks, self.wanted)]
        starts = (self.ends[edge][0] for edge in compress(count(), used))
        cycles = components(self.graph, used, starts)
        if len(cycles) < 2:
            return
        members = self.memberships(literals, scope)
        surest = [
            surest_of([members[e] for point in cycle for _, e in self.graph[point] if used[e]])
            for cycle in cycles
        ]
        for cycle, ends in zip(cycles, far_pairs(cycles, surest), strict=True):
            exits = [members[e] for p in cycle for other, e in self.graph[p] if other not in cycle]
            yield [*(-end for end in ends), *exits]

    def clause_estimate(self, sizes: Sequence[int]) -> int:
        return 2 * len(sizes)

    def numbers(self) -> Iterable[int]:
        return chain(super().numbers(), graph_numbers(self.graph), chain.from_iterable(self.ends))
