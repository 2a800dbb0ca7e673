"""`ordered=False`, on every kind of problem."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from constraint_problems import magic_squares, queens

from lazytree import OutOfBudget, Tree, dfs, save, solutions
from lazytree.cover import ExactCover
from lazytree.sudoku import Grid
from lazytree.sudoku.rules import Thermo

BINARY = Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(4)
VARIANT = Grid.parse("." * 16, rules=[Thermo([(0, 0), (0, 1), (1, 1)])])


@pytest.mark.parametrize("problem", [BINARY, "12" + "." * 14, ExactCover([[1], [2], [1, 2]])])
def test_with_no_quicker_order_it_is_the_usual_one(problem):
    assert list(solutions(problem, ordered=False)) == list(solutions(problem))


@pytest.mark.parametrize("problem", [queens(6), VARIANT, queens(6).tree().map(len)])
def test_every_solution_comes_once(problem):
    found = sorted(map(repr, solutions(problem, ordered=False)))
    assert found
    assert found == sorted(map(repr, dfs(problem)))


@pytest.mark.parametrize("problem", [BINARY, queens(4), "." * 81])
def test_it_has_no_paths_and_no_position(problem):
    search = solutions(problem, ordered=False)
    for refused in search.paths, search.steps, search.costs, lambda: save(search):
        with pytest.raises(TypeError, match="ordered=False"):
            refused()
    assert next(search) is search.last


def test_it_goes_on_after_its_budget():
    search = solutions(queens(6), ordered=False, max_nodes=3)
    with pytest.raises(OutOfBudget, match=r"3 nodes$"):
        next(search)
    search.set_budget()
    assert len(list(search)) == 4


@pytest.mark.parametrize("verb", [solutions, dfs])
def test_an_ordered_search_that_finds_nothing_in_time_points_to_it(verb):
    with pytest.raises(OutOfBudget, match="ordered=False"):
        next(verb(magic_squares(7), max_nodes=5))
    with pytest.raises(OutOfBudget, match=r"nodes$"):
        list(verb(queens(8), max_nodes=100))
    with pytest.raises(OutOfBudget, match=r"nodes$"):
        next(verb(BINARY, max_nodes=0))


@pytest.mark.thorough
def test_workers_do_not_wait_for_a_barren_subtree():
    def children(n):
        return [1, -1] if n == 0 else [n + 1] * (n > 0)

    tree = Tree(0, children, lambda n: n < 0)
    with ThreadPoolExecutor(2) as executor:
        search = solutions(tree, ordered=False, workers=2, executor=executor, timeout=20)
        assert next(search) == -1
        search.close()


def test_workers_find_every_solution_once():
    found = solutions(BINARY.limit_depth(3), ordered=False, workers=2)
    assert sorted(found) == list(range(1, 16))
