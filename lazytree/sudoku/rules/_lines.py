"""Rules along a line, whose cells are given in order."""

import operator
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby, pairwise
from math import dist
from typing import ClassVar

from more_itertools import sliding_window

from lazytree.csp import AllDifferent, Automaton, Constraint, Predicate, Sum
from lazytree.csp._interface import Combination, Pure
from lazytree.sudoku._geometry import Cell, is_path
from lazytree.sudoku.rules._base import Board, Claim, OnCells, every_cell, middles
from lazytree.sudoku.rules._marks import GREY, PALE, WHITE, Circle, Label, Line, Mark, towards


class OnLine(OnCells):
    """A rule that is drawn as a line through its cells."""

    _repeats = True
    _color: ClassVar[str]
    _look: ClassVar[str]  # lines of one look run into each other where they meet

    def _marks(self, board: Board) -> Iterable[Mark]:
        return [Line(self.cells, self._color, 0.2)]

    def _looks_usual(self, board: Board) -> bool:
        return is_path(self.cells)

    def _claims(self, board: Board) -> Iterator[Claim]:
        for step in pairwise(self.cells):
            yield frozenset(step), self.name
        for cell, role in zip(self.cells, self._roles(), strict=True):
            yield (self._look, cell), (self.name, role)
        for mark in self._marks(board):
            if isinstance(mark, Circle):
                yield from middles(mark.points, self)

    def _roles(self) -> Iterable[Hashable]:
        """What each cell is to this line. Two lines may share a cell that is the same to both."""
        return ((id(self), place) for place in range(len(self.cells)))


class _Branching(OnLine):
    """Such lines may start together and then branch. A cell's role is the cell before it."""

    def _roles(self) -> Iterable[Hashable]:
        return [None, *self.cells[:-1]]


class _WithEnds(OnLine):
    """Such lines may share their ends."""

    _fewest = 2

    def _roles(self) -> Iterable[Hashable]:
        _, *inner, _ = super()._roles()
        return ["end", *inner, "end"]


class Thermo(_Branching):
    """The values rise strictly from the bulb, which is the first cell."""

    name, _noun, _look, _repeats = "thermo", "the thermometer", "grey", False
    _says = "Digits increase along a grey thermometer, from its bulb."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        rises = Pure(operator.lt)
        return (Predicate(pair, rises) for pair in pairwise(self.cells))

    def _marks(self, board: Board) -> Iterable[Mark]:
        return _thermometer(self.cells, PALE)


class SlowThermo(_Branching):
    """The values rise or stay the same from the bulb, which is the first cell."""

    name, _noun, _look = "slow_thermo", "the slow thermometer", "blue"
    _says = "Digits increase or stay the same along a blue slow thermometer, from its bulb."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        never_falls = Pure(operator.le)
        return (Predicate(pair, never_falls) for pair in pairwise(self.cells))

    def _marks(self, board: Board) -> Iterable[Mark]:
        return _thermometer(self.cells, "#9dbcf3")


def _thermometer(cells: Sequence[Cell], color: str) -> list[Mark]:
    return [Line(cells, color, 0.28, directed=True), Circle(cells[:1], 0.38, color)]


@dataclass(frozen=True)
class Arrow(_Branching):
    """The first `digits` cells, read as a decimal number, are the sum of the rest."""

    digits: int = 1

    name, _noun, _look, _fewest = "arrow", "the arrow", "thin", 2

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        powers = [-(10**power) for power in reversed(range(self.digits))]
        yield Sum(self.cells, 0, powers + [1] * (len(self.cells) - self.digits))

    def _fault(self, board: Board) -> str | None:
        most = min(len(self.cells) - 1, 5)
        if fault := super()._fault(board):
            return fault
        if not 1 <= self.digits <= most:
            return f"has {self.digits} digits, and needs 1 to {most}"
        return None

    def _parts(self) -> tuple[Sequence[Cell], list[Cell]]:
        """The pill, and the shaft from the cell of the pill in which it starts."""
        pill, rest = self.cells[: self.digits], self.cells[self.digits :]
        return pill, [min(pill, key=lambda cell: dist(cell, rest[0])), *rest]

    def _marks(self, board: Board) -> Iterator[Mark]:
        pill, shaft = self._parts()
        tip = towards(shaft[-1], shaft[-2], -0.15)
        yield Line([*shaft[:-1], tip], GREY, 0.05, arrowhead=True)
        yield Circle(pill, 0.4, WHITE, GREY)

    def _looks_usual(self, board: Board) -> bool:
        pill, shaft = self._parts()
        r, c = pill[0]
        across = tuple((r, c + n) for n in range(self.digits))
        down = tuple((r + n, c) for n in range(self.digits))
        return pill in (across, down) and is_path(shaft)

    def _sentences(self, board: Board, clear: bool) -> Iterator[str]:
        pill, shaft = self._parts()
        if not clear:
            number = "the digit in" if self.digits == 1 else "the decimal number written in"
            yield f"The digits in {every_cell(shaft[1:])} add up to {number} {every_cell(pill)}."
        elif self.digits == 1:
            yield "The digits along an arrow add up to the digit in its circle, and may repeat."
        else:
            yield (
                "The digits along an arrow add up to the decimal number in its pill, read"
                " rightwards or downwards."
            )


