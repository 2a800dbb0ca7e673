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
    found = []
    scanned = scan(numbered_lines(io.StringIO(text_or_rows, None)), options)
    for each in islice((each for each in scanned if not isinstance(each, Notes)), 2):
        if isinstance(each, ValueError):
            raise each
        found.append(each)
    if not found:
        raise ValueError("line 1: there is no puzzle in this text")
    if len(found) > 1:
        for each in found:
            if is_region_map(each.tokens):
                raise fault(each.lines[0], REGION_MAP)
        raise ValueError(f"line {found[1].lines[0]}: a second puzzle; sudoku.read() reads many")
    return build(found[0], options)


def given_options(
    box: Any, symbols: Any, diagonal: Any, regions: Any, cages: Any, rules: Any = None
) -> dict[str, Any]:
    """The options that a caller set, in a form that serves for many puzzles."""
    options = {"box": box, "symbols": symbols, "regions": regions, "cages": cages, "rules": rules}
    options = {
        k: list(v) if isinstance(v, Iterator) else v for k, v in options.items() if v is not None
    }
    return options | {"diagonal": diagonal} if diagonal else options


def build(puzzle: Puzzle, options: dict[str, Any], likely: Symbols = ()) -> Parts:
    """Read a puzzle's symbols under its rules. The caller's options outrank the text's."""
    lines, tokens, stated, _ = puzzle
    if stated is PLAIN and not options:
        return str(tokens).encode().translate(_VALUES), CLASSIC, DIGITS
    options, line = dict(merged(stated, options)), lines[0]
    values, symbols = options.pop("values", None), options.pop("symbols", None)
    try:
        if stated is PLAIN and symbols is None:
            return str(tokens).encode().translate(_VALUES), make_rules(9, **options), DIGITS
        nine = not (values or symbols) and side_fixed_by(options) in (None, 9)
        if nine and (marks := pencil_marks(tokens)):
            tokens = [each if len(each) == 1 else "." for each in marks]
            only = [
                {"rule": "only", "cells": [divmod(cell, 9)], "values": [*each]}
                for cell, each in enumerate(marks)
                if 1 < len(each) < 9
            ]
            options = merged({"rules": only}, options)
        side = isqrt(len(tokens))
        if side * side != len(tokens):
            raise ValueError(miscount(len(tokens)))
        rules = make_rules(side, **options)
        symbols = None if symbols is None else checked_symbols(symbols, side)
        if placed := placed_in(tokens, symbols or ()):
            tokens = ["" if token in placed else token for token in tokens]
        written = values or symbols
        cells, alphabet = decode(tokens, side, [written] if written else [], likely)
        return cells, rules, symbols or alphabet
    except ValueError as error:
        where = f"line {line}: " if line else ""
        if isinstance(error, SymbolError):
            row, column = divmod(error.cell, isqrt(len(tokens)))
            where = f"line {lines[row]}: " if len(lines) > 1 else where
            where += f"row {row + 1}, column {column + 1}: "
        raise ValueError(f"{where}{error}") from None
