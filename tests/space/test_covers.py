"""An exact cover shares by the items left, where that pays."""

import tracemalloc
from itertools import count, product
from random import Random

import pytest
from helpers import queens_options
from hypothesis import given
from hypothesis import strategies as st

from lazytree import OutOfBudget, count_solutions, dfs, indexed, solutions
from lazytree.cover import Colored, ExactCover, _tree
from lazytree.space import _by_key, _race


def dominoes(rows, columns, holes=()):
    cells = {cell: None for cell in product(range(rows), range(columns)) if cell not in holes}
    return [[(r, c), x] for r, c in cells for x in [(r, c + 1), (r + 1, c)] if x in cells]


def test_published_counts():
    options = dominoes(12, 12)
    space = indexed(ExactCover(options), timeout=60)
    assert space.size == 53_060_477_521_960_000
    for tiling in [space[10**15], next(space.samples(0))]:
        assert len(tiling) == 72 and len({cell for i in tiling for cell in options[i]}) == 144
    assert not indexed(ExactCover(dominoes(12, 12, [(0, 0), (11, 11)])), timeout=60)


def test_count_solutions_shares_too():
    problem = ExactCover(dominoes(10, 10))
    for limit in [None, 10**5, 10**9, 10**12]:
        size = count_solutions(problem, limit, max_nodes=10**7)
        assert size == min(258_584_046_368, limit or 10**12)


def test_a_long_board_takes_the_form_for_large_problems():
    a, b = 1, 1
    for _ in range(3000):
        a, b = b, a + b
    assert indexed(ExactCover(dominoes(3000, 2)), timeout=60).size == a


@given(st.integers(0, 10**6), st.booleans())
def test_sharing_respects_secondary_items_and_colours(seed, large):
    random = Random(seed)
    options = [
        [
            *random.sample(range(6), random.choice([1, 1, 2])),
            *(random.choice([x, Colored(x, 0), Colored(x, 1)]) for x in random.sample("xyz", k)),
        ]
        for k in random.choices([0, 1, 2], k=22)
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_tree, "MAX_ENTRIES", -1 if large else 1000)
        patch.setattr(_race, "HEAD_START", 0)
        for name in ["EVEN_GAIN", "CLEAR_GAIN", "EVIDENCE"]:  # so that sharing takes over at once
            patch.setattr(_by_key, name, 1)
        problem = ExactCover(options, secondary="xyz")
        space, paths = indexed(problem), list(dfs(problem).paths())
        assert space.size == len(paths) == count_solutions(problem)
        assert [space.rank(path.moves) for path in paths] == list(range(len(paths)))
        assert [space.path(n) for n in range(space.size)] == list(space.paths()) == paths
        assert list(space) == list(solutions(problem))
        assert set(space.states()) <= {state for path in paths for state in path.states}


def test_a_pruned_cover_does_not_share():
    tree = ExactCover(dominoes(4, 8)).tree().prune(lambda chosen: {0, 40} <= set(chosen))
    assert indexed(tree).size == len(list(dfs(tree))) < 2245


def test_a_budget_reaches_the_attempt_and_what_follows():
    space, stops = indexed(ExactCover(dominoes(10, 10)), max_nodes=500), 0
    while True:
        try:
            assert space.size == 258_584_046_368 and stops > 10
            return
        except OutOfBudget:
            stops += 1
            assert space.stats.visited == 500 * stops
            space.set_budget(max_nodes=500)


def test_an_interrupt_does_not_end_the_attempt(monkeypatch):
    calls, key = count(), _by_key._key_if_valid

    def interrupted(*arguments):
        if next(calls) == 100:
            raise KeyboardInterrupt
        return key(*arguments)

    monkeypatch.setattr(_by_key, "_key_if_valid", interrupted)
    space = indexed(ExactCover(dominoes(10, 10)), max_nodes=10**6)
    with pytest.raises(KeyboardInterrupt):
        _ = space.size
    assert space.size == 258_584_046_368


def test_memory_is_bounded_where_sharing_does_not_pay(monkeypatch):
    monkeypatch.setattr(_by_key, "ROOM", 20_000)
    monkeypatch.setattr(_race, "PLAIN_SHARE", 0)  # so the attempt gets ample time
    options, diagonals = queens_options(10)
    space = indexed(ExactCover(options, secondary=diagonals))
    tracemalloc.start()
    size, peak = space.size, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size == 724 and peak < 150_000
