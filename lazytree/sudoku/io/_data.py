"""The puzzles in a value that JSON, source code or XML has given: lists, objects and strings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, cycle
from math import isqrt, sqrt
from typing import Any

from more_itertools import flatten, take

from lazytree._support.text import clipped
from lazytree.sudoku._alphabets import numbers
from lazytree.sudoku._heading import Heading
from lazytree.sudoku._ruleset import BOXES
from lazytree.sudoku.io._cells import (
    LONGEST_ROW,
    MAX_CELLS,
    MAX_TEXT_LINE,
    PLAIN,
    TOO_LONG,
    Found,
    Notes,
    Puzzle,
    cells_of,
    fault,
    is_cell,
    is_plain,
    is_small,
    merged,
    miscount,
    side_fixed_by,
)
from lazytree.sudoku.io._fpuzzles import from_fpuzzles, is_fpuzzles
from lazytree.sudoku.io._links import any_link, holds_puzzle, unpacked
from lazytree.sudoku.io._literals import unrepeated
from lazytree.sudoku.io._names import (
    heading_in,
    is_list_of_numbers,
    is_note,
    is_rule,
    is_solution,
    puzzle_fields,
    puzzle_names,
)
from lazytree.sudoku.io._region_maps import REGION_MAP, is_region_map
from lazytree.sudoku.io._rows import is_date
from lazytree.sudoku.io._symbols import blank_share, has_blanks, same_game
from lazytree.sudoku.io._words import another_puzzle, damage_in, grids_beside, grids_in, only_puzzle

_OPTIONS = ["box", "symbols", "diagonal", "regions", "cages", "rules"]
_LIST = list, tuple
_SAMPLE = 10_000  # characters of a field, which are enough to tell whether it holds puzzles
_is_id = re.compile(r"(.*_)?(id|seed|hash)").fullmatch
_is_uuid = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE).fullmatch


def puzzles_in(value: Any, line: int, side: int | None) -> Iterator[Found]:
    """The puzzles of a parsed value, which may be one puzzle or a collection of them."""
    try:
        value = _unnumbered(value)
        if isinstance(value, str) and len(value) > MAX_TEXT_LINE:
            raise ValueError(f"a puzzle's text is {TOO_LONG}")
        if _is_link(value):
            value = unpacked(value)
        if isinstance(value, dict) and is_fpuzzles(value):
            yield from_fpuzzles(value, line)
        elif isinstance(value, dict):
            yield from _object(value, line, side)
        elif _is_collection(value, side):
            yield from _collection(value, line, side)
        else:
            yield one_puzzle(value, line, side)
    except ValueError as error:
        yield fault(line, error)


def _is_link(value: Any) -> bool:
    return isinstance(value, str) and bool(holds_puzzle(value) or any_link(value))


def _collection(items: Sequence[Any], line: int, side: int | None) -> Iterator[Found]:
    for number, item in enumerate(items, 1):
        for found in puzzles_in(item, line, side):
            yield found if isinstance(found, Puzzle) else ValueError(f"{found} (item {number})")


def _unnumbered(value: Any) -> Any:
    """The value with lists in place of the tables and numbered objects that pandas writes."""
    if isinstance(value, _LIST) and value and all(map(_is_numbered, value)):
        return [*map(_unnumbered, value)]
    if isinstance(value, dict) and {"columns", "data"} <= value.keys():
        names, records = value["columns"], value["data"]
        if isinstance(names, list) and isinstance(records, list) and puzzle_names(map(str, names)):
            return [dict(zip(map(str, names), _listed(each), strict=False)) for each in records]
    if not _is_numbered(value):
        return value
    items = list(value.values())
    if len(items) > 36 or any(map(_looks_like_puzzles, items)):
        return items
    # These are the parts of one grid.
    items = [value[key] for key in sorted(value, key=int)]
    if all(_is_numbered(item) and len(item) == len(items) for item in items):
        return [*zip(*map(_unnumbered, items), strict=True)]  # pandas keys by column first
    return items


def _is_numbered(value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and all(str(key).isdecimal() for key in value)


def _is_collection(value: Any, side: int | None) -> bool:
    """Is this a list of puzzles, rather than of the rows or cells of one? Its first item tells."""
    if not isinstance(value, _LIST) or not value:
        return False
    first = value[0]
    if isinstance(first, _LIST) and first:
        holds_rows = isinstance(first[0], _LIST) or len(str(first[0])) > 4
        return holds_rows or len(first) > LONGEST_ROW
    if not isinstance(first, str):
        return isinstance(first, dict)
    if len(first) > MAX_TEXT_LINE or any_link(first):
        return True
    cells, _ = cells_of(first)
    if len(first) in (16, 36) and not len(value) == len(first) == side:
        # It is a whole 4×4 or 6×6, or else a row of a 16×16 or 36×36.
        has_small_values = set("".join(map(str, value))) <= set(".0123456")
        is_square = len(value) in (len(first), len(cells))
        return has_small_values or not (is_square or " " in first)
    return len(cells) > 36 or (side is not None and len(first) == side * side > 0)


def _object(value: dict[Any, Any], line: int, side: int | None) -> Iterator[Found]:
    """The puzzles among an object's fields, with the options and notes that stand beside them."""
    fields, spelling = _fields(value)
    options = _taken_options(fields)
    side = side_fixed_by(options) or side
    held = {name: [*puzzles_in(fields[name], line, side)] for name in _fields_with_grids(fields)}
    blank_shares = {name: max(map(_blank_share, held[name]), default=0) for name in held}
    names = puzzle_fields(fields, blank_shares)

    # A server's reply wraps the puzzle's own object. The flags and lists around that are no rules.
    is_reply = not puzzle_names(names) and all(_holds_an_object(fields[name]) for name in names)
    for name, field in fields.items():
        strict = not is_reply and name not in held
        if name not in names and is_rule(spelling[name], field, options, strict):
            stated = f"{clipped(spelling[name])!r}: {clipped(repr(field))}"
            raise ValueError(f"unknown option {stated}; use {', '.join(_OPTIONS)}")

    puzzles = [*flatten(held.get(name) or puzzles_in(fields[name], line, side) for name in names)]
    if not (puzzle_names(names) or any(map(_blank_share, puzzles)) or (is_reply and names)):
        for link in filter(_is_link, fields.values()):
            unpacked(link)  # it raises, and says why such a link is not read
        raise ValueError('this object has no puzzle; put one under "grid"')

    others = {name: grids for name, grids in held.items() if name not in names}
    for name, grids in others.items():
        if any(isinstance(grid, Puzzle) and is_region_map(grid.tokens) for grid in grids):
            raise ValueError(REGION_MAP)
        if not _may_drop(name, grids, puzzles):
            raise ValueError(another_puzzle(spelling[name], spelling[names[0]]))

    unread = [name for name in fields if name not in held and not is_note(name)]
    lists = [clipped(spelling[name]) for name in unread if is_list_of_numbers(fields[name])]
    notes = Notes(heading_in(fields), ignored=", ".join(f"the list {name!r}" for name in lists))
    yield from _completed(puzzles, options, notes, others)


