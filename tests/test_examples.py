import runpy
import subprocess
import sys
from itertools import combinations, permutations
from pathlib import Path

import pytest
from helpers import HARD, HARD_SOLVED
from hypothesis import given
from hypothesis import strategies as st

EXAMPLES = Path(__file__).parent.parent / "examples"
RUNS = [
    (
        "sudoku_from_scratch",
        [],
        "845632179732918654196745328683574912457291836219863547361429785574186293928357461 in_",
    ),
    ("sudoku_from_scratch", [HARD_SOLVED[:50] + HARD[50:]], f"{HARD_SOLVED} immutable"),
    ("queens", [], "92 solutions"),
    ("queens", ["3"], "0 solutions"),
    ("sliding_tiles", [], "31 moves"),
    ("sliding_tiles", ["0 2 1 3 4 5 6 7 8"], "no solution"),
    ("rush_hour", [], "8 moves"),
    ("rush_hour", ["oooooooooBooAAoBoooooooooooooooooooo"], "2 moves"),
    ("knapsack", [], "value 220"),
    ("endless", ["2"], "3 4 5\n6 8 10\n"),
    ("compare_strategies", ["--max-nodes", "500"], "485"),
    ("partitions", ["100", "1"], "100 has 190,569,292 partitions"),
    ("cryptarithm", [], "9567 + 1085 = 10652\n1 solution"),
    ("cryptarithm", ["four - two = two"], "7 solutions"),
    ("nonogram", [], ". . . . # . . . .\nthe only solution"),
    ("nonogram", ["1 / 1", "1 / 1"], "one of several"),
    ("slitherlink", [], "the only solution"),
    ("slitherlink", ["3, 3"], "+---+---+\n| 3   3 |\n+---+---+\nthe only solution"),
    ("slitherlink", [".. / --"], "one of several"),
    ("slitherlink", ["0"], "no solution"),
    ("futoshiki", ["1"], ".\n"),
    ("pentominoes", ["3", "20"], "I I I I I"),
    ("wfc_sudoku", [HARD, "2"], "deviation"),
]


def output(name, *args):
    return subprocess.check_output([sys.executable, EXAMPLES / f"{name}.py", *args], text=True)


@pytest.mark.parametrize(("name", "args", "expected"), RUNS)
def test_example(name, args, expected):
    assert expected in output(name, *args)


def test_a_futoshiki_has_one_solution_as_it_is_printed():
    rows = [line.ljust(13)[::2] for line in output("futoshiki", "4", "3").splitlines()]
    marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}

    def fits(square):
        def at(r, c):
            return square[r // 2][c // 2]

        return all(
            mark in ". "
            or (mark in "1234" and at(r, c) == mark)
            or (mark in "<^" and at(r, c) < at(r + 1, c + 1))
            or (mark in ">v" and at(r, c) > at(r + 1, c + 1))
            for (r, c), mark in marks.items()
        )

    squares = permutations(permutations("1234"), 4)
    latin = (each for each in squares if all(len({*line}) == 4 for line in zip(*each, strict=True)))
    assert sum(map(fits, latin)) == 1


def test_how_many_grids():
    assert 3e21 < float(output("how_many_grids", "300").split()[0]) < 1.4e22


@given(st.integers(0, 40), st.lists(st.tuples(st.integers(1, 15), st.integers(1, 20)), max_size=7))
def test_knapsack_against_brute_force(capacity, items):
    *_, best = runpy.run_path(str(EXAMPLES / "knapsack.py"))["ever_better"](capacity, items)
    bags = (bag for n in range(8) for bag in combinations(items, n))
    assert best.value == max(
        sum(v for _, v in bag) for bag in bags if sum(w for w, _ in bag) <= capacity
    )


def test_no_example_is_left_out():
    run = {name for name, _, _ in RUNS} | {"how_many_grids"}
    assert run == {path.stem for path in EXAMPLES.glob("*.py")}