@dataclass(frozen=True)
class Whisper(OnLine):
    """Neighbours on the line differ by at least the gap."""

    gap: int

    name, _noun = "whisper", "the whisper line"

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        far = Pure(_far_apart, self.gap)
        return (Predicate(pair, far) for pair in pairwise(self.cells))

    def _kind(self, side: int) -> str | None:
        """The two usual gaps have names and colours; in a 9×9 they are 5 and 4."""
        german = (side + 1) // 2
        return {german: "German", german - 1: "Dutch"}.get(self.gap)

    def _marks(self, board: Board) -> Iterator[Mark]:
        kind = self._kind(board.side)
        colors = {"German": "#7ddf7d", "Dutch": "#ffa83d", None: "#c4a484"}
        yield Line(self.cells, colors[kind], 0.2)
        if kind is None:
            yield Label(self.cells[0], f"≥{self.gap}", 0.25, corner=True)

    def _claims(self, board: Board) -> Iterator[Claim]:
        # It asks something of each step alone, so it does not matter where lines meet.
        return ((frozenset(step), self.gap) for step in pairwise(self.cells))

    def _sentences(self, board: Board, clear: bool) -> Iterator[str]:
        if clear and (kind := self._kind(board.side)):
            line = {"German": "a green whisper line", "Dutch": "an orange whisper line"}[kind]
        else:
            line = f"the line {every_cell(self.cells)}"
        yield f"Neighbours along {line} differ by at least {self.gap}."


class Renban(OnLine):
    """The values are consecutive, in any order. A loop may end on its first cell."""

    name, _noun, _look, _color = "renban", "the renban line", "pink", "#f5a3e3"
    _says = "A pink renban line holds a set of consecutive digits, once each and in any order."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        cells = dict.fromkeys(self.cells)
        runs = sliding_window(range(1, board.side + 1), len(cells))
        yield Combination(cells, tuple(runs))


class Nabner(OnLine):
    """No two of the values are equal or consecutive. A loop may end on its first cell."""

    name, _noun, _look, _color = "nabner", "the nabner line", "yellow", "#e6d84a"
    _says = "No two digits anywhere on a yellow nabner line are equal or consecutive."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        cells, apart = dict.fromkeys(self.cells), Pure(_far_apart, 2)
        yield AllDifferent(cells)
        yield from (Predicate(pair, apart) for pair in combinations(cells, 2))

    def _fault(self, board: Board) -> str | None:
        if (size := len({*self.cells})) > board.side:
            return f"has {size} cells, and needs 1 to {board.side}"
        return super()._fault(board)


