"""Grids that follow their puzzle and are no puzzles themselves: solutions, and games in play."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lazytree.sudoku.io._cells import Found, Notes, Puzzle
from lazytree.sudoku.io._names import is_solution
from lazytree.sudoku.io._symbols import clues_in, has_blanks, keeps_clues, same_game

_is_state = re.compile(r"(state|solution)[ #\d]*", re.IGNORECASE).fullmatch
# These words say "the solution" and no more. "Already solved" may well title a filled puzzle.
_is_plain_label = re.compile(
    r"(solutions?|answers?|solved|the|its|to|of|for|is|no|puzzles?|grids?|boards?|sudokus?"
    r"|expected|correct|final|full|completed?|output|target"
    r"|int|char|const|let|var|string|[\W\d_])*+",
    re.IGNORECASE,
).fullmatch


class Label(NamedTuple):
    """Text that may say what a grid is: a title above it, or the words or name on its line."""

    line: int
    text: str
    section: bool = False  # is it a title in square brackets?


def with_postscripts(
    found: Iterable[Found], labels: deque[Label], last: Puzzle | None
) -> Iterator[Found | Notes]:
    """Replace each such grid by the `Notes` that it adds to the puzzle before.

    The parsers append to `labels` as they go. `last` is the puzzle before all these, if any.
    """
    section, label = "", ""  # they last until the next puzzle
    # The puzzles whose solutions may still come. Each line up to `last` was a puzzle.
    unanswered = 0 if last is None else last.lines[0]
    for each in found:
        if not isinstance(each, Puzzle):
            yield each
            continue
        if labels and (above := _taken_up_to(each.lines[0], labels)):
            section = next((title.text for title in reversed(above) if title.section), section)
            label = next((title.text for title in above if is_solution(title.text)), "")
        elif label and not unanswered and not (last and _fits(last, each)):
            label = ""  # every puzzle has had its solution, so the label is spent
        if (name := each.notes.heading.title) and is_solution(name):
            label = name
        if section and _is_game_in_play(each, section, last):
            yield Notes(played=each.tokens)
            section = label = ""
        elif (section or label) and _is_solution(each, section, label, last):
            # In a book, all the solutions follow all the puzzles, so the nearest may be another's.
            if last and (unanswered == 1 or (unanswered and _fits(last, each))):
                yield Notes(solution=each.tokens)
                unanswered = 0
            else:
                yield Notes(solution=each.tokens, is_paired=False)
                unanswered = max(0, unanswered - 1)
        else:
            section, label, last = "", "", each
            unanswered += 1
            yield each


def _taken_up_to(line: int, labels: deque[Label]) -> list[Label]:
    taken = []
    while labels and labels[0].line <= line:
        taken.append(labels.popleft())
    return taken


def _is_game_in_play(grid: Puzzle, section: str, last: Puzzle | None) -> bool:
    if not (last and _is_state(section)):
        return False
    finished = is_solution(section) and not has_blanks(grid.tokens)
    return not finished and same_game(last.tokens, grid.tokens)


def _is_solution(grid: Puzzle, section: str, label: str, last: Puzzle | None) -> bool:
    if has_blanks(grid.tokens):
        return False
    if is_solution(section) or _is_state(section):
        return True
    if not (label and last) or grid.notes.solution:  # it would have no solution beside it
        return False
    return has_blanks(last.tokens) and bool(_is_plain_label(label) or _fits(last, grid))


def _fits(puzzle: Puzzle, solution: Puzzle) -> bool:
    return bool(clues_in(puzzle.tokens)) and keeps_clues(puzzle.tokens, solution.tokens)
