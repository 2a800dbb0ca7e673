"""The symbols in which a grid is written, unless its user gives others."""

from functools import cache
from string import ascii_uppercase, digits
from typing import TypeAlias

Symbols: TypeAlias = tuple[str, ...]  # value v is written symbols[v - 1]


@cache
def numbers(side: int, first: int = 1) -> Symbols:
    return tuple(map(str, range(first, first + side)))


@cache
def usual(side: int) -> Symbols:
    """1-9 and then letters, while there are enough that are not X."""
    return tuple((digits + ascii_uppercase)[1 : side + 1]) if side < 33 else numbers(side)


DIGITS = usual(9)
