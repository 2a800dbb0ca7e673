"""What a constraint must remember while its variables get their values, one at a time.

A memory is an automaton that can read its constraint's variables in any order. Two partial
assignments that leave it in equal states can be completed in the same ways. So the less it
remembers, the more is shared. As in a filter, a variable is a place in the scope, and a value is
a bit.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import log2
from typing import Any, NamedTuple, TypeAlias

from more_itertools import first, take

from lazytree._support.masks import bits
from lazytree.csp._propagators._base import Filter, Masks, Scope, SlowFilter

# Values, each with the state that it leads to. One that breaks the rule has None, or is left out.
Moves: TypeAlias = Iterable[tuple[int, Any]]
# Gives the moves from a state on the values of a mask. The last reader must decide the constraint.
Reader: TypeAlias = Callable[[Any, int], Moves]


@dataclass(frozen=True)
class Local:
    """A reader of states that are integers, which adds to a state what only some `bits` decide.

    So it is run once for each pattern of those bits, and not once for each state.
    """

    read: Reader
    bits: int

    def __call__(self, state: int, mask: int) -> Moves:
        return self.read(state, mask)


class Group(NamedTuple):
    """Variables that are best read close together. This guides the order, and nothing else."""

    members: Scope
    weight: float  # roughly the bits to remember while some of them are read and some are not
    sequence: int = 0  # if they are neighbours in a sequence, best read forwards: its length


class Memory:
    """`masks` are the values that the variables have. A `start` of None means it cannot hold."""

    start: Hashable | None
    calls_back = False  # Does it call a user's function, which may take any time?

    def __init__(self, masks: Masks) -> None:
        self.masks = masks

    def readers(self, order: Sequence[int]) -> Iterator[Reader]:
        """A reader for each variable, given the order in which they will all be read."""
        raise NotImplementedError

    def groups(self) -> Iterable[Group]:
        raise NotImplementedError

    def size(self, state: Any) -> int:
        """The number of items in a state, by which its time and space are reckoned."""
        return 1

    def packed_bits(self, order: Sequence[int]) -> int:
        """If its states are integers and its readers are all `Local`, the bits that they need."""
        return 0

    def _one_group(self, weight: float) -> list[Group]:
        return [Group(tuple(range(len(self.masks))), weight)]


def unchanged(state: Hashable, mask: int) -> Moves:
    """The reader of a variable that does not matter."""
    return ((bit, state) for bit in bits(mask))


class Values(Memory):
    """The memory of any filter: the values that have been read. It shares nothing while open."""

    calls_back = True

    def __init__(self, rule: Filter, masks: Masks) -> None:
        super().__init__(masks)
        self._rule = rule
        self.start = () if masks or rule.narrow(masks) is not None else None

    def readers(self, order: Sequence[int]) -> Iterator[Reader]:
        return (partial(self._read, order) for _ in order)

    def _read(self, order: Sequence[int], before: tuple[int, ...], mask: int) -> Moves:
        # A slow filter would try every value of its last variable, with no pause for the clock.
        waits = isinstance(self._rule, SlowFilter) and len(before) + 1 < len(order)
        masks = list(self.masks)
        for place, bit in zip(order, before, strict=False):
            masks[place] = 1 << bit
        for bit in bits(mask):
            masks[order[len(before)]] = 1 << bit
            may_hold = waits or self._rule.narrow(masks) is not None
            yield bit, (*before, bit) if may_hold else None

    def groups(self) -> Iterable[Group]:
        return self._one_group(sum(log2(mask.bit_count()) for mask in self.masks) / 2)

    def size(self, state: Any) -> int:
        return 4 * len(self.masks)  # a filter looks at every variable, and takes longer than we do


class Renamed(Memory):
    """Another memory, whose variable `i` is our `places[i]`. Ours may occur there any number
    of times."""

    def __init__(self, inner: Memory, places: Scope, masks: Masks) -> None:
        super().__init__(masks)
        self._inner, self._places = inner, places
        self.start, self.calls_back = inner.start, inner.calls_back

    def readers(self, order: Sequence[int]) -> Iterator[Reader]:
        occurrences = defaultdict(list)
        for inner_place, place in enumerate(self._places):
            occurrences[place].append(inner_place)
        readers = self._inner.readers([i for place in order for i in occurrences[place]])
        for place in order:
            own = take(len(occurrences[place]), readers)
            yield own[0] if len(own) == 1 else partial(_in_turn, own)

    def groups(self) -> Iterable[Group]:
        for group in self._inner.groups():
            yield group._replace(members=tuple(self._places[i] for i in group.members))

    def size(self, state: Any) -> int:
        return self._inner.size(state)


def _in_turn(readers: Sequence[Reader], state: Any, mask: int) -> Moves:
    """Give the same value to each of the readers."""
    for bit in bits(mask):
        after = state
        for read in readers:
            if after is not None:
                after = after_value(read, after, bit)
        yield bit, after


def after_value(read: Reader, state: Any, bit: int) -> Any:
    """The state that one value leads to, or None."""
    return first((after for _, after in read(state, 1 << bit)), None)
