"""A filter takes the masks of its variables, and gives them narrowed, or None if it fails.

Every filter is monotone: given fewer values, it never ends up leaving more. So the fixpoint of
many filters does not depend on the order in which they run, and C, which has its own order, gives
the same tree. Every filter is also exact once all its variables are decided.
"""

import sys
from array import array
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple, TypeAlias

from lazytree.csp._cnf._literals import BREAK, Clauses, Incomplete, Literals
from lazytree.csp._pausing import Pausing, result_of

Scope: TypeAlias = tuple[int, ...]  # variables, by number
Masks: TypeAlias = Sequence[int]
Arc: TypeAlias = Mapping[int, int]  # from a mask of one variable to what it supports of another
Packed: TypeAlias = tuple[int, bytes, int, bytes, object]

_NOGOODS = 32  # for each value, as a guess
MAX_WIDENED = 64  # variables, and values of each, for which a shorter nogood is looked for


class Filter:
    kind: ClassVar[int]  # its row in the table of csp_kinds.h; checkpoints hold this number too
    idempotent: bool = True  # one call reaches its own fixpoint

    def narrow(self, masks: Masks) -> Masks | None:
        raise NotImplementedError

    def arcs(self) -> tuple[Arc, Arc] | None:
        """Both directions of a binary filter that is a mere look-up."""
        return None

    def clauses(self, literals: Literals, scope: Scope) -> Clauses:
        """What it says, for a SAT solver. If that is not all of it, this ends in `Incomplete`."""
        raise Incomplete

    def cuts(self, literals: Literals, scope: Scope, masks: Masks) -> Clauses:
        """Clauses that rule out a full assignment which meets its `clauses`, and still breaks it.

        This one is a nogood, which leaves out each variable that has no part in the failure.
        While it looks for those it yields `BREAK`, so that a timeout reaches a user's slow code.
        """
        if self.narrow(masks) is not None:
            return
        nogood = list(masks)
        for i, variable in enumerate(scope if len(scope) <= MAX_WIDENED else ()):
            wider = [*nogood[:i], literals.masks[variable], *nogood[i + 1 :]]
            if wider[i].bit_count() <= MAX_WIDENED and self.narrow(wider) is None:
                nogood = wider
            yield BREAK
        yield [-literal for literal in map(literals.within, scope, nogood)]

    def clause_estimate(self, sizes: Sequence[int]) -> int:
        """Roughly how many clauses it has, if its variables have so many values.

        One that has only nogoods to offer needs a great many of those.
        """
        return _NOGOODS * sum(sizes)

    def numbers(self) -> Iterable[int]:
        """All that defines it, but for its masks."""
        return ()

    def masks(self) -> Iterable[int]:
        return ()

    def attachment(self) -> object:
        """A Python object that its twin in C needs, such as a function to call."""
        return None

    def magnitude(self) -> int:
        """A bound on the numbers that it may compute."""
        return 0

    @cached_property
    def packed(self) -> Packed:
        """For C: the kind, the numbers, the words in a mask, the masks, and the attachment."""
        if self.magnitude() >= 2**60:
            raise OverflowError
        masks, numbers = list(self.masks()), array("q", self.numbers()).tobytes()
        words = (max(masks, default=0).bit_length() + 63) // 64 or 1
        return self.kind, numbers, words, pack(masks, words), self.attachment()


class SlowFilter(Filter):
    """A filter that may call a user's function many times over, and so has to be able to pause."""

    def narrowing(self, masks: Masks) -> Pausing[Masks | None]:
        raise NotImplementedError

    def narrow(self, masks: Masks) -> Masks | None:
        return result_of(self.narrowing(masks))


class Propagator(NamedTuple):
    scope: Scope
    filter: Filter


def pack(masks: Masks, words: int) -> bytes:
    if words == 1:
        return array("Q", masks).tobytes()
    packed = array("Q", b"".join([mask.to_bytes(8 * words, "little") for mask in masks]))
    if sys.byteorder == "big":
        packed.byteswap()
    return packed.tobytes()


def unpack(packed: bytes, words: int) -> list[int]:
    numbers = array("Q", packed)
    if words == 1:
        return numbers.tolist()
    if sys.byteorder == "big":
        numbers.byteswap()
    return [int.from_bytes(numbers[i : i + words], "little") for i in range(0, len(numbers), words)]
