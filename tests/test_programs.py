"""`Tree.from_generator`, against the same searches written as trees or as comprehensions."""

import pickle
from itertools import count, permutations, product

import numpy as np
import pytest
from helpers import queens, random_trees
from hypothesis import given
from machine import check_any_mix
from more_itertools import last, nth, take

from lazytree import (
    OutOfBudget,
    Tree,
    astar,
    bfs,
    branch_and_bound,
    count_solutions,
    dfs,
    estimate,
    fair,
    iddfs,
    restarts,
    resume,
    save,
    solutions,
)
from lazytree.testing import check_tree
from lazytree.view import draw, watch


def six_queens():
    rows = []  # which the lazy options read, and the program changes
    for r in range(6):
        rows.append(
            (
                yield (
                    c
                    for c in range(6)
                    if all(abs(c - q) not in (0, r - i) for i, q in enumerate(rows))
                )
            )
        )
    return tuple(rows)


SIX = Tree.from_generator(six_queens)


def test_triples():
    def triples():
        c = yield count(1)
        b = yield range(1, c)
        a = yield range(1, b)
        if a * a + b * b != c * c:
            yield ()
        return a, b, c

    assert take(3, solutions(Tree.from_generator(triples))) == [(3, 4, 5), (6, 8, 10), (5, 12, 13)]


@pytest.mark.parametrize("wrap", [list, tuple, iter, dict.fromkeys])
@given(random_trees)
def test_a_program_is_the_tree_of_its_choices(wrap, model):
    def below(state):
        if not model.is_valid(state):
            yield ()
        return (
            state
            if model.is_goal(state)
            else (yield from below((yield wrap(model.children(state)))))
        )

    model.expand = False
    paths = list(dfs(Tree.from_generator(lambda: below(()))).paths())
    assert [path.states[-1] for path in paths] == model.expected()
    assert [path.moves for path in paths] == [path.moves for path in dfs(model).paths()]


@pytest.mark.parametrize("strategy", [dfs, bfs, iddfs, fair, astar, lambda p: restarts(p, seed=1)])
def test_every_strategy(strategy):
    assert sorted(strategy(SIX)) == list(dfs(queens(6)))


@pytest.mark.thorough
def test_all_that_takes_a_tree(capsys):
    expected = list(dfs(queens(6)))
    check_any_mix(SIX, "program")
    check_tree(SIX)
    assert list(solutions(SIX, workers=2)) == expected
    assert list(dfs(SIX.prune(lambda rows: rows[:1] == (1,)))) == expected[1:]
    assert list(dfs(SIX.sorted(lambda rows: -rows[-1]))) == expected[::-1]
    assert last(branch_and_bound(SIX, lambda rows: rows[-1])) == expected[-1]
    assert [x for t in SIX.subtrees() for x in dfs(pickle.loads(pickle.dumps(t)))] == expected
    assert 2 < estimate(SIX).solutions < 6
    assert str(draw(dfs(SIX), 40)) == str(draw(dfs(queens(6)), 40))
    assert watch(dfs(SIX)) == expected[:1]


def test_options_that_the_program_changes():
    def drawing():
        pool, drawn = [1, 2, 3], []
        while pool:
            drawn.append((yield pool))
            pool.remove(drawn[-1])
        return tuple(drawn)

    def filling():
        row = yield [[1], [2]]
        row.append((yield "ab"))
        return tuple(row)

    assert list(solutions(Tree.from_generator(drawing))) == list(permutations([1, 2, 3]))
    assert list(solutions(Tree.from_generator(filling))) == list(product([1, 2], "ab"))


def test_a_lazy_iterator_is_where_the_choice_left_it():
    def squares():
        n = yield (n for n in range(150) if (square := n * n) >= 0)
        return n, square

    assert list(solutions(Tree.from_generator(squares))) == [(n, n * n) for n in range(150)]


def test_a_timeout_reaches_a_long_way_back():
    def down():
        for _ in range(200):
            yield iter([0])

    search = dfs(Tree.from_generator(down))
    next(search)
    search.set_budget(timeout=0)
    with pytest.raises(OutOfBudget):
        next(search)
    assert list(resume(Tree.from_generator(down), save(search))) == []


def test_only_siblings_are_replayed():
    runs = []

    def bits(n):
        runs.append(n)
        for _ in range(n):
            yield 0, 1

    assert next(solutions(Tree.from_generator(lambda: bits(5000)))) is None
    assert count_solutions(Tree.from_generator(lambda: bits(3))) == 8
    assert runs == [5000] + [3] * 8


@pytest.mark.parametrize("options", [count, lambda: range(10**30)])
def test_endless_options(options):
    def pick():
        return (yield options())

    assert nth(solutions(Tree.from_generator(pick)), 30_000) == 30_000


@pytest.mark.parametrize(
    "options",
    [lambda n: [n, n + 1], lambda n: range(n + 2), lambda n: iter([n, 9]), lambda n: [0, 1][n:]],
)
def test_a_replay_that_differs_raises(options):
    runs = count()

    def unsteady():
        return (yield options(next(runs))), (yield "ab")

    with pytest.raises(RuntimeError, match="deterministic"):
        list(solutions(Tree.from_generator(unsteady)))


@pytest.mark.parametrize("kind", ["iterator", "array", "frozensets", "objects"])
def test_options_that_cannot_be_replayed_raise(kind):
    shared, runs = iter([1, 2]), count()
    options = {
        "iterator": lambda: shared,
        "array": lambda: np.roll(np.arange(5), next(runs)),
        "frozensets": lambda: [frozenset({(n + i) % 3}) for n in [next(runs)] for i in range(3)],
        "objects": lambda: {object(), object()},
    }[kind]
    with pytest.raises(RuntimeError, match="deterministic"):
        list(solutions(Tree.from_generator(lambda: (yield options()))))


def test_mistakes_are_named():
    with pytest.raises(TypeError, match="function itself"):
        Tree.from_generator(six_queens())
    with pytest.raises(TypeError, match="generator function"):
        next(solutions(Tree.from_generator(list)))
    with pytest.raises(TypeError, match="yields its options"):
        next(solutions(Tree.from_generator(lambda: (yield 3))))
