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
opening = re.compile(
    r"\s*<(?:(?i:\?xml|!doctype|opensudoku|html|svg )"
    r"|(?:sudoku|puzzle|game|grid|board)s?(?:>(?!\s*[a-z])| \w+=))"
).match


def xml_values(number: int, line: str, lines: Lines) -> Iterator[tuple[int, Any]]:
    """The puzzles of the document that starts on this line, each with its own line."""
    from xml.etree.ElementTree import ParseError, XMLPullParser

    parser: Any = XMLPullParser(["start", "end"])
    path: list[Element] = []  # the elements that are open
    line, ended = line.lstrip(), False
    try:
        while True:
            if "<!ENTITY" in line:
                raise ValueError("XML entities are not read")
            parser.feed(line.encode(errors="replace").decode()) if line else parser.close()
            for event, element in parser.read_events():
                element.tag = element.tag.rpartition("}")[2].lower()
                if event == "start":
                    path.append(element)
                    continue
                values = [*_values(element, path)]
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


def _values(element: Element, path: list[Element]) -> Iterator[Any]:
    """What may be a puzzle in an element that has just ended."""
    tag, attributes, text = element.tag, element.attrib, (element.text or "").strip()
    if "data-puzzle" in attributes:
        yield literal(attributes["data-puzzle"], peekable([]))
    elif any(is_solution(each.tag) or each.tag in _SKIPPED for each in path):
        return
    elif rule := first((k for k, v in {tag: 1, **attributes}.items() if is_rule(k, v)), None):
        raise ValueError(f"{rule!r} gives a rule; rules are read from JSON")
    elif tag == "game" and "data" in attributes:
        yield _givens(attributes["data"])
    elif any(_is_grid(value) for name, value in attributes.items() if not is_solution(name)):
        yield attributes
    elif tag not in _PARTS and len(element):
        yield [[*map(_text, part)] or _text(part) for part in element]
    elif len(cells_of(text)[0]) > 36 * (tag in _PARTS) and (_is_grid(text) or tag == "puzzle"):
        yield text.split() if all(grids_in(word, None, False) for word in text.split()) else text


def _text(element: Element) -> str:
    return element.get("value", element.text or "").strip()


def _is_grid(text: str) -> bool:
    return bool(grids_in(text, None) or damage_in(text))


def _givens(data: str) -> str:
    """OpenSudoku saves a game in play as value|notes|editable| for each cell."""
    if not (played := re.fullmatch(r"version: \d+\s+((?:[^|]*\|){243}).*", data, re.DOTALL)):
        return data
    cells = chunked(played[1].split("|")[:-1], 3)
    return "".join(value if editable == "0" else "0" for value, _, editable in cells)
