"""A state as a version of one mutable table, for problems of any size.

The table counts each item's live options. A change is an option that was discarded, or
`~item` for an item that was covered.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from lazytree._support.versions import Store, Version
from lazytree.cover._matrix import Matrix

CLOSED = 1 << 29  # added to the size of an item that is covered
LONG_LIST = 64  # options of one item, from which a pass over them all is avoided
_MANY, _COVERED = 254, 255  # in `size_bytes`: so many options or more, and a covered item


@dataclass(slots=True)
class State:
    version: Version
    options: list[int]  # chosen since the parent
    parent: "State | None"
    pair: int | None  # the item to branch on, if looking ahead found one
    covered: tuple[int, int] | None = None  # see `left`
    # Once a long branch's options have been discarded: that version, and its scarce items.
    discarded: tuple[Version, list[int]] | None = None


class Counts(Store):
    """The table, which is moved to a state's version before that state is used."""

    def __init__(self, matrix: Matrix) -> None:
        super().__init__()
        self.matrix, self.options, self.options_of = matrix, matrix.options, matrix.options_of
        self.sizes = [len(options) for options in self.options_of]
        self.alive = bytearray([1]) * len(self.options)
        # The sizes again, as bytes, where the smallest can be found at the speed of C.
        self.size_bytes = bytearray(min(size, _MANY) for size in self.sizes)
        self.trail: list[int] = []  # changes since the last commit
        self.picked: list[int] = []  # options chosen since then
        self.scarce: list[int] = []  # items down to one option or none
        self.recent: dict[int, list[int]] = {}  # a long item's live options, when last asked
        self.all_covered = bytes([_COVERED]) * matrix.primary

    def root(self, givens: Sequence[int]) -> State | None:
        for option in givens:
            if not self.alive[option]:
                return None
            self.choose(option)
        if all(size >= CLOSED for size in self.sizes[: self.matrix.branchable]):
            return self.propagated(None)
        return self.state(None, None)

    def child(self, state: State, option: int) -> State | None:
        if state.discarded:
            self.checkout(state.discarded[0])
            self.scarce += state.discarded[1]
        else:
            self.checkout(state.version)
        self.choose(option)
        return self.propagated(state)

    def propagated(self, parent: State | None) -> State | None:
        """The state that inference makes of the latest choice, or None if that fails."""
        if parent is None or parent.parent is None:  # the root was not propagated
            self.scarce = [item for item in range(self.matrix.primary) if self.sizes[item] < 2]
        alive, pair = self.infer()
        if alive:
            return self.state(parent, pair)
        self.rewind(0, 0)
        return None

    def infer(self) -> tuple[bool, int | None]:
        """Whether a solution is still possible, and the item to branch on if that is known."""
        return self.propagate(), None

    def state(self, parent: State | None, pair: int | None) -> State:
        """Commit the changes so far as a new state."""
        state = State(self.commit(self.trail), self.picked, parent, pair)
        self.follow(self.trail)
        self.trail, self.picked, self.scarce = [], [], []
        return state

    def branches(self, state: State) -> list[int]:
        self.checkout(state.version)
        among = self.matrix.branchable
        for size in range(_MANY):
            if (item := self.size_bytes.find(size, 0, among)) >= 0:
                break
        else:
            item = min(range(among), key=self.sizes.__getitem__)
        options = self.live(item)
        if len(options) >= LONG_LIST and not state.discarded:  # once, rather than in every child
            self.discard(options)
            scarce = [item for item in self.scarce if item < self.matrix.primary]
            state.discarded = self.state(state, None).version, scarce
        return options

    def solved(self, state: State) -> bool:
        self.checkout(state.version)
        return self.size_bytes.startswith(self.all_covered)

    def chosen(self, state: State | None) -> Sequence[int]:
        chosen: list[int] = []
        while state is not None:
            chosen += state.options
            state = state.parent
        return chosen

    def left(self, state: State) -> tuple[int, int]:
        """The first item that is left, and from there a bit for each item or colour that is used.

        This stays short where a search works its way along the items, as on a long board.
        """
        if state.covered is None:
            first, bits = self.left(state.parent) if state.parent else (0, 0)
            for option in state.options:
                for item in self.options[option]:
                    number = self.matrix.color_numbers.get((option, item), item)
                    bits |= 1 << (number - first)
            lowest_zero = ~bits & (bits + 1)
            run = lowest_zero.bit_length() - 1
            state.covered = first + run, bits >> run
        return state.covered

    def live(self, item: int) -> list[int]:
        """The options of an item that have not been discarded."""
        alive, options = self.alive, self.options_of[item]
        if len(options) < LONG_LIST:
            return [option for option in options if alive[option]]
        # Siblings often ask for the same few, and should not each scan the discarded ones.
        if not (size := self.sizes[item] % CLOSED):
            return []
        live = [option for option in self.recent.get(item, ()) if alive[option]]
        if len(live) < size:
            live = [option for option in options if alive[option]]
        self.recent[item] = live
        return live

    def choose(self, option: int) -> None:
        sizes, colors = self.sizes, self.matrix.colors
        self.picked.append(option)
        for item in self.options[option]:
            if sizes[item] < CLOSED:
                sizes[item] += CLOSED
                self.trail.append(~item)
                rivals = self.live(item)
                if colors and (color := colors.get((option, item))):
                    rivals = [rival for rival in rivals if colors.get((rival, item)) != color]
                self.discard(rivals)

    def discard(self, options: list[int]) -> None:
        sizes, alive, items_of, scarce = self.sizes, self.alive, self.options, self.scarce
        self.trail += options
        for option in options:
            alive[option] = 0
            for item in items_of[option]:
                sizes[item] = size = sizes[item] - 1
                if size < 2:
                    scarce.append(item)

    def propagate(self) -> bool:
        """Choose every option that is the last of some item; False if an item has none."""
        sizes, primary = self.sizes, self.matrix.primary
        while self.scarce:
            item = self.scarce.pop()
            if item < primary and sizes[item] < 2:
                if not sizes[item]:
                    return False
                self.choose(self.live(item)[0])
        return True

    def rewind(self, trail: int, picked: int) -> None:
        """Take back the uncommitted changes past these two lengths."""
        self.shift(self.trail[trail:], 1)
        del self.trail[trail:], self.picked[picked:], self.scarce[:]

    def shift(self, changes: list[int], step: int) -> None:
        """Undo the changes if `step` is 1, and redo them if it is -1."""
        sizes, alive, items_of = self.sizes, self.alive, self.options
        for change in changes:
            if change < 0:
                sizes[~change] -= step * CLOSED
            else:
                alive[change] += step
                for item in items_of[change]:
                    sizes[item] += step

    def follow(self, changes: list[int]) -> None:
        """Bring `size_bytes` up to date for the items that these changes touched."""
        sizes, size_bytes, touched = self.sizes, self.size_bytes, set[int]()
        for change in changes:
            touched.update(self.options[change] if change >= 0 else [~change])
        for item in touched:
            size = sizes[item]
            size_bytes[item] = _COVERED if size >= CLOSED else min(size, _MANY)

    def undo(self, changes: list[int]) -> None:
        self.shift(changes, 1)
        self.follow(changes)

    def redo(self, changes: list[int]) -> None:
        self.shift(changes, -1)
        self.follow(changes)
