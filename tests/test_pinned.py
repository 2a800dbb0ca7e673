"""A released tree never changes: its checkpoints, saved searches and seeds mean what they meant."""

import json
import pickle

import pytest
from more_itertools import ilen
from pinned import (
    CONSTRAINTS,
    FOLDER,
    SUDOKUS,
    problem_of,
    seeded_orders,
    shape,
    shape_without_clues,
    texts,
)

from lazytree import count_solutions, resume

NAMES = sorted(path.stem for path in FOLDER.iterdir())


@pytest.fixture(params=NAMES, scope="module")
def pinned(request):
    then = json.loads((FOLDER / f"{request.param}.json").read_text())
    return problem_of(request.param, then["puzzle"]), then


def test_every_problem_has_its_file():
    assert sorted([*CONSTRAINTS, *SUDOKUS]) == NAMES


def test_the_tree_has_its_shape(pinned):
    problem, then = pinned
    assert shape(problem) == then["shape"]
    assert shape_without_clues(then["puzzle"]) == then["shape_without_clues"]


def test_a_checkpoint_finishes_with_the_right_count(pinned, tmp_path):
    problem, then = pinned
    path = tmp_path / "count.json"
    path.write_text(then["checkpoint"])
    assert count_solutions(problem, checkpoint=path) == then["solutions"]


def test_a_saved_search_goes_on_where_it_was(pinned):
    problem, then = pinned
    search = resume(problem, then["saved"])
    assert texts(2, search) == then["next"]
    assert then["solutions"] // 2 + len(then["next"]) + ilen(search) == then["solutions"]


def test_seeds_give_what_they_gave(pinned):
    problem, then = pinned
    assert seeded_orders(problem) == then["seeded"]


def test_grids_that_were_pickled_with_format_2_open():
    for name, grid in pickle.loads((FOLDER.parent / "v2-grids.pickle").read_bytes()).items():
        then = json.loads((FOLDER / f"{name}.json").read_text())
        assert grid == problem_of(name, then["puzzle"])
        assert texts(2, resume(grid, then["saved"])) == then["next"]
