"""The states of a decision diagram for `Loop` and `Connected`, as in frontier-based search.

The *frontier* is the part of the graph that touches both what has been read and what has not.
Only how its vertices are joined to one another matters to the rest.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count
from typing import Any, Final, NamedTuple, TypeAlias

from lazytree._support.ranges import clipped
from lazytree.csp._counting._memory import Group, Local, Memory, Moves, Reader, unchanged
from lazytree.csp._counting._numbers import remainder
from lazytree.csp._propagators._base import Masks
from lazytree.csp._propagators._graphs import Graph

_Step: TypeAlias = Callable[[Any, bool], Any]  # from a state, given whether this is a member


def _by_membership(step: _Step, wanted: int, state: Any, mask: int) -> Moves:
    if mask & ~wanted:
        yield from unchanged(step(state, False), mask & ~wanted)
    if mask & wanted:
        yield wanted.bit_length() - 1, step(state, True)


# The mates of a point that has no edge yet, and of one that can take no more, are no points.
_UNUSED: Final = 0
_FULL: Final = 1
_FIRST_POINT: Final = 2


class Mates(Memory):
    """A loop remembers which ends are joined, as Knuth's SIMPATH does.

    The *mate* of a point with one edge is the other end of its path. A state is an integer, with a
    field for the mate of each point of the frontier. Its lowest field is the number of paths, or
    is all ones once the loop has closed.
    """

    def __init__(self, ends: Sequence[tuple[int, int]], wanted: Masks, masks: Masks) -> None:
        super().__init__(masks)
        self._wanted = wanted
        usable = (edge for edge, mask in enumerate(masks) if mask & wanted[edge])
        self._ends = {edge: tuple(_FIRST_POINT + end for end in ends[edge]) for edge in usable}
        self._degrees = Counter(chain.from_iterable(self._ends.values()))
        self._field_bits = max(self._degrees, default=1).bit_length()
        self.start = 0 if self._ends else None

    def packed_bits(self, order: Sequence[int]) -> int:
        return max(self._shifts(order).values(), default=0) + self._field_bits

    def readers(self, order: Sequence[int]) -> Iterator[Reader]:
        shifts, ones = self._shifts(order), 2**self._field_bits - 1
        unread, edges_left = self._degrees.copy(), len(self._ends)
        for edge in order:
            if edge not in self._ends:
                yield Local(unchanged, ones)
                continue
            u, v = self._ends[edge]
            unread.subtract((u, v))
            edges_left -= 1
            step = _Edge({u: unread[u], v: unread[v]}, shifts, ones, is_last=not edges_left)
            read = partial(_by_membership, step.read, self._wanted[edge])
            yield Local(read, ones | ones << shifts[u] | ones << shifts[v])

    def _shifts(self, order: Sequence[int]) -> dict[int, int]:
        """Where each point's field is. A point that leaves the frontier hands it on to another."""
        shifts, unread = dict[int, int](), self._degrees.copy()
        fresh, free = count(self._field_bits, self._field_bits), list[int]()
        for edge in order:
            ends = self._ends.get(edge, ())
            for point in ends:
                if point not in shifts:
                    shifts[point] = free.pop() if free else next(fresh)
            unread.subtract(ends)
            free += [shifts[point] for point in ends if not unread[point]]
        return shifts

    def groups(self) -> Iterable[Group]:
        edges_at = defaultdict(list)
        for edge, ends in self._ends.items():
            for point in ends:
                edges_at[point].append(edge)
        return (Group(tuple(edges), 1.5) for edges in edges_at.values())

    def size(self, state: Any) -> int:
        return 6 + int(state).bit_length() // 256


