"""How the states of the open constraints are packed into the key of a diagram's node."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeAlias

from lazytree.csp._counting._memory import after_value
from lazytree.csp._counting._parts import Rule
from lazytree.csp._pausing import Pacer
from lazytree.space._attempt import ROUND, Work

# For each value that is allowed, what it adds to a key in place of the bits that were read.
Puts: TypeAlias = dict[int, int]

_SLOT_BITS = 24  # more states than these can number do not fit in an attempt's room
_STATE, _ITEM, _MOVE = 200, 40, 120  # rough sizes in bytes


class Slots:
    """Hands out the bits of a key, and takes them back, so that keys stay short."""

    def __init__(self) -> None:
        self.bits = 0  # that a key may have in use
        self._free: dict[int, list[int]] = {}  # the shifts of free fields, by their width

    def take(self, width: int) -> int:
        if free := self._free.get(width):
            return free.pop()
        self.bits += width
        return self.bits - width

    def give_back(self, width: int, shift: int) -> None:
        self._free.setdefault(width, []).append(shift)


class Field:
    """An open constraint. In each layer it numbers its states, and a key holds the number."""

    bits: int  # those of a key that the present layer reads
    known: dict[int, Puts]  # the moves from each pattern of these bits that has been met

    def __init__(self, rule: Rule, order: Sequence[int], slots: Slots, width: int) -> None:
        self._memory, self._readers = rule.memory, rule.memory.readers(order)
        self._unread, self._decided = len(rule.undecided), order[: -len(rule.undecided)]
        self._slots, self._width, self._shift = slots, width, slots.take(width)
        self._numbers: dict[Hashable, int] = {}  # of the states below the present layer
        self.bytes = 0

    def open(self) -> Work[int | None]:
        """Read the decided variables. Return the first state's bits, or None if it cannot hold."""
        memory, state = self._memory, self._memory.start
        yield 8 + len(memory.masks)
        for place in self._decided:
            if state is not None:
                yield ROUND if memory.calls_back else 4 + memory.size(state)
                bit = memory.masks[place].bit_length() - 1
                state = after_value(next(self._readers), state, bit)
        return None if state is None else self._number(state) << self._shift

    def begin_layer(self, mask: int) -> None:
        self._read: Any = next(self._readers)
        self._mask, self._unread = mask, self._unread - 1
        self._states, self._numbers, self.known = list(self._numbers), {}, {}
        self.bits, self.bytes = self._bits_read() << self._shift, 0

    def end_layer(self) -> None:
        self._states, self.known = [], {}
        if not self._unread:
            self._slots.give_back(self._width, self._shift)

    def learn(self, read: int) -> Work[Puts]:
        """Work out the moves from one pattern of its bits, and add them to `known`."""
        state, puts = self._state(read >> self._shift), {}
        pacer = Pacer() if self._memory.calls_back else None
        for bit, after in self._read(state, self._mask):
            if pacer and pacer.due():
                yield ROUND
            if after is not None:
                # After its last variable, a constraint has nothing left to remember.
                puts[bit] = self._number(after) << self._shift if self._unread else 0
        self.known[read] = puts
        self.bytes += _STATE + (_MOVE + self._shift // 8) * len(puts)
        yield 2 + self._memory.size(state) + 2 * len(puts) + self._mask.bit_count() // 16
        return puts

    def _bits_read(self) -> int:
        return (1 << self._width) - 1

    def _state(self, number: int) -> Hashable:
        return self._states[number]

    def _number(self, state: Any) -> int:
        if (number := self._numbers.get(state)) is None:
            self._numbers[state] = number = len(self._numbers)
            self.bytes += _STATE + _ITEM * self._memory.size(state)
        return number


class _PackedField(Field):
    """Its states are integers already, and each layer reads only a few of their bits."""

    def _bits_read(self) -> int:
        return int(self._read.bits)

    def _state(self, number: int) -> Hashable:
        return number

    def _number(self, state: Any) -> int:
        return int(state)


def field_of(rule: Rule, position: dict[int, int], slots: Slots) -> Field:
    """`position` has the layer of each undecided variable. The decided ones are read first."""
    places = range(len(rule.scope))
    order = sorted(places, key=lambda place: position.get(rule.scope[place], -1))
    if width := rule.memory.packed_bits(order):
        return _PackedField(rule, order, slots, width)
    return Field(rule, order, slots, _SLOT_BITS)
