"""XML: OpenSudoku's games, rows as elements, and our own printable sheets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from more_itertools import peekable, sliced

from lazytree.sudoku._heading import Heading
from lazytree.sudoku.io._cells import MAX_TEXT_LINE, Lines, cells_of
from lazytree.sudoku.io._literals import literal
from lazytree.sudoku.io._names import heading_in, is_rule, is_solution
from lazytree.sudoku.io._opensudoku import opensudoku_cells
from lazytree.sudoku.io._symbols import has_blanks
from lazytree.sudoku.io._words import damage_in, grids_in

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_DEPTH = 50
MAX_PARTS = 5_000  # rows and cells, in one grid

_PIECE = 2**16  # characters that the parser gets at once; it builds every element among them
_SKIPPED = "html", "svg", "description", "comment", "note", "sourceurl"
_PARTS = "row", "cell"
_MARK = re.compile(r"(?i)(is_?)?(given|fixed|clue|locked|initial|(?P<open>editable))").fullmatch
opening = re.compile(
    r"\s*+<(?:(?i:\?xml|!doctype|opensudoku|html|svg )"
    r"|(?:sudoku|puzzle|game|grid|board)s?(?:>(?!\s*[a-z])| \w+=))"
).match


class Located(NamedTuple):
    """What may be a puzzle, with its line, and the heading that the elements around it give."""

    line: int
    value: Any
    heading: Heading


class BrokenXml(ValueError):
    """A fault after which the rest of the file cannot be read."""


def xml_values(number: int, line: str, lines: Lines) -> Iterator[Located]:
    """The puzzles of the document that starts on this line."""
    from xml.etree.ElementTree import ParseError, XMLPullParser

    parser: Any = XMLPullParser(["start", "end"])
    document, line = _Document(), line.lstrip()
    try:
        while line:
            if "<!ENTITY" in line:
                raise ValueError("XML entities are not read")
            for piece in sliced(line, _PIECE):
                parser.feed(piece.encode(errors="replace").decode())
                yield from document.take(parser.read_events(), number)
            if document.has_ended:
                return
            number, line = next(lines, (number, ""))
        parser.close()
        yield from document.take(parser.read_events(), number)
    except ParseError as error:
        raise BrokenXml(f"line {number}: broken XML: {str(error).partition(':')[0]}") from None
    except ValueError as error:
        raise BrokenXml(f"line {number}: {error}") from None


class _Document:
    """Finds the puzzles among elements as they end, and drops the elements to keep memory flat."""

    def __init__(self) -> None:
        self.has_ended = False
        self._path: list[Element] = []  # the elements that are open
        self._last_opened: Element | None = None
        self._last_closed: Element | None = None  # the text after it is known at the next event
        self._parts = 0  # the rows and cells that are being kept for their grid
        # Grids at one depth under different tags are one record, in which one may be a solution.
        self._record: dict[str, Located] = {}
        self._record_depth = 0

    def take(self, events: Iterator[tuple[str, Element]], line: int) -> Iterator[Located]:
        for event, element in events:
            element.tag = element.tag.rpartition("}")[2].lower()  # without its namespace
            self._refuse_a_stray_puzzle()
            if event == "start":
                self._open(element)
            else:
                yield from self._close(element, line)

    def _refuse_a_stray_puzzle(self) -> None:
        closed = self._last_closed
        tail = closed is not None and closed.tail
        if closed is not None and tail and not _is_skipped(self._path) and _is_grid(tail):
            raise ValueError(f"a puzzle follows <{closed.tag}> outside any element of its own")

    def _open(self, element: Element) -> None:
        self._last_opened, self._last_closed = element, None
        self._path.append(element)
        if len(self._path) > MAX_DEPTH:
            raise ValueError(f"nested deeper than the limit of {MAX_DEPTH}")

    def _close(self, element: Element, line: int) -> Iterator[Located]:
        tag, depth = element.tag, len(self._path)
        value = _value(element, self._path, is_leaf=element is self._last_opened)
        stands_alone = tag == "game" or depth == 1
        joins_record = not (stands_alone or tag in self._record or depth > self._record_depth)
        if depth < self._record_depth or (value is not None and not joins_record):
            yield from self._end_record()
        if value is None:
            if self._record and joins_record and _is_whole_solution(element):
                self._record[tag] = self._located(line, element.text)
        elif stands_alone:
            yield self._located(line, value)
        else:
            self._record[tag], self._record_depth = self._located(line, value), depth
        self._path.pop()
        self._last_closed, self.has_ended = element, not self._path
        if tag in _PARTS and value is None:
            self._parts += 1
            if self._parts > MAX_PARTS:
                raise ValueError(f"over the limit of {MAX_PARTS:,} rows and cells in one grid")
        elif self._path:
            self._parts = 0 if len(element) else self._parts
            self._path[-1].remove(element)

    def _located(self, line: int, value: Any) -> Located:
        """Of two elements that both have a title, say, the inner one gives it."""
        attributes = {
            name.lower(): text for element in self._path for name, text in element.attrib.items()
        }
        return Located(line, value, heading_in(attributes))

    def _end_record(self) -> Iterator[Located]:
        """Several grids are read as the fields of a JSON object are."""
        record, self._record = self._record, {}
        if len(record) > 1:
            first, *_ = record.values()
            yield first._replace(value={tag: each.value for tag, each in record.items()})
        else:
            yield from record.values()


def _value(element: Element, path: list[Element], is_leaf: bool) -> Any:
    """What may be a puzzle in an element that has just ended, or None."""
    tag, attributes, text = element.tag, element.attrib, (element.text or "").strip()
    if "data-puzzle" in attributes:  # our own pictures
        return literal(attributes["data-puzzle"], peekable([]))
    is_empty = is_leaf and not (text or attributes)
    if (is_empty and _says_nothing(tag)) or _is_skipped(path):
        return None
    contents = " ".join([text, *attributes.values()]).strip()
    for name, value in {tag: contents or True, **attributes}.items():
        if is_rule(name, value):
            raise ValueError(f"{name!r} gives a rule; rules are read from JSON")
    if tag == "game" and {"data", "cells_data"} & attributes.keys():
        return opensudoku_cells(attributes.get("cells_data") or attributes.get("data", ""))
    if any(_is_grid(value) for name, value in attributes.items() if not is_solution(name)):
        return attributes
    if tag not in _PARTS and not is_leaf and any(child.tag in _PARTS for child in element):
        return _rows(element)
    if not text:
        return "" if is_leaf and tag in ("puzzle", "game") else None
    is_part = tag in _PARTS and len(cells_of(text[:MAX_TEXT_LINE])[0]) <= 36
    if is_part or not (_is_grid(text) or tag == "puzzle"):
        return None
    words = text.split()
    is_list = len(words) > 1 and all(grids_in(word, None, small=False) for word in words)
    return words if is_list else text


@lru_cache
def _says_nothing(tag: str) -> bool:
    """Is an empty element with this tag neither a missing puzzle nor a flag for a rule?"""
    return tag not in ("puzzle", "game") and not is_rule(tag, True)


def _is_skipped(path: list[Element]) -> bool:
    return any(each.tag in _SKIPPED or is_solution(each.tag) for each in path)


def _is_whole_solution(element: Element) -> bool:
    grids = grids_in(element.text or "", None) if is_solution(element.tag) else []
    return len(grids) == 1 and not has_blanks(grids[0])


def _rows(grid: Element) -> list[Any]:
    """The rows of a grid, each as its cells or its text; or the cells, if there are no rows."""
    has_marked_givens = any(map(_is_given, grid.iter()))

    def written(element: Element) -> str:
        value = element.get("value", element.text or "").strip()
        given = _is_given(element)
        if given or (given is None and not has_marked_givens):
            return value
        return f"+{value}" if value.isalnum() and len(value) <= 2 else ""  # a player entered it

    return [[*map(written, part)] or written(part) for part in grid]


def _is_given(cell: Element) -> bool | None:
    """Whether a cell is marked as a clue; None if it has no such mark."""
    for name, value in cell.attrib.items():
        if mark := _MARK(name):
            is_set = value.lower() in ("true", "1", "yes")
            return not is_set if mark["open"] else is_set
    return None


def _is_grid(text: str) -> bool:
    """Does this text hold a grid, whether sound or damaged?"""
    text = text.strip()[:MAX_TEXT_LINE]
    return bool(text) and bool(grids_in(text, None) or damage_in(text))
