"""The model against brute force and published counts, and all that a tree can do."""

import pickle
import time
from itertools import combinations, pairwise, product

import pytest
from constraint_problems import (
    brute_force,
    latin_squares,
    magic_squares,
    queens,
    random_problem,
    satisfied,
)
from machine import check_any_mix

import lazytree
from lazytree import OutOfBudget, bfs, count_solutions, dfs, resume, save, solutions
from lazytree.csp import CSP, AllDifferent, Automaton, Constraint, Predicate, Sum
from lazytree.csp.constraints import _predicate
from lazytree.testing import check_tree


@pytest.mark.parametrize("tables", [True, False])
def test_random_problems_agree_with_brute_force(tables, monkeypatch):
    if not tables:
        monkeypatch.setattr(_predicate, "MAX_PAIRS", 0)
        monkeypatch.setattr(_predicate, "MAX_TUPLES", 0)
    for seed in range(300):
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


def test_golomb_rulers():
    def rulers(marks, length, unit):
        pairs = list(combinations(range(marks), 2))
        domains = dict.fromkeys(range(marks), range(0, unit * length + 1, unit)) | {0: [0]}
        domains |= dict.fromkeys(pairs, range(1, unit * length + 1))
        gaps = [Sum([j, i, (i, j)], 0, [1, -1, -1]) for i, j in pairs]
        return count_solutions(CSP(domains, [AllDifferent(pairs), *gaps]))

    # The shortest ruler of 6 marks is 17 long, and there are four of them, each with its mirror.
    assert [rulers(6, 16, 1), rulers(6, 17, 1), rulers(6, 17, 20)] == [0, 8, 8]


def test_knights_tours():
    squares = list(product(range(3), range(4)))
    jump = lambda a, b: abs((a[0] - b[0]) * (a[1] - b[1])) == 2  # noqa: E731
    moves = [Predicate(pair, jump) for pair in pairwise(range(12))]
    board = CSP(dict.fromkeys(range(12), squares), [AllDifferent(range(12)), *moves])
    assert count_solutions(board) == 16


def roster(people, days, a_day, each, by_day=False, values=(0, 1)):
    rows = [[(person, day) for day in range(days)] for person in range(people)]
    columns = list(zip(*rows, strict=True))
    cells = [cell for line in (columns if by_day else rows) for cell in line]
    rules = [*(Sum(column, a_day) for column in columns), *(Sum(row, each) for row in rows)]
    return dict.fromkeys(cells, values), rules


@pytest.mark.parametrize("by_day", [False, True])
@pytest.mark.parametrize("size", [(6, 14, 2), (6, 13, 2), (13, 28, 2), (20, 30, 3)])
def test_rows_and_columns_balance_so_that_a_roster_takes_little_search(size, by_day):
    domains, rules = roster(*size, range(4, 6), by_day)
    found = next(dfs(CSP(domains, rules), max_nodes=2 * len(domains)))
    assert all(satisfied(rule, found) for rule in rules)
    assert next(solutions(CSP(domains, rules))) == found
    assert count_solutions(CSP(*roster(*size, range(1, 4), by_day)), max_nodes=1) == 0


def test_balances_lose_no_solution():
    totals = [-1, 1, range(2), range(-2, 1), range(1, 9), range(-3, 4, 2)]
    for a_day, each in product(totals, repeat=2):
        domains, rules = roster(2, 3, a_day, each, values=[-1, 0, 2])
        problem = CSP(domains, rules)
        assert sorted((*s.values(),) for s in solutions(problem)) == brute_force(domains, rules)
        assert list(dfs(problem)) == list(solutions(problem))


def test_thousands_of_variables():
    rules = [AllDifferent(pair) for pair in pairwise(range(2000))]
    problem = CSP(dict.fromkeys(range(2000), "rgb"), rules)
    assert (first := next(solutions(problem))) == next(dfs(problem))
    assert all(satisfied(rule, first) for rule in rules)


def test_numbers_beyond_64_bits():
    big = 10**30
    problem = CSP(dict.fromkeys("xyz", range(3)), [Sum("xyz", 2 * big + 1, [big, 1, big])])
    assert [(*each.values(),) for each in solutions(problem)] == [(0, 1, 2), (1, 1, 1), (2, 1, 0)]
    assert count_solutions(CSP(dict.fromkeys("xyz", (0, big)), [Sum("xyz", big)])) == 3
    assert count_solutions(CSP(dict.fromkeys("xyz", (0, 1)), [Sum("xyz", range(2, big))])) == 4


