"""`Grid`: an immutable Sudoku, with its rules and the symbols that it is written in."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from more_itertools import sliced

from lazytree._support.masks import bits
from lazytree.sudoku._alphabets import DIGITS, Symbols, usual
from lazytree.sudoku._heading import Heading
from lazytree.sudoku._ruleset import BOXES, CLASSIC, Box, Ruleset
from lazytree.sudoku._solving._legal import candidates, is_valid
from lazytree.sudoku._solving._trees import grid_tree
from lazytree.sudoku.draw._pens import ASCII
from lazytree.sudoku.draw._text import pieces
from lazytree.sudoku.io._parse import given_options, parse
from lazytree.tree import Tree

if TYPE_CHECKING:
    from lazytree.sudoku.rules import Rule

Rows: TypeAlias = Iterable[Iterable[Any]]


class Grid:
    """A Sudoku, solved or not. `Grid.parse` makes one; 0 is an empty cell.

    >>> grid = Grid.parse("1... ..2. .3.. ...4")
    >>> grid[1][2], grid.candidates(0, 1), str(grid.place(0, 1, 2))
    (2, (2, 4), '12....2..3.....4')

    Grids are equal if their values and rules are, whatever their symbols.
    """

    __slots__ = ("_cells", "_rules", "_symbols")

    def __init__(self, _cells: bytes, _rules: Ruleset = CLASSIC, _symbols: Symbols = (), /) -> None:
        if not _symbols:
            raise TypeError("use Grid.parse() to make a Grid")
        self._cells, self._rules, self._symbols = _cells, _rules, _symbols

    @staticmethod
    def parse(
        text_or_rows: str | Rows,
        *,
        box: Box | None = None,
        symbols: Sequence[Any] | None = None,
        diagonal: bool = False,
        regions: str | Iterable[Any] | None = None,
        cages: Iterable[tuple[int | None, Iterable[tuple[int, int]]]] | None = None,
        rules: Iterable[Any] | None = None,
    ) -> Grid:
        """Read one puzzle from text in any layout, from nested lists, or from an array.

        >>> Grid.parse([[1, 0, 0, 0], [0, 0, 2, 0], [0, 3, 0, 0], [0, 0, 0, 4]])
        Grid.parse('1.....2..3.....4')

        `box` is (rows, columns), `regions` has a label for each cell, and a cage is
        `(sum, [(row, column), ...])`. `rules` holds any of `lazytree.sudoku.rules`, their JSON
        form, or constraints over (row, column). Text that is no Sudoku raises `ValueError`;
        clashing clues are a Sudoku with no solutions.
        """
        options = given_options(box, symbols, diagonal, regions, cages, rules)
        if isinstance(text_or_rows, Grid):
            return Grid(*parse(text_or_rows.rows, options, text_or_rows._options()))
        return Grid(*parse(text_or_rows, options))

    @property
    def rows(self) -> tuple[tuple[int, ...], ...]:
        """The values, row by row."""
        return tuple(self)

    @property
    def box(self) -> Box | None:
        """The rows and columns of a box; None in a jigsaw."""
        return self._rules.box

    @property
    def symbols(self) -> tuple[str, ...]:
        """How the values are written, from 1 up."""
        return self._symbols

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The cages, and then the rules that were given as `rules`, in an order of their own."""
        return self._rules.listed

    def empty_cells(self) -> list[tuple[int, int]]:
        """The (row, column) of each empty cell, in reading order.

        >>> Grid.parse("1234 3412 2143 43..").empty_cells()
        [(3, 2), (3, 3)]
        """
        side = self._rules.side
        return [divmod(cell, side) for cell, value in enumerate(self._cells) if not value]

    def candidates(self, r: int, c: int) -> tuple[int, ...]:
        """The values that an empty cell can take without breaking a rule, in rising order.

        >>> Grid.parse("12.. .... .... ..3.").candidates(0, 2)
        (4,)

        A filled cell has none.
        """
        cell = self._cell(r, c)
        return () if self._cells[cell] else (*bits(candidates(self._rules, self._cells, cell)),)

    def place(self, r: int, c: int, value: int) -> Grid:
        """A new grid with this value in a cell, whether or not it clashes; 0 empties the cell.

        >>> Grid.parse("." * 16).place(0, 1, 4)
        Grid.parse('.4..............')
        """
        if not 0 <= operator.index(value) <= len(self):
            raise ValueError(f"a value is from 0 to {len(self)}, got {value}")
        cells = bytearray(self._cells)
        cells[self._cell(r, c)] = value
        return self._with(bytes(cells))

    def is_valid(self) -> bool:
        """Do the values so far keep every rule? That does not promise a solution.

        >>> Grid.parse("1..1 .... .... ....").is_valid()
        False
        """
        return is_valid(self._rules, self._cells)

    def tree(self, branching: Literal["propagate", "fewest", "first"] = "propagate") -> Tree[Grid]:
        """The search tree, whose moves are labelled (row, column, value).

        >>> tree = Grid.parse("12.. .... .... ....").tree("first")
        >>> [str(child.root) for child in tree.subtrees()]
        ['123.............', '124.............']

        "first" fills the first empty cell, so its solutions are in lexicographic order. "fewest"
        fills the first cell with fewest candidates. "propagate" fills in all that a move forces
        and, without cages or `rules`, also branches on the places of a value.
        """
        return grid_tree(self._cells, self._rules, self._with, branching)

    def pretty(self) -> str:
        """The grid in a frame.

        >>> print(Grid.parse("1... ..2. .3.. ...4").pretty())
        +-----+-----+
        | 1 . | . . |
        | . . | 2 . |
        +-----+-----+
        | . 3 | . . |
        | . . | . 4 |
        +-----+-----+

        A variant has walls round its regions and cages, under a list of its other rules.
        """
        return "".join(text for text, _ in pieces(self._written(), self._rules, ASCII))

    def svg(
        self,
        *,
        candidates: Mapping[tuple[int, int], Iterable[int]] | None = None,
        cells: Iterable[tuple[int, int]] = (),
        caption: str = "",
    ) -> str:
        """The grid as a picture, with the marks of all its rules. Jupyter shows this.

        >>> Grid.parse("1... ..2. .3.. ...4").svg(cells=[(0, 1)], caption="Start here")[:4]
        '<svg'

        `candidates` are written small in their cells, and `cells` are shaded.
        """
        from lazytree.sudoku.draw._marked import annotated
        from lazytree.sudoku.draw._svg import svg

        return svg(annotated(self, candidates or {}, cells, caption))

    def rules_text(self) -> str:
        """The rules as a setter would state them, for someone who sees the picture.

        >>> print(Grid.parse("." * 16, rules=["anti_king"]).rules_text())
        Each row, column and box holds the digits 1 to 4, once each.
        Cells a king's move apart hold different digits.
        """
        from lazytree.sudoku.rules._sentences import sentences

        return "\n".join(sentences(self._rules, self._symbols))

    def to_json(self, title: str | None = None, author: str | None = None) -> str:
        """The puzzle as one line of JSON, which `Grid.parse` reads back as an equal grid.

        >>> grid = Grid.parse("1... ..2. .3.. ...4", diagonal=True)
        >>> print(grid.to_json(title="Cross"))
        {"title":"Cross","grid":[[1,0,0,0],[0,0,2,0],[0,3,0,0],[0,0,0,4]],"diagonal":true}

        A constraint of your own has no JSON form, and raises `ValueError`.
        """
        from lazytree.sudoku.io._formats import as_json

        return as_json(self, Heading(title or "", author or ""))

    def link(self, title: str | None = None, author: str | None = None) -> str:
        """An f-puzzles link, with the rules in words. SudokuPad opens the same data.

        >>> grid = Grid.parse("1... ..2. .3.. ...4", rules=["anti_king"])
        >>> grid.link(title="Kings")[:32], Grid.parse(grid.link()) == grid
        ('https://www.f-puzzles.com/?load=', True)

        A rule that a link cannot hold, or would show as another, raises `ValueError`.
        """
        from lazytree.sudoku.io._formats import as_link

        return as_link(self, Heading(title or "", author or ""))

    def __str__(self) -> str:
        table = _DIGITS_TABLE if self._symbols is DIGITS else _table(self._symbols)
        return self._cells.translate(table).decode() if table else " ".join(self._written())

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self._options().items())
        return f"Grid.parse({str(self)!r}{options})"

    def _repr_svg_(self) -> str:
        return self.svg()

    def __getitem__(self, r: int) -> tuple[int, ...]:
        side = self._rules.side
        start = range(0, side * side, side)[operator.index(r)]
        return tuple(self._cells[start : start + side])

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return map(tuple, sliced(self._cells, self._rules.side))

    def __len__(self) -> int:
        return self._rules.side

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Grid):
            return NotImplemented
        return (self._cells, self._rules) == (other._cells, other._rules)

    def __hash__(self) -> int:
        return hash(self._cells)

    def _with(self, cells: bytes) -> Grid:
        return Grid(cells, self._rules, self._symbols)

    def _cell(self, r: int, c: int) -> int:
        side = self._rules.side
        if not (0 <= r < side and 0 <= c < side):
            raise IndexError(f"({r}, {c}) is outside a {side}×{side} grid")
        return r * side + c

    def _written(self, blank: str = ".") -> list[str]:
        return [*map((blank, *self._symbols).__getitem__, self._cells)]

    def _options(self) -> dict[str, Any]:
        """What `parse` needs beside the cells, as plain data."""
        rules, side = self._rules, self._rules.side
        cages = [(total, [divmod(c, side) for c in cells]) for total, cells in rules.cages]
        options = {
            "box": rules.box != BOXES.get(side) and rules.box,
            "symbols": self._symbols != usual(side) and list(self._symbols),
            "diagonal": rules.diagonal,
            "regions": not rules.box and list(rules.regions),
            "cages": cages,
            "rules": [rule._as_given() for rule in rules.extra],
        }
        return {name: value for name, value in options.items() if value}


@lru_cache
def _table(symbols: Symbols) -> bytes | None:
    """For `bytes.translate`, if each symbol is one ASCII character. It is padded to 256 bytes."""
    text = "".join(symbols)
    return f".{text:255}".encode() if text.isascii() and len(text) == len(symbols) else None


_DIGITS_TABLE = _table(DIGITS)
