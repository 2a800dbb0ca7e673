"""The constraint engines in C, against the Python tree that defines them."""

from itertools import islice

import pytest
from constraint_problems import latin_squares, magic_squares, queens, random_problem
from machine import check_any_mix

from lazytree import count_solutions, dfs, solutions
from lazytree._native import csp
from lazytree.csp import CSP, _compile

pytestmark = pytest.mark.skipif(not csp, reason="needs the C engines")


@pytest.mark.parametrize("tables", [True, False])
def test_c_walks_the_very_same_tree(tables, monkeypatch):
    if not tables:
        monkeypatch.setattr(_compile, "MAX_PAIRS", 0)
        monkeypatch.setattr(_compile, "MAX_TUPLES", 0)
    for seed in range(600):
        problem = CSP(*random_problem(seed, 7))
        native, python = solutions(problem), dfs(problem)
        found = list(islice(python, 300))
        assert list(islice(native, 300)) == found, seed
        assert native.stats[:3] == python.stats[:3], seed
        assert count_solutions(problem, 300) == len(found), seed


def test_published_counts():
    assert count_solutions(queens(10)) == 724
    assert count_solutions(latin_squares(5)) == 161_280
    assert count_solutions(magic_squares(4)) == 7040


@pytest.mark.parametrize("problem", [queens(6), magic_squares(3)], ids=["queens", "magic"])
def test_any_mix(problem):
    check_any_mix(problem, 1)
