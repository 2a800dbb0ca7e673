"""`indexed` against listing, published counts and the laws of budgets."""

from collections import Counter
from itertools import count, product
from math import comb
from random import Random

import pytest
from helpers import HARD, RandomTree, in_instalments, queens, random_trees
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import nth, take

from lazytree import OutOfBudget, Tree, count_solutions, dfs, indexed, solutions
from lazytree._support import bar
from lazytree.space import _plain


def last(state):
    return state[-1]


def partitions(n):
    """A state is what is left, and the parts so far."""

    def children(state):
        left, parts = state
        return [(left - k, (*parts, k)) for k in range(min([left, *parts[-1:]]), 0, -1)]

    return Tree((n, ()), children, lambda state: not state[0])


def left_and_last(state):
    return state[0], state[1][-1:]


def random_dag(seed):
    """A tree whose states are walks in a graph, so that their last vertex is a key."""
    random = Random(seed)
    after = [random.choices(range(v + 1, 9), k=random.randint(1, 3)) for v in range(8)] + [[]]
    goals, bad = random.sample(range(9), random.randint(1, 4)), random.randrange(1, 20)
    tree = Tree.from_moves(
        (0,),
        lambda walk: [(i, (*walk, v), v) for i, v in enumerate(after[last(walk)])],
        lambda walk: last(walk) in goals,
        is_valid=lambda walk: last(walk) != bad,
        expand_goals=random.random() < 0.5,
    )
    for transform in [
        lambda t: t.starting_from([(v,) for v in random.choices(range(9), k=seed % 4)]),
        lambda t: t.limit_depth(random.randint(0, 4)),
        lambda t: t.prune(lambda walk: last(walk) == 3),
        lambda t: t.shuffled(seed),
        lambda t: t.map(list),
    ]:
        tree = transform(tree) if random.random() < 0.3 else tree
    return tree


def assert_lists(space, tree, seed):
    paths, random = list(dfs(tree).paths()), Random(seed)
    expected = [path.states[-1] for path in paths]
    half_read = iter(space)
    assert take(2, half_read) == expected[:2]
    for n in random.sample(range(len(paths)), min(len(paths), 8)):
        assert (space[n], space.path(n)) == (expected[n], paths[n])
        assert space.rank(paths[n].moves) == [path.moves for path in paths].index(paths[n].moves)
    for n in [len(paths), -len(paths) - 1]:
        with pytest.raises(IndexError):
            space[n]
    assert (space.size, bool(space)) == (len(paths), bool(paths))
    assert [space[n] for n in range(-len(paths), 0)] == list(space) == expected
    assert list(space.paths()) == paths and list(half_read) == expected[2:]
    return [state for path in paths for state in path.states]


@given(random_trees)
def test_a_tree_with_no_key(model):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_plain, "_NEAREST", 2)
        patch.setattr(_plain, "_ROOM", 10 if model.seed % 2 else 1000)
        states = assert_lists(space := indexed(model.tree()), model.tree(), model.seed)
    assert list(space.states()) == list(dict.fromkeys(states))


@given(st.integers(0, 10**6))
def test_a_tree_with_a_key(seed):
    tree = random_dag(seed)
    states = assert_lists(space := indexed(tree, last), tree, seed)
    assert sorted(map(last, space.states())) == sorted(set(map(last, states)))
    assert all(state in states for state in space.states())
    assert_lists(indexed(tree), tree, seed)


@pytest.mark.parametrize("key", [left_and_last, None])
def test_rank_on_a_fresh_space(key):
    paths = list(dfs(partitions(18)).paths())
    for n in range(0, len(paths), 29):
        assert indexed(partitions(18), key).rank(iter(paths[n].moves)) == n


@pytest.mark.parametrize("key", [left_and_last, None])
def test_moves_that_lead_to_no_solution_have_no_rank(key):
    space = indexed(partitions(6), key)
    moves = space.path(5).moves
    for wrong in [(), moves[:-1], moves[1:], (*moves, moves[-1]), ["nonsense"]]:
        with pytest.raises(ValueError, match="no solution of the space has the moves"):
            space.rank(wrong)


