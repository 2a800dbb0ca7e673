"""The puzzles in lists, objects and arrays."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, cycle
from math import isqrt, sqrt
from typing import Any

from more_itertools import flatten, take

from lazytree._support.text import clipped
from lazytree.sudoku._alphabets import numbers
from lazytree.sudoku._ruleset import BOXES
from lazytree.sudoku.io._cells import (
    PLAIN,
    Found,
    Notes,
    Puzzle,
    cells_of,
    fault,
    is_cell,
    is_plain,
    is_small,
    merged,
    side_fixed_by,
)
from lazytree.sudoku.io._fpuzzles import from_fpuzzles, is_fpuzzles
from lazytree.sudoku.io._links import any_link, holds_puzzle, unpacked
from lazytree.sudoku.io._literals import unrepeated
from lazytree.sudoku.io._names import (
    chosen,
    heading_in,
    is_list_of_numbers,
    is_note,
    is_rule,
    is_solution,
    puzzle_names,
)
from lazytree.sudoku.io._records import (
    another_puzzle,
    damage_in,
    grids_beside,
    grids_in,
    only_puzzle,
)
from lazytree.sudoku.io._region_maps import REGION_MAP, is_region_map
from lazytree.sudoku.io._rows import is_date
from lazytree.sudoku.io._symbols import blank_share, has_blanks, same_game

_OPTIONS = ["box", "symbols", "diagonal", "regions", "cages", "rules"]
_LIST = list, tuple
_is_id = re.compile(r"(.*_)?(id|seed|hash)").fullmatch


def puzzles_in(value: Any, line: int, side: int | None) -> Iterator[Found]:
    """The puzzles of a parsed value: one, or a list of them."""
    try:
        value = _unnumbered(value)
        if isinstance(value, str) and (holds_puzzle(value) or any_link(value)):
            value = unpacked(value)
        if isinstance(value, dict) and is_fpuzzles(value):
            yield from_fpuzzles(value, line)
        elif isinstance(value, dict):
            yield from _object(value, line, side)
        elif _is_collection(value, side):
            for number, each in enumerate(value, 1):
                for found in puzzles_in(each, line, side):
                    yield (
                        found
                        if isinstance(found, Puzzle)
                        else ValueError(f"{found} (item {number})")
                    )
        else:
            yield one_puzzle(value, line, side)
    except ValueError as error:
        yield fault(line, error)


def _unnumbered(value: Any) -> Any:
    """A list, for an object that is keyed by row number, as pandas writes a column."""
    if isinstance(value, _LIST) and value and all(map(_is_numbered, value)):
        return [*map(_unnumbered, value)]
    if isinstance(value, dict) and {"columns", "data"} <= value.keys():
        names, records = value["columns"], value["data"]
        if isinstance(names, list) and isinstance(records, list) and puzzle_names(map(str, names)):
            return [dict(zip(map(str, names), _listed(each), strict=False)) for each in records]
    if not _is_numbered(value):
        return value
    items = list(value.values())
    if len(items) <= 36 and not any(map(_looks_like_puzzles, items)):  # the parts of one grid
        items = [value[key] for key in sorted(value, key=int)]
        if all(_is_numbered(item) and len(item) == len(items) for item in items):
            return [*zip(*map(_unnumbered, items), strict=True)]  # pandas keys by column first
    return items


def _is_numbered(value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and all(str(k).isdecimal() for k in value)


def _is_collection(value: Any, side: int | None) -> bool:
    if not isinstance(value, _LIST) or not value:
        return False
    first = value[0]
    if isinstance(first, _LIST) and first:
        return isinstance(first[0], _LIST) or len(first) > 40 or len(str(first[0])) > 4
    if not isinstance(first, str):
        return isinstance(first, dict)
    if any_link(first):
        return True
    if len(first) in (16, 36) and not len(value) == len(first) == side:
        square = len(value) in (len(first), len(cells_of(first)[0]))
        return set("".join(map(str, value))) <= set(".0123456") or not (square or " " in first)
    return len(cells_of(first)[0]) > 36 or len(first) == (side or 0) ** 2 > 0


def _object(value: dict[Any, Any], line: int, side: int | None) -> Iterator[Found]:
    pairs = [(str(name), field) for name, field in value.items()]
    if isinstance(nested := value.get("options"), dict):
        pairs = [pair for pair in pairs if pair[0] != "options"]
        pairs += [(str(name), field) for name, field in nested.items()]
    spelt = {name.lower(): name for name, _ in pairs}
    fields = unrepeated([(name.lower(), field) for name, field in pairs])
    prose = isinstance(fields.get("rules"), str)
    options = {name: fields.pop(name, None) for name in _OPTIONS[: len(_OPTIONS) - prose]}
    options = {name: option for name, option in options.items() if option is not None}
    side = side_fixed_by(options) or side
    held = {
        name: [*puzzles_in(field, line, side)]
        for name, field in fields.items()
        if not _is_id(name) and _holds_puzzles(name, field) and not _names_a_rule(name, field)
    }
    names = chosen(fields, {name: max(map(_blank_share, held[name]), default=0) for name in held})
    # Around a reply, flags and lists are the server's affair.
    reply = not puzzle_names(names) and all("{" in str(fields[name])[:2] for name in names)
    for name, field in fields.items():
        if name not in names and is_rule(
            spelt[name], field, options, not reply and name not in held
        ):
            stated = f"{clipped(spelt[name])!r}: {clipped(repr(field))}"
            raise ValueError(f"unknown option {stated}; use {', '.join(_OPTIONS)}")
    puzzles = [*flatten(held.get(name) or puzzles_in(fields[name], line, side) for name in names)]
    if not (puzzle_names(names) or any(map(_blank_share, puzzles)) or (reply and names)):
        raise ValueError('this object has no puzzle; put one under "grid"')
    others = {name: held[name] for name in held if name not in names}
    for name, grids in others.items():
        if any(isinstance(grid, Puzzle) and is_region_map(grid.tokens) for grid in grids):
            raise ValueError(REGION_MAP)
        if not _may_drop(name, grids, puzzles):
            raise ValueError(another_puzzle(spelt[name], spelt[names[0]]))
    lists = [name for name in fields if name not in held and is_list_of_numbers(fields[name])]
    ignored = ", ".join(f"the list {clipped(spelt[name])!r}" for name in lists if not is_note(name))
    shared = Notes(heading_in(fields), ignored=ignored)
    # Lists of solutions or of games run parallel to the list of puzzles.
    parallel = {name: grids for name, grids in others.items() if len(grids) == len(puzzles)}
    for index, found in enumerate(puzzles):
        if isinstance(found, Puzzle):
            beside = {name: grids[index] for name, grids in parallel.items()}
            tokens = {
                name: grid.tokens for name, grid in beside.items() if isinstance(grid, Puzzle)
            }
            notes = found.notes.added(shared).added(grids_beside(found.tokens, tokens))
            found = Puzzle(found.lines, found.tokens, merged(found.options, options), notes)
        yield found


def _names_a_rule(name: str, field: Any) -> bool:
    """An object with puzzles in it answers for its own rules."""
    return is_rule(name, 1 if isinstance(field, dict) else field)


def _blank_share(found: Found) -> float:
    return 1 if isinstance(found, ValueError) else blank_share(found.tokens)


def _may_drop(name: str, others: list[Found], puzzles: list[Found]) -> bool:
    """Is each of the others a solution, or the same game as a puzzle that is read?"""
    grids = [each.tokens for each in others if isinstance(each, Puzzle)]
    grids = [grid for grid in grids if len(grid) > 40 or is_small(grid)]  # no UUID or date
    if not (grids := [*filter(has_blanks, grids)] if is_solution(name) else grids):
        return True
    games = [each.tokens for each in puzzles if isinstance(each, Puzzle)]
    sound = sum(
        isqrt(len(game)) ** 2 == len(game) and all(map(is_cell, set(game))) for game in games
    )
    # A damaged puzzle has a better message of its own.
    return sound < len(puzzles) or all(
        any(same_game(game, grid) for game in chain([beside], games))
        for grid, beside in zip(grids, cycle(games))
    )


def _holds_puzzles(name: str, field: Any) -> bool:
    """Unless its name promises a grid, a list of numbers must have a grid's size and values."""
    if is_list_of_numbers(field) and not puzzle_names([name.lower()]):
        side = round(sqrt(len(field)))
        too_large = sum(value > side for value in field)
        if abs(len(field) - side * side) > 2 or side not in BOXES or too_large > side:
            return False
    return _looks_like_puzzles(field)


