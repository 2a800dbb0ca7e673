import copy
import pickle
import subprocess
import sys
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from helpers import HARD, HARD_SOLVED, brute_sudoku, groups_of, obeys, random_rows
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import take

from lazytree import count_solutions, dfs, is_unique, solutions
from lazytree.sudoku import Grid

BRANCHINGS = ["propagate", "fewest", "first"]
JIGSAW = "aaab acbb ccdb cddd"


def test_a_hard_puzzle():
    assert [str(grid) for grid in solutions(HARD)] == [HARD_SOLVED]


@pytest.mark.parametrize("branching", BRANCHINGS)
def test_there_are_288_four_by_fours(branching):
    grids = list(dfs(Grid.parse("." * 16).tree(branching)))
    assert len(grids) == len(set(grids)) == 288


@pytest.mark.parametrize(
    ("puzzle", "count"),
    [
        ("11" + "." * 79, 0),
        ("1" + "." * 71 + "1" + "." * 8, 0),
        (HARD_SOLVED[:-1] + "1", 0),
        ("12345678." + "." * 8 + "9" + "." * 63, 0),
        # Three values must go in the two cells that the bottom middle box has left for them.
        (".....1........2........3......1........2........3.........4...." + "." * 18, 0),
        ("." * 81, 1000),
        ("." * 40 + "5" + "." * 40, 1000),
        (HARD_SOLVED, 1),
        (HARD_SOLVED[:-1] + "0", 1),
        (HARD_SOLVED.replace("1", ".").replace("2", "."), None),
    ],
)
def test_cases_that_break_solvers(puzzle, count):
    if count is None:
        count = len(brute_sudoku(Grid.parse(puzzle).rows, groups_of(9, (3, 3))))
    found = take(1000, solutions(puzzle, max_nodes=200_000))
    assert len(set(found)) == count_solutions(puzzle, 1000, max_nodes=200_000) == count
    assert is_unique(puzzle) == (count == 1)
    groups = groups_of(9, (3, 3))
    assert all(obeys(grid.rows, groups) for grid in found[:20])


@given(
    st.integers(),
    st.sampled_from([(2, 2), (2, 3), (3, 2)]),
    st.booleans(),
    st.booleans(),
    st.booleans(),
)
def test_every_mix_of_rules_against_brute_force(seed, box, diagonal, jigsaw, killer):
    random, side = Random(seed), box[0] * box[1]
    regions = JIGSAW.replace(" ", "") if jigsaw and side == 4 else None
    groups = groups_of(side, box, diagonal, regions)
    full = random_rows(random, box, 1)
    rows = [
        [value * (random.random() < (0.1 if side == 4 else 0.35)) for value in row] for row in full
    ]
    places = [[(r, c) for c in range(random.randint(1, 3))] for r in range(0, side, 2)] * killer
    cages = [(sum(full[r][c] for r, c in cells), cells) for cells in places]
    grid = Grid.parse(rows, box=box, diagonal=diagonal, regions=regions, cages=cages)
    expected = brute_sudoku(rows, groups, cages)
    assert [g.rows for g in dfs(grid.tree("first"))] == expected
    assert sorted(g.rows for g in dfs(grid.tree("fewest"))) == expected
    assert sorted(g.rows for g in solutions(grid)) == expected
    assert list(solutions(grid)) == list(dfs(grid.tree()))


@pytest.mark.parametrize("box", [(2, 4), (3, 3), (2, 5), (2, 6), (3, 4), (4, 4), (5, 5), (6, 6)])
def test_every_size(box):
    rows = random_rows(Random(0), box, 0.7)
    solution = next(solutions(Grid.parse(rows, box=box)))
    assert obeys(solution.rows, groups_of(len(rows), box))
    assert all(v in (0, solution[r][c]) for r, row in enumerate(rows) for c, v in enumerate(row))


@pytest.mark.parametrize(("side", "box"), [(6, (2, 3)), (8, (2, 4)), (10, (2, 5)), (12, (3, 4))])
def test_default_boxes(side, box):
    assert Grid.parse("." * side**2).box == box


@pytest.mark.parametrize("branching", BRANCHINGS)
def test_moves_are_labelled(branching):
    path = next(dfs(Grid.parse("1" + "." * 15).tree(branching)).paths())
    for (before, after), (r, c, value) in zip(pairwise(path.states), path.moves, strict=True):
        assert value in before.candidates(r, c)
        assert after[r][c] == value


def test_every_kind_of_input_and_none_is_changed():
    rows = [[int(x) for x in HARD[r : r + 9]] for r in range(0, 81, 9)]
    before, array = copy.deepcopy(rows), np.array(rows)
    lines = [HARD[r : r + 9] for r in range(0, 81, 9)]
    blanks = [[v or None for v in row] for row in rows]
    for puzzle in [
        rows,
        array,
        array.astype(float),
        array.ravel(),
        lines,
        "\n".join(lines),
        blanks,
        str(array),
    ]:
        assert str(next(solutions(puzzle))) == HARD_SOLVED
    assert rows == before == array.tolist()


def test_a_classic_puzzle_imports_nothing_that_it_does_not_need():
    code = """if True:
        import sys, lazytree
        next(lazytree.solutions("." * 16))
        print({"numpy", "rich", "lazytree.csp"} & {*sys.modules})"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_grid_is_a_value():
    grid = Grid.parse("1" + "." * 15, diagonal=True, regions=JIGSAW, cages=[(3, [(0, 0), (0, 1)])])
    twins = [
        pickle.loads(pickle.dumps(grid)),
        eval(repr(grid)),
        copy.deepcopy(grid),
        Grid.parse(grid),
    ]
    assert {grid, *twins} == {grid}
    assert grid != Grid.parse(str(grid))
    assert grid.place(1, 1, 2).place(1, 1, 0) == grid
    assert grid.candidates(0, 1) == (2,)
    with pytest.raises(IndexError):
        grid.place(0, 4, 1)
    with pytest.raises(AttributeError):
        grid.rows = ()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"box": (2, 3)}, "does not fit"),
        ({"box": (1, 4)}, "2x2 to 6x6"),
        ({"regions": "aaaa bbbb cccc dddc"}, "region 'c' has 5 cells"),
        ({"regions": "aaaa bbbb cccc ddd"}, "15 labels"),
        ({"cages": [(3, [(0, 0), (0, 4)])]}, "outside the grid"),
        ({"cages": [(3, [(0, 1), (0, 1)])]}, "cage 0 has cell .0, 1. twice"),
        ({"cages": [(8, [(0, 0), (0, 1)])]}, "sum to 8"),
        ({"cages": [(3, [])]}, "0 cells"),
        ({"cages": [3]}, "cage 0 is not"),
        ({"symbols": "aabc"}, "4 different symbols"),
        ({"diagonal": "no"}, "true or false"),
    ],
)
def test_malformed_rules_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        Grid.parse([[0] * 4] * 4, **options)
