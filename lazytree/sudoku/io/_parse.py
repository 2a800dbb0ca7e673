"""From text or rows to what a `Grid` is made of."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from math import isqrt
from typing import Any, TypeAlias

from lazytree._support.text import numbered_lines
from lazytree.sudoku._alphabets import DIGITS, Symbols
from lazytree.sudoku._ruleset import CLASSIC, Ruleset, make_rules
from lazytree.sudoku.io._cells import (
    PLAIN,
    Cells,
    Found,
    Notes,
    Puzzle,
    fault,
    is_plain,
    merged,
    miscount,
    side_fixed_by,
)
from lazytree.sudoku.io._region_maps import REGION_MAP, is_region_map
from lazytree.sudoku.io._symbols import (
    SymbolError,
    checked_symbols,
    decode,
    pencil_marks,
    placed_in,
)

Parts: TypeAlias = tuple[bytes, Ruleset, Symbols]

_VALUES = bytes.maketrans(b".0123456789", bytes([0, *range(10)]))


def parse(text_or_rows: Any, options: dict[str, Any], own: dict[str, Any] | None = None) -> Parts:
    """Read one puzzle. If the rows are a grid's, `own` holds its options."""
    if isinstance(text_or_rows, str) and is_plain(text_or_rows):
        return build(Puzzle([1], text_or_rows[:81], PLAIN), options)
    # The parsers are slow to import, and a plain line needs none.
    from lazytree.sudoku.io._data import one_puzzle
    from lazytree.sudoku.io._scan import scan

    side = side_fixed_by(options) if options else None
    if own is not None:
        puzzle = one_puzzle(text_or_rows, 1, side)
        return build(puzzle._replace(options=puzzle.options | own), options)
    if isinstance(text_or_rows, bytes | bytearray) or not isinstance(text_or_rows, Iterable):
        raise TypeError(f"expected a Sudoku as text or rows, got {type(text_or_rows).__name__}")
    if isinstance(text_or_rows, Mapping):
        raise ValueError("expected a Tree, a CSP, or a Sudoku as text or rows, got a mapping")
    if not isinstance(text_or_rows, str):
        return build(one_puzzle(text_or_rows, 0, side), options)
    scanned = scan(numbered_lines(io.StringIO(text_or_rows, None)), options)
    return build(_only_one(each for each in scanned if not isinstance(each, Notes)), options)


def _only_one(found: Iterator[Found]) -> Puzzle:
    puzzles = []
    for each in islice(found, 2):
        if isinstance(each, ValueError):
            raise each
        puzzles.append(each)
    if not puzzles:
        raise fault(1, "there is no puzzle in this text")
    if len(puzzles) == 1:
        return puzzles[0]
    for puzzle in puzzles:
        if is_region_map(puzzle.tokens):
            raise fault(puzzle.lines[0], REGION_MAP)
    raise fault(puzzles[1].lines[0], "a second puzzle; sudoku.read() reads many")


def given_options(
    box: Any, symbols: Any, diagonal: Any, regions: Any, cages: Any, rules: Any = None
) -> dict[str, Any]:
    """The options that a caller set, in a form that serves for many puzzles."""
    given = {"box": box, "symbols": symbols, "regions": regions, "cages": cages, "rules": rules}
    options = {
        name: list(value) if isinstance(value, Iterator) else value
        for name, value in given.items()
        if value is not None
    }
    if diagonal:
        options["diagonal"] = diagonal
    return options


def build(puzzle: Puzzle, options: dict[str, Any], likely: Symbols = ()) -> Parts:
    """Read a puzzle's symbols under its rules. The caller's options outrank the text's.

    Where the clues fit several alphabets, the `likely` one is taken.
    """
    lines, tokens, stated, _ = puzzle
    if stated is PLAIN and not options:
        return _plain_values(tokens), CLASSIC, DIGITS
    try:
        if stated is PLAIN and "symbols" not in options:
            return _plain_values(tokens), make_rules(9, **options), DIGITS
        return _decoded(tokens, dict(merged(stated, options)), likely)
    except ValueError as error:
        line, place = lines[0], ""
        if isinstance(error, SymbolError):
            row, column = divmod(error.cell, isqrt(len(tokens)))
            line = lines[row] if len(lines) > 1 else line
            place = f"row {row + 1}, column {column + 1}: "
        # Rows that a program gives are on line 0, which is no line.
        raise ValueError(f"line {line}: {place}{error}" if line else f"{place}{error}") from None


def _plain_values(tokens: Cells) -> bytes:
    return str(tokens).encode().translate(_VALUES)


def _decoded(tokens: Cells, options: dict[str, Any], likely: Symbols) -> Parts:
    # A parser gives "values" if the cells are numbers, whatever symbols the grid is shown in.
    values, symbols = options.pop("values", None), options.pop("symbols", None)
    may_be_pencilled = not (values or symbols) and side_fixed_by(options) in (None, 9)
    if may_be_pencilled and (marks := pencil_marks(tokens)):
        tokens = [candidates if len(candidates) == 1 else "." for candidates in marks]
        options = merged({"rules": _as_rules(marks)}, options)
    side = isqrt(len(tokens))
    if side * side != len(tokens):
        raise ValueError(miscount(len(tokens)))
    rules = make_rules(side, **options)
    if symbols is not None:
        symbols = checked_symbols(symbols, side)
    if placed := placed_in(tokens, symbols or ()):  # they are a player's, and no clues
        tokens = ["" if token in placed else token for token in tokens]
    written = values or symbols
    cells, alphabet = decode(tokens, side, [written] if written else [], likely)
    return cells, rules, symbols or alphabet


def _as_rules(marks: list[str]) -> list[dict[str, Any]]:
    return [
        {"rule": "only", "cells": [divmod(cell, 9)], "values": [*candidates]}
        for cell, candidates in enumerate(marks)
        if 1 < len(candidates) < 9
    ]
