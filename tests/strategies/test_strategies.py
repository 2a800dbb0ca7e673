import runpy
from itertools import count, pairwise
from math import inf
from pathlib import Path
from random import Random

import pytest
from helpers import in_instalments, random_trees
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import take

import lazytree
from lazytree import (
    OutOfBudget,
    Tree,
    astar,
    beam,
    best_first,
    bfs,
    branch_and_bound,
    dfs,
    explore,
    fair,
    idastar,
    iddfs,
    restarts,
)
from lazytree.testing import check_tree

COMPLETE = {
    "dfs": dfs,
    "bfs": bfs,
    "iddfs": iddfs,
    "fair": fair,
    "astar": astar,
    "idastar": lambda p, **budget: idastar(p, lambda s: 0, **budget),
    "best_first": lambda p, **budget: best_first(p, lambda s: len(repr(s)) % 3, **budget),
    "beam": lambda p, **budget: beam(p, lambda s: 0, width=10**6, **budget),
    "restarts": lambda p, **budget: restarts(p, seed=1, **budget),
    "explore": lambda p, **budget: explore(p, list, **budget),
}
every = pytest.mark.parametrize("strategy", COMPLETE.values(), ids=COMPLETE)


class Graph:
    """A random weighted digraph with cycles, and its answers by relaxation."""

    def __init__(self, seed, expand):
        self.seed, self.expand = seed, expand
        random = Random(seed)
        self.size = size = random.randint(1, 12)
        self.edges = [
            [
                (random.randrange(size), random.choice([0, 1, 1, 2, 5, 0.5]))
                for _ in range(random.randint(0, 4))
            ]
            for _ in range(size)
        ]
        self.goals = {n for n in range(size) if random.random() < 0.25}
        # Admissible, and seldom consistent.
        rests = [
            min((self.costs(n).get(g, inf) for g in self.goals), default=inf) for n in range(size)
        ]
        self.guess = [min(rest, 9) * random.choice([0, 0.5, 1]) for rest in rests]

    def __repr__(self):
        return f"Graph({self.seed}, {self.expand})"

    def tree(self):
        def moves(n):
            return [((n, m, cost), m, cost) for m, cost in self.edges[n]]

        return Tree.from_moves(0, moves, self.goals.__contains__, key=int, expand_goals=self.expand)

    def costs(self, start=0, moves=12, unit=False):
        costs = {start: 0}
        for _ in range(moves):
            for n, paid in list(costs.items()):
                for m, cost in self.edges[n] if self.expand or n not in self.goals else []:
                    costs[m] = min(costs.get(m, inf), paid + (1 if unit else cost))
        return {n: cost for n, cost in costs.items() if n in self.goals}


graphs = st.builds(Graph, st.integers(0, 10**6), st.booleans())


@every
@given(random_trees)
def test_complete_strategies_agree(strategy, model):
    assert sorted(strategy(model)) == model.expected()


@every
@given(graphs, st.integers(0, 5))
def test_a_depth_limit_with_a_key_loses_no_goal_and_repeats_none(strategy, graph, limit):
    assert sorted(strategy(graph)) == sorted(graph.costs())
    assert sorted(strategy(graph.tree().limit_depth(limit))) == sorted(graph.costs(moves=limit))


@pytest.mark.parametrize("strategy", [astar, idastar])
@given(graphs, st.sampled_from([None, 1, 2, 3]))
def test_costs_are_optimal_under_any_admissible_heuristic(strategy, graph, limit):
    tree = graph.tree() if limit is None else graph.tree().limit_depth(limit)
    paths = list(strategy(tree, graph.guess.__getitem__).paths())
    assert {path.states[-1]: path.cost for path in paths} == graph.costs(moves=limit or 12)
    assert [path.cost for path in paths] == sorted(path.cost for path in paths)
    for path in paths:
        assert [move[:2] for move in path.moves] == list(pairwise(path.states))
        assert sum(move[2] for move in path.moves) == path.cost


