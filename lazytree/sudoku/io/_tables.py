"""A puzzle a line: alone, among labels, or as one column of a table."""

import csv
import re

from more_itertools import consume, first, flatten

from lazytree._support.text import clipped
from lazytree.sudoku.io._cells import (
    FEWEST_CELLS,
    LONGEST_ROW,
    NO_NOTES,
    Cells,
    Lines,
    Notes,
    cells_of,
    is_cell,
    is_whole,
    miscount,
)
from lazytree.sudoku.io._names import heading_in, is_rule, is_solution, puzzle_fields, puzzle_names
from lazytree.sudoku.io._region_maps import REGION_MAP, is_region_map
from lazytree.sudoku.io._rows import is_date, uncommented
from lazytree.sudoku.io._square import TALLEST
from lazytree.sudoku.io._symbols import BLANKS, blank_share, has_blanks, same_game
from lazytree.sudoku.io._words import (
    another_puzzle,
    damage_in,
    grids_beside,
    grids_in,
    only_puzzle,
    words_of,
)

_is_name = re.compile(r"[#%]?|[#%]? ?[^\W\d].{0,40}").fullmatch
_is_sentence = re.compile(r"[^\W\d][^,]*(, [^\W\d][^,]*)+|\W*").fullmatch
_ends_in_open_quotes = re.compile(r'(?:^|[,;\t] *)"[^"]*$').search