def test_edge_cases():
    assert list(solutions(CSP({}, []))) == [{}]
    assert list(solutions(CSP({"x": [], "y": [1]}, [Sum("xy", 1)]))) == []
    wide = dict.fromkeys("xy", range(60_000)) | {"z": []}
    assert count_solutions(CSP(wide, [Predicate("xyz", max)])) == 0
    assert list(solutions(CSP({"x": [2, 1, 2]}, []))) == [{"x": 1}, {"x": 2}]
    assert list(solutions(CSP({"x": iter("ba")}, iter([])))) == [{"x": "b"}, {"x": "a"}]
    assert list(solutions(CSP({"x": {"b", "c", "a"}}, []))) == [{"x": each} for each in "abc"]
    assert list(solutions(CSP({"x": [None, 0]}, [Predicate("x", lambda x: x is None)]))) == [
        {"x": None}
    ]


def test_equal_values_of_different_types_clash_but_come_back_as_given():
    problem = CSP({"x": [0, 1], "y": [False, True], "z": [1.0, "a"]}, [AllDifferent("xyz")])
    shown = [repr([*each.values()]) for each in solutions(problem)]
    assert shown == ["[0, True, 'a']", "[1, False, 'a']"]


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: CSP({"x": [1]}, [AllDifferent("xy")]), ValueError, "AllDifferent.*unknown.*'y'"),
        (lambda: Sum("xy", 3, [1]), ValueError, "1 weights for 2 variables"),
        (lambda: Sum("xy", 3, [1, 0.5]), TypeError, "integers as weights"),
        (lambda: Sum("xy", 3, {1, 2}), TypeError, "not a set"),
        (lambda: Sum("xy", 2.5), TypeError, "an integer or a range"),
        (lambda: CSP({"x": [1, "a"]}, [Sum("x", 1)]), TypeError, "Sum.*integers.*'x'"),
        (lambda: CSP({"x": [1], "y": [1.0]}, [Sum("xy", 2)]), TypeError, "integers.*'y'"),
        (lambda: CSP({"x": [[1]]}, []), TypeError, "'x' needs a list of hashable"),
        (lambda: CSP({"x": 5}, []), TypeError, "'x' needs a list"),
        (lambda: CSP({"x": range(10**30)}, []), ValueError, "'x'.*limit of 65,536"),
        (lambda: CSP(["x"], []), TypeError, "must be a dict"),
        (lambda: CSP({"x": [1]}, AllDifferent("x")), TypeError, "must be a list"),
        (lambda: CSP({"x": [1]}, [max]), TypeError, "a constraint is"),
        (lambda: CSP({"x": [1]}, [Constraint()]), TypeError, "a constraint is"),
        (lambda: Predicate("xy", lambda x: x), TypeError, r"Predicate\(.*takes 1 argument$"),
        (lambda: Sum(4, "xy"), TypeError, "list of variables first"),
        (lambda: Automaton("xy", [], max), TypeError, "Automaton.*hashable states"),
        (lambda: Predicate("x", True), TypeError, "holds must be a function"),
        (lambda: Predicate({"x", "y"}, max), TypeError, "order"),
    ],
)
def test_a_bad_model_is_refused_at_the_call(make, error, message):
    with pytest.raises(error, match=message):
        make()


def test_too_big_an_automaton_is_refused_by_name():
    history = Automaton("abcdefgh", (), lambda state, value: (*state, value))
    with pytest.raises(ValueError, match=r"Automaton\(\['a', .*limit of 1,000,000"):
        next(solutions(CSP(dict.fromkeys("abcdefgh", range(200)), [history])))


def test_equal_functions_are_tabled_once_and_others_apart():
    calls = []
    rules = [
        Predicate((i, i + 1), lambda a, b, gap=i % 2: calls.append(a) or b - a == gap)
        for i in range(6)
    ]
    assert count_solutions(CSP(dict.fromkeys(range(7), range(5)), rules)) == 2
    assert len(calls) == 2 * 25


def test_a_function_is_read_afresh_for_each_problem():
    allowed = {1}
    rule = Predicate("x", lambda x: x in allowed)
    assert count_solutions(CSP({"x": range(5)}, [rule])) == 1
    allowed.add(2)
    assert count_solutions(CSP({"x": range(5)}, [rule])) == 2


@pytest.mark.parametrize("size", [3, 300], ids=["tabled", "called"])
@pytest.mark.parametrize("verb", [count_solutions, solutions, dfs])
def test_an_exception_reaches_the_caller_every_time(size, verb):
    problem = CSP(dict.fromkeys("xy", range(size)), [Predicate("xy", lambda x, y: 1 / (x - 2))])
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            list(verb(problem))


@pytest.mark.parametrize("verb", [count_solutions, solutions, dfs, bfs])
@pytest.mark.parametrize("kind", ["predicate", "automaton"])
def test_compiling_is_within_the_budget(verb, kind):
    calls = []

    def slow(first, second):
        calls.append(time.sleep(0.0001))
        return second

    rule = Predicate("xy", slow) if kind == "predicate" else Automaton("xy", 0, slow)
    with pytest.raises(OutOfBudget):
        next(verb(CSP(dict.fromkeys("xy", range(200)), [rule]), timeout=0.01))
    assert len(calls) < 1000


