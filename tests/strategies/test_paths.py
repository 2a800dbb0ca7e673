"""Best paths, costs and several starts, against networkx and brute force."""

import threading
from decimal import Decimal
from functools import partial
from itertools import count, product
from math import inf, nan, sqrt
from random import Random

import networkx as nx
import numpy as np
import pytest
from helpers import in_instalments, queens, random_trees
from hypothesis import given
from hypothesis import strategies as st
from machine import check_any_mix
from more_itertools import ilen, last, take
from test_strategies import COMPLETE, by_priority, every, graphs

from lazytree import (
    OutOfBudget,
    Tree,
    astar,
    best_paths,
    bfs,
    branch_and_bound,
    count_solutions,
    dfs,
    explore,
    idastar,
    solutions,
)


def simple_paths(graph, path, moves=(), limit=99):
    if path[-1] in graph.goals:
        yield sum(move[2] for move in moves), path, moves
    if len(moves) < limit and (graph.expand or path[-1] not in graph.goals):
        for m, cost in graph.edges[path[-1]]:
            if m not in path:
                yield from simple_paths(graph, (*path, m), (*moves, (path[-1], m, cost)), limit)


@given(graphs, st.sampled_from([99, 1, 3]), st.booleans(), st.integers(1, 3))
def test_best_paths_are_all_the_simple_paths_in_order(graph, limit, guided, starts):
    roots = range(min(starts, graph.size))
    tree = graph.tree().starting_from(roots)
    tree = tree if limit == 99 else tree.limit_depth(limit)
    search = best_paths(tree, graph.guess.__getitem__ if guided else None)
    found = [(p.cost, p.states, p.moves) for p in in_instalments(search, search, 7)]
    assert sorted(found) == sorted(p for n in roots for p in simple_paths(graph, (n,), (), limit))
    assert found == sorted(found, key=lambda path: path[0])


@pytest.mark.parametrize("seed", range(20))
def test_best_paths_against_networkx(seed):
    random = Random(seed)
    graph = nx.gnp_random_graph(30, 0.15, seed, directed=True)
    nx.add_path(graph, range(30))
    for _, _, data in graph.edges(data=True):
        data["weight"] = random.choice([random.randint(0, 9), random.random() * 9])
    tree = Tree.from_moves(
        0, lambda n: [(m, m, d["weight"]) for m, d in graph[n].items()], (29).__eq__, key=int
    )
    theirs = take(60, nx.shortest_simple_paths(graph, 0, 29, "weight"))
    expected = [nx.path_weight(graph, path, "weight") for path in theirs]
    assert [path.cost for path in take(60, best_paths(tree))] == pytest.approx(expected)


def test_best_paths_on_an_endless_graph_and_on_a_tree():
    def steps(z):
        return [z + 1, z - 1, z + 1j, z - 1j]

    plane = Tree(0, steps, lambda z: z == 2 + 1j, key=complex)
    assert [path.cost for path in take(5, best_paths(plane))] == [3, 3, 3, 5, 5]
    assert sorted(best_paths(queens(5))) == list(dfs(queens(5)).paths())


@every
@given(graphs | random_trees)
def test_costs_are_those_of_the_paths(strategy, problem):
    expected = [(path.states[-1], path.cost) for path in strategy(problem).paths()]
    assert list(strategy(problem).costs()) == expected


@pytest.mark.parametrize("view", [iter, "paths", "costs", "steps"])
def test_last_is_the_incumbent_when_the_budget_runs_out(view):
    tree = Tree(100, lambda n: [n - 1])
    search = branch_and_bound(tree, int, max_nodes=10)
    assert search.last is None
    with pytest.raises(OutOfBudget) as caught:
        list(search if view is iter else getattr(search, view)())
    assert search.last == 91
    assert caught.value.stats == search.stats


def test_a_count_that_runs_out_says_how_far_it_got():
    with pytest.raises(OutOfBudget) as caught:
        count_solutions(
            Tree(0, lambda n: [n + 1], lambda n: n % 2, expand_goals=True), max_nodes=10
        )
    assert caught.value.stats[:2] == (10, 5)


@every
@given(random_trees, st.integers(0, 3))
def test_several_starts_are_searched_as_their_trees_are(strategy, model, n):
    starts = [(9, i) for i in range(n)]
    forest = model.tree().starting_from(iter(starts))
    alone = [p for s in starts for p in dfs(model.tree().starting_from([s])).paths()]
    assert sorted(strategy(forest).paths()) == sorted(alone)
    assert list(dfs(forest).paths()) == alone
    assert all(path.cost == len(path.states[-1]) - 2 for path in alone)


