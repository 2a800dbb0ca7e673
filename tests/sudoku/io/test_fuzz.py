"""Sound files, damaged at random. The thorough profile tries many more of them."""

import io
import json
import re
from random import Random

import pytest
from helpers import HARD, HARD_SOLVED
from more_itertools import sliced

from lazytree.sudoku import Grid
from lazytree.sudoku.io._formats import FORMATS
from lazytree.sudoku.io._links import packed, unpacked
from lazytree.sudoku.io._read import INPUT_FORMATS, records

P, S = HARD.replace("0", "."), HARD_SOLVED
ROWS = [[*map(int, row)] for row in sliced(HARD, 9)]
NINE = "\n".join(sliced(P, 9))
VARIANT = Grid.parse(
    "1" + "." * 15,
    regions="aaab acbb ccdb cddd",
    cages=[(7, [(2, 0), (2, 1)])],
    rules=["anti_king", {"rule": "thermo", "cells": [(0, 1), (0, 2)]}],
)
FPUZZLES = json.dumps(unpacked(VARIANT.link("A title")))
SOUND = [
    *(write(grid) for write in FORMATS.values() for grid in (Grid.parse(P), VARIANT)),
    FPUZZLES,
    f"id,title,puzzle,solution\n1,One,{P},{S}\n2,Two,{P},{S}\n",
    f"Puzzle: 8+1+2{P[3:]}\nSolution: {S}\n",
    f"[Puzzle]\n{NINE}\n[State]\n{NINE}\n[Colours]\n{NINE}\n",
    "1.....2..3.....4\n" * 3,
    json.dumps({"data": [{"board": ROWS, "solution": S, "tags": ["hard"], "times": [1, 2]}]}),
    json.dumps({"columns": ["puzzle"], "data": [[P]], "options": {"box": [3, 3]}}),
    f"const game = {{name: 'x', /* [ */ board: {ROWS},}};",
    str(ROWS).replace("],", "]\n").replace(",", "."),
    f"<sudoku><puzzle>{P}</puzzle><solution>{S}</solution></sudoku>",
    "<grid>" + '<row><cell given="1">1</cell><cell>2</cell><cell/><cell/></row>' * 4 + "</grid>",
    '<opensudoku><game data="version: 4&#10;' + "0|0|0|1|" * 81 + '"/></opensudoku>',
]
FRAGMENTS = [*"\n\t ,;:|.0159+-#\"'\\[]{}()<>/=xé²٣\udc80", "", "null", "true", "[]", "{}", "-1"]
FRAGMENTS += ["1e400", "1.5", "9" * 30, '"grid"', '"R0C0"', "solution", "<row>", "</row>"]


def damaged(random):
    """A sound file with a few tokens or characters dropped, replaced, or copied from another."""
    text = random.choice(SOUND)
    parts = re.findall(random.choice([r'"[^"]*"|\w+|.', ".", r"[^\n]*\n?"]), text, re.DOTALL)
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(parts) + 1)
        other = random.choice(SOUND)
        piece = other[random.randrange(len(other)) :][: random.randrange(100)]
        new = random.choice([random.choice(FRAGMENTS)] * 4 + [random.choice(parts), piece])
        parts[start : start + random.choice([0, 1, 1, 1, 3])] = [new]
    result = "".join(parts)
    return packed(result) if text is FPUZZLES and random.random() < 0.1 else result


def check(text, format):
    for _, record in records(io.StringIO(text), "utf-8", format, {}):
        if isinstance(record, ValueError):
            assert re.match(r"<input>, line \d+: ", str(record))
            continue
        assert Grid.parse(record.grid.to_json()) == record.grid
        assert all(record.grid[r][c] == 0 for r, c, _ in record.entered)


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.thorough) for seed in range(2, 100))]
)
def test_damage_gives_a_puzzle_or_a_fault_with_its_line(seed):
    random = Random(seed)
    for _ in range(300):
        text = damaged(random)
        check(text, None)
        check(text, random.choice(INPUT_FORMATS))
