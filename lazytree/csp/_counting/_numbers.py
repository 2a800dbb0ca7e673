"""The memories of sums, and of values that must differ."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate
from math import log2
from operator import or_
from typing import Any, TypeAlias

from lazytree._support.masks import bits
from lazytree._support.ranges import clipped
from lazytree.csp._counting._memory import Group, Memory, Moves, Reader
from lazytree.csp._propagators._base import Masks

Term: TypeAlias = Callable[[int], int]  # what each value of a variable adds


class Remainder(Memory):
    """A sum remembers what its unread terms may add up to, among the totals that they can reach.

    So all partial sums that are sure to stay within a bound share one state.
    """

    def __init__(
        self, totals: range, terms: Sequence[Term], ends: Sequence[Collection[int]], masks: Masks
    ) -> None:
        """The `ends` of a term include the least and the most that it can add."""
        super().__init__(masks)
        self._terms, self._ends = terms, ends
        self._least, self._most = sum(map(min, ends)), sum(map(max, ends))
        self._totals = clipped(totals, self._least, self._most)
        self.start = self._totals or None

    def readers(self, order: Sequence[int]) -> Iterator[Reader]:
        least, most = self._least, self._most
        for place in order:
            least, most = least - min(self._ends[place]), most - max(self._ends[place])
            amounts = {bit: self._terms[place](bit) for bit in bits(self.masks[place])}
            yield partial(_add, amounts, least, most)

    def groups(self) -> Iterable[Group]:
        totals = self._totals or range(self._least, self._most + 1)
        return self._one_group(log2(1 + min(totals[-1] - self._least, self._most - totals[0])))


def _add(amounts: Mapping[int, int], least: int, most: int, totals: range, mask: int) -> Moves:
    lowest, highest = totals[0] - most, totals[-1] - least
    for bit, amount in amounts.items():
        if lowest <= amount <= highest and mask >> bit & 1:
            yield bit, remainder(totals, amount, least, most) or None


def remainder(totals: range, amount: int, least: int, most: int) -> range:
    """What is left of the totals after an amount, within the bounds of the terms to come."""
    start, stop = totals.start - amount, totals.stop - amount
    if totals.step == 1:  # the usual case, which is worth a quicker way
        return range(max(start, least), min(stop, most + 1))
    return clipped(range(start, stop, totals.step), least, most)


class Unused(Memory):
    """Variables that must differ remember the values that are still free for the unread ones."""

    def __init__(self, masks: Masks) -> None:
        super().__init__(masks)
        self.start = self._values = _unions(masks, range(len(masks)))[0]

    def readers(self, order: Sequence[int]) -> Iterator[Reader]:
        for read, values in enumerate(_unions(self.masks, order)[1:], 1):
            yield partial(_use, values, len(order) - read)

    def groups(self) -> Iterable[Group]:
        values = self._values.bit_count()
        return self._one_group(min(values, len(self.masks) * log2(values + 1) / 2))

    def size(self, state: Any) -> int:
        return 1 + self._values.bit_length() // 256


def _use(later_values: int, unread: int, free: int, mask: int) -> Moves:
    for bit in bits(mask & free):
        left = free & later_values & ~(1 << bit)
        if left.bit_count() >= unread:
            yield bit, left


class UnusedSets(Memory):
    """If the values must also come from one of some sets, it remembers what is free in each."""

    def __init__(self, sets: Masks, masks: Masks) -> None:
        super().__init__(masks)
        self._unused = Unused(masks)
        self.start = frozenset(sets) or None

    def readers(self, order: Sequence[int]) -> Iterator[Reader]:
        return (partial(_use_in_each, read) for read in self._unused.readers(order))

    def groups(self) -> Iterable[Group]:
        return self._unused.groups()

    def size(self, state: Any) -> int:
        return 4 * len(state)


def _use_in_each(read: Reader, sets: Iterable[int], mask: int) -> Moves:
    by_value: dict[int, set[int]] = {}
    for free in sets:
        for bit, left in read(free, mask):
            by_value.setdefault(bit, set()).add(left)
    return ((bit, frozenset(each)) for bit, each in by_value.items())


def _unions(masks: Masks, order: Sequence[int]) -> list[int]:
    """For each number of variables read, the values that the unread ones have between them."""
    return [*accumulate((masks[place] for place in reversed(order)), or_, initial=0)][::-1]