def _fields(value: dict[Any, Any]) -> tuple[dict[str, Any], dict[str, str]]:
    """The fields, and those under "options", by their names in lower case; and their spelling."""
    pairs = [(str(name), field) for name, field in value.items()]
    if isinstance(value.get("options"), dict):
        pairs = [(name, field) for name, field in pairs if name != "options"]
        pairs += [(str(name), field) for name, field in value["options"].items()]
    fields = unrepeated([(name.lower(), field) for name, field in pairs])
    return fields, {name.lower(): name for name, _ in pairs}


def _taken_options(fields: dict[str, Any]) -> dict[str, Any]:
    """Remove the options of `Grid.parse` from the fields. Rules in prose are no option."""
    is_prose = isinstance(fields.get("rules"), str)
    names = [name for name in _OPTIONS if not (name == "rules" and is_prose)]
    options = {name: fields.pop(name, None) for name in names}
    return {name: option for name, option in options.items() if option is not None}


def _fields_with_grids(fields: dict[str, Any]) -> Iterator[str]:
    # A title may be any text at all, if the puzzle has a field of its own.
    titles = Heading._fields if puzzle_names(fields) else ()
    for name, field in fields.items():
        if _is_id(name) or name in titles or not _holds_puzzles(name, field):
            continue
        # An object with puzzles in it answers for its own rules, so only its name counts.
        if not is_rule(name, True if isinstance(field, dict) else field):
            yield name


def _holds_an_object(field: Any) -> bool:
    first = field[0] if isinstance(field, _LIST) and field else field
    return isinstance(first, dict)


def _blank_share(found: Found) -> float:
    return 1 if isinstance(found, ValueError) else blank_share(found.tokens)


def _may_drop(name: str, others: list[Found], puzzles: list[Found]) -> bool:
    """Is each of the others a solution, or the same game as a puzzle that is read?"""
    grids = [each.tokens for each in others if isinstance(each, Puzzle)]
    grids = [grid for grid in grids if len(grid) > LONGEST_ROW or is_small(grid)]  # no UUID or date
    if is_solution(name):
        grids = [*filter(has_blanks, grids)]
    games = [each.tokens for each in puzzles if isinstance(each, Puzzle)]
    if not grids or sum(map(_is_sound, games)) < len(puzzles):
        return True  # a damaged puzzle has a better message of its own
    # The game at the same place in its list is the likeliest, so it is tried first.
    return all(
        any(same_game(game, grid) for game in chain([parallel], games))
        for grid, parallel in zip(grids, cycle(games))
    )


def _is_sound(cells: Sequence[str]) -> bool:
    return isqrt(len(cells)) ** 2 == len(cells) and all(map(is_cell, set(cells)))


