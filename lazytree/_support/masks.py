"""Sets of small numbers, as the bits of an integer."""

import re
from collections.abc import Collection, Iterator


def bits(mask: int) -> Iterator[int]:
    """The numbers of the bits that are set, from the lowest."""
    if mask.bit_length() > 1024:  # where each step of the loop below would take its whole length
        yield from (match.start() for match in re.finditer("1", bin(mask)[:1:-1]))
        return
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def mask_of(numbers: Collection[int]) -> int:
    """The mask with these bits set. Unlike a sum of powers of two, it takes linear time."""
    octets = bytearray(max(numbers, default=0) // 8 + 1)
    for number in numbers:
        octets[number // 8] |= 1 << number % 8
    return int.from_bytes(octets, "little")
