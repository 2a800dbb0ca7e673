"""Marks between two neighbours, and the rules that say that no mark is missing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, TypeAlias

from lazytree.csp import Constraint, Predicate
from lazytree.csp._interface import Pure
from lazytree.sudoku._geometry import Cell, share_a_side
from lazytree.sudoku.rules._base import Board, Everywhere, OnCells, Rule, pairs_apart
from lazytree.sudoku.rules._marks import BLACK, WHITE, Dot, Label, Mark, joined, middle

_Fit: TypeAlias = tuple[Callable[[int, int, int], bool], int]  # a mark's test, and its number


def _differ_by(difference: int, a: int, b: int) -> bool:
    return abs(a - b) == difference


def _in_ratio(ratio: int, a: int, b: int) -> bool:
    return a == ratio * b or b == ratio * a


def _add_up_to(total: int, a: int, b: int) -> bool:
    return a + b == total


def _fit_none(marks: tuple[_Fit, ...], a: int, b: int) -> bool:
    return a != b and not any(fits(number, a, b) for fits, number in marks)


@lru_cache(maxsize=8)
def _on_every_edge(side: int, *marks: _Fit) -> dict[tuple[Cell, Cell], Constraint]:
    fit_none = Pure(_fit_none, marks)
    return {pair: Predicate(pair, fit_none) for pair in pairs_apart(side, (0, 1), (1, 0))}


class _Pair(OnCells):
    _fewest = _most = 2

    def _looks_usual(self, board: Board) -> bool:
        return share_a_side(*self.cells)


@dataclass(frozen=True)
class WhiteDot(_Pair):
    """The two cells differ by 1, or by `difference`."""

    difference: int = 1

    name, _noun = "white_dot", "the white dot"

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        yield Predicate(self.cells, Pure(_differ_by, self.difference))

    def _marks(self, board: Board) -> Iterator[Mark]:
        yield from joined(self.cells)
        yield Dot(middle(self.cells), WHITE)
        if self.difference != 1:
            yield Label(middle(self.cells), str(self.difference), 0.2)

    @property
    def _says(self) -> str:  # type: ignore[override]
        if self.difference == 1:
            return "A white dot joins two consecutive digits."
        return "A white dot with a number joins two digits that differ by that number."


@dataclass(frozen=True)
class BlackDot(_Pair):
    """One of the two cells is twice the other, or `ratio` times it."""

    ratio: int = 2

    name, _noun = "black_dot", "the black dot"

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        yield Predicate(self.cells, Pure(_in_ratio, self.ratio))

    def _marks(self, board: Board) -> Iterator[Mark]:
        yield from joined(self.cells)
        yield Dot(middle(self.cells), BLACK)
        if self.ratio != 2:
            yield Label(middle(self.cells), str(self.ratio), 0.2, WHITE)

    @property
    def _says(self) -> str:  # type: ignore[override]
        if self.ratio == 2:
            return "A black dot joins two digits of which one is twice the other."
        return "A black dot with a number joins a digit to one that is so many times as large."


class _Numeral(_Pair):
    _total: ClassVar[int]

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        yield Predicate(self.cells, Pure(_add_up_to, self._total))

    def _known_sum(self) -> tuple[Sequence[Cell], int] | None:
        return self.cells, self._total

    def _marks(self, board: Board) -> Iterator[Mark]:
        yield from joined(self.cells)
        yield Dot(middle(self.cells), WHITE, 0.15, stroke=None)
        yield Label(middle(self.cells), self.name.upper(), 0.32)


class X(_Numeral):
    """The two cells add up to 10."""

    name, _noun, _total = "x", "the X", 10
    _says = "An X joins two digits that add up to 10."


class V(_Numeral):
    """The two cells add up to 5."""

    name, _noun, _total = "v", "the V", 5
    _says = "A V joins two digits that add up to 5."


def _unmarked(board: Board, kinds: tuple[type[_Pair], ...], *marks: _Fit) -> Iterator[Constraint]:
    """Neighbours with no mark of these kinds between them fit none of these marks."""
    marked = {(min(r.cells), max(r.cells)) for r in board.extra if isinstance(r, kinds)}
    edges = _on_every_edge(board.side, *marks)
    return (constraint for pair, constraint in edges.items() if pair not in marked)


class NonConsecutive(Everywhere):
    """Cells that share a side do not differ by 1."""

    name, _noun = "non_consecutive", "the non-consecutive rule"
    _says = "Cells that share a side never hold consecutive digits."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        return _unmarked(board, (), (_differ_by, 1))


class AllDots(Rule):
    """Cells that share a side, and have no dot, neither differ by 1 nor are one twice the other."""

    name, _noun = "all_dots", "the rule that all dots are given"
    _says = (
        "All dots are given: if two cells share a side and have no dot, their digits are not "
        "consecutive, and neither is twice the other."
    )

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        return _unmarked(board, (WhiteDot, BlackDot), (_differ_by, 1), (_in_ratio, 2))


@dataclass(frozen=True)
class AllWhiteDots(Rule):
    """Cells that share a side, and have no dot of either colour, do not differ by `difference`."""

    difference: int = 1

    name, _noun = "all_white_dots", "the rule that all white dots are given"
    _says = "If two cells share a side and have no dot, their digits do not differ by {difference}."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        return _unmarked(board, (WhiteDot, BlackDot), (_differ_by, self.difference))


@dataclass(frozen=True)
class AllBlackDots(Rule):
    """Cells that share a side, and have no dot of either colour, are not in this ratio."""

    ratio: int = 2

    name, _noun = "all_black_dots", "the rule that all black dots are given"
    _says = "If two cells share a side and have no dot, neither digit is {times} the other."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        return _unmarked(board, (WhiteDot, BlackDot), (_in_ratio, self.ratio))

    def _words(self, board: Board) -> dict[str, object]:
        return {"times": "twice" if self.ratio == 2 else f"{self.ratio} times"}


class AllXV(Rule):
    """Cells that share a side, and have no X or V, add up to neither 10 nor 5."""

    name, _noun = "all_xv", "the rule that every X and V is given"
    _says = "If two cells share a side and have no X or V, they add up to neither 10 nor 5."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        return _unmarked(board, (X, V), (_add_up_to, 10), (_add_up_to, 5))


class AllX(Rule):
    """Cells that share a side, and have no X or V, do not add up to 10."""

    name, _noun = "all_x", "the rule that every X is given"
    _says = "If two cells share a side and have no X or V, they do not add up to 10."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        return _unmarked(board, (X, V), (_add_up_to, 10))


class AllV(Rule):
    """Cells that share a side, and have no X or V, do not add up to 5."""

    name, _noun = "all_v", "the rule that every V is given"
    _says = "If two cells share a side and have no X or V, they do not add up to 5."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        return _unmarked(board, (X, V), (_add_up_to, 5))
