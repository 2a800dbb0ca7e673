import pytest
from constraint_problems import brute_force, latin_squares, magic_squares, queens, random_problem

from lazytree import count_solutions, dfs, solutions
from lazytree.csp import CSP, _compile


@pytest.mark.parametrize("tables", [True, False])
def test_random_problems_agree_with_brute_force(tables, monkeypatch):
    if not tables:
        monkeypatch.setattr(_compile, "MAX_PAIRS", 0)
        monkeypatch.setattr(_compile, "MAX_TUPLES", 0)
    for seed in range(400):
        domains, constraints = random_problem(seed, 5)
        problem, expected = CSP(domains, constraints), brute_force(domains, constraints)
        found = list(solutions(problem))
        assert sorted((*each.values(),) for each in found) == expected, seed
        assert found == list(dfs(problem)), seed
        assert count_solutions(problem) == len(expected), seed


def test_published_counts():
    assert [count_solutions(queens(n)) for n in range(1, 9)] == [1, 0, 0, 2, 10, 4, 40, 92]
    assert [count_solutions(latin_squares(n)) for n in range(1, 5)] == [1, 2, 12, 576]
    assert count_solutions(magic_squares(3)) == 8
