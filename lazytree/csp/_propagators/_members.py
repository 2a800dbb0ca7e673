"""What the filters share that ask only whether each variable has one certain value."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final

from lazytree._support.ranges import clipped
from lazytree.csp._cnf._literals import Literal, Literals
from lazytree.csp._propagators._base import Filter, Masks, Scope

# A variable is OUT if it has lost the value, IN if it has nothing else left, and otherwise OPEN.
OUT: Final = 0
OPEN: Final = 1
IN: Final = 2


@dataclass(eq=False)
class MemberFilter(Filter):
    """A filter on the set of those variables that have the value, which are its members."""

    wanted: Masks  # for each variable, the mask of the value

    def narrow(self, masks: Masks) -> Masks | None:
        before = [
            IN if mask == value else OPEN if mask & value else OUT
            for mask, value in zip(masks, self.wanted, strict=True)
        ]
        state = before.copy()
        if not self.decide(state):
            return None
        if state == before:
            return masks
        return [
            mask if now == OPEN else value if now == IN else mask & ~value
            for mask, value, now in zip(masks, self.wanted, state, strict=True)
        ]

    def decide(self, state: list[int]) -> bool:
        """Make OPEN variables IN or OUT, in place. False if the constraint cannot hold."""
        raise NotImplementedError

    def memberships(self, literals: Literals, scope: Scope) -> list[Literal]:
        """For each variable, the literal which says that it is a member."""
        return literals.each_within(scope, tuple(self.wanted))

    def numbers(self) -> Iterable[int]:
        return (value.bit_length() - 1 for value in self.wanted)


def sizes_left(sizes: range, state: Sequence[int]) -> range:
    """Those of the sizes that the set of members can still have."""
    return clipped(sizes, state.count(IN), len(state) - state.count(OUT))


def size_numbers(sizes: range) -> tuple[int, int, int]:
    """For C: the first, the last and the step of some sizes, which are rising."""
    return sizes[0], sizes[-1], sizes.step if len(sizes) > 1 else 1


def decide_all(state: list[int], verdict: int) -> None:
    state[:] = [verdict if each == OPEN else each for each in state]


def put_out(state: list[int], places: Iterable[int]) -> bool:
    """False if one of them is a member."""
    for place in places:
        if state[place] == IN:
            return False
        state[place] = OUT
    return True
