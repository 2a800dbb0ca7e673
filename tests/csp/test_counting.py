"""A CSP's count with sharing, against enumeration and published counts."""

import tracemalloc
from collections import Counter
from functools import partial
from itertools import count, islice, pairwise, product
from math import comb, factorial
from operator import ne
from random import Random
from time import sleep

import networkx
import pytest
from constraint_problems import (
    brute_force,
    latin_squares,
    lattice,
    queens,
    random_graph_problem,
    random_problem,
)

from lazytree import OutOfBudget, count_solutions, dfs, indexed, is_unique, solutions
from lazytree.csp import (
    CSP,
    AllDifferent,
    Automaton,
    Connected,
    Count,
    If,
    Loop,
    Predicate,
    Sum,
    Table,
)
from lazytree.csp._counting import _attempt, _layers, _parts
from lazytree.csp.constraints import _predicate, _table
from lazytree.space import _race, _ranked
from lazytree.sudoku import Grid


@pytest.fixture
def sharing(monkeypatch):
    """The attempt goes first, and has all the time."""
    monkeypatch.setattr(_race, "HEAD_START", 0)
    monkeypatch.setattr(_race, "PLAIN_SHARE", 0)


def shuffled(names, seed=0):
    return Random(seed).sample(list(names), len(names))


def colourings(rows, columns):
    return coloured(networkx.grid_2d_graph(rows, columns))


def coloured(graph, colours="rgb"):
    rules = [Predicate(edge, ne) for edge in shuffled(graph.edges)]
    return CSP(dict.fromkeys(shuffled(graph), colours), rules)


def margins(rows, columns, in_a_row, in_a_column):
    cells = list(product(range(rows), range(columns)))
    rules = [Sum([(r, c) for c in range(columns)], in_a_row) for r in range(rows)]
    rules += [Count([(r, c) for r in range(rows)], 1, in_a_column) for c in range(columns)]
    return CSP(dict.fromkeys(shuffled(cells), (0, 1)), rules)


def cycles(side):
    edges = lattice(side)
    return CSP(dict.fromkeys(shuffled(edges), (0, 1)), [Loop(edges)])


def check_against_enumeration(domains, constraints, seed):
    problem = CSP(domains, constraints)
    space, paths = indexed(problem), list(dfs(problem).paths())
    assert space.size == count_solutions(problem) == len(brute_force(domains, constraints)), seed
    assert space._index._index.shares
    for n in Random(seed).sample(range(len(paths)), min(len(paths), 4)):
        assert space.path(n) == paths[n] and space[n] == paths[n].states[-1], seed
        assert space.rank(paths[n].moves) == n, seed
    assert list(space) == list(solutions(problem)), seed
    return space.size > 1


@pytest.mark.parametrize("make", [partial(random_problem, variables=5), random_graph_problem])
@pytest.mark.parametrize(
    "seeds", [range(60), pytest.param(range(60, 2000), marks=pytest.mark.thorough)]
)
def test_random_problems_in_any_order_agree_with_enumeration(sharing, monkeypatch, make, seeds):
    def any_order(variables, groups, masks):
        yield from ()
        return shuffled(variables, seed)

    monkeypatch.setattr(_attempt, "SAMPLE_WIDTHS", [1])
    good_order, several = _parts.good_order, 0
    for seed in seeds:
        monkeypatch.setattr(_parts, "good_order", any_order if seed % 5 < 3 else good_order)
        # So a table is also a list of rows, and a predicate is also called during the search.
        monkeypatch.setattr(_table, "_MAX_VALUES", 256 if seed % 3 else 0)
        monkeypatch.setattr(_predicate, "MAX_TUPLES", 10_000 if seed % 3 else 0)
        several += check_against_enumeration(*make(seed), seed)
    assert several > len(seeds) // 4


def no_two_ones(last, bit):
    return None if last and bit else bit


def squares(side):
    return networkx.grid_2d_graph(side, side).adj


