"""Which memory each kind of filter has. One that is not listed remembers its values."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import eq
from typing import Any, Final

from lazytree.csp._counting._graphs import Components, Mates
from lazytree.csp._counting._memory import Group, Memory, Moves, Reader, Renamed, Values, unchanged
from lazytree.csp._counting._numbers import Remainder, Unused, UnusedSets
from lazytree.csp._counting._tables import Partners, RowsLeft, Segments
from lazytree.csp._propagators._base import Filter, Masks
from lazytree.csp._propagators._binary import BinaryTable
from lazytree.csp._propagators._bounds import Bounds
from lazytree.csp._propagators._conditional import Conditional
from lazytree.csp._propagators._cycle import Cycle
from lazytree.csp._propagators._diagram import Diagram
from lazytree.csp._propagators._different import Different
from lazytree.csp._propagators._piece import Piece
from lazytree.csp._propagators._rows import Rows
from lazytree.csp._propagators._sets import Sets
from lazytree.csp._propagators._tally import Tally


def memory_of(rule: Filter, masks: Masks) -> Memory:
    make = _MEMORIES.get(type(rule), Values) if masks else Values
    return make(rule, masks)


def _of_sum(rule: Bounds, masks: Masks) -> Memory:
    terms = [partial(_weighted, *pair) for pair in zip(rule.weights, rule.values, strict=True)]
    ends = [
        (term((mask & -mask).bit_length() - 1), term(mask.bit_length() - 1))
        for term, mask in zip(terms, masks, strict=True)
    ]
    return Remainder(rule.totals, terms, ends, masks)


def _weighted(weight: int, values: Sequence[int], bit: int) -> int:
    return weight * values[bit]


def _of_count(rule: Tally, masks: Masks) -> Memory:
    terms = [partial(eq, wanted.bit_length() - 1) for wanted in rule.wanted]
    ends = [
        (int(mask == wanted), int(mask & wanted != 0))
        for wanted, mask in zip(rule.wanted, masks, strict=True)
    ]
    return Remainder(rule.sizes, terms, ends, masks)


_BROKEN: Final = "broken"  # the constraint has failed, so the condition must not hold
_WAIVED: Final = "waived"  # the condition does not hold


class Supposing(Memory):
    """A condition on the first variable remembers what its constraint does, while that matters."""

    def __init__(self, rule: Conditional, masks: Masks) -> None:
        super().__init__(masks)
        inner = memory_of(rule.inner, [masks[place] for place in rule.places])
        self._inner, self._value = Renamed(inner, rule.places, masks), rule.value
        # The inner state is in a tuple, since it may itself be that of a condition.
        self.start = _BROKEN if inner.start is None else (inner.start,)
        self.calls_back = inner.calls_back

    def readers(self, order: Sequence[int]) -> Iterator[Reader]:
        read_under = _before_condition
        for place, read in zip(order, self._inner.readers(order), strict=True):
            if place == 0:
                yield partial(_condition, self._value, read)
                read_under = _after_condition
            else:
                yield partial(read_under, read)

    def groups(self) -> Iterable[Group]:
        return [*self._inner.groups(), *self._one_group(1)]

    def size(self, state: Any) -> int:
        return 1 if state in (_BROKEN, _WAIVED) else 2 + self._inner.size(state[0])


def _before_condition(read: Reader, state: Any, mask: int) -> Moves:
    if state is not _BROKEN:
        for bit, after in read(state[0], mask):
            mask ^= 1 << bit
            yield bit, _BROKEN if after is None else (after,)
    yield from unchanged(_BROKEN, mask)


def _condition(value: int, read: Reader, state: Any, mask: int) -> Moves:
    yield from unchanged(_WAIVED, mask & ~value)
    if mask & value and state is not _BROKEN:
        yield from _after_condition(read, state, value)


def _after_condition(read: Reader, state: Any, mask: int) -> Moves:
    if state is _WAIVED:
        return unchanged(state, mask)
    return ((bit, None if after is None else (after,)) for bit, after in read(state[0], mask))


_MEMORIES: dict[type[Filter], Callable[[Any, Masks], Memory]] = {
    BinaryTable: lambda rule, masks: Partners(rule.arcs(), masks),
    Bounds: _of_sum,
    Conditional: Supposing,
    Cycle: lambda rule, masks: Mates(rule.ends, rule.wanted, masks),
    Diagram: lambda rule, masks: Segments(rule.layers, masks),
    Different: lambda rule, masks: Unused(masks),
    Piece: lambda rule, masks: Components(rule.graph, rule.sizes, rule.wanted, masks),
    Rows: lambda rule, masks: RowsLeft(rule.rows, masks),
    Sets: lambda rule, masks: UnusedSets(rule.sets, masks),
    Tally: _of_count,
}
