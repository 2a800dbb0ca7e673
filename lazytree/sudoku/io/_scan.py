"""Which format begins at a line. Its parser then takes the lines that belong to it.

A fault is yielded in the place of its puzzle, so that a reader may carry on past it.
"""

import csv
import re
from collections import deque
from collections.abc import Iterator
from typing import Any, TypeAlias

from more_itertools import peekable, side_effect

from lazytree.sudoku.io import _literals, _xml
from lazytree.sudoku.io._cells import (
    LONGEST_ROW,
    MAX_TEXT_LINE,
    PLAIN,
    TOO_LONG,
    Found,
    Lines,
    Notes,
    Puzzle,
    fault,
    is_plain,
    miscount,
    side_fixed_by,
)
from lazytree.sudoku.io._data import puzzles_in
from lazytree.sudoku.io._fpuzzles import is_fpuzzles
from lazytree.sudoku.io._grids import assembled
from lazytree.sudoku.io._links import any_link, holds_puzzle
from lazytree.sudoku.io._names import is_solution
from lazytree.sudoku.io._postscripts import Label, with_postscripts
from lazytree.sudoku.io._rows import EMPTY, TITLE, WORD, Row, is_date, row_of, uncommented
from lazytree.sudoku.io._symbols import has_blanks, own_cells
from lazytree.sudoku.io._tables import Table
from lazytree.sudoku.io._walled import OPENS_WALLED, walled_puzzle
from lazytree.sudoku.io._words import damage_in, grids_in

MAX_IDLE_LINES = 10_000  # of text in a row, with no puzzle among them
_MAX_LABELS = 20_000  # more than stand among the rows that `assembled` holds back

# A whole puzzle, a fault, a row of a grid, or the gap that another line makes between rows.
_Item: TypeAlias = Found | Row | int

_SECTION = re.compile(r"\s*\[([A-Za-z][\w #-]*)\]\s*")
_NO_GRID = re.compile(r"pencil ?marks|candidates|colou?rs|undo|moves", re.IGNORECASE)
_COMMENT = re.compile(r"""\s*+["']?(?:#|//|%)""")
_NUMBER_SIGN = re.compile(r"""\s*["']?[#%](?:\d{1,7}(?![\d.]{3})\b|"?[,;\t])""")
# A word touches the marker. Prose, a URL, a declaration or a bare puzzle is still commented out.
_LABEL = re.compile(
    r"""\s*(?:#|//|%)(?!U? ?https?:|\w+ [a-z]+ |.*=\s*["'\[{])([^\W\d][\w.-]{0,39}(?![\w.-]).*)"""
)
_is_cells = re.compile(r"(?=.*[\d.])[\d\s.,;|*_+?x-]+|[\dA-Z.,;]{20,}").fullmatch
_is_structured = re.compile(r"""\s*+(?:\{|<[?!A-Za-z]|\[\s*+(?:[\[{"]|$))""").match
_is_delimited = re.compile("[,;\t]").search


def scan(
    lines: Iterator[tuple[int, str]],
    options: dict[str, Any],
    format: str | None = None,
    last: Puzzle | None = None,
) -> Iterator[Found | Notes]:
    """The puzzles of these lines. `last` is the puzzle just before them, if any."""
    scanner = _Scanner(peekable(lines), options, format)
    found = side_effect(scanner.note_progress, assembled(scanner.items(), scanner.side))
    return with_postscripts(found, scanner.labels, last)


