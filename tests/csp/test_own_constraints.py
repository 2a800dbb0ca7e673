"""A user's subclass of `Constraint`, and the functions that users give."""

import gc
import time
import weakref
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import comb
from random import Random

import pytest
from constraint_problems import Rising, random_problem

from lazytree import OutOfBudget, bfs, count_solutions, dfs, resume, save, solutions
from lazytree.csp import CSP, AllDifferent, Automaton, Constraint, If, Predicate, Sum
from lazytree.csp.constraints import _sum
from lazytree.sudoku import Grid
from lazytree.testing import check_tree

verbs = pytest.mark.parametrize("verb", [count_solutions, solutions, dfs])


class Own(Constraint):
    def __init__(self, variables, narrow):
        self.variables, self.narrow = tuple(variables), narrow


def own_problem(narrow, values=range(4)):
    return CSP(dict.fromkeys("xyz", values), [Own("xyz", narrow)])


@pytest.mark.parametrize("values", [5, 70])
def test_it_takes_part_as_ours_do(values):
    problem = CSP(dict.fromkeys("xyz", range(values)), [Rising("xyz"), Sum("z", at_most=4)])
    assert problem.tree().root.candidates("x") == (0, 1, 2, 3, 4)
    assert count_solutions(problem) == comb(7, 3)
    assert list(solutions(problem, workers=2)) == list(dfs(problem))
    check_tree(problem)


def test_narrow_sees_a_tuple_of_values_for_each_variable():
    seen = []
    domains = {"x": "ba", "y": [3, 1]}
    next(solutions(CSP(domains, [Own("xyx", lambda each: seen.append(each[:]) or each)])))
    assert seen[0] == [("b", "a"), (1, 3), ("b", "a")]
    assert seen[-1] == [("b",), (1,), ("b",)]


@pytest.mark.parametrize("shape", [list, tuple, iter])
@pytest.mark.parametrize("each", [list, set, iter])
def test_narrow_may_give_any_collections_and_cannot_bring_a_value_back(shape, each):
    problem = own_problem(lambda candidates: shape([each([1, 2, 9]) for _ in candidates]))
    assert [(*s.values(),) for s in solutions(problem)] == [*product([1, 2], repeat=3)]


@verbs
@pytest.mark.parametrize("answer", [True, [[1]], [1, 2, 3], dict.fromkeys("xyz", (1,))])
def test_an_answer_of_another_shape_is_refused(verb, answer):
    with pytest.raises(TypeError, match=r"narrow of Own\(.*must return None, or a list"):
        list(verb(own_problem(lambda candidates: answer)))


@verbs
def test_an_exception_in_narrow_reaches_the_caller(verb):
    failing = Own("x", lambda candidates: 1 / (len(candidates[0]) - 1) and candidates)
    for rule in [failing, If("x", 1, failing)]:
        with pytest.raises(ZeroDivisionError):
            list(verb(CSP({"x": range(3)}, [rule])))


def test_a_subclass_needs_narrow_and_variables():
    class Silent(Constraint):
        variables = ("x",)

    class Forgetful(Constraint):
        def narrow(self, candidates):
            return candidates

    with pytest.raises(TypeError, match="with a narrow method"):
        CSP({"x": [1]}, [Silent()])
    with pytest.raises(TypeError, match=r"Forgetful must set self\.variables"):
        CSP({"x": [1]}, [Forgetful()])
    assert repr(Own("x", 5)) == "Own(['x'], narrow=5)"


@verbs
@pytest.mark.parametrize("values", [["red", "blue"], [(0, 1), (1, 0)]])
def test_a_value_that_is_not_in_a_list_is_refused(verb, values):
    with pytest.raises(TypeError, match="must return None, or a list"):
        list(verb(own_problem(lambda candidates: [each[0] for each in candidates], values)))


def test_it_may_be_a_dataclass():
    @dataclass(frozen=True)
    class Below(Constraint):
        variables: tuple
        limit: int

        def narrow(self, candidates):
            return [[value for value in each if value < self.limit] for each in candidates]

    problem = CSP(dict.fromkeys("xy", range(9)), [Below(("x", "y"), 2), Below((), 0)])
    assert count_solutions(problem) == 4


