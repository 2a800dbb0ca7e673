"""A puzzle a line: alone, among labels, or as one column of a table."""

import csv
import re
from math import isqrt

from more_itertools import consume, first, flatten, unique_everseen

from lazytree._support.text import clipped
from lazytree.sudoku.io._cells import (
    NO_NOTES,
    Cells,
    Lines,
    Notes,
    cells_of,
    has_placed_digits,
    is_cell,
    is_plain,
    is_whole,
    miscount,
)
from lazytree.sudoku.io._grids import one_drawn
from lazytree.sudoku.io._names import (
    chosen,
    heading_in,
    is_game_in_play,
    is_rule,
    is_solution,
    puzzle_names,
)
from lazytree.sudoku.io._region_maps import REGION_MAP, is_region_map
from lazytree.sudoku.io._rows import is_date, uncommented
from lazytree.sudoku.io._square import TALLEST
from lazytree.sudoku.io._symbols import (
    BLANKS,
    blank_share,
    clues_in,
    has_blanks,
    keeps_clues,
    same_game,
)

MAX_TEXT_LINE = 100_000  # characters, outside JSON and XML

_TOKEN = re.compile(r"""[^\s,;:|="'()\[\]<>#&]+""")
_FLOAT = re.compile(r"\d[eE]\+(?:1[3-9]|[2-9]\d|\d{3,4})\b")
_is_name = re.compile(r"[#%]?|[#%]? ?[^\W\d].{0,40}").fullmatch
_is_sentence = re.compile(r"[^\W\d][^,]*(, [^\W\d][^,]*)+|\W*").fullmatch


def grids_in(text: str, side: int | None, small: bool = True) -> list[Cells]:
    """The grids in a text: all of it, what follows a label, or some of its words."""
    if len(text) < 16 or is_plain(text):
        return [text[:81]] * (len(text) > 80)
    if "\n" in text.strip() and (drawn := one_drawn(text, side)):
        return [drawn]
    for part in text, text.partition(": ")[2]:
        cells, even = cells_of(part)
        if even and is_whole(cells, side, small and part is text):
            return [cells]
    tokens = _TOKEN.findall(text)
    small = small or len(tokens) > 1
    # In a URL, these two are neither blanks nor bars.
    parts = flatten(dict.fromkeys([t, *t.split("/"), *re.split("[?/]", t)]) for t in tokens)
    grids = (cells_of(part)[0] if has_placed_digits(part) else part for part in parts)
    return [cells for cells in grids if is_whole(cells, side, small)]


def damage_in(text: str) -> str | None:
    """What is wrong, if a text that holds no grid holds something too like one to be a title."""
    if _FLOAT.search(text):
        return "a spreadsheet turned this grid into a float; save the column as text"
    tokens = _TOKEN.findall(text)
    if (cells := sum(map(bool, map(is_cell, tokens)))) > 36 and re.search(r"[^\W_]", text):
        return miscount(cells)
    for token in filter(re.compile(r"[^\W_]").search, tokens):
        cells = sum(char.isdigit() or char.upper() in BLANKS for char in token)
        long = len(token) > 60 and len(clues_in(token)) <= isqrt(len(token)) + 3
        dotted = re.fullmatch(r"(?=.*\d\.\.+\d)[\d.]{9,}", token)
        if long or dotted or 4 * cells > 3 * len(token) >= 60:
            return miscount(len(token))
    return None


def only_puzzle(grids: list[Cells]) -> Cells:
    """The one that has blanks, rather than its solution."""
    if len(grids) > 1 and any(map(is_region_map, grids)):
        raise ValueError(REGION_MAP)
    unfilled = [*unique_everseen(filter(has_blanks, grids), key=tuple)]
    if len(unfilled) > 1:
        raise ValueError("several puzzles on one line; put each on a line of its own")
    return first(unfilled, grids[0])


def grids_beside(puzzle: Cells, others: dict[str, Cells]) -> Notes:
    """The solution and the game in play among the other fields of a record, by their names."""
    solution: Cells = ()
    played: Cells = ()
    for name, cells in others.items():
        if is_solution(name):
            # A hash or a time may have such a name too, but not such a size.
            if abs(len(cells) - len(puzzle)) <= isqrt(len(puzzle)):
                solution = solution or cells
        elif is_game_in_play(name) and has_blanks(cells) and keeps_clues(puzzle, cells):
            played = played or cells
    return Notes(solution=solution, played=played)


def another_puzzle(name: str, read: str) -> str:
    return f"{clipped(name)!r} is another grid than {clipped(read)!r}; list puzzles one by one"


