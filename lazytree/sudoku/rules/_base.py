"""What all rules share: their fields are checked, and written to JSON and read back.

A rule says what it means (`_constraints`), how it is drawn (`_marks`) and how it is stated
(`_sentences`). Its marks are *clear* if a solver can tell its cells from the picture alone. That
needs two things: the rule `_looks_usual`, and no other rule `_claims` one of its places.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from functools import lru_cache
from itertools import product
from typing import Any, ClassVar, Protocol, TypeAlias

from lazytree._support.text import clipped
from lazytree.csp import Constraint
from lazytree.sudoku._geometry import Cell, Point, cell_name
from lazytree.sudoku.rules._fields import CELLS, MAX_CELLS, NUMBER, VALUES, Reader
from lazytree.sudoku.rules._marks import Mark, outside

Claim: TypeAlias = tuple[Hashable, Hashable]  # a place, and what is drawn there

NAMED: dict[str, type[Rule]] = {}


class Board(Protocol):
    """What a rule may know of its grid."""

    @property
    def side(self) -> int: ...
    @property
    def box(self) -> tuple[int, int] | None: ...
    @property
    def regions(self) -> Sequence[int]: ...
    @property
    def diagonal(self) -> bool: ...
    @property
    def extra(self) -> Sequence[Rule]: ...
    @property
    def listed(self) -> Sequence[Rule]: ...


@dataclass(frozen=True)
class Rule:
    """The base of every rule. `str` gives its name in a sentence.

    >>> from lazytree.sudoku.rules import Thermo
    >>> print(Thermo([(0, 2), (0, 1)]))
    the thermometer at r1c3 r1c2
    """

    name: ClassVar[str]  # in JSON
    _noun: ClassVar[str]  # in a sentence; a template over the fields
    _says: ClassVar[str]  # what it asks, as a setter would say; a template too
    # By a field's name. Any other field is a number.
    _readers: ClassVar[dict[str, Reader]] = {"cells": CELLS, "copy": CELLS, "values": VALUES}

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            NAMED[cls.name] = cls

    def __post_init__(self) -> None:
        values = vars(self)
        for field, value in values.items():
            clean, wanted = self._readers.get(field, NUMBER)
            try:
                values[field] = clean(value)
            except (TypeError, ValueError):
                raise ValueError(
                    f"{self.name}: {field} must be {wanted}, got {clipped(repr(value))}"
                ) from None

    def to_json(self) -> dict[str, Any]:
        """The rule as plain data, without the fields that have their default.

        >>> from lazytree.sudoku.rules import Whisper
        >>> Whisper([(0, 0), (0, 1)], 5).to_json()
        {'rule': 'whisper', 'cells': [[0, 0], [0, 1]], 'gap': 5}
        """
        data: dict[str, Any] = {"rule": self.name}
        for field in fields(self):
            if (value := getattr(self, field.name)) != field.default:
                data[field.name] = _listed(value)
        return data

    def __str__(self) -> str:
        return self._noun.format_map(vars(self))

    def _as_given(self) -> Any:
        """What `Grid.parse` makes this rule of."""
        return self.to_json()

    def _fault(self, board: Board) -> str | None:
        """Why the rule makes no sense on this grid, if it does not."""
        return None

    def _constraints(self, board: Board) -> Iterable[Constraint]:
        """What it means. Their functions are `Pure`, so that each is compiled only once."""
        raise NotImplementedError

    def _known_sum(self) -> tuple[Sequence[Cell], int] | None:
        """Cells and their total, if it gives one: more sums follow from these and the units."""
        return None

    def _marks(self, board: Board) -> Iterable[Mark]:
        return ()

    def _sentences(self, board: Board, clear: bool) -> Iterator[str]:
        """What a solver must be told. If its marks are not `clear`, that includes its cells."""
        yield self._says.format(**vars(self), **self._words(board))

    def _words(self, board: Board) -> dict[str, object]:
        """What `_says` may use beside the fields."""
        return {"side": board.side}

    def _looks_usual(self, board: Board) -> bool:
        """Would its marks, alone on the grid, show exactly which cells it is about?"""
        return True

    def _claims(self, board: Board) -> Iterable[Claim]:
        """The places that its marks take up, each with what they show there.

        Where a place is claimed for two different things, one mark may hide or extend another.
        """
        return ()


class Everywhere(Rule):
    """A rule that depends on the shape of the grid alone, and so is shared between puzzles."""


@dataclass(frozen=True)
class OnCells(Rule):
    """A rule on some cells, each (row, column)."""

    cells: Sequence[Cell]

    _fewest: ClassVar[int] = 1
    _most: ClassVar[int] = MAX_CELLS
    _repeats: ClassVar[bool] = False  # may it visit a cell twice?

    def __str__(self) -> str:
        return f"{super().__str__()} {named_cells(self.cells)}"

    def _fault(self, board: Board) -> str | None:
        cells = self.cells
        if not self._fewest <= len(cells) <= self._most:
            needed = (
                f"{self._fewest} to {self._most:,}" if self._fewest < self._most else self._most
            )
            return f"has {len(cells)} cells, and needs {needed}"
        if not self._repeats and len(set(cells)) < len(cells):
            return f"has cell {max(cells, key=cells.count)} twice"
        return off_grid(cells, board.side)

    def _sentences(self, board: Board, clear: bool) -> Iterator[str]:
        yield from super()._sentences(board, clear)
        if not clear:
            noun = super().__str__().removeprefix("the ")
            yield f"The cells of one {noun} are {every_cell(self.cells)}."


def every_cell(cells: Iterable[Cell]) -> str:
    return " ".join(cell_name(r, c) for r, c in cells)


def middles(cells: Iterable[Point], rule: Rule) -> list[Claim]:
    """The claims of a bulb, a circle or a shading, which fills the middle of each cell."""
    return [(("middle", cell), rule.name) for cell in cells]


def clue_claims(rule: OnCells, board: Board) -> list[Claim]:
    """The claim of a rule that is written outside the grid, if its cells allow that."""
    at = outside(rule.cells, board.side)
    return [(("clue", at), id(rule))] if at else []


def named_cells(cells: Sequence[Cell]) -> str:
    names = [cell_name(r, c) for r, c in cells]
    if len(names) > 4:
        return f"from {names[0]} to {names[-1]}"
    return " ".join(["at", *names]) if names else ""


def off_grid(cells: Iterable[Cell], side: int) -> str | None:
    for r, c in cells:
        if not (0 <= r < side and 0 <= c < side):
            return f"has cell {r, c}, outside the grid (0 is first)"
    return None


@lru_cache(maxsize=32)
def pairs_apart(side: int, *steps: Cell) -> list[tuple[Cell, Cell]]:
    """The pairs of cells that one of these steps joins."""
    cells = product(range(side), repeat=2)
    pairs = (((r, c), (r + down, c + right)) for r, c in cells for down, right in steps)
    return [pair for pair in pairs if not off_grid(pair, side)]


def in_line(cells: Sequence[Cell]) -> bool:
    """Are the cells all in one row, or all in one column?"""
    return any(len({*coordinates}) == 1 for coordinates in zip(*cells, strict=True))


def from_json(data: Mapping[Any, Any]) -> Rule:
    try:
        given = dict(data)
        return NAMED[given.pop("rule")](**given)
    except (KeyError, TypeError, ValueError):
        pass  # That was the quick way, for tidy data. The rest forgives, or names the fault.
    given = {str(field).lower(): value for field, value in data.items() if value is not None}
    if "rule" not in given:
        raise ValueError(f'{clipped(repr(data))} has no "rule" field, which gives its name')
    name = str(given.pop("rule")).strip().lower().replace("-", "_").replace(" ", "_")
    if name not in NAMED:
        raise ValueError(f"unknown rule {clipped(name)!r}; there are {', '.join(sorted(NAMED))}")
    try:
        return NAMED[name](**given)
    except TypeError:
        needed = {field.name: field.default is MISSING for field in fields(NAMED[name])}
        faults = [f"has no field {clipped(field)!r}" for field in given if field not in needed]
        faults += [f"needs {field!r}" for field in needed if needed[field] and field not in given]
        raise ValueError(f"{name} {' and '.join(faults)}") from None


def _listed(value: Any) -> Any:
    return [*map(_listed, value)] if isinstance(value, tuple) else value