@pytest.mark.parametrize("strategy", [bfs, iddfs])
@given(graphs)
def test_fewest_moves_come_first(strategy, graph):
    paths = list(strategy(graph).paths())
    assert {path.states[-1]: len(path.moves) for path in paths} == graph.costs(unit=True)
    assert [len(p.moves) for p in paths] == sorted(len(p.moves) for p in paths)


@pytest.mark.parametrize("name", ["astar", "idastar"])
@pytest.mark.parametrize("cost", [-1, float("nan")])
def test_a_negative_cost_is_refused(name, cost):
    with pytest.raises(ValueError, match="cost"):
        next(COMPLETE[name](Tree.from_moves(0, lambda n: [("", 1, cost)], bool)))


@every
@given(random_trees | graphs, st.integers(1, 5))
def test_stopping_at_any_budget_changes_nothing(strategy, problem, nodes):
    for cursor in [iter, lazytree.Search.paths, lazytree.Search.steps]:
        whole, stopped = strategy(problem), strategy(problem)
        assert in_instalments(stopped, cursor(stopped), nodes) == list(cursor(whole))
        assert stopped.stats[:3] == whole.stats[:3]


@every
@given(random_trees | graphs)
def test_each_visit_is_one_step_and_an_exact_budget_is_enough(strategy, problem):
    search = strategy(problem)
    found = list(search)
    steps = list(strategy(problem, max_nodes=search.stats.visited).steps())
    assert sum(step.kind != "backtrack" for step in steps) == search.stats.visited
    assert [step.state for step in steps if step.kind == "solution"] == found


@every
def test_ties_never_compare_states(strategy):
    class Opaque:
        __hash__ = __eq__ = None

    assert len(list(strategy(Tree(Opaque(), lambda s: [Opaque(), Opaque()]).limit_depth(3)))) == 15


@pytest.mark.parametrize("name", sorted(COMPLETE.keys() - {"restarts"}))
@pytest.mark.parametrize("budget", [{"max_nodes": 50}, {"timeout": 0.02}])
def test_budgets_hold_among_endless_children(name, budget):
    with pytest.raises(OutOfBudget):
        next(COMPLETE[name](Tree(0, lambda n: count(), lambda n: False), **budget))


@pytest.mark.parametrize("name", sorted(COMPLETE.keys() - {"iddfs", "idastar"}))
def test_no_recursion_limit(name):
    assert (
        next(COMPLETE[name](Tree(0, lambda n: [n + 1], lambda n: n == 5000)).paths()).cost == 5000
    )


@given(random_trees)
def test_a_constant_score_visits_as_dfs_does(model):
    expected = [step for step in dfs(model).steps() if step.kind != "backtrack"]
    assert list(best_first(model, lambda s: 0).steps()) == expected


@given(random_trees, st.integers(1, 3))
def test_a_beam_keeps_the_best_of_each_level(model, width):
    level, expected = [()] if model.is_valid(()) else [], []
    while level:
        expected += filter(model.is_goal, level)
        parents = [s for s in level if model.expand or not model.is_goal(s)]
        children = [c for s in parents for c in model.children(s) if model.is_valid(c)]
        level = sorted(children, key=lambda s: model.roll(s, "score"))[:width]
    assert list(beam(model, lambda s: model.roll(s, "score"), width=width)) == expected


@given(random_trees, st.booleans())
def test_branch_and_bound_improves_to_the_best(model, bounded):
    def objective(s):
        return sum(s) + len(s) % 2

    values = [*map(objective, branch_and_bound(model, objective, bound=sum if bounded else None))]
    assert values == sorted(set(values), reverse=True)
    assert values[-1:] == sorted(map(objective, model.expected()))[:1]


def by_priority(priority):
    class Frontier(list):
        def pop(self):
            return super().pop(self.index(min(self, key=priority)))

    return Frontier


def test_an_astar_of_ones_own_reopens_what_it_reaches_cheaper():
    roads = {"s": [("a", 1), ("b", 3)], "a": [("b", 1)], "b": [("t", 3)]}
    tree = Tree.from_moves("s", lambda s: [(t, t, c) for t, c in roads[s]], "t".__eq__, key=str)
    frontier = by_priority(lambda node: node.cost + 4 * (node.state == "a"))
    assert [path.cost for path in explore(tree, frontier).paths()] == [6]
    assert [path.cost for path in explore(tree, frontier, reopen="cheaper").paths()] == [5]
    with pytest.raises(ValueError, match="reopen"):
        explore(tree, frontier, reopen=True)


