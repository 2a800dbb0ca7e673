"""From what is written in the cells to their values."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from math import isqrt
from string import ascii_uppercase, digits
from typing import Any, TypeAlias

from more_itertools import chunked

from lazytree._support.text import NOT_TEXT, clipped, undecoded
from lazytree.sudoku._alphabets import Symbols, numbers, usual

Alphabets: TypeAlias = Sequence[Symbols]  # the likeliest first

MARKS = frozenset(".-*_+·?")  # blanks that no alphabet of ours holds
BLANKS = MARKS | {"", "0", "X", "-1", "NULL", "NONE", "NAN"}
_SURE_BLANKS = BLANKS - {"0", "X"}
# Two or more rising digits are the candidates of a cell.
is_pencilled = re.compile("(?=..)1?2?3?4?5?6?7?8?9?").fullmatch
_NUMBER = re.compile(r"(-1|\d{1,9})(?:\.0*)?")


class SymbolError(ValueError):
    """A fault in one cell, whose number the caller turns into a line, a row and a column."""

    def __init__(self, cell: int, cause: str) -> None:
        super().__init__(cause)
        self.cell = cell


def clues_in(cells: Sequence[str]) -> set[str]:
    return {cell.upper().removeprefix("+") for cell in set(cells)} - BLANKS


def placed_in(cells: Sequence[str], symbols: Symbols) -> set[str]:
    """The cells that a player has filled, which are written with + before the value."""
    if "+" not in "".join(cells):
        return set()
    return {cell for cell in cells if len(cell) > 1 and cell[0] == "+"}.difference(symbols)


def has_blanks(cells: Sequence[str]) -> bool:
    """Is this a puzzle rather than a solution? In a large one, 0 and X may be values."""
    side = isqrt(len(cells))
    most_as_a_value = side if side > 9 else 0
    if max(map(cells.count, "0xX")) > most_as_a_value:
        return True
    return any(cell.upper() in _SURE_BLANKS or cell.startswith("+") for cell in set(cells))


def blank_share(cells: Sequence[str]) -> float:
    """The share of the cells that are blank, from 0 to 1."""
    blanks = sum(cells.count(cell) for cell in set(cells) if cell.upper() in BLANKS)
    return blanks / len(cells) if has_blanks(cells) else 0


def same_game(puzzle: Sequence[str], other: Sequence[str]) -> bool:
    """Does the other keep all the puzzle's clues, or is it a mask or pencil marks?"""
    side, marks = isqrt(len(puzzle)), clues_in(other)
    if len(other) != len(puzzle):
        return len(other) == side**3
    mask = len(marks) < 2 and all(other.count(mark) > side for mark in marks)
    return mask or keeps_clues(puzzle, other)


def keeps_clues(puzzle: Sequence[str], other: Sequence[str]) -> bool:
    if len(other) != len(puzzle):
        return False
    return all(a == b or a.upper() in BLANKS for a, b in zip(puzzle, other, strict=True))


def pencil_marks(tokens: Sequence[str]) -> list[str] | None:
    """Each cell's candidates, if these are a 9×9's: nine characters a cell, or a word a cell."""
    if len(tokens) == 9**3:
        return _marks_by_position(tokens)
    if len(tokens) != 81:
        return None
    # A stray pair of digits among blanks is a slip, and no pencil mark.
    pencilled = sum(map(bool, map(is_pencilled, tokens)))
    if pencilled <= 1 or pencilled <= sum(token.upper() in BLANKS for token in tokens):
        return None
    if not all(len(token) == 1 or is_pencilled(token) for token in tokens):
        return None
    return ["" if token.upper() in BLANKS else token for token in tokens]


def _marks_by_position(tokens: Sequence[str]) -> list[str]:
    marks = [
        "".join(digit for digit, token in zip("123456789", nine, strict=True) if token == digit)
        for nine in chunked(tokens, 9)
    ]
    written = sum(token.upper() not in BLANKS for token in tokens)
    if not all(marks) or sum(map(len, marks)) != written:
        raise ValueError(
            "as pencil marks, 729 characters need each digit in its place, and one a cell"
        )
    return marks


def checked_symbols(given: Any, side: int) -> Symbols:
    if isinstance(given, str) and len(given) != side and re.search(r"[\s,]", given):
        given = given.replace(",", " ").split()
    if not hasattr(given, "__len__") or isinstance(given, set | frozenset):
        raise ValueError(f"symbols must be a string or a list, got {given!r}")
    symbols = tuple(map(str, given))
    if len(set(symbols)) != side or len(symbols) != side:
        shown = clipped(repr(given))
        raise ValueError(f"a {side}×{side} grid needs {side} different symbols, got {shown}")
    for symbol in symbols:
        if not symbol.isprintable() or not re.fullmatch(r"[^\s.,;:|/#\"']+", symbol):
            raise ValueError(f"{symbol!r} cannot be a symbol")
    return symbols


