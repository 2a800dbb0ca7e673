"""Clues outside the grid. Their cells are given from the clue inwards."""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, TypeAlias

from more_itertools import powerset

from lazytree.csp import Automaton, Constraint, Predicate
from lazytree.csp._interface import Pure
from lazytree.sudoku.rules._base import Board, Claim, OnCells, clue_claims, every_cell, in_line
from lazytree.sudoku.rules._marks import Mark, clue, outside

State: TypeAlias = tuple[int, ...]
_BEFORE, _DONE = (), (0,)
_SMALL, _LARGE = 12, 16  # above each of these sides, an automaton would have too many states


class _Clue(OnCells):
    _in_full: ClassVar[str]  # what it asks of {cells} that no clue outside the grid could mean

    def _looks_usual(self, board: Board) -> bool:
        return in_line(self.cells) and outside(self.cells, board.side) is not None

    def _claims(self, board: Board) -> Iterable[Claim]:
        return clue_claims(self, board)

    def _sentences(self, board: Board, clear: bool) -> Iterator[str]:
        fields = vars(self) | {"cells": every_cell(self.cells), "side": board.side}
        yield (self._says if clear else self._in_full).format_map(fields)


@dataclass(frozen=True)
class Sandwich(_Clue):
    """The cells between the lowest and the highest value add up to the total."""

    total: int

    name, _noun, _fewest = "sandwich", "the sandwich of {total}", 2
    _says = (
        "A plain number outside the grid is a sandwich: the sum of the digits between the 1 and "
        "the {side} in its row or column."
    )
    _in_full = "Along {cells}, the digits between the 1 and the {side} add up to {total}."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        differ = in_line(self.cells)
        if differ and board.side <= _SMALL:
            step = Pure(_small_sandwich, board.side, self.total)
        else:
            step = Pure(_sandwich, board.side, self.total, differ)
        yield Automaton(self.cells, _BEFORE, step, Pure(operator.eq, _DONE))

    def _marks(self, board: Board) -> Iterable[Mark]:
        return clue(self.cells, board.side, str(self.total))


@dataclass(frozen=True)
class XSum(_Clue):
    """The first X cells add up to the total, where X is the first cell's value."""

    total: int

    name, _noun = "x_sum", "the X-sum of {total}"
    _says = (
        "A circled number outside the grid is an X-sum: the sum of the first X digits from that "
        "side, where X is the first of them."
    )
    _in_full = "Along {cells}, the first X digits add up to {total}, where X is the first digit."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        cells, side, total = self.cells, board.side, self.total
        step = Pure(_x_sum, side, total, in_line(cells))
        if side <= _LARGE:
            yield Automaton(cells, _BEFORE, step, Pure(operator.eq, _DONE))
        else:
            sizes = tuple([x for x in range(1, min(side, len(cells)) + 1) if step(_BEFORE, x)])
            yield Predicate(cells[:1], Pure(operator.contains, sizes))
            yield from (Predicate(cells[:x], Pure(_adds_up_if_x, total)) for x in sizes)

    def _marks(self, board: Board) -> Iterable[Mark]:
        return clue(self.cells, board.side, str(self.total), "round")


@dataclass(frozen=True)
class Skyscraper(_Clue):
    """`seen` of the cells are higher than all before them."""

    seen: int

    name, _noun = "skyscraper", "the skyscraper clue {seen}"
    _says = (
        "A boxed number outside the grid counts skyscrapers: the digits that, seen from that "
        "side, are higher than all before them."
    )
    _in_full = "Along {cells}, exactly {seen} of the digits are higher than all before them."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        step = Pure(_skyscraper, self.seen, in_line(self.cells))
        yield Automaton(self.cells, (0, 0, 0), step, Pure(_all_seen, self.seen))

    def _marks(self, board: Board) -> Iterable[Mark]:
        return clue(self.cells, board.side, str(self.seen), "square")


# These are the transitions of the automata. `differ` says that the cells are in one row or column,
# so that no value repeats. The automaton then refuses more, and so prunes more.


def _sandwich(side: int, total: int, differ: bool, state: State, value: int) -> State | None:
    """Within the sandwich, a state is the crust that opened it, and the filling's sum so far.

    The crusts are the lowest and the highest value. If values differ, either will do, and is 0.
    """
    crust = value in (1, side)
    if state == _DONE:
        return None if crust else _DONE
    if state == _BEFORE:
        return (0 if differ else value, 0) if crust else _BEFORE
    opened, so_far = state
    if crust:
        return _DONE if so_far == total and value != opened else None
    return (opened, so_far + value) if so_far + value <= total else None


def _small_sandwich(side: int, total: int, state: State, value: int) -> State | None:
    """The same for different values, if few enough that a state can list the filling."""
    crust = value in (1, side)
    if state == _DONE:
        return None if crust else _DONE
    if state == _BEFORE:
        return (value,) if crust else _BEFORE
    opened, *filling = state
    if crust:
        return _DONE if sum(filling) == total and value != opened else None
    filling = sorted([*filling, value])
    return (opened, *filling) if tuple(filling) in _partial_fillings(side, total) else None


@lru_cache(maxsize=8)
def _partial_fillings(side: int, total: int) -> set[State]:
    fillings = (values for values in powerset(range(2, side)) if sum(values) == total)
    return {part for filling in fillings for part in powerset(filling)}


def _x_sum(side: int, total: int, differ: bool, state: State, value: int) -> State | None:
    """A state is the first value, and how many cells and how much of the total are left."""
    if state == _DONE:
        return _DONE
    first, size, rest = state or (value, value, total)
    if differ and state and value == first:
        return None
    size, rest = size - 1, rest - value
    least = size * (size + 1) // 2 if differ else size
    if not (least <= rest <= size * (side + 1) - least):
        return None
    return (first, size, rest) if size else _DONE


def _adds_up_if_x(total: int, *values: int) -> bool:
    return values[0] != len(values) or sum(values) == total


def _skyscraper(wanted: int, differ: bool, state: State, value: int) -> State | None:
    """A state is the highest value, how many were seen and, if values differ, the cells read."""
    highest, seen, read = state
    if differ:
        read += 1
        if value == highest or max(value, highest) < read:  # too few values for so many cells
            return None
    if value > highest:
        highest, seen = value, seen + 1
    return (highest, seen, read) if seen <= wanted else None


def _all_seen(wanted: int, state: State) -> bool:
    _, seen, _ = state
    return seen == wanted