def test_a_narrow_that_would_never_be_called_gives_a_warning():
    with pytest.warns(UserWarning, match="Odd extends a built-in constraint"):

        class Odd(AllDifferent):
            def narrow(self, candidates):
                return None


def test_a_constraint_that_holds_its_problem_is_collected():
    rule = Rising("xy")
    rule.problem = CSP(dict.fromkeys("xy", range(3)), [If("x", 1, rule)])
    count_solutions(rule.problem)
    alive = weakref.ref(rule)
    del rule
    gc.collect()
    assert alive() is None


def forgets_full_assignments(candidates):
    """No two are equal, but it looks only at variables that are open."""
    decided = {values[0] for values in candidates if len(values) == 1}
    left = [values if len(values) == 1 else {*values} - decided for values in candidates]
    return left if all(left) else None


def drops_the_lowest_of_many(candidates):
    return [values[1:] if len(values) > 3 else values for values in candidates]


def test_check_tree_finds_both_mistakes():
    with pytest.raises(AssertionError, match=r"narrow of Own.* must give None for the full"):
        check_tree(CSP(dict.fromkeys("xy", range(2)), [Own("xy", forgets_full_assignments)]))
    with pytest.raises(AssertionError, match=r"narrow of Own.* leaves more when given less"):
        check_tree(own_problem(drops_the_lowest_of_many, range(9)).tree())
    with pytest.raises(AssertionError, match="narrow of Own"):
        check_tree(Grid.parse("." * 16, rules=[Own([(0, 0), (3, 3)], forgets_full_assignments)]))


@pytest.mark.usefixtures("witness_clock")
def test_a_saved_search_knows_narrow_by_witnesses():
    def below(limit):
        return own_problem(lambda each: each if sum(map(min, each)) < limit else None)

    search = solutions(below(3))
    next(search)
    assert len(list(resume(below(3), save(search)))) == comb(5, 3) - 1
    with pytest.raises(ValueError, match="another problem"):
        resume(below(2), save(search))


class Gap:
    def __init__(self, gap):
        self.gap = gap

    def holds(self, a, b):
        return b - a == self.gap


def wrapped(random, inner):
    """A function that does what `inner` does, and holds it in one of the ways that Python has."""
    box = ((inner,),)

    def by_default(a, b, inner=inner):
        return inner(a, b)

    def by_keyword(a, b, *, inner=inner):
        return inner(a, b)

    def by_attribute(a, b):
        return by_attribute.inner(a, b)

    by_attribute.inner = inner
    return random.choice(
        [
            lambda a, b: inner(a, b),
            lambda a, b: box[0][0](a, b),
            (lambda *tests: lambda a, b: all(test(a, b) for test in tests))(inner),
            by_default,
            by_keyword,
            by_attribute,
            partial(apply, inner),
            partial(apply_keyword, inner=inner),
            apply.__get__(inner),
        ]
    )


def apply(inner, a, b):
    return inner(a, b)


def apply_keyword(a, b, inner):
    return inner(a, b)


def nested(seed, gap):
    """The same seed gives the same nesting, so that only the gap deep inside differs."""
    random = Random(seed)
    function = random.choice([lambda a, b: b - a == gap, Gap(gap).holds])
    for _ in range(random.randrange(7)):
        function = wrapped(random, function)
    return function


def test_functions_that_only_look_alike_are_kept_apart():
    for seed in range(400):
        domains, first, second = dict.fromkeys("xyz", range(4)), nested(seed, 1), nested(seed, 2)
        problem = CSP(domains, [Predicate("xy", first), Predicate("yz", second)])
        assert list(solutions(problem)) == [{"x": 0, "y": 1, "z": 3}], seed
        steps = [Automaton("x", 0, first, bool), Automaton("y", 0, second, bool)]
        assert list(solutions(CSP(domains | {"z": [0]}, steps))) == [{"x": 1, "y": 2, "z": 0}], seed