class _Scanner:
    """Hands each line to the parser of its format, which is guessed unless the user names it."""

    def __init__(self, lines: Lines, options: dict[str, Any], format: str | None) -> None:
        self.side = side_fixed_by(options)
        self.labels: deque[Label] = deque(maxlen=_MAX_LABELS)
        self._lines, self._format = lines, format
        self._table = Table(lines, self.side)
        self._own_cells = own_cells(options.get("symbols"), self.side)
        self._before = ""  # the last line that was not empty
        self._is_sadman = False  # has there been a section [Puzzle], as SadMan writes?
        self._to_skip = 0  # lines of SadMan's pencil marks or colours, which are no grid
        self._idle_lines = 0  # lines of text since the last puzzle, fault or sure row

    def note_progress(self, _: Found | Row) -> None:
        self._idle_lines = 0

    def items(self) -> Iterator[_Item]:
        parse = {
            None: self._guessed,
            "json": self._json,
            "fpuzzles": self._fpuzzles,
            "xml": self._xml,
        }.get(self._format, self._named_text)
        reads_bare_lines = self._format in (None, "lines", "csv")
        for number, line in self._lines:
            if reads_bare_lines and is_plain(line) and not self._table.paired:
                self._to_skip = 0
                yield Puzzle((number,), line[:81], PLAIN)
            elif (gap := self._gap(number, line)) is not None:
                yield gap
            else:
                try:
                    yield from parse(number, line)
                except _xml.BrokenXml:  # its parser cannot go on from there
                    raise
                except (ValueError, csv.Error) as error:
                    yield fault(number, error)
            if line.strip():
                self._before = line

    def _gap(self, number: int, line: str) -> int | None:
        """The gap that a line makes if it is empty, a section's title, or to be skipped."""
        if section := _SECTION.fullmatch(line):
            self.labels.append(Label(number, section[1], section=True))
            self._is_sadman |= section[1].lower() == "puzzle"
            self._to_skip = 9 if self._is_sadman and _NO_GRID.fullmatch(section[1]) else 0
            return TITLE
        if not line.strip() and line.count("\t") < 3:  # more tabs are a row of empty cells
            if self._to_skip and not _SECTION.fullmatch(self._before):
                self._to_skip = 0
            return EMPTY
        if self._to_skip and not WORD.search(line):
            self._to_skip -= 1
            return EMPTY
        self._to_skip = 0
        return None

    def _guessed(self, number: int, line: str) -> Iterator[_Item]:
        if ours := self._as_we_write_it(number, line):
            yield ours
        elif _xml.opening(line):
            yield from self._xml(number, line)
        elif _literals.opening(line):
            yield from self._json(number, line)
        elif self._is_link(line):
            yield from puzzles_in(line.strip(), number, self.side)
        else:
            yield self._text(number, line)

    def _xml(self, number: int, line: str) -> Iterator[_Item]:
        if not line.lstrip().startswith("<"):
            raise ValueError("no XML starts here, and the format is xml")
        for start, value, heading in _xml.xml_values(number, line, self._lines):
            for found in puzzles_in(value, start, self.side):
                if isinstance(found, Puzzle) and any(heading):
                    found = found._replace(notes=found.notes.added(Notes(heading)))
                yield found

    def _json(self, number: int, line: str) -> Iterator[_Item]:
        if _is_comment(line):
            return
        value = self._value(number, line)
        if _is_one_row(value):
            yield Row(number, "", ["" if cell is None else str(cell) for cell in value])
        else:
            yield from puzzles_in(value, number, self.side)

    def _value(self, number: int, line: str) -> Any:
        if opening := _literals.opening(line):
            self.labels.append(Label(number, opening[0]))  # such as "solution ="
            return _literals.literal(line[opening.end() :], self._lines)
        if line.lstrip().startswith(("[", "{")):
            return _literals.literal(line, self._lines)
        if re.fullmatch(r'"(?:[^"\\]|\\.)*+"', line.strip()):
            return _literals.parsed(line)
        raise ValueError(f"no JSON starts here, and the format is {self._format}")

    def _fpuzzles(self, number: int, line: str) -> Iterator[_Item]:
        if _is_comment(line):
            return
        if line.lstrip().startswith("{"):
            value = self._value(number, line)
            is_theirs = isinstance(value, dict) and is_fpuzzles(value)
        else:
            value = line.strip()
            is_theirs = bool(holds_puzzle(value) or any_link(value))
        if not is_theirs:
            raise ValueError(
                "this is neither f-puzzles JSON nor a link, and the format is fpuzzles"
            )
        yield from puzzles_in(value, number, self.side)

    def _named_text(self, number: int, line: str) -> Iterator[_Item]:
        """A line of a file whose format is "lines", "grids" or "csv"."""
        item: _Item | None = self._as_we_write_it(number, line)
        if item is None:
            # Read as text, these might give their clues and lose their rules.
            if _is_structured(line) or (holds_puzzle(line) and not _is_comment(line)):
                raise ValueError(f"this is JSON, XML or a link, and the format is {self._format}")
            item = self._text(number, line)
        has_rows = self._format == "grids" or (self._format == "csv" and _is_delimited(line))
        if isinstance(item, Puzzle):
            if (self._format == "grids") != bool(OPENS_WALLED.match(line)):
                form = "a drawing" if OPENS_WALLED.match(line) else "a whole puzzle"
                raise ValueError(f"{form} starts here, and the format is {self._format}")
            yield item
        elif not isinstance(item, Row):
            yield item
        elif has_rows:
            # A row of a 16×16 may look like a whole 4×4. In a spreadsheet's file, it is a row.
            item.small = False
            yield item
        elif len(item.cells) in (16, 36):
            yield Puzzle([number], item.cells, {})
        elif item.sure:
            cause = f"{len(item.cells)} cells are no whole puzzle"
            raise ValueError(f"{cause}, and the format is {self._format}")

    def _as_we_write_it(self, number: int, line: str) -> Puzzle | Row | None:
        """Our drawing of a variant, or a line in the user's own symbols."""
        if OPENS_WALLED.match(line):
            return Puzzle([number], *walled_puzzle(line, self._lines))
        if self.side:
            cells = self._own_cells(line)
            if len(cells) == self.side:
                return Row(number, line.rstrip(), cells)
            if len(cells) == self.side**2:
                return Puzzle([number], cells, {})
        return None

    def _is_link(self, line: str) -> bool:
        """A short link counts only among links: beside a grid, it names the source."""
        line = line[:MAX_TEXT_LINE]
        if not (holds_puzzle(line) or any_link(line)) or _is_comment(line):
            return False
        if holds_puzzle(line):
            return True
        near = [line, self._before, *(text for _, text in self._lines[:3])]
        near = [text[:MAX_TEXT_LINE] for text in near]
        wordless = (text.strip() for text in near if not any_link(text) and not WORD.search(text))
        has_drawing = any(len(text) > 3 and not text.isdigit() for text in wordless)
        has_line = any(grids_in(text, None) for text in near if not holds_puzzle(text))
        return not (has_drawing or has_line)

    def _text(self, number: int, line: str) -> Puzzle | Row | int:
        """A comment, a record, or a line in or around a drawn grid."""
        if len(line) > MAX_TEXT_LINE:
            raise ValueError(TOO_LONG)
        text = line.rstrip("\r\n")
        if WORD.search(text):
            self.labels.append(Label(number, text))
        if _is_comment(text) and not self._table.claims(text):
            return 0
        cells = self._table.read(number, text)
        if cells is None:
            return self._counted(_row(number, text, has_line_end=text != line))
        if not cells:  # a table's header
            return TITLE
        plain = isinstance(cells, str) and is_plain(cells)
        return Puzzle([number], cells, PLAIN if plain else {}, self._table.notes)

    def _counted(self, row: Row | int) -> Row | int:
        """Count the lines that give nothing, to refuse a long file of another kind early."""
        if isinstance(row, Row) and row.sure:
            self.note_progress(row)
        elif self._idle_lines == MAX_IDLE_LINES:
            raise ValueError(f"no puzzle within the limit of {MAX_IDLE_LINES:,} lines of text")
        else:
            self._idle_lines += 1
        return row