def test_rank_counts_only_what_lies_before():
    def moves(n):
        return [("stop", "done"), ("on", n + 1)] if n < 500 else [("on", n + 1)]

    endless = Tree.from_moves(0, moves, lambda state: state == "done")
    assert indexed(endless, max_nodes=10_000).rank(["on"] * 499 + ["stop"]) == 499


def test_published_counts():
    assert indexed(partitions(100), left_and_last).size == 190_569_292
    assert indexed(queens(7)).size == 40
    assert indexed([[0] * 4] * 4).size == 288


def test_the_key_is_the_trees_own_and_counts_ways():
    def steps(p):
        return [q for q in [(p[0] + 1, p[1]), (p[0], p[1] + 1)] if max(q) <= 3]

    lattice = Tree((0, 0), steps, lambda p: p == (3, 3), key=tuple)
    assert (count_solutions(lattice), indexed(lattice).size) == (1, 20)


def test_a_key_may_join_states_whose_children_have_other_keys():
    """Subsets of size k are as many as those of size n - k, and only some states say so."""

    def children(state):
        n, k, past = state
        return [(n - 1, j, (*past, j)) for j in (k, k - 1) if 0 <= j < n]

    def key(state):
        n, k, _ = state
        return n, min(k, n - k) if n == 5 else k

    tree = Tree((9, 4, ()), children, lambda state: not state[0])
    assert indexed(tree, key).size == comb(9, 4)
    assert_lists(indexed(tree, key), tree, 0)


def test_a_key_that_is_seen_to_be_wrong_raises():
    space = indexed(partitions(8), lambda state: state[0])
    with pytest.raises(ValueError, match="another number of solutions"):
        list(space)


@pytest.mark.parametrize("key", [int, None])
def test_depth_has_no_limit(key):
    ladder = Tree(0, lambda n: [n + 1] * (1 + bool(key)), lambda n: n == 20_000, key=key)
    space = indexed(ladder)
    assert space.size == (2**20_000 if key else 1) and len(repr(space)) < 30
    assert len(space.path(-1).states) == len(list(space.states())) == 20_001
    assert next(space.samples(0)) == 20_000


@pytest.mark.parametrize("key", [int, None])
def test_only_what_lies_before_is_counted(key):
    def children(n):
        assert n < 5
        return [n + 1]

    assert indexed(Tree(0, children, key=key))[5] == 5
    endless = indexed(Tree(0, lambda n: count(1), bool, key=key))
    assert (endless[1000], take(2, endless), take(2, endless.states())) == (1001, [1, 2], [0, 1])


def test_what_is_counted_is_not_counted_again():
    for space in [indexed(queens(8)), indexed(partitions(40), left_and_last)]:
        whole = space.size and space.stats.visited
        space[-2]
        assert space.stats.visited < 1.1 * whole


@pytest.mark.parametrize("key", [len, None])
def test_listing_steps_over_what_is_known_to_be_empty(key):
    def children(s):
        return [s + "0", s + "1"] * (len(s) < 12) if s else ["x" * 20, "0", "x" * 21]

    space = indexed(Tree("", children, lambda s: len(s) >= 20), key)
    whole = space.size and space.stats.visited
    assert len(list(space)) == 2
    assert space.stats.visited - whole < whole / 5


def test_cycles():
    ring = Tree(0, lambda n: [(n + 1) % 3, 7], lambda n: n == 7, key=int)
    for use in [lambda s: s.size, lambda s: s[0], list, lambda s: list(s.states())]:
        with pytest.raises(ValueError, match="cycle"):
            use(indexed(ring))
    assert indexed(ring.limit_depth(10)).size == 10


def test_bad_arguments_raise_at_once():
    with pytest.raises(TypeError, match="in-place"):
        indexed(RandomTree(0).in_place())
    with pytest.raises(TypeError, match="key must be a function"):
        indexed(queens(4), 3)
    with pytest.raises(ValueError, match="negative"):
        indexed(queens(4), max_nodes=-1)
    for use in [len, lambda space: space[1.0], lambda space: space[1:]]:
        with pytest.raises(TypeError):
            use(indexed(queens(4)))


