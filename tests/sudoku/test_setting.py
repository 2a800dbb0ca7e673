"""Checking, grading and generating puzzles."""

import random
from itertools import combinations, product

import pytest
from helpers import HARD, HARD_SOLVED, SEVERAL, brute_sudoku, groups_of
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import take

from lazytree import count_solutions, dfs
from lazytree.sudoku import Difficulty, Grid, check, generate, grade, redundant_clues

GROUPS = groups_of(9, (3, 3))


def of_clues(clues):
    values = {(r, c): value for r, c, value in clues}
    return [[values.get((r, c), 0) for c in range(4)] for r in range(4)]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(1, 4)), max_size=7))
def test_verdicts_and_their_evidence(clues):
    rows, groups = of_clues(clues), groups_of(4, (2, 2))
    report, expected = check(Grid.parse(rows)), brute_sudoku(rows, groups)
    assert report.verdict == ["none", "unique", "many"][min(len(expected), 2)]
    assert len({g.rows for g in report.solutions} & set(expected)) == min(len(expected), 2)
    if not expected:
        assert all(rows[r][c] == value for r, c, value in report.conflict)
        assert not brute_sudoku(of_clues(report.conflict), groups)
        for fewer in combinations(report.conflict, len(report.conflict) - 1):
            assert brute_sudoku(of_clues(fewer), groups)


def test_evidence_on_nine_by_nine():
    assert [str(grid) for grid in check(Grid.parse(HARD)).solutions] == [HARD_SOLVED]
    report = check(Grid.parse(SEVERAL))
    first, second = report.solutions
    assert set(report.differences) == {
        (r, c) for r, c in product(range(9), repeat=2) if first[r][c] != second[r][c]
    }
    assert (0, 1, 1) in redundant_clues(Grid.parse(HARD).place(0, 1, 1))
    assert (0, 1, 2) in check(Grid.parse(HARD).place(0, 1, 2)).conflict


def finishes(grid, level):
    """Human techniques on sets, written out plainly."""
    marks = {
        (r, c): {grid[r][c]} - {0} or set(range(1, 10)) for r, c in product(range(9), repeat=2)
    }
    before = None
    while before != (before := sum(map(len, marks.values()))):
        for unit in GROUPS:
            for size in range(1, 4 if level == 2 else 2):
                for some in combinations(unit, size):
                    own = set().union(*(marks[x] for x in some))
                    others = [x for x in unit if x not in some]
                    hidden = own.difference(*(marks[x] for x in others))
                    for x in others if len(own) == size else []:
                        marks[x] -= own
                    for x in some if len(hidden) == size else []:
                        marks[x] &= hidden
            for value in range(1, 10) if level else []:
                places = {x for x in unit if value in marks[x]}
                for x in {x for other in GROUPS if places.issubset(other) for x in other} - places:
                    marks[x].discard(value)
    return before == 81


@pytest.mark.parametrize("difficulty", Difficulty)
def test_difficulty_is_the_weakest_technique_that_finishes(difficulty):
    rank = list(Difficulty).index(difficulty)
    for grid in take(3, generate(seed=1, difficulty=difficulty)):
        assert grade(grid) == difficulty
        assert [finishes(grid, level) for level in range(3)] == [
            level >= rank for level in range(3)
        ]


def test_puzzles_are_unique_and_minimal():
    for grid in take(5, generate(seed=2)):
        assert len(take(2, dfs(grid))) == 1
        clues = [(r, c) for r, c in product(range(9), repeat=2) if grid[r][c]]
        assert all(len(take(2, dfs(grid.place(r, c, 0)))) == 2 for r, c in clues)


@pytest.mark.parametrize(
    ("symmetry", "image"),
    [
        ("rotational", lambda r, c: (8 - r, 8 - c)),
        ("mirror", lambda r, c: (r, 8 - c)),
        ("diagonal", lambda r, c: (c, r)),
    ],
)
def test_symmetry(symmetry, image):
    grid = next(generate(seed=3, symmetry=symmetry, difficulty="medium"))
    assert {image(*cell) for cell in grid.empty_cells()} == set(grid.empty_cells())
    assert count_solutions(grid) == 1


@pytest.mark.parametrize("box", [(2, 2), (2, 3), (3, 2), (2, 5), (4, 3), (4, 4)])
def test_any_box(box):
    state = random.getstate()
    grid = next(generate(box, seed=4))
    assert (grid.box, count_solutions(grid, 2)) == (box, 1)
    assert len(grid.empty_cells()) > len(grid) ** 2 / 2
    assert random.getstate() == state


@pytest.mark.parametrize(
    "options",
    [
        {"box": (2, 2), "difficulty": "hard"},
        {"box": (7, 7)},
        {"symmetry": "wavy"},
        {"difficulty": "evil"},
    ],
)
def test_impossible_requests_are_refused_at_the_call(options):
    with pytest.raises(ValueError):
        generate(**options)
