import io
import json
from random import Random

import pytest
from helpers import HARD, HARD_SOLVED
from more_itertools import chunked

from lazytree.sudoku import Grid, read

RANDOM = Random(0)
MARKS = [
    clue if clue != "0" else "".join(sorted({value, *RANDOM.sample("123456789", 1 + cell % 8 + 1)}))
    for cell, (clue, value) in enumerate(zip(HARD, HARD_SOLVED, strict=True))
]
ONLY = [
    {"rule": "only", "cells": [divmod(cell, 9)], "values": [*map(int, marks)]}
    for cell, marks in enumerate(MARKS)
    if 1 < len(marks) < 9
]
LINE = "".join(digit if digit in marks else "." for marks in MARKS for digit in "123456789")


def framed(cells):
    rows = [
        "| " + " | ".join(" ".join(f"{cell:9}" for cell in box) for box in chunked(row, 3)) + " |"
        for row in chunked(cells, 9)
    ]
    bands = "\n:---+---+---:\n".join(map("\n".join, chunked(rows, 3)))
    return f".---.---.---.\n{bands}\n'---'---'---'\n"


@pytest.mark.parametrize(
    "text",
    [framed(MARKS), LINE, LINE.replace(".", "0"), f"7,{LINE} # hard", json.dumps({"grid": LINE})],
    ids=["framed", "dots", "zeros", "record", "json"],
)
def test_marks_are_only_rules(text):
    assert list(read(io.StringIO(f"{text}\n" * 2))) == [Grid.parse(HARD, rules=ONLY)] * 2


def test_a_callers_rules_add_to_them():
    grid = Grid.parse(HARD, rules=[*ONLY, "anti_king"])
    assert list(read(io.StringIO(LINE), rules=iter(["anti_king"]))) == [grid]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("9" + LINE[1:], "each digit in its place"),
        ("." * 9 + LINE[9:], "each digit in its place"),
        (framed([*HARD[:79], "12", "34"]), "'12' is neither"),
    ],
    ids=["misplaced", "no candidate", "slips"],
)
def test_what_is_not_pencil_marks(text, message):
    with pytest.raises(ValueError, match=message):
        Grid.parse(text)
