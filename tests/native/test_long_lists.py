"""Exact covers whose items have very many options, in C against the Python tree."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from more_itertools import take

from lazytree import dfs, resume, save, solutions
from lazytree._native import cover
from lazytree.cover import Colored, ExactCover

pytestmark = pytest.mark.skipif(not cover, reason="needs the engine in C")


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.sampled_from([0, 300]))
def test_long_lists(seed, padding):
    random = Random(seed)

    def option(usual):
        items = set(usual) ^ {item for item in "abcde" if random.random() < 0.02}
        extra = random.choice([None, None, "x", Colored("x", 0), Colored("x", 1)])
        return [*sorted(items), *[extra] * bool(extra)]

    kinds = [random.sample("abcde", random.randint(2, 5)) for _ in range(2)]
    kinds += [[item for item in "abcde" if item not in kind] for kind in kinds]
    options = [option(kind) for kind in kinds for _ in range(random.choice([1, 3, 70, 90]))]
    options += [list(range(padding))]  # so many items take the wide form
    problem = ExactCover(random.sample(options, len(options)), secondary="x")
    native, tree = solutions(problem), dfs(problem)
    assert take(300, native) == take(300, tree) and native.stats[:3] == tree.stats[:3]
    assert take(20, resume(problem, save(native))) == take(20, tree)


@pytest.mark.parametrize(
    "others",
    [["a", "b"], ["a", "b", "b"], ["a", "bc", "c"], ["ac", "bc", "c"], ["a", "a", "b", "b"]],
)
@pytest.mark.parametrize("first", [True, False])
def test_a_long_branch_that_nearly_empties_another_item(others, first):
    options = [*others, *["abc"] * 70] if first else [*["abc"] * 70, *others]
    problem = ExactCover([*options, *["c"] * 5, range(300)])
    native, tree = solutions(problem), dfs(problem)
    assert list(native) == list(tree) and native.stats[:3] == tree.stats[:3]
