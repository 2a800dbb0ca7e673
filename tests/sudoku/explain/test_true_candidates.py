"""True candidates against a list of every solution."""

from random import Random

import pytest
from definitions import holds, some_rules
from helpers import HARD, SEVERAL, brute_sudoku, groups_of, random_rows

from lazytree import OutOfBudget, solutions
from lazytree.sudoku import Grid, true_candidates
from lazytree.sudoku.rules._base import NAMED

BOXES = [(r // 2, c // 2) for r in range(4) for c in range(4)]
EVERY = brute_sudoku([[0] * 4] * 4, groups_of(4, (2, 2)))


def values_among(every, grid):
    return {(r, c): tuple(sorted({full[r][c] for full in every})) for r, c in grid.empty_cells()}


@pytest.mark.parametrize("name", sorted(NAMED))
def test_each_rule(name):
    random = Random(name)
    rules = some_rules(name, random, random.choice(EVERY), BOXES)
    every = [full for full in EVERY if all(holds(rule, full, BOXES, rules) for rule in rules)]
    grid = Grid.parse("." * 16, rules=rules)
    assert true_candidates(grid) == values_among(every, grid)


@pytest.mark.parametrize("options", [{}, {"diagonal": True}, {"regions": "aaabcabbccdbcddd"}])
def test_clues_that_leave_some_values_unused_or_allow_no_solution(options):
    random, groups = Random(0), groups_of(4, (2, 2), **options)
    for _ in range(30):
        rows = random_rows(random, (2, 2), 0.2)
        grid = Grid.parse(rows, **options)
        assert true_candidates(grid) == values_among(brute_sudoku(rows, groups), grid)


def test_nine_by_nine():
    for grid in map(Grid.parse, [HARD, SEVERAL]):
        assert true_candidates(grid) == values_among(list(solutions(grid)), grid)


def test_it_does_not_enumerate():
    assert {*true_candidates(Grid.parse("." * 81), max_nodes=200).values()} == {(*range(1, 10),)}
    found = true_candidates(Grid.parse("123456789" + "." * 72), max_nodes=5000)
    assert found[1, 0] == (4, 5, 6, 7, 8, 9) and found[8, 8] == (1, 2, 3, 4, 5, 6, 7, 8)


@pytest.mark.parametrize("budget", [{"max_nodes": 100}, {"timeout": 0}])
def test_one_budget_covers_all_its_searches(budget):
    with pytest.raises(OutOfBudget):
        true_candidates(Grid.parse("123456789" + "." * 72), **budget)