def _is_comment(line: str) -> bool:
    """Is this a comment, rather than a label such as #2 or #easy before a puzzle?"""
    if not _COMMENT.match(line) or _NUMBER_SIGN.match(line):
        return False
    label = _LABEL.match(line[:MAX_TEXT_LINE])
    if not label or is_solution(label[1].split()[0]):
        return True
    text = uncommented(label[1])
    return not (holds_puzzle(text) or any(map(has_blanks, grids_in(text, None))))


def _is_one_row(value: Any) -> bool:
    """Is this a short list of cells, rather than of rows or of puzzles?"""
    if not isinstance(value, list) or len(value) > 36:
        return False
    longest_cell = 3 if len(value) == 4 else 4  # four strings of four are the rows of a 4×4
    return all(len(str(cell)) <= longest_cell for cell in value if cell)


def _row(number: int, text: str, has_line_end: bool) -> Row | int:
    """A line that holds no whole puzzle is a row or a gap, unless it holds a damaged puzzle."""
    row = TITLE if _COMMENT.match(text) else row_of(number, text)
    if isinstance(row, int):
        if row == TITLE and (damage := damage_in(text)):
            raise ValueError(damage)
        return row
    size = len(row.cells)
    too_long = size > LONGEST_ROW
    may_be_a_title = not row.sure and uncommented(text) != text
    if (too_long or may_be_a_title) and (damage := damage_in(text)):
        raise ValueError(damage)
    if too_long and (row.sure or (row.mark == "." and size in (79, 80, 82))):
        raise ValueError(miscount(size))
    if not has_line_end and _is_cells(text) and not is_date(text):
        row.sure = True  # a number there is a row that was cut short
    return row
