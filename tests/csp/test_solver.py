"""Our own search and the SAT solver, alone and in turns, against brute force."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import combinations, islice, product
from random import Random
from time import sleep
from types import SimpleNamespace

import pytest
from constraint_problems import brute_force, lattice, random_graph_problem, random_problem

from lazytree import OutOfBudget, count_solutions, dfs, is_unique, resume, save, solutions
from lazytree._native import csp as native
from lazytree._support.masks import bits, mask_of
from lazytree.cover import ExactCover
from lazytree.csp import CSP, AllDifferent, Count, If, Loop, Predicate, Sum, Table
from lazytree.csp._cnf import _literals, _sums
from lazytree.csp._propagators import _diagram, _piece
from lazytree.csp._solver import _cadical, _matching
from lazytree.csp._solver._cursor import _answering
from lazytree.csp._solver._formula import Formula
from lazytree.csp._solver._matching import matched
from lazytree.csp.constraints import _predicate
from lazytree.sudoku import Grid
from lazytree.sudoku.rules import Sandwich

needs_sat = pytest.mark.skipif(not _cadical.extension(), reason="needs python-sat")


def problem_of(seed):
    return random_problem(seed, 5) if seed % 3 else random_graph_problem(seed, 8)


def check_against_brute_force(seeds):
    for seed in seeds:
        domains, constraints = problem_of(seed)
        problem, expected = CSP(domains, constraints), brute_force(domains, constraints)
        if len(expected) > 100:
            continue
        found = solutions(problem, ordered=False)
        assert sorted((*each.values(),) for each in found) == expected, seed
        assert count_solutions(problem) == len(expected), seed
        assert count_solutions(problem, 2) == min(len(expected), 2), seed
        assert list(solutions(problem)) == list(dfs(problem)), seed


def use_other_encodings(monkeypatch):
    """Those that only large constraints get: the order encoding, counters, paths and cuts."""
    monkeypatch.setattr(_literals, "_MAX_PAIRWISE", 2)
    monkeypatch.setattr(_sums, "_MAX_DIRECT", 0)
    monkeypatch.setattr(_sums, "_MAX_COMBINATIONS", 12)
    monkeypatch.setattr(_diagram, "_MAX_DEAD_ENDS", 0)
    monkeypatch.setattr(_piece, "_MAX_LAYERED", 0)


def use_no_tables(monkeypatch):
    monkeypatch.setattr(_predicate, "MAX_PAIRS", 0)
    monkeypatch.setattr(_predicate, "MAX_TUPLES", 0)


SETTINGS = [id, use_other_encodings, use_no_tables]


@pytest.mark.parametrize("setting", SETTINGS)
def test_every_engine_agrees_with_brute_force(engines, setting, monkeypatch):
    setting(monkeypatch)
    check_against_brute_force(range(90))


@pytest.mark.thorough
@pytest.mark.parametrize("setting", SETTINGS)
def test_on_many_more_problems(engines, setting, monkeypatch):
    setting(monkeypatch)
    check_against_brute_force(range(90, 1500))


def test_cuts_forbid_no_cycle(engines):
    edges = lattice(4)
    assert count_solutions(CSP(dict.fromkeys(edges, (0, 1)), [Loop(edges)])) == 213


def test_wide_domains(engines):
    domains = dict.fromkeys("xyz", range(-70, 70))
    rules = [AllDifferent("xyz"), Sum("xyz", 200), Sum("xy", at_least=1, weights=[1, -1])]
    triples = [(x, y, 200 - x - y) for y, x in combinations(range(60, 70), 2)]
    expected = sorted(each for each in triples if each[2] < 70 and len({*each}) == 3)
    found = solutions(CSP(domains, rules), ordered=False)
    assert sorted((*each.values(),) for each in found) == expected
    assert list(solutions(CSP(domains, rules))) == list(dfs(CSP(domains, rules)))


def wide_problem(seed):
    """Equations and conditional inequalities on domains that span several words, with holes."""
    random = Random(seed)
    domains = {name: range(low := random.randint(-40, 0), low + 150) for name in "abcd"}
    rules = [Table([name], zip(random.sample(domains[name], 12))) for name in "abcd"]
    rules.append(Sum(random.sample("abcd", 3), random.randint(0, 60), random.choices([1, -1], k=3)))
    for switch in "pq":
        pair, gap = random.sample("abcd", 2), random.randint(20, 90)
        rules.append(If(switch, 1, Sum(pair, weights=[1, -1], at_least=gap)))
        rules.append(If(switch, 0, Sum(pair, range(-gap, 9 - gap), weights=[1, -1])))
    return CSP(domains | dict.fromkeys("pq", (0, 1)), rules)


@pytest.mark.parametrize("engines", ["ours"], indirect=True)
def test_sums_over_wide_domains_agree_with_the_tree(engines):
    solvable = 0
    for seed in range(60):
        problem = wide_problem(seed)
        expected = list(dfs(problem))
        assert list(solutions(problem)) == expected, seed
        assert count_solutions(problem) == len(expected), seed
        solvable += bool(expected)
    assert solvable > 15


def test_a_walk_may_be_saved_while_the_sat_solver_is_at_work(engines):
    for seed in range(30):
        problem = CSP(*problem_of(seed))
        search, found = solutions(problem), []
        while search.status == "open" and len(found) < 30:
            search = resume(problem, save(search), max_nodes=7)
            with suppress(OutOfBudget):
                found.extend(search)
        assert found[:30] == list(islice(dfs(problem), 30)), seed


@pytest.mark.parametrize("engines", ["ours"], indirect=True)
@pytest.mark.parametrize("roomy", [40, 400])
def test_matching_sees_too_few_values_among_some_of_a_group(engines, roomy):
    domains = dict.fromkeys(range(13), range(12)) | dict.fromkeys("ab", range(roomy))
    problem = CSP(domains, [AllDifferent(domains)])
    assert count_solutions(problem, max_nodes=1000) == 0
    assert list(solutions(problem, max_nodes=5000)) == []


@pytest.mark.skipif(not native, reason="only the solver in C does this")
@pytest.mark.parametrize("engines", ["ours"], indirect=True)
def test_the_values_that_a_diagram_requires_are_placed_first(engines):
    # Interactive-Sudoku-Solver finds no solution either. Plain dom/wdeg takes over 30,000 nodes.
    rows = {0: 16, 1: 16, 2: 16, 4: 20, 7: 16}
    columns = {0: 19, 1: 18, 2: 18, 3: 20, 4: 20, 5: 19, 6: 18, 7: 19, 8: 18}
    rules = [
        *(Sandwich([(r, c) for c in range(9)], total) for r, total in rows.items()),
        *(Sandwich([(r, c) for r in range(9)], total) for c, total in columns.items()),
    ]
    assert count_solutions(Grid.parse("." * 81, rules=rules), 2, max_nodes=5000) == 0


def test_matching_keeps_just_the_values_that_are_in_some_matching():
    for seed in range(300):
        random = Random(seed)
        masks = [random.getrandbits(6) & random.getrandbits(6) or 1 for _ in range(5)]
        rows = [row for row in product(*map(bits, masks)) if len({*row}) == len(row)]
        expected = [mask_of({*column}) for column in zip(*rows, strict=True)]
        assert matched(masks) == (expected or None), seed


@pytest.mark.parametrize("engines", ["ours"], indirect=True)
@pytest.mark.parametrize("unused", [0, 60])
def test_matching_loses_no_solution(engines, unused, monkeypatch):
    """Squares of random candidates, which take enough failures to bring matching in.

    A last variable has the unused values, so that the others lie across two words of a mask.
    """
    monkeypatch.setattr(_matching, "_FIRST_REST", 4)
    side, seeds = (10, range(4)) if native else (9, [0, 2])
    rows = [[(r, c) for c in range(side)] for r in range(side)]
    groups = [AllDifferent([*line, "last"]) for line in [*rows, *zip(*rows, strict=True)]]
    for seed in seeds:
        random, values = Random(seed), range(unused, unused + side)
        domains = {
            (r, c): {values[(r + c) % side], *random.sample(values, 4 if r else 0)}
            for r, c in product(range(side), repeat=2)
        }
        options = [
            [(r, c), ("row", r, value), ("column", c, value)]
            for (r, c), candidates in domains.items()
            for value in candidates
        ]
        problem = CSP(domains | {"last": range(-1, unused)}, [*groups, Sum(["last"], -1)])
        assert count_solutions(problem) == count_solutions(ExactCover(options)), seed


@pytest.mark.parametrize("engines", ["ours"], indirect=True)
def test_a_big_predicate_is_tried_as_soon_as_few_tuples_are_left(engines):
    small = [Sum([name], at_most=4) for name in "xyz"]
    cubes = Predicate("xyz", lambda x, y, z: x**3 + y**3 + z**3 == 192)
    problem = CSP(dict.fromkeys("xyz", range(100)), [*small, cubes])
    assert count_solutions(problem, max_nodes=1) == 1
    assert problem.tree().root == {}


def odd_ladder(rungs, door=False):
    """Parities on the edges of a ladder, which cannot all hold. Only learning sees that quickly.

    With a door, they hold just where that is 1.
    """
    edges = [((i, side), (i + 1, side)) for i in range(rungs - 1) for side in (0, 1)]
    edges += [((i, 0), (i, 1)) for i in range(rungs)]
    points = sorted({point for edge in edges for point in edge})
    around = [[edge for edge in edges if point in edge] for point in points]
    rules = [Count([*around[0], *["door"] * door], 1, range(1, 4, 2))]
    rules += [Count(each, 1, range(0, 4, 2)) for each in around[1:]]
    return CSP(dict.fromkeys(["door"] * door + edges, (0, 1)), rules)


@needs_sat
def test_the_sat_solver_joins_in_by_itself():
    assert not is_unique(odd_ladder(60), timeout=60)
    assert next(solutions(odd_ladder(60), ordered=False, timeout=60), None) is None
    assert next(solutions(odd_ladder(60, door=True), timeout=60))["door"] == 1


@pytest.mark.parametrize("engines", ["sat"], indirect=True)
def test_a_question_that_the_walk_has_left_behind_is_not_answered(engines):
    network, answers = odd_ladder(20, door=True)._network, []
    shut, opened = ([door, *network.masks[1:]] for door in (0b01, 0b10))
    walk = SimpleNamespace(doubt=lambda: shut, answer=answers.append)
    answering = _answering(Formula(network, network.masks), walk)
    next(answering)
    assert not answers
    walk.doubt = lambda: opened
    while not answers:
        next(answering)
    assert answers[0][0] == 0b10


@needs_sat
def test_in_other_threads():
    with ThreadPoolExecutor(3) as pool:
        assert [*pool.map(count_solutions, map(odd_ladder, [50, 55, 60]))] == [0, 0, 0]


def pigeons(n):
    """Hard for every engine, since no one constraint says that they all differ."""
    pairs = map(AllDifferent, combinations(range(n + 1), 2))
    return CSP(dict.fromkeys(range(n + 1), range(n)), pairs)


@pytest.mark.parametrize("budget", [{"timeout": 0.1}, {"max_nodes": 3000}])
@pytest.mark.parametrize("ordered", [True, False])
def test_budgets_hold(budget, ordered):
    with pytest.raises(OutOfBudget):
        next(solutions(pigeons(14), ordered=ordered, **budget))


def test_a_timeout_holds_while_the_sat_solver_has_all_the_time(engines):
    with pytest.raises(OutOfBudget):
        is_unique(pigeons(14), timeout=0.1)


def test_an_error_in_a_predicate_that_checks_an_answer_is_raised(engines, monkeypatch):
    use_no_tables(monkeypatch)
    with pytest.raises(ZeroDivisionError):
        is_unique(CSP(dict.fromkeys("xyz", range(9)), [Predicate("xyz", lambda *_: 1 / 0)]))


INTERRUPTED_TWICE = """
import signal
from itertools import combinations
from lazytree import is_unique
from lazytree.csp import CSP, AllDifferent
from lazytree.csp._solver._turns import Turns

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
Turns._is_their_turn = lambda *_: True
problem = CSP(dict.fromkeys(range(15), range(14)), map(AllDifferent, combinations(range(15), 2)))
for _ in range(2):
    try:
        print("searching", flush=True)
        is_unique(problem)
    except KeyboardInterrupt:
        print("interrupted", flush=True)
"""


@needs_sat
@pytest.mark.skipif(not hasattr(signal, "SIGALRM"), reason="needs POSIX signals")
def test_ctrl_c_works_more_than_once():
    with subprocess.Popen([sys.executable, "-c", INTERRUPTED_TWICE], stdout=subprocess.PIPE) as run:
        try:
            for _ in range(2):
                assert run.stdout.readline() == b"searching\n"
                sleep(0.15)
                run.send_signal(signal.SIGINT)
                assert run.stdout.readline() == b"interrupted\n"
        finally:
            run.kill()


def test_without_the_package_there_is_no_extension(monkeypatch):
    monkeypatch.setitem(sys.modules, "pysolvers", None)
    assert _cadical.extension.__wrapped__() is None
