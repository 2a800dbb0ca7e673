"""XML: OpenSudoku's games, rows as elements, and our own printable sheets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from more_itertools import chunked, first, peekable

from lazytree.sudoku.io._cells import Lines, cells_of, fault
from lazytree.sudoku.io._literals import literal
from lazytree.sudoku.io._names import is_rule, is_solution
from lazytree.sudoku.io._records import damage_in, grids_in

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_SKIPPED = "html", "svg", "description", "comment", "note", "sourceurl"
_PARTS = "row", "cell"
_MARK = re.compile(r"(?i)(is_?)?(given|fixed|clue|locked|initial|(?P<open>editable))").fullmatch
opening = re.compile(
    r"\s*<(?:(?i:\?xml|!doctype|opensudoku|html|svg )"
    r"|(?:sudoku|puzzle|game|grid|board)s?(?:>(?!\s*[a-z])| \w+=))"
).match


def xml_values(number: int, line: str, lines: Lines) -> Iterator[tuple[int, Any]]:
    """The puzzles of the document that starts on this line, each with its own line."""
    from xml.etree.ElementTree import ParseError, XMLPullParser

    parser: Any = XMLPullParser(["start", "end"])
    path: list[Element] = []  # the elements that are open
    record: dict[str, tuple[int, Any]] = {}  # grids at one depth, under different tags
    line, ended, opened, depth = line.lstrip(), False, None, 0
    closed: Element | None = None  # the text after it is known only at the next event
    try:
        while True:
            if "<!ENTITY" in line:
                raise ValueError("XML entities are not read")
            parser.feed(line.encode(errors="replace").decode()) if line else parser.close()
            for event, element in parser.read_events():
                element.tag = element.tag.rpartition("}")[2].lower()
                if closed is not None and _is_grid(closed.tail or "") and not _is_skipped(path):
                    raise ValueError(
                        f"a puzzle follows <{closed.tag}> outside any element of its own"
                    )
                closed = None if event == "start" else element
                if event == "start":
                    path.append(opened := element)
                    continue
                values = [*_values(element, path, leaf=element is opened)]
                alone = element.tag == "game" or len(path) == 1
                apart = alone or element.tag in record or len(path) > depth
                if len(path) < depth or (values and apart):
                    yield from _emptied(record)
                if values and not alone:
                    record[element.tag], depth = (number, values[0]), len(path)
                else:
                    yield from ((number, value) for value in values)
                if (path.pop().tag not in _PARTS or values) and path:
                    path[-1].remove(element)  # so that memory stays flat
                ended = not path
            if ended:
                return
            number, line = next(lines, (number, ""))
    except ParseError as error:
        raise fault(number, f"broken XML: {str(error).partition(':')[0]}") from None
    except ValueError as error:
        raise fault(number, error) from None


def _emptied(record: dict[str, tuple[int, Any]]) -> list[tuple[int, Any]]:
    """Several grids are read as an object's are, since one may be the solution of another."""
    found = [*record.values()]
    if len(found) > 1:
        found = [(found[0][0], {tag: value for tag, (_, value) in record.items()})]
    record.clear()
    return found


def _values(element: Element, path: list[Element], leaf: bool) -> Iterator[Any]:
    """What may be a puzzle in an element that has just ended."""
    tag, attributes, text = element.tag, element.attrib, (element.text or "").strip()
    fields = {tag: " ".join([text, *attributes.values()]).strip() or 1, **attributes}
    if "data-puzzle" in attributes:
        yield literal(attributes["data-puzzle"], peekable([]))
    elif _is_skipped(path):
        return
    elif rule := first((k for k, v in fields.items() if is_rule(k, v)), None):
        raise ValueError(f"{rule!r} gives a rule; rules are read from JSON")
    elif tag == "game" and "data" in attributes:
        yield _givens(attributes["data"])
    elif any(_is_grid(value) for name, value in attributes.items() if not is_solution(name)):
        yield attributes
    elif tag not in _PARTS and len(element):
        unmarked = not any(map(_is_given, element.iter()))
        yield [
            [_text(cell, unmarked) for cell in part] or _text(part, unmarked) for part in element
        ]
    elif leaf and not text and tag in ("puzzle", "game"):
        yield ""
    elif len(cells_of(text)[0]) > 36 * (tag in _PARTS) and (_is_grid(text) or tag == "puzzle"):
        words = text.split()
        yield words if words[1:] and all(grids_in(word, None, False) for word in words) else text


def _is_skipped(path: list[Element]) -> bool:
    return any(is_solution(each.tag) or each.tag in _SKIPPED for each in path)


def _text(element: Element, unmarked: bool) -> str:
    """A digit that a player entered is no clue. `unmarked` is whether one with no mark is given."""
    given = unmarked if (mark := _is_given(element)) is None else mark
    return element.get("value", element.text or "").strip() if given else ""


def _is_given(cell: Element) -> bool | None:
    for name, value in cell.attrib.items():
        if mark := _MARK(name):
            return (value.lower() in ("true", "1", "yes")) != bool(mark["open"])
    return None


def _is_grid(text: str) -> bool:
    return bool(grids_in(text, None) or damage_in(text))


def _givens(data: str) -> str:
    """OpenSudoku saves a game in play as value|notes|editable| for each cell."""
    if not (played := re.fullmatch(r"version: \d+\s+((?:[^|]*\|){243}).*", data, re.DOTALL)):
        return data
    cells = chunked(played[1].split("|")[:-1], 3)
    return "".join(value if editable == "0" else "0" for value, _, editable in cells)