def patiently(space, ask):
    for stops in count():
        try:
            return ask(), stops
        except OutOfBudget:
            space.set_budget(max_nodes=3)


problems = pytest.mark.parametrize(
    ("problem", "key"), [(partitions(12), left_and_last), (queens(6), None), ("." * 16, None)]
)


@problems
def test_a_budget_keeps_what_was_counted(problem, key):
    free, space = indexed(problem, key), indexed(problem, key, max_nodes=3)
    assert patiently(space, lambda: space[1])[0] == free[1]
    size, stops = patiently(space, lambda: space.size)
    assert size == free.size and stops > 5
    assert patiently(space, lambda: space.path(-1))[0] == free.path(-1)
    assert patiently(space, lambda: space.rank(free.path(-2).moves))[0] == size - 2
    for view in [iter, lambda s: s.paths(), lambda s: s.states()]:
        assert in_instalments(space, view(space), 3) == list(view(free))
    samples = space.samples(1)
    assert [patiently(space, samples.__next__)[0] for _ in range(5)] == take(5, free.samples(1))


@pytest.mark.parametrize(
    "problem", ["." * 81, Tree(0, lambda n: [n + 1]), Tree(0, lambda n: count(n + 1), key=int)]
)
def test_a_timeout_says_how_far_the_count_got(problem):
    def counted_in(seconds):
        with pytest.raises(OutOfBudget) as stop:
            _ = indexed(problem, timeout=seconds).size
        return stop.value.stats.solutions

    assert counted_in(0.1) or counted_in(5)  # a stalled process may lose all of the first


@pytest.mark.parametrize("key", [left_and_last, None])
def test_an_interrupt_spoils_nothing(key):
    calls = count()

    def interrupt(state):
        if next(calls) in (50, 120):
            raise KeyboardInterrupt

    space = indexed(partitions(20).prune(interrupt), key)
    with pytest.raises(KeyboardInterrupt):
        _ = space.size
    listing = iter(space)
    with pytest.raises(KeyboardInterrupt):
        list(listing)
    with pytest.raises(RuntimeError, match="broken"):
        next(listing)
    assert space.size == 627


@pytest.mark.parametrize("key", [left_and_last, None])
def test_samples_are_uniform(key):
    space = indexed(partitions(8), key)
    seen = Counter(take(4400, space.samples(seed=1)))
    assert set(seen) == set(space) and len(seen) == 22
    # Chi-squared with 21 degrees of freedom lies within these 998 times in 1,000.
    assert 6.4 < sum((n - 200) ** 2 / 200 for n in seen.values()) < 46.8
    assert take(9, space.samples(2)) == take(9, space.samples(2)) != take(9, space.samples(3))
    assert list(indexed(queens(3)).samples(0)) == []


def test_samples_reach_every_bit_of_a_vast_space():
    bits = Tree((), lambda s: [(*s, 0), (*s, 1)], lambda s: len(s) == 200)
    samples = take(30, indexed(bits, len).samples(0))
    assert all(set(bit) == {0, 1} for bit in zip(*samples, strict=True))


def test_sudoku():
    space = indexed("." * 81)
    for n in [2000, 0, 777]:
        assert space[n] == space.path(n).states[-1] == nth(solutions("." * 81), n)
        assert indexed("." * 81).rank(space.path(n).moves) == n
    assert list(indexed(HARD)) == [indexed(HARD)[-1]] == list(solutions(HARD))
    assert not indexed("11" + "." * 79)


def test_a_program():
    def pairs():
        return (yield "ab"), (yield "cde")

    assert indexed(Tree.from_generator(pairs))[4] == list(product("ab", "cde"))[4]


@problems
def test_progress(problem, key, monkeypatch, capsys):
    monkeypatch.setattr(bar, "DELAY", 0)
    assert indexed(problem, key, progress=True).size == indexed(problem, key).size
    out, err = capsys.readouterr()
    assert not out and "solutions" in err