class Palindrome(OnLine):
    """The line reads the same from both ends."""

    name, _noun, _look, _color = "palindrome", "the palindrome", "grey", "#bbbbbb"
    _says = "A thick grey line with no bulb is a palindrome: it reads the same from both ends."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        cells, equal = self.cells, Pure(operator.eq)
        return (Predicate([cells[i], cells[-1 - i]], equal) for i in range(len(cells) // 2))


class Between(_WithEnds):
    """The inner cells lie strictly between the two ends."""

    name, _noun, _look = "between", "the between line", "thin"
    _says = "The digits on a line between two circles lie strictly between those in the circles."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        first, *inner, last = self.cells
        if inner:
            yield Automaton([first, last, *inner], (), Pure(_between))

    def _marks(self, board: Board) -> Iterable[Mark]:
        ends = (Circle([end], 0.4, WHITE, GREY) for end in (self.cells[0], self.cells[-1]))
        return [Line(self.cells, GREY, 0.07), *ends]


class Lockout(_WithEnds):
    """The ends differ by at least half the side, and the inner cells lie outside their range."""

    name, _noun, _look, _color = "lockout", "the lockout line", "thin blue", "#3f7fd4"
    _says = (
        "The diamonds at the ends of a lockout line differ by at least {half}. Each other digit "
        "on the line is higher than both, or lower than both."
    )

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        first, *inner, last = self.cells
        yield Automaton([first, last, *inner], (), Pure(_locked_out, board.side // 2))

    def _marks(self, board: Board) -> Iterable[Mark]:
        ends = (self.cells[0], self.cells[-1])
        diamonds = (Circle([end], 0.32, WHITE, self._color, "diamond") for end in ends)
        return [Line(self.cells, self._color, 0.07), *diamonds]

    def _words(self, board: Board) -> dict[str, object]:
        return {"half": board.side // 2}


class RegionSum(OnLine):
    """Each run of the line within one box has the same sum."""

    name, _noun, _look, _color = "region_sum", "the region sum line", "blue", "#7fd0f5"
    _says = "The thick borders cut a light blue region sum line into parts with equal sums."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        by_region = groupby(self.cells, lambda cell: board.regions[cell[0] * board.side + cell[1]])
        return _equal_sums([*run] for _, run in by_region)


class Zipper(OnLine):
    """Cells equally far from the middle have the same sum, which a middle cell holds alone."""

    name, _noun, _look, _color = "zipper", "the zipper line", "purple", "#b79ae8"
    _says = (
        "On a purple zipper line, the pairs of digits equally far from the middle all have the "
        "same sum. If a cell is in the middle, it holds that sum."
    )

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        cells = self.cells
        half, odd = divmod(len(cells), 2)
        pairs = [[cells[i], cells[-1 - i]] for i in range(half)]
        return _equal_sums([*pairs, [cells[half]]] if odd else pairs)


def _equal_sums(groups: Iterable[list[Cell]]) -> Iterator[Constraint]:
    # A chain of equations would be enough. But a short group bounds the sum most tightly, so
    # each of the four shortest is compared with every later one.
    ordered = sorted(groups, key=len)
    for number, short in enumerate(ordered[:4], 1):
        for group in ordered[number:]:
            yield Sum(short + group, 0, [-1] * len(short) + [1] * len(group))


class _InThrees(OnLine):
    """The values fall into three sets, and any three cells in a row take one from each."""

    def _sets(self, side: int) -> tuple[range, range, range]:
        raise NotImplementedError

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        yield Automaton(self.cells, (), Pure(_from_another_set, self._sets(board.side)))

    def _words(self, board: Board) -> dict[str, object]:
        first, second, third = ("/".join(map(str, values)) for values in self._sets(board.side))
        return {"sets": f"{first}, {second} and {third}"}


class Entropic(_InThrees):
    """Any three cells in a row along the line hold a low, a middle and a high value."""

    name, _noun, _look, _color = "entropic", "the entropic line", "peach", "#ffccaa"
    _says = "Any three successive digits on a peach entropic line come from different sets: {sets}."

    def _sets(self, side: int) -> tuple[range, range, range]:
        outer = (side + 1) // 3  # if the sets cannot be equal, the middle one differs in size
        low, high = range(1, outer + 1), range(side - outer + 1, side + 1)
        return low, range(low.stop, high.start), high


class Modular(_InThrees):
    """Any three cells in a row along the line leave three different remainders, divided by 3."""

    name, _noun, _look, _color = "modular", "the modular line", "teal", "#4cc4bb"
    _says = "Any three successive digits on a teal modular line come from different sets: {sets}."

    def _sets(self, side: int) -> tuple[range, range, range]:
        return range(1, side + 1, 3), range(2, side + 1, 3), range(3, side + 1, 3)


def _far_apart(gap: int, a: int, b: int) -> bool:
    return abs(a - b) >= gap


def _between(ends: tuple[int, ...], value: int) -> tuple[int, ...] | None:
    """A state is the ends that have been read, in rising order."""
    if len(ends) < 2:
        return tuple(sorted([*ends, value]))
    return ends if ends[0] < value < ends[1] else None


def _locked_out(gap: int, ends: tuple[int, ...], value: int) -> tuple[int, ...] | None:
    """A state is the ends that have been read, in rising order."""
    if len(ends) == 2:
        return None if ends[0] <= value <= ends[1] else ends
    if ends and not _far_apart(gap, ends[0], value):
        return None
    return tuple(sorted([*ends, value]))


def _from_another_set(
    sets: tuple[range, ...], recent: tuple[int, ...], value: int
) -> tuple[int, ...] | None:
    """A state is the sets that the last two values came from."""
    [own] = [number for number, values in enumerate(sets) if value in values]
    return None if own in recent else (*recent[-1:], own)
