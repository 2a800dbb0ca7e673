"""Seeded chance as a pure function of integers, the same on every machine."""

from random import Random

_MASK = 2**64 - 1


def mix(salt: int, index: int) -> int:
    """64 well-stirred bits: output `index` of the SplitMix64 stream that starts at `salt`."""
    x = (salt + (index + 1) * 0x9E3779B97F4A7C15) & _MASK
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    x = (x ^ x >> 27) * 0x94D049BB133111EB & _MASK
    return x ^ x >> 31


def salt_of(seed: int | None) -> int:
    """The salt for a user's seed; a fresh one for None."""
    return Random(seed).getrandbits(64)
