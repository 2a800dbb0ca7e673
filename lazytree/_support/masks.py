"""Sets of small numbers, as the bits of an integer."""

import re
from collections.abc import Iterator


def bits(mask: int) -> Iterator[int]:
    """The numbers of the bits that are set, from the lowest."""
    if mask.bit_length() > 1024:  # where each step of the loop below would take its whole length
        yield from (match.start() for match in re.finditer("1", bin(mask)[:1:-1]))
        return
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1