def test_a_captured_function_may_be_told_by_its_identity():
    twins = [lambda: None for _ in range(2)]
    rules = [Predicate([i], lambda x, own=twins[i]: x is own) for i in range(2)]
    assert list(solutions(CSP(dict.fromkeys(range(2), twins), rules))) == [dict(enumerate(twins))]


@pytest.mark.parametrize("verb", [count_solutions, solutions, dfs, bfs])
@pytest.mark.parametrize("kind", ["tabled", "called", "called under a condition", "narrow"])
def test_a_slow_function_is_called_only_a_few_times_past_the_timeout(verb, kind):
    calls = []

    def slow(*values):
        calls.append(time.sleep(0.01))
        return False

    rule = {
        "called under a condition": If("c", 1, Predicate("xy", slow)),
        "narrow": Own("x", lambda each: slow() or [each[0][1:]]),
    }.get(kind, Predicate("xy", slow))
    domains = dict.fromkeys("xy", range(200 if kind == "tabled" else 5000)) | {"c": [0, 1]}
    with pytest.raises(OutOfBudget):
        next(
            verb(
                CSP(domains, [rule, Sum("x", at_most=0 if "called" in kind else 9999)]),
                timeout=0.05,
            )
        )
    assert len(calls) < 12


@verbs
def test_a_predicate_that_pauses_goes_on_where_it_was(verb):
    def slow(x, y):
        time.sleep(0.0003)
        return y % 7 == 0

    domains = {"c": [0, 1], "x": range(2000), "y": range(60)}
    rules = [
        Sum("x", 5),
        If("c", 1, Predicate("xy", slow)),
        If("c", 0, Predicate("xy", lambda x, y: slow(x, 1))),
    ]
    found = verb(CSP(domains, rules))
    assert found == 9 if verb is count_solutions else [s["y"] for s in found] == [*range(0, 60, 7)]


@pytest.mark.parametrize("conditions", ["c", "cd"])
@pytest.mark.parametrize("survivors", [0, 1])
def test_a_narrow_under_open_conditions_pauses_and_goes_on_where_it_was(conditions, survivors):
    calls = []

    def one_fewer(candidates):
        calls.append(time.sleep(0.001))
        [values] = candidates
        return [values[1:]] if len(values) > survivors else candidates

    rule = Own("x", one_fewer)
    for condition in conditions:
        rule = If(condition, 0, rule)
    problem = CSP(dict.fromkeys(conditions, (0, 1)) | {"x": range(70)}, [rule])
    search = solutions(problem, timeout=0.01)
    with pytest.raises(OutOfBudget):
        next(search)
    assert len(calls) < 40
    search.set_budget()
    assert len(list(search)) == (2 ** len(conditions) - 1) * 70 + survivors


def test_many_costly_sums_are_compiled_within_the_budget(monkeypatch):
    compiled, remembered = [], _sum._remembered

    def slowly(*terms):
        time.sleep(0.01)
        compiled.append(remembered(*terms))
        return compiled[-1]

    monkeypatch.setattr(_sum, "_remembered", slowly)
    sums = [Sum("abc", 9)] * 1000
    with pytest.raises(OutOfBudget):
        count_solutions(
            CSP(dict.fromkeys("abc", range(9)), [AllDifferent("abc"), *sums]), timeout=0.05
        )
    assert len(compiled) < 12


def test_a_subclass_may_have_private_names_of_its_own():
    class Less(Predicate):
        def __init__(self, x, y):
            self._title = "less"
            super().__init__((x, y), self._check)

        def _check(self, a, b):
            return a < b

    assert count_solutions(CSP(dict.fromkeys("xy", range(3)), [Less("x", "y")])) == 3


def test_no_constraint_has_a_name_that_a_subclass_might_take_for_itself():
    problems = (random_problem(seed) for seed in range(100))
    constraints = {type(each): each for _, some in problems for each in some}
    assert len(constraints) == 10
    names = {name for each in constraints.values() for name in dir(each)}
    assert not [name for name in names if name[0] == "_" and name[-1] != "_" and "__" not in name]