KNOWN = {
    "free": (lambda: CSP(dict.fromkeys(range(300), "abc")), 3**300),
    "colourings": (partial(colourings, 6, 6), 101_596_896),  # OEIS A068253
    "wheel": (partial(coloured, networkx.wheel_graph(101), "rgby"), 4 * (2**100 + 2)),
    "matrices": (partial(margins, 6, 6, 3, 3), 297_200),  # A058527
    "cycles": (partial(cycles, 7), 487_150_371),  # A140517
    "bytes": (lambda: CSP(dict.fromkeys(range(8), range(256)), [Sum(range(8), 40)]), comb(47, 7)),
    "bound": (
        lambda: CSP(dict.fromkeys(range(60), (0, 1)), [Sum(range(60), at_most=30)]),
        sum(comb(60, ones) for ones in range(31)),
    ),
    "permutations": (
        lambda: CSP(dict.fromkeys(range(12), range(12)), [AllDifferent(range(12))]),
        factorial(12),
    ),
    "automaton": (
        lambda: CSP(
            dict.fromkeys(shuffled(range(78)), (0, 1)), [Automaton(range(78), 0, no_two_ones)]
        ),
        23_416_728_348_467_685,  # the 80th Fibonacci number
    ),
    "tables": (
        lambda: CSP(
            dict.fromkeys(range(41), (0, 1)),
            [Table((i, i + 1, i + 2), [(0, 0, 0), (0, 1, 0)]) for i in range(0, 39, 2)],
        ),
        2**20,
    ),
    "pieces": (
        lambda: CSP(dict.fromkeys(shuffled(squares(6)), "#."), [Connected(squares(6), "#")]),
        1_732_082_741 + 1,  # A059525, and the empty piece
    ),
    "condition": (
        lambda: CSP(dict.fromkeys(range(51), (0, 1)), [If(50, 1, Count(range(50), 1, 25))]),
        2**50 + comb(50, 25),
    ),
}


@pytest.mark.parametrize("name", KNOWN)
def test_known_counts_take_few_nodes_however_the_variables_are_declared(name):
    make, size = KNOWN[name]
    assert count_solutions(make(), max_nodes=30_000_000) == size


def test_a_far_member_is_the_one_that_the_tree_reaches(sharing):
    problem, n = colourings(4, 4), 5000
    space = indexed(problem)
    assert space.size == 7812 and space[n] == next(islice(solutions(problem), n, None))


def test_a_roster_with_rules_on_each_persons_days_is_taken_day_by_day():
    people, days = range(3), range(40)
    rules = [Sum([(person, day) for person in people], 1) for day in days]
    rules += [Automaton([(person, day) for day in days], 0, no_two_ones) for person in people]
    problem = CSP(dict.fromkeys(shuffled(list(product(people, days))), (0, 1)), rules)
    assert count_solutions(problem, max_nodes=10**6) == 3 * 2**39


def test_listing_steps_over_a_subtree_with_no_solution(sharing, monkeypatch):
    """Where `x` is 1, thirty even numbers must have an odd sum, which bounds cannot refute."""
    monkeypatch.setattr(_ranked, "_PATIENCE", 20)
    rules = [If("x", x, Sum(range(30), total)) for x, total in enumerate([0, 61, 180])]
    problem = CSP({"x": range(3)} | dict.fromkeys(range(30), (0, 2, 4, 6)), rules)
    space = indexed(problem, max_nodes=100_000)
    assert space.size == 2 and [path.states[-1]["x"] for path in space.paths()] == [0, 2]


def test_rank_undoes_path_where_solutions_are_countless():
    space = indexed(colourings(7, 7), max_nodes=10**7)
    for n in 0, 10**9, space.size - 1:
        assert space.rank(space.path(n).moves) == n
    assert space.rank(indexed(colourings(7, 7)).path(10**9 + 7).moves) == 10**9 + 7