def test_several_starts_share_their_keys_and_positions():
    line = Tree(0, lambda n: [m for m in (n - 1, n + 1) if 0 <= m < 9], key=int)
    nearest = {n: min(abs(n - 1), abs(n - 7)) for n in range(9)}
    assert dict(bfs(line.starting_from([1, 7, 1])).costs()) == nearest
    forest = queens(6).starting_from([(4,), (0,), (1, 3), (2,)])
    check_any_mix(forest, "forest")
    assert sorted(dfs(forest.shuffled(1))) == sorted(dfs(forest))
    with pytest.raises(TypeError, match="before map"):
        line.map(str).starting_from(["1"])
    with pytest.raises(ValueError, match="no one root"):
        _ = forest.root


def only_at_the_end(state):
    assert state[0] == "t"
    return state[1]


@pytest.mark.parametrize("objective", [lambda state: state[1], only_at_the_end])
def test_branch_and_bound_enters_a_key_again_when_it_is_better(objective):
    roads = {"s": [("a", 5), ("b", 1)], "b": [("a", 1), ("s", 1)], "a": [("t", 1), ("b", 1)]}
    tree = Tree(
        ("s", 0),
        lambda s: [(town, s[1] + cost) for town, cost in roads[s[0]]],
        lambda s: s[0] == "t",
        key=lambda s: s[0],
    )
    assert list(branch_and_bound(tree, objective)) == [("t", 6), ("t", 3)]


def unfinished(state):
    raise ValueError("this is no solution")


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("before", [None, 0, 7, -1.5, inf, nan, "?", unfinished])
@pytest.mark.parametrize("choices", [[(5, 1), (9, 2)], [(4, 6, 0), (3, 8), (7, 2, 5), (9, 1)]])
@pytest.mark.parametrize("value", [max, sum])
def test_what_an_objective_gives_before_a_goal_loses_no_optimum(value, choices, before, in_place):
    def is_goal(s):
        return len(s) == len(choices)

    def objective(s):
        if is_goal(s):
            return value(s)
        return before(s) if callable(before) else before

    def moves(s):
        return [(partial(lambda x, s: s.append(x), x), list.pop) for x in choices[len(s)]]

    if in_place:
        tree = Tree.in_place(list, moves, is_goal, key=len)
    else:
        tree = Tree((), lambda s: [(*s, x) for x in choices[len(s)]], is_goal, key=len)
    assert value(last(branch_and_bound(tree, objective))) == min(map(value, product(*choices)))


@pytest.mark.parametrize("prices", [(1, 1), (1, 2), (2, 1)])
def test_an_objective_that_is_the_cost_so_far_merges_states_ties_included(prices):
    def children(s):
        steps, cost, word = s
        return [(steps + 1, cost + price, word + x) for x, price in zip("ab", prices, strict=True)]

    tree = Tree((0, 0, ""), children, lambda s: s[0] == 40, key=lambda s: s[0])
    assert last(branch_and_bound(tree, lambda s: s[1], max_nodes=2000))[1] == 40


def test_so_far_lets_a_key_save_work_when_the_objective_is_only_for_solutions():
    def more(s):
        return [(*s, w) for w in range(10) if w not in s]

    tree = Tree((), more, lambda s: len(s) == 8, key=frozenset)
    search = branch_and_bound(tree, lambda s: s[7] * 0 - sum(s), so_far=len, max_nodes=10 * 2**10)
    assert set(last(search)) == set(range(2, 10))


@given(graphs, st.booleans(), st.sampled_from([None, 2]), st.booleans())
def test_branch_and_bound_with_a_key_ends_at_the_optimum(graph, bounded, limit, at_the_end):
    def objective(s):
        return None if at_the_end and s[0] not in graph.goals else s[1]

    tree = Tree(
        (0, 0),
        lambda s: [(m, s[1] + cost) for m, cost in graph.edges[s[0]]],
        lambda s: s[0] in graph.goals,
        key=lambda s: s[0],
        expand_goals=graph.expand,
    )
    bound = (lambda s: s[1] + graph.guess[s[0]]) if bounded else None
    search = branch_and_bound(tree.limit_depth(limit) if limit else tree, objective, bound=bound)
    assert last(search, (0, None))[1] == min(graph.costs(moves=limit or 12).values(), default=None)


