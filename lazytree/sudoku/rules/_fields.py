"""Reading the fields of a rule. A reader raises `TypeError` or `ValueError` at a bad value."""

from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

from lazytree.sudoku._geometry import Cell

MAX_CELLS = 2_000  # in one rule; the largest grid has 1,296
MAX_NUMBER = 1_000_000


class Reader(NamedTuple):
    read: Callable[[Any], Any]
    wanted: str


def _whole(value: Any) -> int:
    """7, 7.0 and "7" are all 7."""
    number = value if type(value) is int else float(value)
    if isinstance(value, bool) or not abs(number) <= MAX_NUMBER or number % 1:
        raise ValueError
    return int(number)


def _natural(value: Any) -> int:
    if (number := _whole(value)) < 0:
        raise ValueError
    return number


class _Cells(dict[tuple[Any, ...], Cell]):
    """A cache of checked cells, which halves the time to read a puzzle."""

    def __missing__(self, given: tuple[Any, ...]) -> Cell:
        r, c = map(_whole, given)
        if 0 <= r < 36 and 0 <= c < 36:
            self[r, c] = r, c
        return r, c


_checked_cell = _Cells().__getitem__


def _cells(cells: Any) -> tuple[Cell, ...]:
    given = [*islice(cells, MAX_CELLS + 1)]
    if str in map(type, given):  # "12" more likely means r1c2 than (1, 2)
        raise ValueError
    return tuple(map(_checked_cell, map(tuple, given)))


def _values(values: Any) -> tuple[int, ...]:
    numbers = sorted(map(_whole, islice(values, MAX_CELLS + 1)))
    if isinstance(values, str) or len(numbers) > MAX_CELLS:
        raise ValueError
    return tuple(numbers)


NUMBER = Reader(_natural, f"a whole number from 0 to {MAX_NUMBER:,}")
NUMBER_OR_NONE = Reader(
    lambda value: None if value in (None, "") else _natural(value), NUMBER.wanted
)
CELLS = Reader(_cells, "a list of (row, column)")
SORTED_CELLS = Reader(lambda cells: tuple(sorted(_cells(cells))), CELLS.wanted)
VALUES = Reader(_values, "a list of whole numbers")
ANYTHING = Reader(lambda value: value, "anything")