def test_samples_are_uniform_and_are_those_of_the_plain_count(sharing):
    problem = CSP(dict.fromkeys("abc", range(5)), [Sum("abc", 5), Predicate("ab", ne)])
    listed = [tuple(each.values()) for each in solutions(problem)]
    drawn = [tuple(each.values()) for each in islice(indexed(problem).samples(3), 640)]
    random = Random(3)
    assert drawn == [listed[random.randrange(len(listed))] for _ in drawn]
    expected, seen = len(drawn) / len(listed), Counter(drawn)
    chi_squared = sum((seen[each] - expected) ** 2 / expected for each in listed)
    assert len(listed) == 16 and chi_squared < 30.6  # the 99th percentile, at 15 degrees of freedom


def test_a_limit_holds():
    problem = CSP(dict.fromkeys(range(300), "ab"))
    for limit in 10**4, 10**30, 2**200, 2**300, 2**301:
        assert count_solutions(problem, limit) == min(limit, 2**300)


def test_the_attempt_gets_more_time_where_nodes_are_slow():
    assert count_solutions(cycles(6), max_nodes=100_000) == 1_222_363


def test_small_limits_make_no_attempt(sharing, monkeypatch):
    monkeypatch.setattr(_attempt, "ByDiagrams", None)
    assert not is_unique(cycles(5)) and count_solutions(cycles(5), 1000) == 1000


def test_a_sudoku_variant_shares(sharing):
    grid = Grid.parse("." * 16, cages=[(5, [(0, 0), (1, 1)])])
    space, listed = indexed(grid), list(solutions(grid))
    assert space.size == count_solutions(grid) == len(listed) and space._index._index.shares
    assert [space[n] for n in range(0, len(listed), 7)] == listed[::7]
    assert space.rank(space.path(17).moves) == 17


def test_a_budget_stops_the_count_and_a_member_and_both_go_on():
    space, stops = indexed(colourings(6, 6), max_nodes=1000), 0
    for ask, answer in [
        (lambda: space.size, 101_596_896),
        (lambda: space[10**8], indexed(colourings(6, 6))[10**8]),
    ]:
        for tries in count():
            try:
                assert ask() == answer and tries > 0
                break
            except OutOfBudget:
                stops += 1
                assert space.stats.visited == 1000 * stops
                space.set_budget(max_nodes=1000)


def test_an_interrupt_does_not_end_the_attempt(monkeypatch):
    calls, add_paths = count(), _layers.add_paths

    def interrupted(*arguments):
        if next(calls) == 200:
            raise KeyboardInterrupt
        add_paths(*arguments)

    monkeypatch.setattr(_layers, "add_paths", interrupted)
    space = indexed(colourings(6, 6), max_nodes=10**7)
    with pytest.raises(KeyboardInterrupt):
        _ = space.size
    assert space.size == 101_596_896


@pytest.mark.parametrize(("problem", "size"), [(queens(8), 92), (latin_squares(4), 576)])
def test_the_attempt_keeps_to_its_room(sharing, monkeypatch, problem, size):
    monkeypatch.setattr(_attempt, "ROOM", 50_000)
    assert count_solutions(problem, 1) == 1  # so that compiling is not measured
    space = indexed(problem)
    tracemalloc.start()
    counted, peak = space.size, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert counted == size and not space._index.shares and peak < 200_000


def test_a_slow_predicate_is_called_only_while_there_is_time(sharing):
    def slow(*values):
        calls.append(values)
        sleep(0.003)
        return True

    calls, problem = [], CSP(dict.fromkeys("xy", range(400)), [Predicate("xy", slow)])
    with pytest.raises(OutOfBudget):
        count_solutions(problem, timeout=0.05)
    assert len(calls) < 30


def test_a_chain_takes_work_in_proportion_to_its_length(sharing):
    def work(length):
        rules = [Predicate(pair, ne) for pair in pairwise(range(length))]
        space = indexed(CSP(dict.fromkeys(shuffled(range(length)), "rgb"), rules))
        assert space.size == 3 * 2 ** (length - 1)
        return space.stats.visited

    assert work(1000) < 11 * work(100)