def _looks_like_puzzles(value: Any) -> bool:
    """Sound or damaged."""
    if isinstance(value, str) and is_plain(value):
        return True
    value = _unnumbered(value)
    if isinstance(value, dict):
        return is_fpuzzles(value) or any(
            _holds_puzzles(str(k), v) for k, v in value.items() if not is_solution(str(k))
        )
    if isinstance(value, _LIST) and dict in map(type, value):
        return any(map(_looks_like_puzzles, value))
    text = str(value)[:10_000].replace("None", "0")
    if holds_puzzle(text):
        return True
    cells = re.sub(r"""[\s,|'"()\[\]]""", "", text)
    stray = len(re.sub(r"[\d.*_?+x-]", "", cells))
    short = len(cells) > 11 and not text.isdigit() and 3 * stray <= len(cells) * (text != value)
    return bool(short or grids_in(text, None) or damage_in(cells)) and not is_date(text)


def one_puzzle(value: Any, line: int, side: int | None) -> Puzzle:
    """A puzzle given as one string, as rows, or as a flat list of cells."""
    if isinstance(value, str):
        if is_plain(value):
            return Puzzle([line], value[:81], PLAIN)
        if side and len(value) == side * side and " " not in value:  # whatever its symbols
            return Puzzle([line], value, {})
        if grids := grids_in(value, side):
            return Puzzle([line], only_puzzle(grids), {})
        return Puzzle([line], _row(" ".join(value.split())), {})
    rows = _listed(value)
    if rows and all(isinstance(row, str) and len(row) >= len(rows) > 3 for row in rows):
        rows = [*map(_row, rows)]
    if any(isinstance(row, Iterable) and not isinstance(row, str) for row in rows):
        rows = [*map(_listed, rows)]
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows):
                raise ValueError(
                    f"row {number} has {len(row)} cells, and there are {len(rows)} rows"
                )
        rows = [*flatten(rows)]
    written = any(isinstance(cell, str) and cell.strip(". ") for cell in rows)
    tokens = [*map(_token, rows)]
    return Puzzle([line], tokens, {} if written else {"values": numbers(isqrt(len(tokens)))})


def _row(text: str) -> Sequence[str]:
    cells, even = cells_of(text)
    if not (cells and even):
        raise ValueError(damage_in(text) or f"{clipped(text)!r} is no puzzle and no row")
    return cells


def _listed(value: Any) -> list[Any]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(value, Iterable) or isinstance(value, dict | set | frozenset):
        raise ValueError(f"expected text or rows, got {clipped(repr(value))}")
    return take(36 * 36 + 1, value)  # past the largest grid, even if it is endless


def _token(cell: Any) -> str:
    if isinstance(cell, list | tuple | dict | set):
        raise ValueError('a cell holds a list; give pencil marks as "only" rules')
    return "" if cell is None else str(cell).strip()
