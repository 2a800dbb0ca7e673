"""The propagators. Each takes its variables' masks, and gives them narrowed, or None if it fails.

Each is monotone: given less, it never leaves more. So the order in which they run does not change
where they come to rest, and C, which has its own order, gives the same tree. Each also comes to
rest by itself, and is exact once all its variables are decided.
"""

import sys
from array import array
from collections.abc import Generator, Iterable, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple, TypeAlias, TypeVar

from lazytree._core.walk import Event

Scope: TypeAlias = tuple[int, ...]  # variables, by number
Masks: TypeAlias = Sequence[int]
Packed: TypeAlias = tuple[int, bytes, int, bytes, object]


class Filter:
    kind: ClassVar[int]  # as in csp.h

    def narrow(self, masks: Masks) -> Masks | None:
        raise NotImplementedError

    def numbers(self) -> Iterable[int]:
        """All that defines it, but for its masks."""
        return ()

    def masks(self) -> Iterable[int]:
        return ()

    def magnitude(self) -> int:
        """Of the largest number that it may compute."""
        return 0

    @cached_property
    def packed(self) -> Packed:
        """For C: the kind, the numbers, the words in a mask, the masks, and any function."""
        if self.magnitude() >= 2**60:
            raise OverflowError
        masks, numbers = list(self.masks()), array("q", self.numbers()).tobytes()
        words = (max(masks, default=0).bit_length() + 63) // 64 or 1
        return self.kind, numbers, words, pack(masks, words), getattr(self, "holds", None)


def pack(masks: Masks, words: int) -> bytes:
    if words == 1:
        return array("Q", masks).tobytes()
    packed = array("Q", b"".join([mask.to_bytes(8 * words, "little") for mask in masks]))
    if sys.byteorder == "big":
        packed.byteswap()
    return packed.tobytes()


T = TypeVar("T")


Pausing: TypeAlias = Generator[Event, None, T]


class Propagator(NamedTuple):
    scope: Scope
    filter: Filter