class Table:
    """Reads the lines of one file. A table's first record shows the puzzles' column for all.

    So if a later record's puzzle is damaged, its solution is never read in its place.
    """

    def __init__(self, lines: Lines, side: int | None) -> None:
        self.paired = False  # did the last puzzle have its solution beside it?
        self.notes = NO_NOTES  # what else the last record held
        self._lines, self._side = lines, side
        self._delimiter = ""
        self._names: list[str] = []  # of the columns; they are numbers if there is no header
        self._column: int | None = None  # of the puzzles
        self._above: list[str] = []  # the fields of the last line that was no record
        self._last_record, self._last_number = "", 0

    def claims(self, line: str) -> bool:
        """Is this a record, whose first field only looks like the start of a comment?"""
        if len(line) < FEWEST_CELLS:
            return False
        label, *rest = self._fields(line)
        fits_the_table = len(rest) + 1 == len(self._names)
        is_prose = re.match(r"\S+ ", line) and not line.startswith('"')
        if is_prose and not fits_the_table:
            return False
        return not self._grids([label]) and bool(self._grids(rest))

    def read(self, number: int, line: str) -> Cells | None:
        """The line's puzzle; no cells for a header; None for a line that is no record."""
        self.notes = NO_NOTES
        line = self._with_quoted_lines(line)
        fields = self._fields(line)
        cells = self._cells(line, fields)
        if cells:
            self._last_record, self._last_number = line, number
        elif self._is_damaged_record(number, line, fields):
            raise ValueError("this record has no puzzle")
        else:
            self._above = fields
        return cells

    def _cells(self, line: str, fields: list[str]) -> Cells | None:
        if len(fields) > 3 and all(is_cell(field.strip()) for field in fields[1:]):
            return self._after_an_id(fields) or self._outside_a_table(line)
        if self._is_header(line, fields):
            self._names = [field.strip().lower() or str(i) for i, field in enumerate(fields)]
            self._column, self._delimiter = None, self._delimiter_of(line)
            self.paired = any(map(is_solution, self._names))
            return ()
        if len(fields) == len(self._names):
            cells = self._in_its_column(line, fields)
            if cells is not None:
                return cells
        # What looks like a comment may be a label with the puzzle after it.
        bare = uncommented(line)
        return (bare != line and self._outside_a_table(bare)) or self._outside_a_table(line)

    def _is_header(self, line: str, fields: list[str]) -> bool:
        names = [field.strip().lower() for field in fields]
        if sum(map(bool, names)) < 2 or not all(map(_is_name, names)) or self._grids(fields):
            return False
        return any(map(is_solution, names)) or bool(puzzle_names(names) and not _is_sentence(line))

    def _after_an_id(self, fields: list[str]) -> Cells | None:
        """The puzzle of a record that has an id, and then a field for each cell."""
        cells = [field.strip() for field in fields[1:]]
        columns = len(self._names or self._above)
        if columns == len(fields) + 1 > LONGEST_ROW:  # a cell is missing, and the id is not it
            raise ValueError(miscount(len(cells)))
        if not is_whole(cells, self._side, small=self._above[:1] == ["id"]):
            return None
        # A short id could be a cell too many, unless a line nearby has as many fields.
        nearby = self._names, self._above, self._fields(self._next_line())
        if is_cell(fields[0]) and not (fields[0].isdigit() and len(fields) in map(len, nearby)):
            return None
        self._names = fields
        return cells

    def _in_its_column(self, line: str, fields: list[str]) -> Cells | None:
        """The puzzle in the table's column, and never one from another that has a name."""
        record = dict(zip(self._names, fields, strict=True))
        if self._column is None:
            self._column = self._puzzles_column(line, record, fields)
        if self._column is None:
            return None
        field, has_header = fields[self._column], self._has_header()
        grids = grids_in(uncommented(field) or field, self._side) or grids_in(field, self._side)
        if grids:
            _refuse_rules(record)
            beside = [(i, cells) for i, cells in self._grids(fields) if i != self._column]
            self.paired = bool(beside)
            if has_header:
                self.notes = self._notes(record, self._names[self._column], grids, beside)
        elsewhere = [] if has_header else grids_in(uncommented(line), self._side)
        if grids or any(map(has_blanks, elsewhere)):
            return self._puzzle_among(grids + elsewhere)
        if fields == self._above or (self._is_remark(line) and not damage_in(line)):
            return ()  # the header again, or a remark
        raise ValueError(_no_puzzle(field))

    def _puzzles_column(self, line: str, record: dict[str, str], fields: list[str]) -> int | None:
        blank_shares = {name: 1.0 for name in puzzle_names(record) if damage_in(record[name])}
        blank_shares |= {self._names[i]: blank_share(cells) for i, cells in self._grids(fields)}
        names = puzzle_fields(record, blank_shares)
        if len(names) != 1 or self._is_remark(line):
            return None
        return self._names.index(names[0])

    def _notes(
        self, record: dict[str, str], name: str, grids: list[Cells], beside: list[tuple[int, Cells]]
    ) -> Notes:
        """What the other columns say about the puzzle under `name`. They may not hold another."""
        # A solution with a cell too few is no grid, and yet `check` should hear of it.
        others: dict[str, Cells] = {key: record[key].strip() for key in filter(is_solution, record)}
        for column, cells in beside:
            if is_region_map(cells):
                raise ValueError(REGION_MAP)
            if has_blanks(cells) and not same_game(only_puzzle(grids), cells):
                raise ValueError(another_puzzle(self._names[column], name))
            others[self._names[column]] = cells
        return grids_beside(grids[0], others)._replace(heading=heading_in(record))

    def _puzzle_among(self, grids: list[Cells]) -> Cells:
        """The puzzle among grids that have no names. A filled one beside it is its solution."""
        if len(grids) == 1:
            return grids[0]
        puzzle = only_puzzle(grids)
        filled = (cells for cells in grids if cells != puzzle and not has_blanks(cells))
        self.notes = self.notes.added(Notes(solution=first(filled, ())))
        return puzzle

    def _outside_a_table(self, line: str) -> Cells | None:
        """The puzzle of a line that is in no table yet: not its id, its rating or its solution."""
        cells, is_even = cells_of(line)
        is_short_row = (
            is_even and len(cells) < FEWEST_CELLS and all(len(cell) < 3 for cell in cells)
        )
        if len(line) < FEWEST_CELLS or is_short_row:
            return None
        fields = self._fields(line)
        has_several_fields = sum(map(bool, fields)) > 1
        if has_several_fields and is_even and is_whole(cells, self._side):
            fields = [line]  # they are the cells of one puzzle
        is_framed_row = "|" in line and any(" " in field.strip() for field in fields)
        found = self._grids(fields, small=has_several_fields and not is_framed_row)
        if not found:
            return None
        puzzle = self._puzzle_among([cells for _, cells in found])
        if has_blanks(puzzle) or len(found) > 1:
            self.paired = len(found) > 1
        elif self.paired or len(line) > len(puzzle):
            self._refuse_a_lone_solution(puzzle, line, fields)
        if len(fields) > 1 and not self._names:
            column = next(column for column, cells in found if cells is puzzle)
            self._start_without_a_header(line, len(fields), column)
        return puzzle

    def _start_without_a_header(self, line: str, columns: int, puzzles_column: int) -> None:
        self._names = [*map(str, range(columns))]
        self._delimiter, self._column = self._delimiter_of(line), puzzles_column
        if len(self._above) == columns and self._above[0].isdigit() and puzzles_column:
            raise ValueError("the record before this one has no puzzle")

    def _refuse_a_lone_solution(self, filled: Cells, line: str, fields: list[str]) -> None:
        """A filled grid is a puzzle only if nothing shows that one is missing beside it."""
        written, symbols = "".join(filled), {*filled, *BLANKS, " "}
        for text in [*fields, *words_of(line)]:
            rest = text.replace(written, "")
            is_like_a_grid = len(set(text) - symbols) < 3 and len(rest.strip()) > 12
            if is_like_a_grid and not is_date(rest) and "".join(cells_of(rest)[0]) != written:
                raise ValueError(_no_puzzle(rest))
        next_grids = self._grids(self._fields(self._next_line()))
        stands_alone = not next_grids and not self._above
        has_an_empty_field = not all(self._fields(line.strip()))
        if self.paired or len(next_grids) > 1 or (stands_alone and has_an_empty_field):
            raise ValueError("this record has no puzzle, only a solution")

    def _is_damaged_record(self, number: int, line: str, fields: list[str]) -> bool:
        """Is this line, which holds no puzzle, a record of the table rather than a remark?"""
        follows_a_record = self._column is not None and number == self._last_number + 1
        is_empty_row = not any(map(str.strip, fields))
        if not follows_a_record or is_empty_row or fields == self._above:
            return False
        before = self._fields(self._last_record)
        fits = 1 < len(fields) <= len(before)
        both_start_with_an_id = self._column and fields[0].isdigit() and before[0].isdecimal()
        if both_start_with_an_id:
            return fits or _is_next_id(line, before[0])
        if not fits:
            return False
        # A remark such as "Thanks, Ann" fits too. Between two records, one more sign is enough.
        is_spaced_alike = (", " in line) == (", " in self._last_record)
        signs = [is_spaced_alike, self._has_header_for(fields)]
        if self._next_line_is_a_record(len(before)):
            return any(signs)
        return all(signs) and len(fields) == len(before)

    def _has_header_for(self, fields: list[str]) -> bool:
        """Do the columns have names? A header such as "name, puzzle" has passed for a sentence."""
        if self._has_header():
            return True
        return len(fields) == len(self._above) and bool(puzzle_names(map(str.lower, self._above)))

    def _has_header(self) -> bool:
        return self._column is not None and not self._names[self._column].isdigit()

    def _next_line_is_a_record(self, columns: int) -> bool:
        fields = self._fields(self._next_line())
        return len(fields) == columns and bool(self._grids(fields))

    def _is_remark(self, line: str) -> bool:
        """Is this prose or a ruled line? Where commas split no fields, a field may hold them."""
        has_fields = self._delimiter_of(line) != "," and any(map(str.isalnum, line))
        return bool(_is_sentence(line)) and not has_fields

    def _delimiter_of(self, line: str) -> str:
        unquoted = re.sub(r'"[^"]*"', "", line)
        return first((each for each in self._delimiter + "\t;,|" if each in unquoted), ",")

    def _fields(self, line: str) -> list[str]:
        reader = csv.reader([line], delimiter=self._delimiter_of(line), skipinitialspace=True)
        return next(reader) or [""]

    def _next_line(self) -> str:
        _, line = self._lines.peek((0, ""))
        return line.rstrip("\r\n")

    def _grids(self, fields: list[str], small: bool = True) -> list[tuple[int, Cells]]:
        """The largest grids, each with its column."""
        found = [
            (column, cells)
            for column, field in enumerate(fields)
            for cells in grids_in(field, self._side, small)
        ]
        area = max((len(cells) for _, cells in found), default=0)
        words = flatten(words_of(field.replace("/", " ")) for field in fields)
        if area < 64 and any(len(word) > max(36, area) and damage_in(word) for word in words):
            return []  # what we found is an id, beside a damaged puzzle
        return [(column, cells) for column, cells in found if len(cells) == area]

    def _with_quoted_lines(self, line: str) -> str:
        """The whole record, if a quoted field runs on to later lines."""
        if line.count('"') % 2 and _ends_in_open_quotes(line):
            ahead = [text for _, text in self._lines[:TALLEST]]
            count = first((i for i, text in enumerate(ahead, 1) if text.count('"') % 2), 0)
            record = "".join([line, "\n", *ahead[:count]]).rstrip("\r\n")
            if count and self._grids(self._fields(record)):
                consume(self._lines, count)
                return record
        return line


def _is_next_id(line: str, last_id: str) -> bool:
    """Is the line nothing but the next record's id? The last seven digits are enough to tell."""
    return line[-7:] == str(int(last_id[-7:]) + 1)


def _refuse_rules(record: dict[str, str]) -> None:
    for name, field in record.items():
        if is_rule(name, field.strip()):
            raise ValueError(f"the column {name!r} gives a rule; rules are read from JSON")


def _no_puzzle(field: str) -> str:
    is_one_word = " " not in field.strip()
    if is_one_word and (damage := damage_in(field)):
        return damage
    if field:
        return f"this record has no puzzle, only {clipped(field)!r}"
    return "this record has no puzzle"
