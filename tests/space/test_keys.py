"""`check_tree` on keys, and on moves in the form that other libraries take."""

from collections import defaultdict
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_space import last, left_and_last, partitions, random_dag

from lazytree import Tree
from lazytree.testing import check_tree

WAYS = [1, 1j, -1, -1j]
WEIGHTS = [3, 5, 7, 11, 13, 17, 19, 23]

walks = Tree((0,), lambda w: [(*w, last(w) + d) for d in WAYS if last(w) + d not in w])
turning = Tree.from_moves((0, 1), lambda s: [(d, (s[0] + d, d), 1 + (d != s[1])) for d in WAYS])
subsets = Tree(
    (0, 0),
    lambda s: [(s[0] + 1, s[1] + w * k) for w in WEIGHTS[s[0] :][:1] for k in (0, 1)],
    lambda s: s == (8, 93),
)


def coins(key):
    def moves(paid):
        return [(lambda s, c=c: s.append(c), list.pop) for c in (1, 2) if sum(paid) + c <= 9]

    return Tree.in_place(list, moves, lambda paid: sum(paid) == 9, key=key)


@pytest.mark.parametrize(
    ("tree", "key"),
    [
        (partitions(60), lambda state: state[0]),
        (walks, last),
        (turning, lambda state: state[0]),
        (subsets, lambda state: state[0]),
        (coins(len), None),
    ],
)
def test_a_key_that_forgets_too_much(tree, key):
    with pytest.raises(AssertionError, match="different futures"):
        check_tree(tree, key=key)


@pytest.mark.parametrize(
    ("tree", "key"),
    [
        (partitions(60), left_and_last),
        (turning, tuple),
        (coins(sum), None),
        (Tree(0, lambda n: [n - 1, n + 1], lambda n: abs(n) == 9, key=abs), None),
        (Tree(0, lambda n: count(n + 1), key=int), None),
    ],
)
def test_a_sound_key(tree, key):
    check_tree(tree, key=key, samples=50)


@given(st.integers(0, 10**6))
def test_a_sound_key_under_transforms(seed):
    check_tree(random_dag(seed), key=last, samples=10)


@pytest.mark.parametrize(
    ("root", "graph"),
    [
        ("a", {"a": [("b", 2)], "b": []}),
        ((0, 0), {(0, 0): [((0, 1), 1.5)]}),
        (0, {0: [(1, 70)], 1: [(0, 70)]}),
        (0, defaultdict(list, {0: [(1, 0.5)], 1: [(0, 0.5)]})),
    ],
)
def test_moves_that_are_a_state_and_a_cost(root, graph):
    with pytest.raises(AssertionError, match=r"looks like \(state, cost\)"):
        check_tree(Tree.from_moves(root, graph.__getitem__))


def test_numbers_may_be_labels_and_states():
    check_tree(Tree.from_moves(9, lambda n: [(c, n - c) for c in (2, 5) if c <= n]))
    check_tree(Tree.from_moves(9, lambda n: [(d, n / d) for d in (2, 3)], lambda n: n < 1))