@pytest.mark.parametrize("verb", [count_solutions, solutions, dfs, bfs])
def test_a_long_propagation_is_within_the_budget(verb):
    """Each of a pair is below the other, and bounds take millions of steps to refute that."""
    rising = [Sum([i, i ^ 1], range(1, 10**6), [-1, 1]) for i in range(300)]
    with pytest.raises(OutOfBudget, match="after 0 nodes"):
        next(verb(CSP(dict.fromkeys(range(300), range(20_000)), rising), timeout=0.02))


def test_a_propagation_that_pauses_goes_on():
    rising = [Sum(pair, range(1, 10**6), [-1, 1]) for pair in pairwise(range(400))]
    problem = CSP(dict.fromkeys(range(400), range(401)), rising)
    assert [*next(solutions(problem)).values()] == [*range(400)]
    assert count_solutions(problem, 3) == 3


def test_searches_too_short_to_compile_get_through_between_them():
    calls = []
    rule = Predicate("xy", lambda x, y: calls.append(x) or x < y)
    problem = CSP(dict.fromkeys("xy", range(20)), [rule])
    for _ in range(10):
        with pytest.raises(OutOfBudget):
            next(solutions(problem, timeout=0))
    assert len(calls) == 400


def test_states_are_readable_and_propagated():
    problem = CSP(dict.fromkeys("xyz", range(1, 4)), [AllDifferent("xyz"), Sum("xy", 4)])
    root = problem.tree().root
    assert (root, root.candidates("x"), root.candidates("z")) == ({"z": 2}, (1, 3), (2,))
    assert pickle.loads(pickle.dumps(root)).candidates("y") == (1, 3)
    path = next(solutions(problem).paths())
    assert (path.moves, path.states[-1].candidates("y")) == ((("x", 1),), (3,))
    with pytest.raises(KeyError):
        root.candidates("w")


def test_it_is_a_model_like_the_others():
    problem = queens(6)
    every, tree = list(solutions(problem)), problem.tree()
    check_tree(tree)
    for search in [bfs(problem), lazytree.iddfs(problem), solutions(tree.shuffled(1))]:
        assert sorted(search, key=every.index) == every
    assert list(solutions(tree.prune(lambda s: 1 not in s.candidates(0)))) == every[:1]
    best = lazytree.branch_and_bound(tree, lambda s: -s[0], bound=lambda s: -s.candidates(0)[-1])
    assert list(best)[-1] == every[-1]
    assert lazytree.indexed(problem)[2] == every[2]
    assert list(solutions(problem, workers=2)) == every
    assert list(solutions(pickle.loads(pickle.dumps(tree)))) == every


def test_any_mix():
    check_any_mix(queens(5), 0)


@pytest.mark.parametrize("size", [5, 500], ids=["tabled", "called"])
@pytest.mark.usefixtures("witness_clock")
def test_a_saved_search_knows_its_predicates(size):
    def problem(holds):
        return CSP(dict.fromkeys("xy", range(size)), [Predicate("xy", holds)])

    def apart(gap):
        return problem(lambda x, y: x - y == gap and x < 4)

    search = solutions(apart(1))
    next(search)
    assert list(resume(apart(1), save(search))) == [{"x": 2, "y": 1}, {"x": 3, "y": 2}]
    for other in [apart(2), problem(lambda x, y: x + y == 1)]:
        with pytest.raises(ValueError, match="another problem"):
            resume(other, save(search))


@pytest.mark.usefixtures("witness_clock")
def test_a_checkpoint_sees_an_edit_behind_a_predicate_but_not_its_cache(tmp_path):
    totals, memo = [43], {}

    def holds(*digits):
        return memo.setdefault(sum(digits), sum(digits) == totals[0])

    def count():
        problem = CSP(dict.fromkeys("abcde", range(10)), [Predicate("abcde", holds)])
        return count_solutions(problem, checkpoint=tmp_path / "count.json")

    assert count() == count() == 15
    totals[0] = 44
    memo.clear()
    with pytest.raises(ValueError, match="another problem"):
        count()


def test_an_error_in_a_function_names_its_constraint():
    with pytest.raises(TypeError, match="unhashable") as caught:
        count_solutions(CSP({"x": [1]}, [Automaton("x", 0, lambda state, value: [value])]))
    assert caught.value.__notes__ == ["in Automaton(['x'])"]


def test_a_subclass_may_keep_its_own_domains_and_constraints():
    class Pair(CSP):
        def __init__(self):
            self.domains, self.constraints = dict.fromkeys("xy", range(3)), []
            self.constraints.append(AllDifferent("xy"))
            super().__init__(self.domains, self.constraints)

    assert count_solutions(Pair()) == 6 and Pair().constraints == [AllDifferent("xy")]
    with pytest.raises(AttributeError, match="read-only"):
        CSP({}).constraints = []
