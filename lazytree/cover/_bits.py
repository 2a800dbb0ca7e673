"""A state as one immutable `int`, for small problems.

Each primary item owns a field, with a bit for each of its live options, under a guard bit
that is set while the item is open. Choosing an option is one `&`. A subtraction borrows from
the guards of exactly the empty fields, so a few of them find every empty and every forced
item at once. A covered item's field is all zeros, so the bits say what is left and no more.
"""

from collections.abc import Hashable, Sequence
from functools import cache
from typing import TypeAlias

from lazytree.cover._matrix import Matrix

State: TypeAlias = tuple[int, tuple[int, ...]] | None  # bits and chosen options; None is dead

MAX_ENTRIES = 20_000  # the masks take up to the square of this, in bits
MAX_FIELD = 1000  # options of one item, each of which costs a pass over all the bits


class Bits:
    """The tables of one problem, and the functions on its states."""

    def __init__(self, matrix: Matrix) -> None:
        self.owner: list[int] = []  # the option of each bit, or -1 for a guard
        self.guard: list[int] = []  # the guard bit of each primary item
        self.places: list[list[int]] = [[] for _ in matrix.options]  # the bits of each option
        for options in matrix.options_of[: matrix.primary]:
            for option in options:
                self.places[option].append(len(self.owner))
                self.owner.append(option)
            self.guard.append(len(self.owner))
            self.owner.append(-1)
        self.full = (1 << len(self.owner)) - 1
        self.guards = sum(1 << bit for bit in self.guard)
        self.ones = (self.guards << 1 | 1) & self.full  # the lowest bit of each field
        self.branchable = sum(1 << bit for bit in self.guard[: matrix.branchable])
        self.masks: list[int | None] = [None] * len(matrix.options)
        self.options, self.options_of = matrix.options, matrix.options_of
        self.colors = matrix.colors
        self.barred = cache(self._barred)

    def _barred(self, item: int, color: int | None) -> int:
        """The bits that go when an item is covered in a colour, or without one."""
        bits = 1 << self.guard[item] if item < len(self.guard) else 0
        for option in self.options_of[item]:
            if color is None or self.colors.get((option, item)) != color:
                for bit in self.places[option]:
                    bits |= 1 << bit
        return bits

    def mask(self, option: int) -> int:
        """The bits that survive an option."""
        mask = self.full
        for item in self.options[option]:
            mask &= ~self.barred(item, self.colors.get((option, item)))
        self.masks[option] = mask
        return mask

    def root(self, givens: Sequence[int]) -> State:
        bits = self.full
        for option in givens:
            if not bits >> self.places[option][0] & 1:
                return None
            bits &= self.masks[option] or self.mask(option)
        if bits & self.branchable:  # the root is propagated only if it has nothing to branch on
            return bits, tuple(givens)
        return self.propagate(bits, [*givens])

    def child(self, state: State, option: int) -> State:
        assert state is not None
        bits, chosen = state
        return self.propagate(bits & (self.masks[option] or self.mask(option)), [*chosen, option])

    def propagate(self, bits: int, chosen: list[int]) -> State:
        """Choose every option that is the last of some item, until there is none."""
        guards, ones, owner, masks = self.guards, self.ones, self.owner, self.masks
        while True:
            borrowed = (bits | guards) - ones
            unmet = bits & guards
            if borrowed & unmet != unmet:  # an open item has lost its guard, so it has no option
                return None
            second = (bits & borrowed | guards) - ones  # again, without each field's lowest bit
            forced = unmet ^ (unmet & second)
            if not forced:
                return bits, tuple(chosen)
            while forced:
                guard = forced.bit_length() - 1
                below_guard = bits & ((1 << guard) - 1)
                bit = below_guard.bit_length() - 1
                option = owner[bit]
                if bit < 0 or option < 0:  # the field has been emptied since
                    return None
                chosen.append(option)
                bits &= masks[option] or self.mask(option)
                forced &= bits

    def branches(self, state: State) -> list[int]:
        """The options of the first open item that has fewest.

        Each round takes one bit from every field, until some field is found to be empty.
        """
        assert state is not None
        rest = bits = state[0]
        if not (candidates := bits & self.branchable):
            return []
        size = 0
        while True:
            borrowed = (rest | self.guards) - self.ones
            if emptied := candidates ^ (candidates & borrowed):
                break
            rest &= borrowed
            size += 1
        first_guard = emptied & -emptied
        bits &= first_guard - 1  # the highest bits that are left are this item's options
        options = []
        for _ in range(size):
            bit = bits.bit_length() - 1
            options.append(self.owner[bit])
            bits ^= 1 << bit
        return options[::-1]

    def solved(self, state: State) -> bool:
        assert state is not None
        return not state[0] & self.guards

    def chosen(self, state: State) -> Sequence[int]:
        assert state is not None
        return state[1]

    def left(self, state: State) -> Hashable:
        assert state is not None
        return state[0]
