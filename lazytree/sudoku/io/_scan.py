"""From the lines of a file to its puzzles, as they are written.

A fault is yielded in the place of its puzzle, so that a reader may carry on past it.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from lazytree._support.text import NOT_TEXT, undecoded
from lazytree.sudoku.io._layout import BLANK_GAP, FRAME_GAP, HEADING_GAP, grids
from lazytree.sudoku.io._lines import FRAME, Puzzle, Row, classify, is_small_puzzle, uncommented
from lazytree.sudoku.io._structured import OPENS_LITERAL, OPENS_XML, literal, puzzles_in, xml_values

PLAIN: dict[str, Any] = {}  # the options of a line that is just a 9×9, known by their identity
_PLAIN_LINE = re.compile(r"[.1-9]{81}\s*|[0-9]{81}\s*").fullmatch
_SECTION = re.compile(r"\s*\[([A-Za-z][\w ]*)\]\s*")
_TALLEST = 80  # lines of one grid, with a frame between each two rows


def scan(lines: Iterator[tuple[int, str]], side: int | None) -> Iterator[Puzzle | ValueError]:
    run: list[Row] = []  # rows that wait to be told apart into grids
    gap = 0
    for item in _items(lines, side):
        if isinstance(item, (Puzzle, ValueError)):
            if run:
                yield from grids(run, side)
                run = []
            yield item
            continue
        if isinstance(item, int):
            gap += item
            continue
        if 3 < len(run) < _TALLEST and _may_end(run, gap):
            found = list(grids(run, side))
            if found and all(isinstance(puzzle, Puzzle) for puzzle in found):
                yield from found
                run = []
        item.gap, gap = gap, 0
        run.append(item)
    yield from grids(run, side)


def _may_end(run: list[Row], gap: int) -> bool:
    """Is it safe to hand out what has gathered, without seeing the rest?"""
    if is_small_puzzle(run[-1].cells):
        return len(run) > len(run[-1].cells) and all(is_small_puzzle(row.cells) for row in run[1:])
    return gap >= max(BLANK_GAP, *(row.gap for row in run[1:])) and any(row.sure for row in run)


def _items(
    lines: Iterator[tuple[int, str]], side: int | None
) -> Iterator[Puzzle | ValueError | Row | int]:
    """Whole puzzles, faults, rows, and the gaps between them."""
    sectioned = skipping = False
    record = ""  # the delimiters on the last header, or line with a whole puzzle
    for number, line in lines:
        if _PLAIN_LINE(line) and not skipping:
            yield Puzzle((number,), line[:81], PLAIN)
        elif section := _SECTION.fullmatch(line):  # SadMan keeps a game in play after the puzzle
            is_puzzle = section[1].lower().startswith("puzzle")
            sectioned, skipping = sectioned or is_puzzle, sectioned and not is_puzzle
            yield HEADING_GAP
        elif skipping or not line.strip(" \r\n"):
            yield BLANK_GAP
        elif OPENS_XML.match(line):
            for start, value in xml_values(chain([(number, line)], lines)):
                yield from puzzles_in(value, start, side)
        elif opening := OPENS_LITERAL.match(line):
            yield from _literal(number, line[opening.end() :], lines, side)
        elif (text := uncommented(line)).strip(" "):
            try:
                item = classify(number, text, side)
                delimiters = re.sub(r"[^,;\t]", "", text)
                if isinstance(item, Puzzle) or _is_header(text):
                    record = delimiters
                elif record and delimiters == record and _is_stray_record(item, text):
                    raise ValueError("this record has no puzzle")
                if not isinstance(item, str):
                    yield item
                elif undecoded(text) and not re.search("[A-Za-z]{2}", text):
                    raise ValueError(NOT_TEXT)
                else:
                    yield FRAME_GAP if item is FRAME else HEADING_GAP
            except ValueError as error:
                yield ValueError(f"line {number}: {error}")


def _is_header(text: str) -> bool:
    """Does this name columns, one of which holds puzzles?"""
    names = [name.strip(' "').lower() for name in re.split("[,;\t]", text)]
    return (
        len(names) > 1
        and all(map(str.isidentifier, names[:2]))
        and bool({"puzzle", "quizzes"}.intersection(names))
    )


def _is_stray_record(item: Row | str, text: str) -> bool:
    if isinstance(item, Row):
        return item.mark is None and not item.sure
    return bool(re.search(r"\b\d+\b", text))


def _literal(
    number: int, text: str, lines: Iterator[tuple[int, str]], side: int | None
) -> Iterator[Puzzle | ValueError | Row]:
    try:
        value = literal(text, lines)
    except ValueError as error:
        yield ValueError(f"line {number}: {error}")
        return
    flat = isinstance(value, list | tuple) and all(len(str(cell)) < 5 for cell in value)
    if (
        flat
        and len(value) <= 36
        and not any(len(str(cell)) == len(value) == 4 and cell for cell in value)
    ):
        yield Row(number, ["" if cell is None else str(cell) for cell in value])
    else:
        yield from puzzles_in(value, number, side)
