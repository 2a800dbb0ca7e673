"""The memories of relations that have been tabulated: as pairs, as rows, or as a diagram."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from math import log2
from typing import Any, TypeAlias

from lazytree._support.masks import bits
from lazytree.csp._counting._memory import Group, Memory, Moves, Reader
from lazytree.csp._propagators._base import Arc, Masks
from lazytree.csp._propagators._diagram import Edge


class Partners(Memory):
    """A binary table remembers the values that its first variable leaves to its second."""

    start = ()

    def __init__(self, arcs: tuple[Arc, Arc], masks: Masks) -> None:
        super().__init__(masks)
        self._arcs = arcs

    def readers(self, order: Sequence[int]) -> Iterator[Reader]:
        supports, other = self._arcs[order[0]], self.masks[order[1]]
        yield lambda _, mask: ((bit, supports[1 << bit] & other or None) for bit in bits(mask))
        yield lambda partners, mask: ((bit, ()) for bit in bits(mask & partners))

    def groups(self) -> Iterable[Group]:
        return self._one_group(log2(min(mask.bit_count() for mask in self.masks)))


class RowsLeft(Memory):
    """A list of rows remembers those that still fit, without the columns that have been read."""

    def __init__(self, rows: Sequence[tuple[int, ...]], masks: Masks) -> None:
        super().__init__(masks)
        self.start, self._weight = frozenset(rows), log2(len(rows))

    def readers(self, order: Sequence[int]) -> Iterator[Reader]:
        unread = list(range(len(order)))
        for place in order:
            yield partial(_select, unread.index(place))
            unread.remove(place)

    def groups(self) -> Iterable[Group]:
        return self._one_group(self._weight)

    def size(self, state: Any) -> int:
        return len(state) * 3


def _select(column: int, rows: Iterable[tuple[int, ...]], mask: int) -> Moves:
    by_value = defaultdict(set)
    for row in rows:
        by_value[row[column]].add(row[:column] + row[column + 1 :])
    return ((bit, frozenset(rest)) for bit, rest in by_value.items() if mask >> bit & 1)


# Where the values of some consecutive layers lead: pairs of a node above them and a node below.
_Segment: TypeAlias = frozenset[tuple[int, int]]
_Fans: TypeAlias = Mapping[int, list[tuple[int, int]]]  # each node's edges, as (mask, target)


class Segments(Memory):
    """A diagram remembers a `_Segment` for each run of consecutive layers that have been read.

    Read from the top there is one run, with one pair: the state is the node that has been reached.
    """

    start = ()

    def __init__(self, layers: Sequence[Sequence[Edge]], masks: Masks) -> None:
        super().__init__(masks)
        self._layers = layers

    def readers(self, order: Sequence[int]) -> Iterator[Reader]:
        runs: list[range] = []  # of places, in the order of their segments in a state
        for place in order:
            above = next((i for i, run in enumerate(runs) if run.stop == place), None)
            below = next((i for i, run in enumerate(runs) if run.start == place + 1), None)
            start = place if above is None else runs[above].start
            stop = place + 1 if below is None else runs[below].stop
            runs = [*_others(runs, above, below), range(start, stop)]
            fans = defaultdict(list)
            for source, values, target in self._layers[place]:
                fans[source].append((values, target))
            yield partial(_join, dict(fans), above, below)

    def groups(self) -> Iterable[Group]:
        undecided = [place for place, mask in enumerate(self.masks) if mask.bit_count() > 1]
        for pair in pairwise(undecided):
            last_node = max((edge[0] for edge in self._layers[pair[1]]), default=0)
            yield Group(pair, log2(last_node + 1), sequence=len(undecided))

    def size(self, state: Any) -> int:
        return 4 + 2 * sum(map(len, state))


def _join(
    fans: _Fans, above: int | None, below: int | None, state: tuple[_Segment, ...], mask: int
) -> Moves:
    """Read a layer, and join it to the segments just above and below it, if there are any."""
    entries = zip(fans, fans, strict=True) if above is None else state[above]
    exits = None if below is None else dict(state[below])
    by_value = defaultdict(list)
    for entry, source in entries:
        for values, target in fans.get(source, ()):
            end = target if exits is None else exits.get(target)
            if end is not None:
                for bit in bits(values & mask):
                    by_value[bit].append((entry, end))
    others = _others(state, above, below)
    return ((bit, (*others, frozenset(pairs))) for bit, pairs in by_value.items())


def _others(items: Sequence[Any], *skipped: int | None) -> list[Any]:
    return [item for i, item in enumerate(items) if i not in skipped]
