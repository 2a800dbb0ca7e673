"""The constraint engines, in C or without it, against the Python tree that defines them."""

from contextlib import suppress
from itertools import islice
from random import Random

import pytest
from constraint_problems import (
    latin_squares,
    lines,
    magic_squares,
    queens,
    random_graph_problem,
    random_problem,
)
from machine import check_any_mix

from lazytree import OutOfBudget, count_solutions, dfs, resume, save, solutions
from lazytree._native import csp
from lazytree.csp import CSP, AllDifferent, Predicate, Sum
from lazytree.csp._solver._engine import native_problem
from lazytree.csp.constraints import _predicate

needs_c = pytest.mark.skipif(not csp, reason="needs the C engines")


@needs_c
@pytest.mark.parametrize("tables", [True, False])
def test_c_walks_the_very_same_tree(tables, monkeypatch):
    if not tables:
        monkeypatch.setattr(_predicate, "MAX_PAIRS", 0)
        monkeypatch.setattr(_predicate, "MAX_TUPLES", 0)
    for seed in range(900):
        problem = CSP(*(random_problem(seed, 7) if seed % 3 else random_graph_problem(seed, 18)))
        native, python = solutions(problem), dfs(problem)
        found = list(islice(python, 1))
        assert list(islice(native, 1)) == found, seed
        assert native._cursor.position() == python._cursor.position(), seed
        found += islice(python, 299)
        assert list(islice(native, 299)) == found[1:], seed
        assert native.stats[:3] == python.stats[:3], seed
        assert count_solutions(problem, 300) == len(found), seed


@needs_c
def test_a_total_with_no_real_ceiling_stays_in_c():
    at_least = CSP(dict.fromkeys(range(12), range(4)), [Sum(range(12), range(30, 2**64))])
    assert count_solutions(at_least) == 17_472  # by inclusion and exclusion
    assert at_least._network.derived(native_problem)


@needs_c
def test_published_counts():
    assert count_solutions(queens(10)) == 724
    assert count_solutions(latin_squares(5)) == 161_280
    assert count_solutions(magic_squares(4)) == 7040


def puzzle(seed):
    """A Latin square of order 6 with sums and relations, most of them true of one square.

    It takes hundreds of failures, and so calls on restarts and on the solver's own inference.
    """
    random = Random(seed)
    n, low = 6, random.choice([-2, 0, 1])
    rows, columns, values = (random.sample(range(n), n) for _ in range(3))
    square = {(r, c): low + values[(rows[r] + columns[c]) % n] for r in range(n) for c in range(n)}
    constraints = [*map(AllDifferent, lines(n))]
    for _ in range(10):
        cells = random.sample([*square], random.randint(1, 3))
        cells += random.sample(random.choice(lines(n)), random.randint(1, 4))
        cells = cells[random.choice([0, 0, 3]) :] or cells
        weights = random.choice([[1] * len(cells), random.choices([1, 1, -1, 2], k=len(cells))])
        total = sum(w * square[cell] for w, cell in zip(weights, cells, strict=True))
        total += random.random() < 0.03
        totals = random.choice([total, total, total, range(total - 2, total + 3, 2)])
        constraints.append(Sum(cells, totals, weights))
    for pair in (random.sample([*square], 2) for _ in range(4)):
        gap = (abs(square[pair[0]] - square[pair[1]]) + 1) % 3
        constraints.append(Predicate(pair, lambda a, b, gap=gap: abs(a - b) % 3 != gap))
    domains = dict.fromkeys(square, range(low, low + n))
    return CSP(
        domains | ({"wide": range(100)} if seed % 4 == 0 else {}),
        [*constraints, *[Sum(["wide"], 70)] * (seed % 4 == 0)],
    )


def test_the_solver_loses_no_solution_and_finds_none_twice():
    skipped = 0
    for seed in range(24):
        problem = puzzle(seed)
        native, python = solutions(problem), dfs(problem, max_nodes=1500)
        try:
            found = list(python)
        except OutOfBudget:
            assert count_solutions(problem) == len({(*each.values(),) for each in native}), seed
            continue
        assert list(native) == found, seed
        assert count_solutions(problem) == len(found), seed
        skipped += native.stats.visited != python.stats.visited
    assert skipped > 3


def hidden_pigeonhole():
    """Thirty free choices come first in the tree, and only one value of "door" has solutions."""
    domains = (
        {"door": range(2)} | dict.fromkeys(range(30), range(2)) | dict.fromkeys("abcd", range(4))
    )
    shut = [Predicate(["door", name], lambda door, x: door or x < 3) for name in "abcd"]
    pairs = [AllDifferent([x, y]) for x in "abcd" for y in "abcd" if x < y]
    return CSP(domains, shut + pairs)


def test_the_walk_leaves_a_subtree_that_the_solver_shows_empty():
    assert next(solutions(hidden_pigeonhole(), max_nodes=5000))["door"] == 1


@pytest.mark.parametrize("nodes", [170, 400, 1000])
def test_a_walk_may_be_saved_and_resumed_while_the_solver_is_at_work(nodes):
    for problem in map(puzzle, [5, 13, 18]):
        search, found = solutions(problem), []
        while search.status == "open":
            search = resume(problem, save(search), max_nodes=nodes)
            with suppress(OutOfBudget):
                found.extend(search)
        assert found == list(dfs(problem))


@needs_c
def test_the_way_back_to_a_deep_position_is_within_the_budget():
    problem = CSP(dict.fromkeys(range(900), range(900)), [AllDifferent(range(900))])
    search = solutions(problem)
    next(search)
    again = resume(problem, text := save(search), timeout=0.001)
    with pytest.raises(OutOfBudget):
        next(again)
    assert save(again) == text
    again.set_budget()
    assert next(again) == next(search)


def test_any_mix():
    check_any_mix(magic_squares(3), 1)
