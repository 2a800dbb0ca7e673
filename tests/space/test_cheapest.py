"""`cheapest` against networkx, and against listing every path."""

from itertools import count
from math import comb, inf
from random import Random

import networkx as nx
import numpy as np
import pytest
from helpers import RandomTree, in_instalments, random_trees
from hypothesis import given
from hypothesis import strategies as st

from lazytree import OutOfBudget, Space, Tree, cheapest, dfs


def roads(edges, goals="t", start="s", **options):
    def moves(town):
        return [(i, b, cost) for i, (a, b, cost) in enumerate(edges) if a == town]

    return Tree.from_moves(start, moves, lambda town: town in goals, **{"key": str, **options})


@given(st.integers(0, 10**6), st.booleans(), st.sampled_from([1, 0.1]))
def test_against_networkx(seed, guided, unit):
    random = Random(seed)
    graph = nx.gnp_random_graph(12, 0.3, seed, directed=True)
    for a, b in graph.edges:
        graph[a][b]["weight"] = random.randint(1, 3)
    left = nx.shortest_path_length(graph, target=11, weight="weight")
    # This never overestimates, and is far from consistent.
    guesses = {v: left[v] * random.choice([0, 1]) * unit if v in left else inf for v in graph}
    tree = roads([(a, b, w * unit) for a, b, w in graph.edges(data="weight")], [11], 0)
    space = cheapest(tree, guesses.get if guided else None)
    expected = sorted(nx.all_shortest_paths(graph, 0, 11, "weight")) if 0 in left else []
    assert space.cost == pytest.approx(left.get(0, inf) * unit)
    assert [list(path.states) for path in space.paths()] == expected
    assert [list(space.path(n).states) for n in range(space.size)] == expected
    assert sorted(space.states()) == sorted({v for path in expected for v in path})


def assert_cheapest_of(paths, space):
    least = min((path.cost for path in paths), default=inf)
    best = [path for path in paths if path.cost == least]
    assert (space.cost, space.size, list(space.paths())) == (least, len(best), best)
    assert list(space) == [path.states[-1] for path in best]


@given(random_trees)
def test_a_tree_with_no_key(model):
    tree = model.tree().shuffled(model.seed).map(list)
    assert_cheapest_of(list(dfs(tree).paths()), cheapest(tree))


@given(st.integers(0, 10**6), st.booleans(), st.integers(0, 5))
def test_a_depth_limit_with_free_moves_parallel_moves_and_several_ends(seed, expand, limit):
    random = Random(seed)
    edges = [(*random.choices("abcstu", k=2), random.randint(0, 2)) for _ in range(14)]
    keyed, plain = (
        roads(edges, "tu", key=key, expand_goals=expand)
        .starting_from("sa")
        .prune(lambda town: town == "c")
        .limit_depth(limit)
        for key in [str, None]
    )
    paths = list(dfs(plain).paths())
    assert_cheapest_of(paths, cheapest(keyed))
    assert_cheapest_of(paths, cheapest(plain))


def plane(n):
    def steps(p):
        return [(p[0] + 1, p[1]), (p[0], p[1] + 1), (p[0] - 1, p[1]), (p[0], p[1] - 1)]

    return Tree((0, 0), steps, lambda p: p == (n, n), key=tuple)


def test_too_many_to_list():
    space = cheapest(plane(40), lambda p: abs(40 - p[0]) + abs(40 - p[1]))
    assert isinstance(space, Space) and (space.cost, space.size) == (80, comb(80, 40))
    assert space.path(-1).states[40] == (0, 40) and len(list(space.states())) == 41 * 41
    assert space.stats.visited < 30_000


def test_a_far_depth_limit_costs_nothing():
    ring = Tree(0, lambda n: [(n + 1) % 5], lambda n: False, key=int).limit_depth(10**9)
    assert cheapest(ring, max_nodes=100).size == 0


def test_a_cycle_of_cost_zero_raises_only_on_a_cheapest_path():
    ring = [("s", "a", 1), ("a", "b", 0), ("b", "a", 0), ("s", "t", 2)]
    assert cheapest(roads([*ring, ("a", "t", 2)])).size == 1
    space = cheapest(roads([*ring, ("a", "t", 1)]))
    for use in [lambda: space.size, lambda: space.cost, lambda: space[0], lambda: list(space)]:
        with pytest.raises(ValueError, match="cycle of cost 0"):
            use()


def test_costs():
    big = np.int16(30_000)
    assert cheapest(roads([("s", "a", big), ("a", "t", big)]), lambda _: big * 0).cost == 60_000
    assert cheapest(roads([("s", "a", 0.1), ("a", "t", 0.2), ("s", "t", 0.3)])).size == 2
    assert cheapest(roads([("s", "t", 10**20), ("s", "t", 10**20 + 1)])).size == 1
    assert not cheapest(roads([("s", "t", inf)]))
    with pytest.raises(ValueError, match="zero or more"):
        _ = cheapest(roads([("s", "t", -1)])).cost
    with pytest.raises(TypeError, match="in-place"):
        cheapest(RandomTree(0).in_place())


def test_budgets():
    space = cheapest(plane(3), max_nodes=2)
    with pytest.raises(OutOfBudget):
        _ = space.cost
    assert in_instalments(space, space.paths(), 2) == list(cheapest(plane(3)).paths())
    with pytest.raises(OutOfBudget):
        _ = cheapest(Tree(0, lambda n: count(), lambda n: False), timeout=0.02).size
