"""Puzzles in nested lists, JSON, Python literals and XML."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import isqrt
from typing import Any

from more_itertools import collapse, take

from lazytree._support.text import MAX_LINE, clipped
from lazytree.sudoku.io._lines import Puzzle, Row, classify
from lazytree.sudoku.io._symbols import numbers

MAX_NESTING = 20

OPENS_LITERAL = re.compile(
    r"""\s*(?:[A-Za-z_][\w.: ]{0,60}=\s*)?(?:[\w.]*array\()?"""
    r"""(?=\{\s*(?:["'}]|$)|[\[(]\s*(?:[\[({"']|$)"""
    r"""|[\[(]\s*(?:\d+|null|None)\s*,|\[(?:\s*\d+\.?){4})"""
)
OPENS_XML = re.compile(r"\s*<(?:\?xml|!doctype|opensudoku|html)", re.IGNORECASE)
_BRACKETS = re.compile(r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|#.*|[\[\](){}]""")
_GRID_KEYS = ["grid", "puzzle", "quiz", "board", "puzzles", "grids"]
_NOTES = re.compile("sol[uv]|answer|tags|meta|stats|unique|minimal|valid|symmetric")
_OPTIONS = ["box", "symbols", "diagonal", "regions", "cages", "rules"]


def literal(first: str, lines: Iterator[tuple[int, str]]) -> Any:
    """The value that starts on this line, taking more lines until its brackets close."""
    parts, depth, size = list[str](), 0, 0
    for line in chain([first], (line for _, line in lines)):
        if (size := size + len(line)) > MAX_LINE:
            raise ValueError(f"a list longer than the limit of {MAX_LINE:,} characters")
        for match in _BRACKETS.finditer(line):
            depth += (match[0] in "[({") - (match[0] in "])}")
            if depth > MAX_NESTING:
                raise ValueError(f"nested deeper than the limit of {MAX_NESTING}")
            if not depth:
                if re.search(r"[\[{]|\d{9}", line[match.end() :].partition("#")[0]):
                    raise ValueError("more follows the list on its last line; start a new line")
                return _parsed("".join([*parts, line[: match.end()]]))
        parts.append(line)
    raise ValueError("a bracket opens here and never closes")


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        import ast

        try:  # NumPy prints no commas
            if "," not in text:
                text = re.sub(r"(?<=[\d.\]])\s+(?=[\d\[])", ",", text)
            return ast.literal_eval(re.sub(r"\bnull\b", "None", text))
        except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
            raise ValueError(f"neither JSON nor a Python literal ({error})") from None


def puzzles_in(value: Any, line: int, side: int | None) -> Iterator[Puzzle | ValueError]:
    """The puzzles of a parsed value: one, or a list of them."""
    if isinstance(value, dict):
        yield from _object(value, line, side)
    elif _is_collection(value, side):
        for number, each in enumerate(value, 1):
            for puzzle in puzzles_in(each, line, side):
                yield (
                    puzzle
                    if isinstance(puzzle, Puzzle)
                    else ValueError(f"{puzzle} (item {number})")
                )
    else:
        try:
            yield one_puzzle(value, line, side)
        except ValueError as error:
            yield ValueError(f"line {line}: {error}")


def _is_collection(value: Any, side: int | None) -> bool:
    if not isinstance(value, list | tuple) or not value:
        return False
    first = value[0]
    if isinstance(first, str):
        return _are_whole_puzzles(value, side)
    if isinstance(first, list | tuple) and first:
        return isinstance(first[0], list | tuple) or len(first) > 40 or len(str(first[0])) > 4
    return isinstance(first, dict)


def _are_whole_puzzles(texts: Sequence[Any], side: int | None) -> bool:
    """Rather than the rows of one puzzle."""
    first, size = texts[0], len(texts[0])
    if size in (16, 36) and not len(texts) == size == side:
        square = len(texts) in (size, len(first.replace(",", " ").split()))
        small_values = set("".join(map(str, texts))) <= set(".0123456")
        return small_values or not (square or " " in first)
    return size > 36 and "," not in first and " " not in first.strip()


def _object(value: dict[Any, Any], line: int, side: int | None) -> Iterator[Puzzle | ValueError]:
    nested = value.get("options")
    fields = {
        str(k).lower(): v for k, v in (value | (nested if isinstance(nested, dict) else {})).items()
    }
    options = {name: fields[name] for name in _OPTIONS if fields.get(name) is not None}
    if isinstance(options.get("rules"), str):  # prose
        del options["rules"]
    key = next((key for key in _GRID_KEYS if key in fields), None)
    unknown = [
        k for k in fields if k not in (key, "options") and _may_be_a_rule(k, fields[k], options)
    ]
    if key is None:
        yield ValueError(f'line {line}: an object needs a "grid"')
    elif unknown:
        yield ValueError(f"line {line}: unknown option {unknown[0]!r}; use {', '.join(_OPTIONS)}")
    else:
        for puzzle in puzzles_in(fields[key], line, side_fixed_by(options) or side):
            if isinstance(puzzle, Puzzle):
                puzzle = puzzle._replace(options=puzzle.options | options)
            yield puzzle


def _may_be_a_rule(name: str, value: Any, options: dict[str, Any]) -> bool:
    """Text and numbers are notes. To ignore anything else might be to solve another puzzle."""
    if name in options or name in _OPTIONS[:-1] or not value or _NOTES.search(name):
        return False
    if name in ("variant", "type", "kind", "rules"):
        return not options and str(value).lower() not in ("classic", "standard", "sudoku")
    misspelt = name[:4] in ("diag", "regi", "cage", "symb", "jigs", "kill")
    return misspelt or isinstance(value, bool | list | tuple | dict)


def side_fixed_by(options: dict[str, Any]) -> int | None:
    """The side that these options imply, if any. `make_rules` finds their faults."""
    try:
        if options.get("box") is not None:
            return int(options["box"][0]) * int(options["box"][1])
        if (regions := options.get("regions")) is not None:
            words = " ".join(map(str, collapse(regions))).split()
            flat = len(words) > 15 and isqrt(len(words)) ** 2 == len(words) and len(words[0]) < 4
            return isqrt(len(words) if flat else len("".join(words)))
        if (symbols := options.get("symbols")) is not None:
            words = symbols.replace(",", " ").split() if isinstance(symbols, str) else symbols
            return len(words) if len(words) > 1 else len(symbols)
    except (TypeError, ValueError, LookupError, OverflowError):
        pass
    return None


def one_puzzle(value: Any, line: int, side: int | None) -> Puzzle:
    """A puzzle given as one string, as rows, or as a flat list of cells."""
    if isinstance(value, str):
        cells = _cells_of(" ".join(value.split()), side)
        return Puzzle([line], cells, {})
    rows = _listed(value)
    if rows and all(isinstance(row, str) and len(row) >= len(rows) > 3 for row in rows):
        rows = [_cells_of(row, None) for row in rows]
    if any(isinstance(row, Iterable) and not isinstance(row, str) for row in rows):
        rows = [_listed(row) for row in rows]
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows):
                raise ValueError(
                    f"row {number} has {len(row)} cells, and there are {len(rows)} rows"
                )
        rows = [cell for row in rows for cell in row]
    written = any(isinstance(cell, str) and cell.strip(". ") for cell in rows)
    tokens = [*map(_token, rows)]
    return Puzzle([line], tokens, {} if written else {"values": numbers(isqrt(len(tokens)))})


def _cells_of(text: str, side: int | None) -> list[str]:
    found = classify(0, text, side)
    if isinstance(found, Puzzle | Row):
        return list(found.tokens if isinstance(found, Puzzle) else found.cells)
    raise ValueError(f"{clipped(text)!r} is no puzzle and no row")


def _listed(value: Any) -> list[Any]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(value, Iterable) or isinstance(value, dict | set | frozenset):
        raise ValueError(f"expected text or rows, got {clipped(repr(value))}")
    return take(36 * 36 + 1, value)  # past the largest grid, even if it is endless


def _token(cell: Any) -> str:
    if isinstance(cell, list | tuple | dict | set):
        raise ValueError("a cell holds a list; pencil marks are not read")
    return "" if cell is None else str(cell).strip()


def xml_values(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Any]]:
    """The puzzles of OpenSudoku's `game` elements, and of our own printable sheets."""
    from xml.parsers import expat

    found: list[tuple[int, Any]] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if tag == "game":
            found.append((number, attributes.get("data", "")))
        elif "data-puzzle" in attributes:
            found.append((number, literal(attributes["data-puzzle"], iter(()))))

    def refuse(*_: object) -> None:
        raise ValueError("XML entities are not read")

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler, parser.EntityDeclHandler = start, refuse
    number = 0
    try:
        for number, line in lines:  # noqa: B007  (`start` reads it)
            parser.Parse(line.lstrip().encode(errors="replace"))
            yield from found
            found.clear()
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        raise ValueError(
            f"line {number}: broken XML: {expat.errors.messages[error.code]}"
        ) from None
    except ValueError as error:
        raise ValueError(f"line {number}: {error}") from None
