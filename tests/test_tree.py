import pickle
import time
import tracemalloc
from itertools import count, repeat

import pytest
from helpers import in_instalments, queens, random_trees
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import ilen, nth, take

from lazytree import OutOfBudget, Tree, count_solutions, dfs, is_unique, solutions


def halves(n):
    return [2 * n, 2 * n + 1]


@given(random_trees)
def test_dfs_is_the_recursive_generator(model):
    expected = model.expected()
    assert list(dfs(model.tree())) == list(dfs(model.in_place())) == expected
    assert count_solutions(model) == len(expected)
    assert count_solutions(model, limit=2) == min(2, len(expected))
    assert is_unique(model) == (len(expected) == 1)


def test_nothing_is_evaluated_early_or_past_the_first_solution():
    made = []

    def children(n):
        for child in halves(n):
            made.append(child)
            yield child

    tree = Tree(1, children, lambda n: n >= 8)
    tree.prune(made.append).map(made.append).sorted(made.append).shuffled(1).limit_depth(
        3
    ).subtrees()
    search = solutions(tree)
    assert made == []
    assert next(search) == 8
    assert made == [2, 4, 8]


@pytest.mark.thorough
def test_a_million_deep():
    path = next(dfs(Tree(0, lambda n: [n + 1], lambda n: n == 10**6)).paths())
    assert (path.states[-1], path.cost) == (10**6, 10**6)


def test_memory_follows_the_depth():
    tracemalloc.start()
    assert ilen(dfs(Tree(1, halves).limit_depth(14))) == 2**15 - 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000


def test_endless_children():
    assert nth(dfs(Tree(0, lambda n: count(1), bool)), 5) == 6


@given(random_trees, st.integers(0, 4), st.integers())
def test_laws_of_transforms(model, n, seed):
    tree, expected = model.tree(), model.expected()
    assert list(dfs(tree.limit_depth(n))) == [s for s in expected if len(s) <= n]
    assert list(dfs(tree.prune(lambda s: s[-1:] == (n,)))) == [s for s in expected if n not in s]
    assert list(dfs(tree.map(len).prune(lambda size: size > n))) == [
        len(s) for s in expected if len(s) <= n
    ]
    backwards = sorted(expected, key=lambda s: [-i for i in s])
    assert list(dfs(tree.sorted(lambda s: -s[-1]))) == backwards
    shuffled = list(dfs(tree.shuffled(seed)))
    assert sorted(shuffled) == expected
    assert list(dfs(tree.shuffled(seed).limit_depth(n))) == [s for s in shuffled if len(s) <= n]
    under = [s for subtree in tree.shuffled(seed).subtrees() for s in dfs(subtree)]
    assert under == [s for s in shuffled if s]


def test_a_seed_gives_one_order_and_seeds_differ():
    tree = Tree(1, halves).limit_depth(4)
    assert list(dfs(tree.shuffled(1))) == list(dfs(tree.shuffled(1))) != list(dfs(tree.shuffled(2)))


def test_transformed_trees_pickle():
    tree = Tree(1, halves).prune(callable).sorted(abs).shuffled(3).map(str).limit_depth(3)
    assert list(dfs(pickle.loads(pickle.dumps(tree)))) == list(dfs(tree))


@given(random_trees)
def test_nodes_stay_hidden_behind_their_states(model):
    tree = Tree.from_nodes(
        lambda: {"path": ()},
        lambda node: [(child[-1], {"path": child}) for child in model.children(node["path"])],
        lambda node: model.is_goal(node["path"]),
        show=lambda node: node["path"],
        is_valid=lambda node: model.is_valid(node["path"]),
        expand_goals=model.expand,
    )
    assert tree.root == ()
    assert [path.moves for path in dfs(tree).paths()] == list(dfs(tree)) == model.expected()
    assert list(dfs(tree.prune(lambda s: 1 in s))) == [s for s in model.expected() if 1 not in s]


def test_validity_comes_before_duplicates_and_goals():
    tree = Tree(0, lambda n: [-1, 1, 1], lambda n: n != 0, is_valid=lambda n: n >= 0, key=abs)
    kinds = [step.kind for step in dfs(tree).steps()]
    assert kinds == ["enter", "reject", "solution", "duplicate", "backtrack"]


@given(random_trees)
def test_paths_steps_and_stats_agree(model):
    for tree in [model.tree(), model.in_place()]:
        for path, goal in zip(dfs(tree).paths(), model.expected(), strict=True):
            assert path.states == tuple(goal[:i] for i in range(len(goal) + 1))
        search = dfs(tree)
        steps = list(search.steps())
        assert all(step.depth == len(step.state) for step in steps)
        assert search.stats.visited == sum(step.kind != "backtrack" for step in steps)
        assert search.stats.max_depth == max(step.depth for step in steps)


def test_cursors_share_one_search():
    search = dfs(Tree(1, halves).limit_depth(2))
    assert (next(search), next(search.paths()).states, next(search.steps()).state) == (1, (1, 2), 4)
    assert list(search) == [5, 3, 6, 7]


def test_a_budget_runs_out_only_if_work_remains():
    full = dfs(queens(6))
    assert ilen(full) == 4
    assert count_solutions(queens(6), max_nodes=full.stats.visited) == 4
    search = dfs(queens(6), max_nodes=full.stats.visited - 1)
    for _ in range(2):
        with pytest.raises(OutOfBudget):
            list(search)
    assert search.stats.visited == full.stats.visited - 1
    assert in_instalments(search, search, 1) == []


def test_a_timeout_holds_among_endless_rejected_children():
    search = dfs(Tree(1, lambda n: repeat(0), bool, is_valid=bool, expand_goals=True), timeout=0.02)
    with pytest.raises(OutOfBudget):
        list(search)


def test_a_timeout_holds_when_nodes_are_slow():
    search = dfs(Tree(0, lambda n: time.sleep(0.01) or [n + 1], lambda n: False), timeout=0.05)
    with pytest.raises(OutOfBudget):
        next(search)
    assert search.stats.visited < 10


@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt, StopIteration])
def test_a_broken_search_never_looks_exhausted(error):
    def children(n):
        raise error

    search = dfs(Tree(0, children, bool))
    with pytest.raises(RuntimeError if error is StopIteration else error):
        next(search)
    for cursor in [search, search.paths(), search.steps()]:
        with pytest.raises(RuntimeError):
            next(cursor)


def test_two_searches_share_nothing():
    tree = Tree(0, lambda n: [(n + 1) % 5], key=int)
    first, second = dfs(tree), dfs(tree)
    assert take(3, first) + list(second) + list(first) == [0, 1, 2, 0, 1, 2, 3, 4, 3, 4]


@pytest.mark.parametrize(
    "options", [{"max_nodes": -1}, {"timeout": -1}, {"timeout": float("nan")}, {"limit": -1}]
)
def test_bad_budgets_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        count_solutions(queens(4), **options)


def test_a_search_is_not_a_problem():
    with pytest.raises(TypeError, match="got a Search"):
        count_solutions(dfs(Tree(0, lambda n: [n + 1])))