class Records:
    """Reads the lines of one file. A table's first record shows the puzzles' column for all."""

    def __init__(self, lines: Lines, side: int | None) -> None:
        self._lines, self._side = lines, side
        self._delimiter = ""
        self._names: list[str] = []  # of the table's columns: numbers, if it has no header
        self._column: int | None = None
        self._above: list[str] = []  # the fields of the last line that was no record
        self._last = 0, ""  # the last line with a puzzle, and its number
        self.paired = False  # did the last puzzle have its solution beside it?
        self.notes = NO_NOTES  # what else the last record held

    def claims(self, line: str) -> bool:
        """Is this a record, whose first field only looks like the start of a comment?"""
        label, *rest = self._fields(line)
        likely = len(rest) + 1 == len(self._names) or not re.match(r"\S+ ", line) or line[0] == '"'
        return likely and not self._grids([label]) and bool(self._grids(rest))

    def read(self, number: int, line: str) -> Cells | None:
        """The line's puzzle; no cells for a header; None for a line that is no record."""
        self.notes = NO_NOTES
        fields = self._fields(line := self._with_quoted_lines(line))
        if len(fields) > 3 and all(is_cell(field.strip()) for field in fields[1:]):
            cells = self._after_an_id(fields) or self._loose(line)
        elif self._is_header(line, fields):
            self._names = [field.strip().lower() or str(i) for i, field in enumerate(fields)]
            self._column, self._delimiter, cells = None, self._delimiter_of(line), ()
            self.paired = any(map(is_solution, self._names))
        elif len(fields) != len(self._names) or (cells := self._record(line, fields)) is None:
            cells = self._loose(uncommented(line)) or self._loose(line)
        if not cells and self._is_damaged_record(number, line, fields):
            raise ValueError("this record has no puzzle")
        if cells:
            self._last = number, line
        else:
            self._above = fields
        return cells

    def _is_damaged_record(self, number: int, line: str, fields: list[str]) -> bool:
        """Does a line with no puzzle follow a record, and look like it rather than like a title?"""
        if self._column is None or number != self._last[0] + 1 or fields == self._above:
            return False
        if not any(map(str.strip, fields)):  # a spreadsheet's empty row
            return False
        before = self._fields(self._last[1])
        if fields[0].isdigit() and before[0].isdecimal() and self._column:
            return 1 < len(fields) <= len(before) or line[-7:] == str(int(before[0][-7:]) + 1)
        if not 1 < len(fields) <= len(before):
            return False
        after = self._fields(self._next_line())
        alike = (", " in line) == (", " in self._last[1])
        headed = not self._names[self._column].isdigit() or (
            len(fields) == len(self._above) and puzzle_names(map(str.lower, self._above))
        )
        if len(after) == len(before) and self._grids(after):
            return bool(alike or headed)
        return bool(alike and headed and len(fields) == len(before))

    def _delimiter_of(self, line: str) -> str:
        bare = re.sub(r'"[^"]*"', "", line)
        return first((each for each in self._delimiter + "\t;,|" if each in bare), ",")

    def _fields(self, line: str) -> list[str]:
        reader = csv.reader([line], delimiter=self._delimiter_of(line), skipinitialspace=True)
        return next(reader) or [""]

    def _next_line(self) -> str:
        return self._lines.peek((0, ""))[1].rstrip("\r\n")

    def _grids(self, fields: list[str], small: bool = True) -> list[tuple[int, Cells]]:
        """The largest grids, each with its column."""
        found = [(i, g) for i, text in enumerate(fields) for g in grids_in(text, self._side, small)]
        area = max((len(cells) for _, cells in found), default=0)
        words = (word for text in fields for word in _TOKEN.findall(text.replace("/", " ")))
        if area < 64 and any(len(word) > max(36, area) and damage_in(word) for word in words):
            return []  # a short id, beside a damaged puzzle
        return [each for each in found if len(each[1]) == area]

    def _with_quoted_lines(self, line: str) -> str:
        """The whole record, if a quoted field runs on to later lines."""
        if line.count('"') % 2 and re.search(r'(?:^|[,;\t] *)"[^"]*$', line):
            ahead = [text for _, text in self._lines[:TALLEST]]
            count = first((i for i, text in enumerate(ahead, 1) if text.count('"') % 2), 0)
            record = "".join([line, "\n", *ahead[:count]]).rstrip("\r\n")
            if count and self._grids(self._fields(record)):
                consume(self._lines, count)
                return record
        return line

    def _after_an_id(self, fields: list[str]) -> Cells | None:
        """A field for each cell. On a line of its own, a short id could be a cell too many."""
        cells = [field.strip() for field in fields[1:]]
        if len(self._names or self._above) == len(fields) + 1 > 40:  # the id is no cell
            raise ValueError(miscount(len(cells)))
        if not is_whole(cells, self._side, small=self._above[:1] == ["id"]):
            return None
        others = self._names, self._above, self._fields(self._next_line())
        if is_cell(fields[0]) and not (fields[0].isdigit() and len(fields) in map(len, others)):
            return None
        self._names = fields
        return cells

    def _is_header(self, line: str, fields: list[str]) -> bool:
        names = [field.strip().lower() for field in fields]
        if sum(map(bool, names)) < 2 or not all(map(_is_name, names)) or self._grids(fields):
            return False
        return any(map(is_solution, names)) or bool(puzzle_names(names) and not _is_sentence(line))

    def _record(self, line: str, fields: list[str]) -> Cells | None:
        """The puzzle in the table's column, and never one from another that has a name."""
        record = dict(zip(self._names, fields, strict=True))
        if self._column is None:
            held = {name: 1.0 for name in puzzle_names(record) if damage_in(record[name])}
            held |= {self._names[i]: blank_share(cells) for i, cells in self._grids(fields)}
            if len(names := chosen(record, held)) != 1 or _is_sentence(line):
                return None
            self._column = self._names.index(names[0])
        field, named = fields[self._column], not self._names[self._column].isdigit()
        if grids := grids_in(uncommented(field) or field, self._side) or grids_in(
            field, self._side
        ):
            for name in filter(lambda name: is_rule(name, record[name].strip()), record):
                raise ValueError(f"the column {name!r} gives a rule; rules are read from JSON")
            beside = [(i, cells) for i, cells in self._grids(fields) if i != self._column]
            self.paired = bool(beside)
            for i, cells in beside if named else ():
                if is_region_map(cells):
                    raise ValueError(REGION_MAP)
                if has_blanks(cells) and not same_game(only_puzzle(grids), cells):
                    raise ValueError(another_puzzle(self._names[i], self._names[self._column]))
            if named:
                self.notes = self._notes(record, grids[0], beside)
        others = [] if named else grids_in(uncommented(line), self._side)
        if grids or any(map(has_blanks, others)):
            return self._puzzle_among(grids + others)
        if fields == self._above or (_is_sentence(line) and not damage_in(line)):
            return ()
        raise ValueError(_no_puzzle(field))

    def _notes(
        self, record: dict[str, str], puzzle: Cells, beside: list[tuple[int, Cells]]
    ) -> Notes:
        # A solution with a cell too few is no grid, and yet `check` should hear of it.
        others: dict[str, Cells] = {
            name: record[name].strip() for name in record if is_solution(name)
        }
        others |= {self._names[column]: cells for column, cells in beside}
        return grids_beside(puzzle, others)._replace(heading=heading_in(record))

    def _puzzle_among(self, grids: list[Cells]) -> Cells:
        """The puzzle among grids that have no names. A filled one beside it is its solution."""
        puzzle = only_puzzle(grids)
        if len(grids) > 1:
            filled = (cells for cells in grids if cells != puzzle and not has_blanks(cells))
            self.notes = self.notes.added(Notes(solution=first(filled, ())))
        return puzzle

    def _loose(self, line: str) -> Cells | None:
        """The puzzle of a line that is in no table yet: not its id, its rating or its solution."""
        cells, even = cells_of(line)
        if len(line) < 16 or (even and len(cells) < 16 and max(map(len, cells), default=0) < 3):
            return None
        several = sum(map(bool, fields := self._fields(line))) > 1
        fields = [line] if several and even and is_whole(cells, self._side) else fields
        row = "|" in line and any(" " in field.strip() for field in fields)  # of a 16×16, framed
        if not (found := self._grids(fields, small=several and not row)):
            return None
        puzzle = self._puzzle_among([cells for _, cells in found])
        if has_blanks(puzzle) or len(found) > 1:
            self.paired = len(found) > 1
        elif self.paired or len(line) > len(puzzle):
            self._refuse_a_solution(puzzle, line, fields)
        if len(fields) > 1 and not self._names:
            self._names, self._delimiter = [*map(str, range(len(fields)))], self._delimiter_of(line)
            self._column = next(column for column, cells in found if cells is puzzle)
            if len(self._above) == len(fields) and self._above[0].isdigit() and self._column:
                raise ValueError("the record before this one has no puzzle")
        return puzzle

    def _refuse_a_solution(self, filled: Cells, line: str, fields: list[str]) -> None:
        """A filled grid is a puzzle only if nothing shows that one is missing beside it."""
        written, known = "".join(filled), {*filled, *BLANKS, " "}
        for text in [*fields, *_TOKEN.findall(line)]:
            alike = (
                len(set(text) - known) < 3 and len((text := text.replace(written, "")).strip()) > 12
            )
            if alike and not is_date(text) and "".join(cells_of(text)[0]) != written:
                raise ValueError(_no_puzzle(text))
        after = self._grids(self._fields(self._next_line()))
        if (
            self.paired
            or len(after) > 1
            or not (after or self._above or all(self._fields(line.strip())))
        ):
            raise ValueError("this record has no puzzle, only a solution")


def _no_puzzle(field: str) -> str:
    damage = " " not in field.strip() and damage_in(field)
    return damage or "this record has no puzzle" + f", only {clipped(field)!r}" * bool(field)