@pytest.mark.parametrize(
    "search",
    [
        astar,
        lambda tree: astar(tree, lambda s: np.int16(s != "t")),
        lambda tree: idastar(tree, lambda s: np.int16(0)),
        lambda tree: explore(tree, by_priority(lambda node: node.cost), "cheaper"),
    ],
)
def test_numpy_costs_do_not_wrap(search):
    roads = {"s": [("a", 30_000), ("b", 20_000)], "a": [("t", 30_000)], "b": [("t", 20_000)]}
    tree = Tree.from_moves(
        "s", lambda s: [(t, t, np.int16(c)) for t, c in roads[s]], "t".__eq__, key=str
    )
    assert (
        next(search(tree).paths())
        == (("s", "b", "t"), ("b", "t"), 40_000)
        == next(best_paths(tree))
    )
    assert next(dfs(tree).paths()).cost == next(bfs(tree).costs())[1] == 60_000


def test_exact_costs_are_compared_exactly():
    large = Tree.from_moves(0, lambda n: [("a", 1, 1e13 + 1), ("b", 1, 1e13)], bool, key=int)
    assert next(astar(large).paths()).moves == ("b",)
    roads = {"s": {"a": 1, "x": 1, "t": 5}, "a": {"t": 1, "x": 1}, "x": {}}
    tree = Tree.from_moves(
        "s", lambda s: [(t, t, Decimal(c)) for t, c in roads[s].items()], "t".__eq__, key=str
    )
    assert [path.cost for path in best_paths(tree)] == [2, 5]


@every
def test_an_exhausted_search_needs_no_budget(strategy):
    search = strategy(Tree(0, lambda n: [1] * (n == 0), lambda n: False), timeout=60)
    assert list(search) == []
    search.set_budget(max_nodes=0)
    assert list(search) == []


def octile(a, b):
    short, long = sorted([abs(a[0] - b[0]), abs(a[1] - b[1])])
    return long + (sqrt(2) - 1) * short


def test_a_path_costs_to_the_last_bit_what_the_search_added_up():
    tree = Tree.from_moves(0, lambda n: [("up", n + 1, 0.1)], lambda n: n == 10)
    assert next(astar(tree).paths()).cost == next(astar(tree).costs())[1] == 0.9999999999999999


def test_rounding_is_no_gain():
    random, goal = Random(1), (39, 25)
    free = {p for p in product(range(40), repeat=2) if random.random() < 0.8 and p[0] != 36}
    free |= {*product(range(3), repeat=2), (35, 0), (36, 0), (37, 0), goal}

    def moves(p):
        near = ((p[0] + dx, p[1] + dy) for dx, dy in product([-1, 0, 1], repeat=2))
        return [(q, q, octile(p, q)) for q in near if q in free and q != p]

    tree = Tree.from_moves((0, 0), moves, goal.__eq__, key=tuple)
    frontier = by_priority(lambda node: node.cost + octile(node.state, goal))
    for search in [
        astar(tree, lambda p: octile(p, goal)),
        explore(tree.prune(lambda p: max(p) > 14), frontier, "cheaper"),
    ]:
        entered = [step.state for step in search.steps() if step.kind == "enter"]
        assert len(entered) == len(set(entered)) > 100


def test_idastar_takes_no_round_for_rounding():
    def moves(done):
        return [(x, done | {x}, x) for x in (0.1, 0.2, 0.3, 0.7, 1.1) if x not in done]

    tree = Tree.from_moves(frozenset(), moves, lambda done: len(done) == 5)
    search = idastar(tree, lambda done: sum(x for x, _, _ in moves(done)))
    assert sum(step.kind == "enter" and not step.depth for step in search.steps()) == 1
    assert search.stats.solutions == 120


@pytest.mark.parametrize("name", ["dfs", "bfs", "astar", "explore", "native"])
def test_close_stops_a_search_in_another_thread(name):
    from lazytree.cover import ExactCover

    pigeons = [[p, f"hole {h}"] for p, h in product(range(16), range(15))]
    hopeless = ExactCover(pigeons, secondary={option[1] for option in pigeons})
    endless = Tree(0, lambda n: count(), lambda n: False, is_valid=lambda n: not n, key=int)
    search = solutions(hopeless) if name == "native" else COMPLETE[name](endless)
    threading.Timer(0.05, search.close).start()
    with pytest.raises(RuntimeError, match="closed"):
        next(search)
    assert search.status == "closed"


def test_repr():
    search = bfs(queens(4))
    assert repr(search).startswith("<Search bfs, open: visited=0 ")
    assert ilen(search) == 2
    assert repr(search) == "<Search bfs, exhausted: visited=17 solutions=2 max_depth=4 frontier=0>"
