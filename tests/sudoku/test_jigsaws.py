"""A jigsaw's search asks the constraint solver whether there is any solution."""

import pytest
from more_itertools import take

from lazytree import OutOfBudget, count_solutions, solutions
from lazytree.cli import main
from lazytree.sudoku import Grid
from lazytree.sudoku._solving import _jigsaw


@pytest.fixture(autouse=True)
def no_head_start(monkeypatch):
    monkeypatch.setattr(_jigsaw, "_HEAD_START", 3)


def impossible():
    """Two boxes trade a cell each in one row, so those two cells would have to be equal."""
    regions = [[r // 3 * 3 + c // 3 for c in range(9)] for r in range(9)]
    regions[8][5:7] = [8, 7]
    return Grid.parse("." * 81, regions=regions)


def test_an_impossible_layout_needs_no_long_search():
    assert count_solutions(impossible(), max_nodes=5000) == 0
    assert list(solutions(impossible(), max_nodes=5000)) == []


def test_a_search_that_is_stopped_in_the_solver_goes_on():
    search = solutions(impossible(), max_nodes=3)
    with pytest.raises(OutOfBudget):
        next(search)
    search.set_budget(max_nodes=5000)
    assert list(search) == []


def test_a_possible_layout_keeps_its_solutions_and_their_order(monkeypatch):
    grid = Grid.parse("1234" + "." * 32, regions="aaaabb aacbbb ccccbd ecdddd eeefdf eeffff")
    asked = take(20, solutions(grid)), count_solutions(grid, 500)
    monkeypatch.setattr(_jigsaw, "serves", lambda rules: False)
    assert asked == (take(20, solutions(grid)), count_solutions(grid, 500))
    assert len(asked[0]) == 20


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("count --workers 2", "0"),
        ("solve --workers 2", "none"),
        ("solve --seed 1", "none"),
        ("solve --strategy bfs --format json", "null"),
    ],
)
def test_the_commands_ask_before_any_other_search(capsys, command, answer):
    assert main([*command.split(), "--timeout", "5", impossible().to_json()]) == 1
    assert capsys.readouterr().out == answer + "\n"


def test_a_possible_layout_goes_on_to_the_search_that_was_asked_for(capsys):
    grid = Grid.parse("1234" + "." * 12, regions="aaab cabb ccdb cddd")
    assert main(["solve", "--all", "--seed", "1", grid.to_json()]) == 0
    assert sorted(capsys.readouterr().out.split()) == sorted(map(str, solutions(grid)))
