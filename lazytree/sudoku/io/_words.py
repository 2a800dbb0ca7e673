"""Grids that are written on one line, among other words, and what a damaged one looks like."""

import re
from math import isqrt

from more_itertools import first, flatten, unique_everseen

from lazytree._support.text import clipped
from lazytree.sudoku.io._cells import (
    FEWEST_CELLS,
    Cells,
    Notes,
    cells_of,
    has_placed_digits,
    is_cell,
    is_plain,
    is_whole,
    miscount,
)
from lazytree.sudoku.io._grids import one_drawn
from lazytree.sudoku.io._names import is_game_in_play, is_solution
from lazytree.sudoku.io._region_maps import REGION_MAP, is_region_map
from lazytree.sudoku.io._symbols import BLANKS, clues_in, has_blanks, keeps_clues

words_of = re.compile(r"""[^\s,;:|="'`()\[\]<>#&]+""").findall

_FLOAT = re.compile(r"\d[eE]\+(?:1[3-9]|[2-9]\d|\d{3,4})\b")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_is_dotted = re.compile(r"(?=.*\d\.\.+\d)[\d.]{9,}").fullmatch  # and so is no number


def grids_in(text: str, side: int | None, small: bool = True) -> list[Cells]:
    """The grids in a text: all of it, what follows a label, or some of its words.

    A text that is one 4×4 or 6×6 might be a row of a larger grid, so it counts only if `small`.
    """
    if len(text) < FEWEST_CELLS:
        return []
    if is_plain(text):
        return [text[:81]]
    if "\n" in text.strip() and (drawn := one_drawn(text, side)):
        return [drawn]
    after_label = text.partition(": ")[2]
    for part, may_be_small in (text, small), (after_label, False):
        cells, is_even = cells_of(part)
        if is_even and is_whole(cells, side, may_be_small):
            return [cells]
    words = words_of(text)
    parts = flatten(_word_and_its_parts(word) for word in words if len(word) >= FEWEST_CELLS)
    grids = (cells_of(part)[0] if has_placed_digits(part) else part for part in parts)
    return [cells for cells in grids if is_whole(cells, side, small or len(words) > 1)]


def _word_and_its_parts(word: str) -> list[str]:
    """In a URL, / is no bar and ? is no blank."""
    return [*dict.fromkeys([word, *word.split("/"), *re.split("[?/]", word)])]


def damage_in(text: str) -> str | None:
    """What is wrong, if a text that holds no grid holds something too like one to be a title."""
    if _FLOAT.search(text):
        return "a spreadsheet turned this grid into a float; save the column as text"
    words = words_of(text)
    cells = sum(1 for word in words if is_cell(word))
    if cells > 36 and _ALPHANUMERIC.search(text):
        return miscount(cells)
    for word in words:
        if _ALPHANUMERIC.search(word) and _is_like_a_grid(word):
            return miscount(len(word))
    return None


def _is_like_a_grid(word: str) -> bool:
    if len(word) < 20:
        return bool(_is_dotted(word))
    if len(word) > 60 and len(clues_in(word)) <= isqrt(len(word)) + 3:
        return True  # it is long, and has as few symbols as a grid has
    cells = sum(char.isdigit() or char.upper() in BLANKS for char in word)
    is_mostly_cells = cells > 0.75 * len(word)
    return is_mostly_cells or bool(_is_dotted(word))


def only_puzzle(grids: list[Cells]) -> Cells:
    """The grid that has blanks, rather than its solution."""
    if len(grids) > 1 and any(map(is_region_map, grids)):
        raise ValueError(REGION_MAP)
    unfilled = [*unique_everseen(filter(has_blanks, grids), key=tuple)]
    if len(unfilled) > 1:
        raise ValueError("several puzzles on one line; put each on a line of its own")
    return first(unfilled, grids[0])


def grids_beside(puzzle: Cells, others: dict[str, Cells]) -> Notes:
    """The solution and the game in play among the other fields of a record, by their names."""
    solution: Cells = ()
    played: Cells = ()
    for name, cells in others.items():
        if is_solution(name):
            # A hash or a time may have such a name too, but not such a size.
            if abs(len(cells) - len(puzzle)) <= isqrt(len(puzzle)):
                solution = solution or cells
        elif is_game_in_play(name, not has_blanks(cells)) and keeps_clues(puzzle, cells):
            played = played or cells
    return Notes(solution=solution, played=played)


def another_puzzle(name: str, read: str) -> str:
    return f"{clipped(name)!r} is another grid than {clipped(read)!r}; list puzzles one by one"
