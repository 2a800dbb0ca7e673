"""Whatever is done to a depth-first search, on any engine, it yields what `reference` yields."""

import time

import pytest
from helpers import HARD, RandomTree, queens_options, random_trees
from hypothesis import given
from hypothesis import strategies as st
from machine import check_any_mix
from more_itertools import take

from lazytree import Tree, count_solutions, dfs, reference, resume, save, solutions
from lazytree._core.cursors import PythonCursor
from lazytree._core.meter import PLENTY, Meter
from lazytree._core.spec import spec_of
from lazytree.cli import main
from lazytree.cover import ExactCover
from lazytree.csp import Predicate
from lazytree.sudoku import Grid
from lazytree.wfc import Wave

OPTIONS, DIAGONALS = queens_options(6)
EASY = "003020600900305001001806400008102900700000008006708200002609500800203009005010300"
PROBLEMS = {
    "tree": RandomTree(4, True).tree(),
    "in place": RandomTree(7).in_place(),
    "limited": RandomTree(7, True).tree().shuffled(1).limit_depth(4),
    "narrow cover": ExactCover(OPTIONS, secondary=DIAGONALS),
    "wide cover": ExactCover([range(300), *([f"x{i // 2}"] for i in range(6))]),
    "4x4": Grid.parse("12" + "." * 14),
    "unique 9x9": Grid.parse(EASY),
    "hard 9x9": Grid.parse(HARD),
    "9x9 with several": Grid.parse("0" * 14 + EASY[14:]),
    "9x9 with none": Grid.parse("5" + EASY[1:]),
    "killer": Grid.parse("." * 16, cages=[(3, [(0, 0), (0, 1)]), (5, [(1, 0), (2, 0)])]),
    "wave": Wave("rgb", lambda a, b, axis: a != b, (2, 2), seed=1),
}


def expected(name):
    return list(reference.solutions(PROBLEMS[name]))


@pytest.mark.parametrize("name", PROBLEMS)
def test_any_mix_of_operations(name):
    check_any_mix(PROBLEMS[name], name)


def test_the_problems_have_none_one_and_several_solutions():
    counts = {name: min(len(expected(name)), 3) for name in PROBLEMS}
    assert counts == dict.fromkeys(PROBLEMS, 3) | {
        "unique 9x9": 1,
        "hard 9x9": 1,
        "9x9 with none": 0,
    }


@given(random_trees, st.integers(0, 5), st.integers(1, 9))
def test_the_reference_is_the_plain_recursion(model, depth, keys):
    assert list(reference.solutions(model)) == model.expected()
    assert list(reference.solutions(model.in_place())) == model.expected()
    keyed = Tree((), model.children, model.is_goal, key=lambda s: (sum(s) + len(s)) % keys)
    for tree in [keyed, keyed.limit_depth(depth), model.tree().shuffled(keys).map(len)]:
        assert list(reference.solutions(tree)) == list(dfs(tree)) == list(solutions(tree))


@pytest.mark.parametrize("workers", [[], ["--workers", "2"]])
def test_a_count_that_reached_its_limit_is_not_finished(tmp_path, capsys, workers):
    command = ["count", "." * 16, "--checkpoint", str(tmp_path / "c.json"), *workers]
    main([*command, "--limit", "10"]), main(command)
    assert capsys.readouterr().out.split() == ["10", "288"]


def test_a_saved_position_selects_its_own_branching(tmp_path, monkeypatch):
    from lazytree.sudoku._solving._trees import _TREES

    def pruned():
        return Grid.parse("." * 16).tree("first").prune(lambda grid: grid[3][3] == 1)

    old, search, path = list(solutions(pruned())), solutions(pruned()), tmp_path / "c.json"
    take(30, search)
    text, shuffled = save(search), list(solutions(pruned().shuffled(1)))
    assert count_solutions(pruned(), 30, checkpoint=path) == 30
    monkeypatch.setitem(_TREES["first"], 99, _TREES["propagate"][1])
    assert list(solutions(pruned())) != old
    assert list(resume(pruned(), save(resume(pruned(), text)))) == old[30:]
    assert count_solutions(pruned(), checkpoint=path) == len(old)
    assert list(solutions(pruned().shuffled(1))) == shuffled


@pytest.mark.usefixtures("witness_clock")
def test_a_checkpoint_notices_an_edit_to_a_sudoku_s_own_predicate(tmp_path):
    def grid(total):
        cells = [(r, c) for r in range(3) for c in range(3)]  # too many for a table
        return Grid.parse("." * 16, rules=[Predicate(cells, lambda *xs: sum(xs) == total)])

    path = tmp_path / "c.json"
    assert (
        count_solutions(grid(22), checkpoint=path) == count_solutions(grid(22), checkpoint=path) > 0
    )
    with pytest.raises(ValueError, match="changed"):
        count_solutions(grid(23), checkpoint=path)


def test_a_timeout_holds_after_c_hands_over_to_python():
    meter = Meter()
    meter.set_max_dose(PLENTY)  # as a native cursor sets it
    meter.set_budget(None, 60)
    for _ in range(100):
        meter.refuel()
    assert meter.fuel > Meter.max_dose
    PythonCursor(spec_of(PROBLEMS["tree"]), meter)
    assert meter.fuel <= Meter.max_dose
    time.sleep(0.01)
    meter.refuel()
    assert meter.fuel <= Meter.max_dose