def _completed(
    puzzles: list[Found], options: dict[str, Any], notes: Notes, others: dict[str, list[Found]]
) -> Iterator[Found]:
    """Each puzzle with its object's options and notes, and with its own among the `others`."""
    # A list of solutions, or of games in play, runs parallel to the list of puzzles.
    parallel = {name: grids for name, grids in others.items() if len(grids) == len(puzzles)}
    for index, found in enumerate(puzzles):
        if isinstance(found, Puzzle):
            beside = [(name, grids[index]) for name, grids in parallel.items()]
            cells = {name: grid.tokens for name, grid in beside if isinstance(grid, Puzzle)}
            all_notes = found.notes.added(notes).added(grids_beside(found.tokens, cells))
            found = Puzzle(found.lines, found.tokens, merged(found.options, options), all_notes)
        yield found


def _holds_puzzles(name: str, field: Any) -> bool:
    """Unless its name promises a grid, a list of numbers must have a grid's size and values."""
    if is_list_of_numbers(field) and not puzzle_names([name.lower()]):
        side = round(sqrt(len(field)))
        if side not in BOXES or abs(len(field) - side * side) > 2:
            return False
        if sum(value > side for value in field) > side:
            return False
    return _looks_like_puzzles(field)


def _looks_like_puzzles(value: Any) -> bool:
    """Does this value hold one or more puzzles, whether sound or damaged?"""
    if isinstance(value, str) and is_plain(value):
        return True
    value = _unnumbered(value)
    if isinstance(value, dict):
        unsolved = [
            (str(name), field) for name, field in value.items() if not is_solution(str(name))
        ]
        return is_fpuzzles(value) or any(_holds_puzzles(*pair) for pair in unsolved)
    if isinstance(value, _LIST) and dict in map(type, value):
        return any(map(_looks_like_puzzles, value))
    text = str(value)[:_SAMPLE].replace("None", "0")
    if holds_puzzle(text):
        return True
    if _is_uuid(text) and not is_small(text):  # it is as long as a 6×6
        return False
    cells = re.sub(r"""[\s,|'"()\[\]]""", "", text)
    strays = len(re.sub(r"[\d.*_?+x-]", "", cells))
    # A string may be prose, so it must be all cells. A list is allowed some damage.
    allowed = 0 if text == value else len(cells) / 3
    is_mostly_cells = len(cells) > 11 and not text.isdigit() and strays <= allowed
    return bool(is_mostly_cells or grids_in(text, None) or damage_in(cells)) and not is_date(text)


def one_puzzle(value: Any, line: int, side: int | None) -> Puzzle:
    """A puzzle that is given as one string, as rows, or as a flat list of cells."""
    if isinstance(value, str):
        return _from_text(value, line, side)
    items = _listed(value)
    if len(items) > 3 and all(isinstance(row, str) and len(row) >= len(items) for row in items):
        items = [*map(_row, items)]
    if any(isinstance(row, Iterable) and not isinstance(row, str) for row in items):
        items = _cells_of_square([*map(_listed, items)])
    tokens = [*map(_token, items)]
    has_symbols = any(isinstance(cell, str) and cell.strip(". ") for cell in items)
    return Puzzle([line], tokens, {} if has_symbols else {"values": numbers(isqrt(len(tokens)))})


def _from_text(text: str, line: int, side: int | None) -> Puzzle:
    if is_plain(text):
        return Puzzle([line], text[:81], PLAIN)
    if side and len(text) == side * side and " " not in text:  # whatever its symbols
        return Puzzle([line], text, {})
    if grids := grids_in(text, side):
        return Puzzle([line], only_puzzle(grids), {})
    return Puzzle([line], _row(" ".join(text.split())), {})


def _cells_of_square(rows: list[list[Any]]) -> list[Any]:
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows):
            raise ValueError(f"row {number} has {len(row)} cells, and there are {len(rows)} rows")
    return [*flatten(rows)]


def _row(text: str) -> Sequence[str]:
    if len(text) > MAX_TEXT_LINE:
        raise ValueError(f"a row is {TOO_LONG}")
    cells, is_even = cells_of(text)
    if not (cells and is_even):
        raise ValueError(damage_in(text) or f"{clipped(text)!r} is no puzzle and no row")
    return cells


def _listed(value: Any) -> list[Any]:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if not isinstance(value, Iterable) or isinstance(value, dict | set | frozenset):
        raise ValueError(f"expected text or rows, got {clipped(repr(value))}")
    items = take(MAX_CELLS + 1, value)  # it may be endless
    if len(items) > MAX_CELLS:
        raise ValueError(miscount(len(items)))
    return items


def _token(cell: Any) -> str:
    if isinstance(cell, list | tuple | dict | set):
        raise ValueError('a cell holds a list; give pencil marks as "only" rules')
    return "" if cell is None else str(cell).strip()