@given(graphs)
def test_reopening_finds_the_cheapest_and_the_shallowest(graph):
    cheap = by_priority(lambda node: node.cost + graph.guess[node.state])
    paths = list(explore(graph, cheap, reopen="cheaper").paths())
    assert sorted((p.states[-1], p.cost) for p in paths) == sorted(graph.costs().items())
    depths = {}
    for step in explore(graph, list, reopen="shallower").steps():
        if step.kind != "duplicate" or step.state in graph.goals:
            depths[step.state] = min(step.depth, depths.get(step.state, inf))
    assert {n: depths[n] for n in depths.keys() & graph.goals} == graph.costs(unit=True)


def test_restarts_start_afresh_and_still_end():
    steps = list(restarts(Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(8), seed=1).steps())
    assert sum(step.depth == 0 and step.kind != "backtrack" for step in steps) > 2
    assert sorted(step.state for step in steps if step.kind == "solution") == [*range(1, 512)]


def test_fair_passes_a_branch_that_never_yields():
    tree = Tree((), lambda s: ((*s, n) for n in count()), lambda s: s[:1] == (3,) and len(s) == 3)
    assert sorted(take(3, fair(tree))) == [(3, 0, 0), (3, 0, 1), (3, 1, 0)]


@pytest.mark.parametrize("name", COMPLETE)
@given(random_trees)
def test_in_place_works_or_is_refused_at_the_call(name, model):
    if name in ("dfs", "iddfs", "idastar"):
        paths = COMPLETE[name](model.in_place()).paths()
        assert [p.states for p in paths] == [p.states for p in COMPLETE[name](model).paths()]
    else:
        with pytest.raises(TypeError, match="in-place"):
            COMPLETE[name](model.in_place())


@pytest.mark.thorough
def test_the_published_table():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/compare_strategies.py"))
    table = {
        ("dfs", "top left"): [485, 89_524],
        ("bfs", "top left"): [4_754, 169_952],
        ("dfs", "fewest"): [49, 2_073, 8_895],
        ("bfs", "fewest"): [49, 2_232, 18_936],
        ("constant score", "fewest"): [49, 2_073, 8_895],
    }
    for (strategy, model), counts in table.items():
        puzzles = list(example["PUZZLES"].values())[: len(counts)]
        assert [example["solve"](p, strategy, model, None).visited for p in puzzles] == counts


@given(random_trees)
def test_check_tree_passes_sound_models(model):
    assert check_tree(model, samples=20) is check_tree(model.in_place(), samples=20) is None


def shared_child(state):
    child = [*state, 0]
    for i in range(2):
        child[-1] = i
        yield child


class Board:
    def __init__(self):
        self.cells, self.turn = [], 0

    def step(self):
        self.cells.append(1)
        self.turn += 1

    def unstep(self):
        self.cells.pop()


@pytest.mark.parametrize(
    ("tree", "mistake"),
    [
        (Tree.in_place(Board, lambda b: [(Board.step, Board.unstep)]), "unstep"),
        (Tree([], lambda s: [s.append(1) or list(s)]), "mutates its parent"),
        (Tree([[0]], lambda s: [s[0].append(1) or s[:]]), "mutates its parent"),
        (Tree(0, lambda s: None), "returned None"),
        (Tree.from_moves("cat", lambda s: ["cot"]), "a move is"),
        (Tree([], shared_child), "sibling"),
        (Tree(0, lambda s, n=count(): [next(n)]), "differ between calls"),  # noqa: B008
        (Tree.in_place(lambda s=[]: s, lambda s: []), "make_state"),
        (Tree([1, 2], lambda s: [], lambda s: s.pop()), "is_goal"),
    ],
)
def test_check_tree_names_the_mistake(tree, mistake):
    with pytest.raises(AssertionError, match=mistake):
        check_tree(tree)