def own_cells(given: Any, side: int | None) -> Callable[[str], list[str]]:
    """Splits a line as we write it, where the user's symbols could pass for other syntax."""
    try:
        symbols = checked_symbols(given, side or 0)
    except ValueError:  # no symbols, or a fault that the first puzzle will report
        symbols = ()
    longest_first = sorted(symbols, key=len, reverse=True)
    cell = re.compile("|".join(map(re.escape, [*longest_first, ".", "0"])))
    are_ordinary = all(len(symbol) == 1 and symbol.isalnum() for symbol in symbols)

    def cells(line: str) -> list[str]:
        if are_ordinary or "+---" in line or cell.sub("", line).strip(" ,|'\r\n"):
            return []
        return cell.findall(line)

    return cells


def decode(
    tokens: Sequence[str], side: int, stated: Alphabets, likely: Symbols = ()
) -> tuple[bytes, Symbols]:
    """The cells' values and their alphabet, which is one of those `stated` if there are any.

    Otherwise the clues decide, and where they fit several alphabets, `likely` comes first.
    """
    counts = Counter(tokens)
    for alphabet in stated or _alphabets(counts, side, likely):
        values = _values(counts, alphabet)
        if -1 not in values.values():
            return bytes(map(values.__getitem__, tokens)), alphabet
    # Blame the rarest misfit, under the alphabet that fits best.
    tables = [_values(counts, alphabet) for alphabet in stated or _alphabets(counts, side, ())]
    values = min(tables, key=lambda table: sum(counts[t] for t in counts if table[t] < 0))
    token = next(token for token in counts if values[token] < 0)
    advice = "" if stated or token.isdigit() else "; for other symbols, use --symbols or symbols="
    cause = f"{clipped(token)!r} is neither a blank nor a value of a {side}×{side} grid{advice}"
    raise SymbolError(tokens.index(token), NOT_TEXT if undecoded(token) else cause)


def _values(counts: Counter[str], alphabet: Symbols) -> dict[str, int]:
    """Each token's value: 0 for a blank, -1 for a misfit."""
    exact = {symbol: value for value, symbol in enumerate(alphabet, 1)}
    loose = dict.fromkeys(BLANKS, 0) | {symbol.upper(): value for symbol, value in exact.items()}
    if "X" in exact and counts["x"] > len(alphabet):  # among capitals, x is still a blank
        exact.setdefault("x", 0)
    values = {token: exact.get(token, loose.get(_plain(token), -1)) for token in counts}
    if values.get("?") == 0 and [*values.values()].count(0) > 1:
        values["?"] = -1  # beside another blank, it stands for something that was lost
    return values


def _plain(token: str) -> str:
    """A letter as a capital, and a number without its padding or its decimal point."""
    number = _NUMBER.fullmatch(token)
    return str(int(number[1])) if number else token.upper()


def _alphabets(counts: Counter[str], side: int, likely: Symbols) -> list[Symbols]:
    """The alphabets that these tokens may be in, the likeliest first."""
    seen: Counter[str] = Counter()
    for token, count in counts.items():
        seen[_plain(token)] += count
    alphabets = [usual(side), numbers(side)]
    if side <= 26:
        has_letters = any(token.isalpha() for token in seen.keys() - BLANKS)
        alphabets.insert(0 if has_letters else 2, tuple(ascii_uppercase[:side]))
    if side > 33:  # the letters run out, and 0 comes last
        alphabets.append(tuple((digits[1:] + ascii_uppercase + "0")[:side]))

    # A value occurs `side` times at most, so a 0 or an X that occurs more often is the blank.
    has_another_blank = any(token in seen for token in _SURE_BLANKS) or seen["X"] > side
    zeros = seen["0"]
    if side > 9 and zeros and (has_another_blank or zeros <= side):
        alphabets = [tuple((digits + ascii_uppercase)[:side]), numbers(side, 0), *alphabets]
    elif has_another_blank and 0 < zeros <= side and str(side) not in seen and "" not in seen:
        raise ValueError("0 may be a blank or a value here; say which with --symbols or symbols=")
    if len(likely) == side and not zeros:
        alphabets.insert(0, tuple(symbol.upper() for symbol in likely))

    if "".join(token for token in counts if token.upper() not in BLANKS).islower():
        alphabets = [tuple(symbol.lower() for symbol in alphabet) for alphabet in alphabets]
    x = "x" if alphabets[0][-1].islower() else "X"
    if counts[x] > side:
        return [each for each in alphabets if {"x", "X"}.isdisjoint(each)] or alphabets
    return alphabets