class _Edge(NamedTuple):
    """An edge of a loop, and what reading it does to the frontier."""

    unread: dict[int, int]  # its two ends, and how many edges each has still to come
    shifts: dict[int, int]
    ones: int  # the mask of the lowest field
    is_last: bool

    def read(self, state: int, is_member: bool) -> int | None:
        paths = state & self.ones
        closed = self.ones  # the value of `paths` once the loop has closed
        before = {point: (state >> self.shifts[point]) & self.ones for point in self.unread}
        after = before.copy()
        if is_member:
            if paths == closed or _FULL in before.values():
                return None
            u, v = self.unread
            far_u, far_v = before[u] or u, before[v] or v  # an unused point is its own far end
            after = {u: _FULL, v: _FULL}
            if far_u != v:
                after |= {far_u: far_v, far_v: far_u}
                before = {far_u: u, far_v: v} | before  # we know these without reading them
                # The edge starts a path, extends one, or joins two.
                paths += 1 - (far_u != u) - (far_v != v)
            elif paths == 1:
                paths = closed
            else:  # the cycle would leave out another path
                return None
        if not self._leave(after, paths == closed) or (self.is_last and paths != closed):
            return None
        changes = ((after[point] - before[point]) << self.shifts[point] for point in after)
        return (state & ~self.ones) + paths + sum(changes)

    def _leave(self, mates: dict[int, int], is_closed: bool) -> bool:
        """Clear the ends that have no edges to come. False if a path is left to end there."""
        for point, unread in self.unread.items():
            if not unread:
                if mates[point] not in (_UNUSED, _FULL):
                    return False
                mates[point] = _UNUSED
            elif mates[point] == _UNUSED and (unread == 1 or is_closed):
                mates[point] = _FULL  # no path can pass through it, and saying so merges states
        return True


_COMPLETE: Final = "complete"  # the state of a piece that can take nothing more


class Components(Memory):
    """A piece remembers which members of the frontier are joined, and how many more it may take.

    A state is a label for each vertex of the frontier, and that range. Labels are numbered from 1
    in the order in which they appear, and 0 is no member.
    """

    def __init__(self, graph: Graph, sizes: range, wanted: Masks, masks: Masks) -> None:
        super().__init__(masks)
        self._wanted = wanted
        possible = {vertex for vertex, mask in enumerate(masks) if mask & wanted[vertex]}
        self._neighbours = {v: {link.target for link in graph[v]} & possible for v in possible}
        sizes = clipped(sizes, 0, len(possible))
        self.start = ((), sizes) if sizes else None

    def readers(self, order: Sequence[int]) -> Iterator[Reader]:
        unread = set(self._neighbours)
        frontier: list[int] = []
        for vertex in order:
            if vertex not in unread:
                yield unchanged
                continue
            unread.remove(vertex)
            adjacent = [slot for slot, v in enumerate(frontier) if v in self._neighbours[vertex]]
            frontier.append(vertex)
            staying = [slot for slot, v in enumerate(frontier) if self._neighbours[v] & unread]
            frontier = [frontier[slot] for slot in staying]
            step = partial(_read_vertex, adjacent, staying, len(unread))
            yield partial(_by_membership, step, self._wanted[vertex])

    def groups(self) -> Iterable[Group]:
        for vertex, others in sorted(self._neighbours.items()):
            yield from (Group((vertex, other), 1.2) for other in sorted(others) if other > vertex)

    def size(self, state: Any) -> int:
        return 4 + len(state[0])


def _read_vertex(
    adjacent: list[int], staying: list[int], unread: int, state: Any, is_member: bool
) -> Any:
    if state is _COMPLETE:
        return None if is_member else state
    labels, sizes = state
    if not (sizes := remainder(sizes, is_member, 0, unread)):
        return None
    own = 0
    if is_member:
        own, joined = len(labels) + 1, {labels[slot] for slot in adjacent} - {0}
        labels = [own if label in joined else label for label in labels]
    labels = [*labels, own]
    numbers = {0: 0}
    kept = tuple([numbers.setdefault(labels[slot], len(numbers)) for slot in staying])
    components = {*labels} - {0}
    if components <= numbers.keys():
        return kept, sizes
    # A component has left the frontier and cannot grow, so it has to be the whole piece.
    return _COMPLETE if len(components) == 1 and 0 in sizes else None
