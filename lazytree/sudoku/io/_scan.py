"""Which format begins at a line. Its parser then takes the lines that belong to it.

A fault is yielded in the place of its puzzle, so that a reader may carry on past it.
"""

import csv
import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from more_itertools import peekable

from lazytree.sudoku.io import _literals, _xml
from lazytree.sudoku.io._cells import (
    PLAIN,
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
from lazytree.sudoku.io._grids import assembled
from lazytree.sudoku.io._links import any_link, holds_puzzle
from lazytree.sudoku.io._names import is_solution
from lazytree.sudoku.io._postscripts import Label, with_postscripts
from lazytree.sudoku.io._records import Records, damage_in, grids_in
from lazytree.sudoku.io._rows import EMPTY, TITLE, WORD, Row, is_date, row_of, uncommented
from lazytree.sudoku.io._symbols import has_blanks, own_cells
from lazytree.sudoku.io._walled import OPENS_WALLED, walled_puzzle

MAX_TEXT_LINE = 100_000  # characters, outside JSON and XML

_SECTION = re.compile(r"\s*\[([A-Za-z][\w #-]*)\]\s*")
_NO_GRID = re.compile(r"pencil ?marks|candidates|colou?rs|undo|moves", re.IGNORECASE)
_COMMENT = re.compile(r"""\s*["']?(?:#|//|%)""")
_is_cells = re.compile(r"(?=.*[\d.])[\d\s.,;|*_+?x-]+|[\dA-Z.,;]{20,}").fullmatch
_NUMBER_SIGN = re.compile(r"""\s*["']?[#%](?:\d{1,7}(?![\d.]{3})\b|"?[,;\t])""")
# A word touches the marker. Prose, a URL, a declaration or a bare puzzle is still commented out.
_LABEL = re.compile(
    r"""\s*(?:#|//|%)(?!U? ?https?:|\w+ [a-z]+ |.*=\s*["'\[{])([^\W\d][\w.-]{0,39}(?![\w.-]).*)"""
)


def scan(
    lines: Iterator[tuple[int, str]], options: dict[str, Any], last: Puzzle | None = None
) -> Iterator[Found | Notes]:
    side = side_fixed_by(options)
    labels: deque[Label] = deque()
    items = _items(peekable(lines), side, options.get("symbols"), labels)
    return with_postscripts(assembled(items, side), labels, last)


def _items(
    lines: Lines, side: int | None, symbols: Any, labels: deque[Label]
) -> Iterator[Found | Row | int]:
    """Whole puzzles, faults, rows, and the gaps between rows."""
    records, own = Records(lines, side), own_cells(symbols, side)
    sadman, to_skip = False, 0  # SadMan follows a [Puzzle] with nine lines of each kind
    last = line = ""  # `last` is the line with text before this one
    for number, text in lines:
        last, line = line if line.strip() else last, text
        if is_plain(line) and not records.paired:
            yield Puzzle((number,), line[:81], PLAIN)
            to_skip = 0
        elif section := _SECTION.fullmatch(line):
            labels.append(Label(number, section[1], section=True))
            sadman |= section[1].lower() == "puzzle"
            to_skip = 9 if sadman and _NO_GRID.fullmatch(section[1]) else 0
            yield TITLE
        elif not line.strip(" \r\n"):
            to_skip = to_skip if _SECTION.fullmatch(last) else 0
            yield EMPTY
        elif to_skip := 0 if WORD.search(line) else to_skip:
            to_skip -= 1
            yield EMPTY
        elif OPENS_WALLED.match(line):
            try:
                yield Puzzle([number], *walled_puzzle(line, lines))
            except ValueError as error:
                yield fault(number, error)
        elif side and len(cells := own(line)) in (side, side * side):
            row = Row(number, line.rstrip(), cells)
            yield row if len(cells) == side else Puzzle([number], cells, {})
        elif _xml.opening(line):
            for start, value in _xml.xml_values(number, line, lines):
                yield from puzzles_in(value, start, side)
        else:
            try:
                if opening := _literals.opening(line):
                    yield from _value(number, _literals.literal(line[opening.end() :], lines), side)
                elif _is_link(line, last, lines):
                    yield from puzzles_in(line.strip(), number, side)
                else:
                    yield _text(number, line, records)
            except (ValueError, csv.Error) as error:
                yield fault(number, error)


def _is_comment(line: str) -> bool:
    """Rather than a label, such as #2 or #easy, before a puzzle."""
    if not _COMMENT.match(line) or _NUMBER_SIGN.match(line):
        return False
    label = _LABEL.match(line[:MAX_TEXT_LINE])
    text = uncommented(label[1]) if label and not is_solution(label[1].split()[0]) else ""
    return not (holds_puzzle(text) or any(map(has_blanks, grids_in(text, None))))


def _is_link(line: str, before: str, lines: Lines) -> bool:
    """A short link counts only among links: beside a grid, it names the source."""
    if _is_comment(line):
        return False
    if holds_puzzle(line) or not any_link(line):
        return bool(holds_puzzle(line))
    near = [line, before, *(text for _, text in lines[:3])]
    others = (text for text in near if not any_link(text) and not WORD.search(text))
    drawn = any(len(text.strip()) > 3 and not text.strip().isdigit() for text in others)
    return not drawn and not any(grids_in(text, None) for text in near if not holds_puzzle(text))


def _value(number: int, value: Any, side: int | None) -> Iterator[Found | Row]:
    """A short list of cells is one row of a grid."""
    flat = isinstance(value, list | tuple) and len(value) <= 36
    lengths = {len(str(cell)) for cell in value if cell} if flat else {5}
    if max(lengths, default=0) < 5 - (len(value) == 4):
        yield Row(number, "", ["" if cell is None else str(cell) for cell in value])
    else:
        yield from puzzles_in(value, number, side)


def _text(number: int, line: str, records: Records) -> Puzzle | Row | int:
    """A comment, a record, or a line in or around a drawn grid."""
    text, marker = line.rstrip("\r\n"), _COMMENT.match(line)
    if len(line) > MAX_TEXT_LINE:
        raise ValueError(f"longer than the limit of {MAX_TEXT_LINE:,} characters")
    if _is_comment(text) and not records.claims(text):
        return 0
    if (cells := records.read(number, text)) is not None:
        plain = isinstance(cells, str) and is_plain(cells)
        return Puzzle([number], cells, PLAIN if plain else {}) if cells else TITLE
    row = TITLE if marker else row_of(number, text)
    size = 0 if isinstance(row, int) else len(row.cells)
    titled = row == TITLE or (isinstance(row, Row) and not row.sure and uncommented(text) != text)
    if (titled or size > 40) and (damage := damage_in(text)):
        raise ValueError(damage)
    if isinstance(row, Row):
        if size > 40 and (row.sure or (row.mark == "." and size in (79, 80, 82))):
            raise ValueError(miscount(size))
        # With no line end, a number is a row that was cut short.
        row.sure |= bool(text == line and _is_cells(text) and not is_date(text))
    return row
