"""Rules along a line, whose cells are given in order."""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import dist

from more_itertools import sliding_window

from lazytree.csp import Automaton, Constraint, Predicate, Sum
from lazytree.csp._interface import Combination, Pure
from lazytree.sudoku.rules._base import Board, OnCells
from lazytree.sudoku.rules._marks import GREY, PALE, WHITE, Circle, Label, Line, Mark, towards


class Thermo(OnCells):
    """The values rise strictly from the bulb, which is the first cell."""

    name, _noun = "thermo", "the thermometer"

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        rises = Pure(operator.lt)
        return (Predicate(pair, rises) for pair in pairwise(self.cells))

    def _marks(self, board: Board) -> Iterable[Mark]:
        return [Line(self.cells, PALE, 0.28, directed=True), Circle(self.cells[:1], 0.38, PALE)]


@dataclass(frozen=True)
class Arrow(OnCells):
    """The first `digits` cells, read as a decimal number, are the sum of the rest."""

    digits: int = 1

    name, _noun, _fewest, _repeats = "arrow", "the arrow", 2, True

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        powers = [-(10**power) for power in reversed(range(self.digits))]
        yield Sum(self.cells, 0, powers + [1] * (len(self.cells) - self.digits))

    def _fault(self, board: Board) -> str | None:
        most = min(len(self.cells) - 1, 5)
        fault = f"has {self.digits} digits, and needs 1 to {most}"
        return super()._fault(board) or (None if 1 <= self.digits <= most else fault)

    def _marks(self, board: Board) -> Iterator[Mark]:
        pill, shaft = self.cells[: self.digits], self.cells[self.digits :]
        start = min(pill, key=lambda cell: dist(cell, shaft[0]))
        tip = towards(shaft[-1], [start, *shaft][-2], -0.15)
        yield Line([start, *shaft[:-1], tip], GREY, 0.05, arrowhead=True)
        yield Circle(pill, 0.4, WHITE, GREY)


@dataclass(frozen=True)
class Whisper(OnCells):
    """Neighbours on the line differ by at least the gap."""

    gap: int

    name, _noun, _repeats = "whisper", "the whisper line", True

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        far = Pure(_far_apart, self.gap)
        return (Predicate(pair, far) for pair in pairwise(self.cells))

    def _marks(self, board: Board) -> Iterator[Mark]:
        german = self.gap == (board.side + 1) // 2
        yield Line(self.cells, "#7ddf7d" if german else "#ffb866", 0.2)
        if not german:
            yield Label(self.cells[0], f"≥{self.gap}", 0.25, corner=True)


class Renban(OnCells):
    """The values are consecutive, in any order. A loop may end on its first cell."""

    name, _noun, _repeats = "renban", "the renban line", True

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        cells = dict.fromkeys(self.cells)
        yield Combination(cells, (*sliding_window(range(1, board.side + 1), len(cells)),))

    def _marks(self, board: Board) -> Iterable[Mark]:
        return [Line(self.cells, "#eba8f0", 0.2)]


class Palindrome(OnCells):
    """The line reads the same from both ends."""

    name, _noun, _repeats = "palindrome", "the palindrome", True

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        cells, equal = self.cells, Pure(operator.eq)
        return (Predicate([cells[i], cells[~i]], equal) for i in range(len(cells) // 2))

    def _marks(self, board: Board) -> Iterable[Mark]:
        return [Line(self.cells, "#bbbbbb", 0.2)]


class Between(OnCells):
    """The inner cells lie strictly between the two ends."""

    name, _noun, _fewest, _repeats = "between", "the between line", 2, True

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        first, *inner, last = self.cells
        if inner:
            yield Automaton([first, last, *inner], (), Pure(_between))

    def _marks(self, board: Board) -> Iterable[Mark]:
        ends = (Circle([end], 0.4, WHITE, GREY) for end in (self.cells[0], self.cells[-1]))
        return [Line(self.cells, GREY, 0.07), *ends]


class RegionSum(OnCells):
    """Each run of the line within one box has the same sum."""

    name, _noun, _repeats = "region_sum", "the region sum line", True

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        by_region = groupby(self.cells, lambda cell: board.regions[cell[0] * board.side + cell[1]])
        runs = sorted(([*run] for _, run in by_region), key=len)
        # A chain of equations would say it all, but short runs bound the others best.
        for number, short in enumerate(runs[:4], 1):
            for run in runs[number:]:
                yield Sum(short + run, 0, [-1] * len(short) + [1] * len(run))

    def _marks(self, board: Board) -> Iterable[Mark]:
        return [Line(self.cells, "#7fd0f5", 0.2)]


def _far_apart(gap: int, a: int, b: int) -> bool:
    return abs(a - b) >= gap


def _between(ends: tuple[int, ...], value: int) -> tuple[int, ...] | None:
    if len(ends) < 2:
        return tuple(sorted([*ends, value]))
    return ends if ends[0] < value < ends[1] else None
