"""What a released commit stored still opens, and what its seeds gave, they give."""

import json
import pickle
from pathlib import Path

import pytest
from more_itertools import take
from released import GRIDS, TREES

from lazytree import restarts, resume, solutions
from lazytree.sudoku import generate

DATA = Path(__file__).parent / "data"
RESULTS = json.loads((DATA / "v1-results.json").read_text())


def texts(n, states):
    return [*map(str, take(n, states))]


def test_pickled_grids_open():
    opened = pickle.loads((DATA / "v1-grids.pickle").read_bytes())
    for grid, expected in zip(opened, GRIDS.values(), strict=True):
        assert (grid, repr(grid)) == (expected, repr(expected))
        assert texts(2, solutions(grid)) == texts(2, solutions(expected))


@pytest.mark.parametrize("name", TREES)
def test_a_saved_search_goes_on_in_its_old_order(name):
    then = RESULTS["trees"][name]
    assert texts(5, resume(TREES[name], then["saved"])) == then["next"]


@pytest.mark.parametrize("name", TREES)
def test_a_seed_shuffles_as_it_did(name):
    then = RESULTS["trees"][name]
    assert texts(3, solutions(TREES[name].shuffled(1))) == then["shuffled"]
    assert texts(3, restarts(TREES[name], seed=1)) == then["restarts"]


@pytest.mark.parametrize("kind", RESULTS["generated"])
def test_a_seed_generates_what_it_did(kind):
    box, difficulty = (int(kind[0]), int(kind[2])), None if "None" in kind else kind[4:]
    assert texts(2, generate(box, seed=1, difficulty=difficulty)) == RESULTS["generated"][kind]
