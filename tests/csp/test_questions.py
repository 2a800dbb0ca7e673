"""The best solution, conflicts, true candidates and minimal clues, against brute force."""

from itertools import combinations, pairwise, product
from random import Random

import pytest
from constraint_problems import brute_force, latin_squares, random_problem
from more_itertools import last

from lazytree import OutOfBudget, Tree, count_solutions
from lazytree.csp import (
    CSP,
    AllDifferent,
    Sum,
    conflict,
    maximize,
    minimal_clues,
    minimize,
    true_candidates,
)


def solved_problems(count):
    for seed in range(count):
        domains, constraints = random_problem(seed, 5)
        yield seed, domains, constraints, brute_force(domains, constraints)


@pytest.mark.parametrize(("best", "sign"), [(minimize, 1), (maximize, -1)])
def test_solutions_improve_until_the_best(engines, best, sign):
    for seed, domains, constraints, expected in solved_problems(100):
        random = Random(seed)
        weights = {name: random.randint(-9, 9) for name in domains}

        def cost(values, weights=weights):
            return sign * sum(w * v for w, v in zip(weights.values(), values, strict=True))

        found = [(*each.values(),) for each in best(CSP(domains, constraints), weights)]
        assert set(found) <= set(expected), seed
        assert all(cost(before) > cost(after) for before, after in pairwise(found)), seed
        assert [*map(cost, found[-1:])] == sorted(map(cost, expected))[:1], seed


def golomb(marks, length):
    pairs = [*combinations(range(marks), 2)]
    sums = [Sum([(0, i), (i, j), (0, j)], 0, [1, 1, -1]) for i, j in pairs if i]
    return CSP(dict.fromkeys(pairs, range(1, length)), [AllDifferent(pairs), *sums])


@pytest.mark.parametrize("length", [25, 140])
def test_the_shortest_golomb_ruler(length):
    search = minimize(golomb(5, length), (0, 4))
    assert last(search)[0, 4] == 11
    assert search.status == "exhausted"


def test_a_wide_range_is_not_crept_down_by_ones():
    problem = CSP(dict.fromkeys("xy", range(60_000)), [Sum("xy", at_most=54_321)])
    found = list(maximize(problem, "x"))
    assert found[-1] == {"x": 54_321, "y": 0}
    assert len(found) < 40


def test_a_budget_leaves_the_best_so_far_and_the_search_can_go_on():
    search, found = minimize(golomb(6, 60), (0, 5), max_nodes=30), []
    with pytest.raises(OutOfBudget):
        found.extend(search)
    assert search.last is found[-1]
    search.last.clear()  # what is handed out is the caller's own
    search.set_budget()
    assert last(search)[0, 5] == 17


@pytest.mark.parametrize(
    ("objective", "error", "message"),
    [
        ("z", ValueError, "unknown variable, 'z'"),
        ({"x": 0.5}, TypeError, "integers as weights"),
        ("colour", TypeError, "adds up integers"),
        (["x"], TypeError, "a variable, or a dict"),
        (lambda solution: solution["x"], TypeError, "a variable, or a dict"),
    ],
)
def test_a_bad_objective_is_refused_at_the_call(objective, error, message):
    with pytest.raises(error, match=message):
        minimize(CSP({"x": range(3), "colour": "rgb"}), objective)


def test_a_question_needs_a_csp():
    with pytest.raises(TypeError, match="expected a CSP, got Tree"):
        conflict(Tree(0, lambda n: []))


def test_true_candidates(engines):
    for seed, domains, constraints, expected in solved_problems(100):
        columns = {name: (*sorted({row[i] for row in expected}),) for i, name in enumerate(domains)}
        assert true_candidates(CSP(domains, constraints)) == columns, seed


def test_a_conflict_is_what_dropping_constraints_in_order_leaves(engines):
    sizes = set()
    for seed, domains, constraints, expected in solved_problems(150):
        if expected:
            with pytest.raises(ValueError, match="has a solution"):
                conflict(CSP(domains, constraints))
            continue
        kept = constraints
        for each in constraints:
            rest = [other for other in kept if other is not each]
            kept = kept if brute_force(domains, rest) else rest
        assert conflict(CSP(domains, constraints)) == tuple(kept), seed
        sizes.add(len(kept))
    assert {1, 2} <= sizes


def test_a_sum_in_a_conflict_does_not_rely_on_a_constraint_that_was_dropped():
    rules = [AllDifferent("xyz"), Sum("xyz", 3)]
    assert conflict(CSP(dict.fromkeys("xyz", range(1, 5)), rules)) == tuple(rules)


def test_a_conflict_between_the_sums_of_rows_and_of_columns():
    cells = [*product(range(6), range(5))]
    rules = [Sum([(r, c) for c in range(5)], 12) for r in range(6)]
    rules += [Sum([(r, c) for r in range(6)], 14) for c in range(5)]
    problem = CSP(dict.fromkeys(cells, range(6)), rules)
    assert conflict(problem, max_nodes=100_000) == tuple(rules)


def test_minimal_clues_are_minimal_and_a_seed_gives_the_same_on_every_engine(engines):
    square = latin_squares(4)
    clues = [Sum([(r, c)], (r + c) % 4) for r, c in square.domains]

    def count(some):
        return count_solutions(CSP(square.domains, [*square.constraints, *some]), 2)

    random, expected = Random(7), clues
    for clue in sorted(clues, key=lambda _: random.random()):
        rest = [other for other in expected if other is not clue]
        expected = rest if count(rest) == 1 else expected
    kept = minimal_clues(square, iter(clues), seed=7)
    assert kept == tuple(expected)
    assert [*map(count, combinations(kept, len(kept) - 1))] == [2] * len(kept)


def test_a_clue_may_tie_variables_with_different_domains():
    clue = AllDifferent("xy")
    assert minimal_clues(CSP({"x": "ab", "y": "b"}), [clue]) == (clue,)


@pytest.mark.parametrize(("total", "message"), [(1, "more than one"), (3, "no solution")])
def test_clues_must_make_the_problem_unique(total, message):
    with pytest.raises(ValueError, match=message):
        minimal_clues(CSP(dict.fromkeys("xy", (0, 1))), [Sum("xy", total)])


@pytest.mark.parametrize("budget", [{"timeout": 0}, {"max_nodes": 5}])
def test_every_question_keeps_its_budget(budget):
    square = latin_squares(5)
    clues = [Sum([(r, c)], (r + c) % 5) for r, c in square.domains]
    with pytest.raises(OutOfBudget):
        true_candidates(square, **budget)
    with pytest.raises(OutOfBudget):
        minimal_clues(square, clues, **budget)
    with pytest.raises(OutOfBudget):
        conflict(CSP(square.domains, [*square.constraints, *clues, Sum([(0, 0)], 1)]), **budget)
