"""From a grid to f-puzzles JSON, which SudokuPad also opens.

The JSON says each rule three times: as data for a solver, as something that SudokuPad draws, and
in the rules text. SudokuPad draws only the rules of f-puzzles itself, so a rule from an add-on
also gets lines and shapes of its own. A rule that would be drawn as another is refused.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from more_itertools import chunked

from lazytree.sudoku import rules
from lazytree.sudoku._alphabets import numbers
from lazytree.sudoku._geometry import Cell, Point, cell_name
from lazytree.sudoku._grid import Grid
from lazytree.sudoku.io._fpuzzles import (
    DIRECTIONS,
    FLAGS,
    INDEXERS,
    LARGEST_WITH_PILLS,
    LINES,
    OUTSIDE,
    Json,
    default_regions,
    diagonals,
    ray,
)
from lazytree.sudoku.rules._base import OnCells
from lazytree.sudoku.rules._indexers import Indexer
from lazytree.sudoku.rules._lines import OnLine
from lazytree.sudoku.rules._marks import BLACK, WHITE, Circle, Line, layered, middle
from lazytree.sudoku.rules._sentences import sentences

_KEYS = {ours: key for key, ours in (FLAGS | LINES | INDEXERS).items()}
_KEYS |= {ours: key for key, (ours, _) in OUTSIDE.items()}
_KEYS |= {"white_dot": "difference", "black_dot": "ratio"}
# The add-on's names for its rules. It replaces a drawing of that name with one of its own.
_ADD_ONS = {
    "renban": "Renban",
    "region_sum": "Region Sum Line",
    "entropic": "Entropic Line",
    "modular": "Modular Line",
    "nabner": "Nabner",
    "zipper": "Zipper Line",
    "lockout": "Lockout",
    "slow_thermo": "Slow Thermometer",
    "row_indexer": "Row Indexer",
    "column_indexer": "Column Indexer",
    "box_indexer": "Box Indexer",
    "x_sum": "X Sum",
    "skyscraper": "Skyscraper",
}
_STRAIGHT = [(0, 1), (0, -1), (1, 0), (-1, 0)]
_NO_ZERO = "there, 0 means that it has no number"


class _Unfit(Exception):
    """Why f-puzzles cannot hold a rule."""


def to_fpuzzles(grid: Grid) -> Json:
    writer = _Writer(grid)
    for rule in grid.rules:
        try:
            writer.add(rule)
        except _Unfit as cause:
            raise ValueError(f"f-puzzles cannot hold {rule}: {cause}; use JSON") from None
    return writer.finish()


class _Writer:
    def __init__(self, grid: Grid) -> None:
        self._board, self._side = grid._rules, len(grid)
        self._cells: list[Json] = [{"value": v, "given": True} if v else {} for v in grid._cells]
        self._data: Json = defaultdict(list)
        self._lines: dict[Line, str] = {}  # to draw, each with the name of its rule
        self._taken: set[Point] = set()  # by a dot, a quadruple or a clue outside the grid
        # Some rules can be written only beside certain others.
        self._kinds = {rule.name for rule in grid.rules}
        self._ratios: set[int] = set()  # of the black dots
        self._ruled_out: set[int] = set()  # the ratios that neighbours with no dot must not have
        self._extremes: dict[str, set[Cell]] = defaultdict(set)
        for rule in grid.rules:
            match rule:
                case rules.BlackDot(_, ratio):
                    self._ratios.add(ratio)
                case rules.AllBlackDots(ratio):
                    self._ruled_out.add(ratio)
                case rules.AllDots():
                    self._ruled_out.add(2)
                case rules.Minimum(cells) | rules.Maximum(cells):
                    self._extremes[rule.name].update(cells)

    def add(self, rule: rules.Rule) -> None:
        match rule:
            case rules.AntiKnight() | rules.AntiKing() | rules.DisjointGroups():
                self._data[_KEYS[rule.name]] = True
            case rules.Arrow():
                self._arrow(rule)
            case OnLine():
                self._line(rule)
            case Indexer():
                self._indexer(rule)
            case rules.Sum():
                self._little_killer(rule)
            case rules.Sandwich(_, number) | rules.XSum(_, number) | rules.Skyscraper(_, number):
                self._outside_clue(rule, number)
            case rules.WhiteDot(_, number):
                self._dot(rule, number, usual=1)
            case rules.BlackDot(_, number):
                self._dot(rule, number, usual=2)
            case rules.X() | rules.V():
                self._on_an_edge(rule, "xv", {"value": rule.name.upper()})
            case rules.Quad():
                self._quad(rule)
            case rules.Only():
                self._only(rule)
            case rules.Different():
                self._different(rule.cells)
            case rules.Cage(cells, total):
                value = {} if total is None else {"value": str(total)}
                self._data["killercage"].append({"cells": _names(cells), **value})
            case rules.Clone(cells, copy):
                self._data["clone"].append({"cells": _names(cells), "cloneCells": _names(copy)})
            case rules.Minimum() | rules.Maximum():
                self._extreme(rule)
            case _:
                self._negative(rule)

    def finish(self) -> Json:
        board, side = self._board, self._side
        usual = default_regions(side)
        for number, cell in enumerate(self._cells):
            if board.regions[number] != usual[number]:
                cell["region"] = board.regions[number]
        if board.diagonal:
            self._data |= dict.fromkeys(diagonals(side), True)
        sources = {(line.points, line.color): name for line, name in self._lines.items()}
        for line in layered(self._lines):
            width = round(2 * line.width, 3)  # their unit is half a cell
            drawing = {"lines": [_names(line.points)], "outlineC": line.color, "width": width}
            self._draw("line", sources[line.points, line.color], drawing)
        text = "\n\n".join(sentences(board, numbers(side)))
        return {"size": side, "ruleset": text, "grid": [*chunked(self._cells, side)], **self._data}

    def _draw(self, shape: str, source: str, fields: Json) -> None:
        self._data[shape].append(fields | {"fromConstraint": source})

    def _take(self, spot: Point) -> None:
        if spot in self._taken:
            raise _Unfit("another mark is in its place, and one would hide the other")
        self._taken.add(spot)

    def _line(self, rule: OnLine) -> None:
        if not rule._looks_usual(self._board):
            raise _Unfit("its cells do not touch, so it would seem to pass through others")
        entry, source = {"lines": [_names(rule.cells)]}, _ADD_ONS.get(rule.name)
        gap = {}
        if isinstance(rule, rules.Whisper):
            gap, source = {"value": str(rule.gap)}, f"{rule._kind(self._side) or 'Other'} Whispers"
        self._data[_KEYS[rule.name]].append(entry | gap)
        if source is None:  # SudokuPad draws it
            return
        for mark in rule._marks(self._board):
            if isinstance(mark, Line):
                self._lines[mark] = source
            elif isinstance(mark, Circle):
                self._circle(source, mark)

    def _circle(self, source: str, circle: Circle) -> None:
        colors = {"baseC": circle.fill, "outlineC": circle.stroke or circle.fill}
        size = {"width": 2 * circle.radius, "height": 2 * circle.radius}
        turned = {"angle": 45} if circle.shape == "diamond" else {}
        shape = "circle" if circle.shape == "round" else "rectangle"
        self._draw(shape, source, {"cells": _names(circle.points)} | colors | size | turned)

    def _arrow(self, rule: rules.Arrow) -> None:
        pill, shaft = rule._parts()
        if not rule._looks_usual(self._board):
            raise _Unfit("its cells must touch, and a pill must read rightwards or downwards")
        if len(pill) > 1 and self._side > LARGEST_WITH_PILLS:
            raise _Unfit("above 9×9, solvers disagree on the number in a pill")
        self._data["arrow"].append({"lines": [_names(shaft)], "cells": _names(pill)})

    def _indexer(self, rule: Indexer) -> None:
        cells = {"cells": _names(rule.cells)}
        self._data[_KEYS[rule.name]].append(cells)
        self._draw("cage", _ADD_ONS[rule.name], cells | {"outlineC": rule._color, "fontC": BLACK})

    def _little_killer(self, rule: rules.Sum) -> None:
        if rule.total == 0:
            raise _Unfit(_NO_ZERO)
        for cells in [*rule.cells], sorted(rule.cells):
            for direction, step in DIRECTIONS.items():
                if clue := self._clue_for(cells, step):
                    self._take(clue)
                    entry = {"cell": _name(clue), "cells": _names(cells), "direction": direction}
                    self._data["littlekillersum"].append(entry | {"value": str(rule.total)})
                    return
        raise _Unfit("there, a sum that may repeat runs along a whole diagonal")

    def _outside_clue(self, rule: rules.Sandwich | rules.XSum | rules.Skyscraper, n: int) -> None:
        clue = next(filter(None, (self._clue_for(rule.cells, step) for step in _STRAIGHT)), None)
        if clue is None:
            raise _Unfit("there, such a clue looks along a whole row or column")
        self._take(clue)
        self._data[_KEYS[rule.name]].append({"cell": _name(clue), "value": str(n)})
        if source := _ADD_ONS.get(rule.name):
            shape = "round" if isinstance(rule, rules.XSum) else "square"
            self._circle(source, Circle([clue], 0.4, WHITE, BLACK, shape))
            text = {"cells": [_name(clue)], "value": str(n), "fontC": BLACK, "size": 0.7}
            self._draw("text", source, text)

    def _clue_for(self, cells: Sequence[Cell], step: Cell) -> Cell | None:
        """The place outside the grid from which this step passes through exactly these cells."""
        r, c = clue = cells[0][0] - step[0], cells[0][1] - step[1]
        inside = 0 <= r < self._side and 0 <= c < self._side
        return None if inside or ray(clue, step, self._side) != [*cells] else clue

    def _dot(self, rule: rules.WhiteDot | rules.BlackDot, number: int, usual: int) -> None:
        if number == 0:
            raise _Unfit(_NO_ZERO)
        self._on_an_edge(rule, _KEYS[rule.name], {} if number == usual else {"value": str(number)})

    def _on_an_edge(self, rule: OnCells, key: str, fields: Json) -> None:
        if not rule._looks_usual(self._board):
            raise _Unfit("its cells share no side, so it would be drawn between others")
        self._take(middle(rule.cells))
        self._data[key].append({"cells": _names(rule.cells), **fields})

    def _quad(self, rule: rules.Quad) -> None:
        if not rule._looks_usual(self._board) or len(rule.values) > 4:
            raise _Unfit("there, it has up to four values, for the four cells round a corner")
        self._take(middle(rule.cells))
        self._data["quadruple"].append({"cells": _names(rule.cells), "values": rule.values})

    def _only(self, rule: rules.Only) -> None:
        if parity := rule._parity(self._side):
            self._data[parity] += ({"cell": name} for name in _names(rule.cells))
            return
        for r, c in rule.cells:
            cell = self._cells[r * self._side + c]
            before = [cell["value"]] if "value" in cell else cell.get("givenPencilMarks")
            values = sorted({*rule.values}.intersection(before or rule.values))
            if not values:
                raise _Unfit(f"it leaves {cell_name(r, c)} no value")
            # Solvers read the first of these, and SudokuPad shows only the second.
            if "value" not in cell:
                cell["givenPencilMarks"] = cell["centerPencilMarks"] = values

    def _different(self, cells: Sequence[Cell]) -> None:
        if len(cells) > self._side:
            raise _Unfit("it has more cells than there are values")
        for key, diagonal in diagonals(self._side).items():
            if sorted(cells) == diagonal:
                self._data[key] = True
                return
        # SudokuPad expects an extra region to hold every value. A cage with no sum need not.
        key = "extraregion" if len(cells) == self._side else "killercage"
        self._data[key].append({"cells": _names(cells)})

    def _extreme(self, rule: rules.Minimum | rules.Maximum) -> None:
        """They keep all such cells in one set, and do not compare neighbours within it."""
        if not self._extremes[rule.name].isdisjoint(cell for _, cell in rule._borders(self._side)):
            raise _Unfit("it touches another, and the two would count as one")
        self._data[rule.name] += ({"cell": name} for name in _names(rule.cells))

    def _negative(self, rule: rules.Rule) -> None:
        """There, any dot lifts these rules, and the ratios that are ruled out are the dots' own."""
        names = self._kinds
        match rule:
            case rules.AllDots() | rules.AllBlackDots() if self._ruled_out == (self._ratios or {2}):
                self._set_negative("ratio")
                if isinstance(rule, rules.AllDots):
                    self._data["nonconsecutive"] = True
            case rules.AllWhiteDots(difference=1):
                self._data["nonconsecutive"] = True
            case rules.NonConsecutive() if names.isdisjoint(["white_dot", "black_dot"]):
                self._data["nonconsecutive"] = True
            case rules.AllXV():
                self._set_negative("xv")
            case rules.AllX() | rules.AllV() if {"all_x", "all_v"} <= names:
                self._set_negative("xv")
            case _:
                raise _Unfit("it has no rule that means the same in this puzzle")

    def _set_negative(self, key: str) -> None:
        self._data["negative"] = sorted({*self._data["negative"], key})


def _name(cell: Point) -> str:
    return cell_name(*map(int, cell)).upper()


def _names(cells: Iterable[Point]) -> list[str]:
    return [*map(_name, cells)]
