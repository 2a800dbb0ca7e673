"""The walks in C against their Python twins, and under callbacks that misbehave."""

import gc
import json
import signal
import sys
import threading
import traceback
import weakref
from contextlib import contextmanager, nullcontext, suppress
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import count, islice, repeat
from math import inf
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from more_itertools import nth, take

from lazytree import (
    OutOfBudget,
    Search,
    Tree,
    astar,
    bfs,
    branch_and_bound,
    count_solutions,
    dfs,
    idastar,
    iddfs,
    restarts,
    resume,
    save,
)
from lazytree._core import compiled
from lazytree._core.driver import PythonDriver
from lazytree._native import walks

needs_c = pytest.mark.skipif(walks is None, reason="needs the walks in C")


class PythonSearch(Search):
    __next__ = PythonDriver.__next__
    _next_with_cost = PythonDriver._next_with_cost


@contextmanager
def in_python():
    """Searches that are made or run in this context use neither C's walks nor its driver."""
    with patch.object(compiled, "serves", lambda spec: False):
        yield


def start(context, strategy, *arguments):
    with context():
        search = strategy(*arguments)
    if context is in_python:
        search.__class__ = PythonSearch
    return search


@pytest.fixture(params=["C", "Python"])
def engine(request):
    """A function that starts a search, as `engine(strategy, tree)`."""
    if request.param == "C" and walks is None:
        pytest.skip("needs the walks in C")
    context = nullcontext if request.param == "C" else in_python
    with context():
        yield partial(start, context)


three = pytest.mark.parametrize("strategy", [dfs, bfs, astar])

# The state machine

COSTS = [
    [1],
    [0, 1, 2, 5],
    [0.1, 0.2, 0.3, 0.7],  # sums that differ only by rounding
    [1, 0.5, 2**53, 2**53 + 1, 10**30, inf],  # integers that no float holds
    [Fraction(1, 3), 1, 0.5],
    [Decimal("0.1"), Decimal(2), 1],
    [1, 2, 3, 4, 5, 6, -1],
]
TRANSFORMS = {
    "prune": lambda graph, tree: tree.prune(graph.logged("bad", lambda s: len(str(s)) > 2)),
    "map": lambda graph, tree: tree.map(graph.logged("view", str)),
    "sorted": lambda graph, tree: tree.sorted(graph.logged("order", lambda s: -int(s))),
    "shuffled": lambda graph, tree: tree.shuffled(1),
    "limit": lambda graph, tree: tree.limit_depth(3),
}
STRATEGIES = {
    "dfs": lambda graph: dfs(graph.tree),
    "bfs": lambda graph: bfs(graph.tree),
    "dijkstra": lambda graph: astar(graph.tree),
    "astar": lambda graph: astar(graph.tree, graph.heuristic),
    "iddfs": lambda graph: iddfs(graph.tree),
    "idastar": lambda graph: idastar(graph.tree, graph.heuristic),
    "branch_and_bound": lambda graph: branch_and_bound(graph.tree, graph.heuristic),
    "restarts": lambda graph: restarts(graph.tree, seed=1),
}


class LoggedGraph:
    """A random tree or graph that logs each call of its functions, and can make one raise."""

    def __init__(self, seed):
        random = Random(seed)
        self.log, self.fault, self.calls_to_fault = [], None, -1
        self.keyed, self.labelled = random.random() < 0.6, random.random() < 0.7
        nodes, costs = [*range(random.randint(1, 12)), 100], random.choice(COSTS)
        self.edges = {}
        for node in nodes:  # without a key, there must be no cycle
            targets = [other for other in nodes if self.keyed or other > node]
            chosen = random.choices(targets, k=random.randint(1, 4)) if targets else []
            self.edges[node] = [(f"to {to}", to, random.choice(costs)) for to in chosen]
        guesses = {node: random.choice([0, -1, *costs]) for node in nodes}
        self.heuristic = self.logged("heuristic", lambda state: guesses[int(state)])

        def maybe_test(name, share):
            passing = {node for node in nodes if random.random() < share}
            return self.logged(name, passing.__contains__) if random.random() < 0.8 else None

        self.tree = (Tree.from_moves if self.labelled else Tree)(
            0,
            self.logged("children", self.children),
            maybe_test("is_goal", 0.4),
            is_valid=maybe_test("is_valid", 0.9),
            key=self.logged("key", lambda node: node % 9) if self.keyed else None,
            expand_goals=random.random() < 0.5,
        )
        if random.random() < 0.2:
            self.tree = self.tree.starting_from(random.choices(nodes, k=random.randint(0, 3)))
        for name in random.sample(sorted(TRANSFORMS), random.randint(0, 2)):
            self.tree = TRANSFORMS[name](self, self.tree)

    def children(self, node):
        for edge in self.edges[node]:
            self.note("yield", edge)
            if self.labelled:
                yield edge[:2] if edge[2] == 1 else list(edge) if node % 2 else edge
            else:
                yield edge[1]

    def logged(self, name, function):
        def call(state):
            self.note(name, state)
            return function(state)

        return call

    def note(self, *call):
        self.log.append(call)
        self.calls_to_fault -= 1
        if self.calls_to_fault == 0:
            raise self.fault


def story_of(error):
    """An exception as its user would tell it: its type, its cause, and their own frames."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame.name for frame in frames if frame.filename == __file__]
    return type(error), own, error.__cause__ and type(error.__cause__)


class Twins(RuleBasedStateMachine):
    """The same search in C and in Python, to which the same things are done."""

    @initialize(seed=st.integers(0, 10**6), name=st.sampled_from(sorted(STRATEGIES)))
    def begin(self, seed, name):
        self.name, self.contexts = name, [nullcontext, in_python]
        self.graphs = [LoggedGraph(seed), LoggedGraph(seed)]
        self.searches = [
            start(context, STRATEGIES[name], graph)
            for context, graph in zip(self.contexts, self.graphs, strict=True)
        ]

    def both(self, action):
        outcomes = []
        for context, search in zip(self.contexts, self.searches, strict=True):
            try:
                with context():
                    outcomes.append(repr(action(search)))  # which tells 1 from 1.0
            except Exception as error:
                outcomes.append(story_of(error))
        assert outcomes[0] == outcomes[1]

    def teardown(self):
        if hasattr(self, "searches"):
            self.budget(2000)
            self.both(list)
            self.all_else_agrees()

    @rule(n=st.sampled_from([1, 2, 5]))
    def take(self, n):
        self.both(partial(take, n))

    @rule(view=st.sampled_from([Search.paths, Search.costs, Search.steps]), n=st.integers(1, 6))
    def view(self, view, n):
        self.both(lambda search: take(n, view(search)))

    @rule(nodes=st.none() | st.integers(0, 12))
    def budget(self, nodes):
        self.both(lambda search: search.set_budget(max_nodes=nodes))

    @rule(fault=st.sampled_from([KeyError, StopIteration]), calls=st.integers(1, 200))
    def arm(self, fault, calls):
        for graph in self.graphs:
            graph.fault, graph.calls_to_fault = fault, calls

    @precondition(lambda self: self.name == "dfs" and not self.graphs[0].keyed)
    @rule()
    def save_and_resume(self):
        if self.searches[0].status == "broken":
            return
        for side, (context, graph) in enumerate(zip(self.contexts, self.graphs, strict=True)):
            graph.calls_to_fault = -1
            self.searches[side] = start(context, resume, graph.tree, save(self.searches[side]))
            graph.log.clear()  # the number of witnesses follows the clock

    @invariant()
    def all_else_agrees(self):
        assert self.graphs[0].log == self.graphs[1].log
        self.both(lambda search: (search.status, search.last, search.stats._replace(seconds=0)))


TestTwins = needs_c(Twins.TestCase)
TestTwins.settings = settings(stateful_step_count=8)


@needs_c
@pytest.mark.parametrize("name", ["dfs", "bfs", "dijkstra", "astar"])
def test_whole_searches_agree_step_by_step(name):
    def story(context, seed):
        graph, steps = LoggedGraph(seed), []
        search = start(context, STRATEGIES[name], graph)
        with suppress(ValueError):  # a negative cost
            steps.extend(islice(search.steps(), 300))
        return steps, graph.log

    for seed in range(200):
        assert story(nullcontext, seed) == story(in_python, seed), seed


def test_a_goal_that_is_reached_cheaper_is_expanded_again_but_not_yielded(engine):
    roads = {"s": {"goal": 5, "a": 1}, "a": {"goal": 1}, "goal": {"z": 9}, "z": {}}
    tree = Tree.from_moves("s", lambda x: [(y, y, cost) for y, cost in roads[x].items()], key=str)
    search = engine(astar, tree, lambda town: 8 if town == "a" else 0)
    assert list(search.costs()) == [("s", 0), ("goal", 5), ("a", 1), ("z", 11)]


@needs_c
@three
def test_c_is_what_runs(strategy):
    tree = Tree.from_moves(0, lambda n: [("up", n + 1)], key=int).prune(bool).map(str)
    assert isinstance(strategy(tree)._walk, walks.Walk)
    assert not isinstance(start(in_python, strategy, tree)._walk, walks.Walk)


@needs_c
@pytest.mark.parametrize("seed", range(40))
def test_counts_agree_at_any_budget(seed):
    def counted(context, limit, max_nodes):
        graph = LoggedGraph(seed)
        try:
            with context():
                return count_solutions(graph.tree, limit, max_nodes=max_nodes), graph.log
        except OutOfBudget as spent:
            return spent.stats._replace(seconds=0), graph.log

    for limit, max_nodes in [(None, None), (0, None), (2, None), (None, 7), (3, 11)]:
        assert counted(nullcontext, limit, max_nodes) == counted(in_python, limit, max_nodes)


# Callbacks that misbehave


def halves(n):
    return [2 * n, 2 * n + 1]


def tree_that_calls(action, place):
    """A binary tree, one of whose functions calls `action` when it meets the state 5."""
    functions = {
        "children": halves,
        "is_goal": lambda n: n >= 4,
        "is_valid": lambda n: n < 32,
        "key": int,
        "view": int,
    }
    plain = functions[place]

    def calling(n):
        if n == 5:
            action()
        return plain(n)

    functions[place] = calling
    view = functions.pop("view")
    return Tree(1, **functions, expand_goals=True).map(view)


anywhere = pytest.mark.parametrize("place", ["children", "is_goal", "is_valid", "key", "view"])


@three
@anywhere
@pytest.mark.parametrize("fault", [KeyError, KeyboardInterrupt, StopIteration])
def test_a_callback_that_raises_breaks_the_search(engine, strategy, place, fault):
    error = fault()

    def fail():
        raise error

    search = engine(strategy, tree_that_calls(fail, place))
    with pytest.raises(RuntimeError if fault is StopIteration else fault) as caught:
        list(search)
    assert error in (caught.value, caught.value.__cause__)
    frames = traceback.extract_tb(error.__traceback__)
    assert [frame.name for frame in frames[-2:]] == ["calling", "fail"]
    assert search.status == "broken"
    with pytest.raises(RuntimeError, match="broken"):
        next(search)


@three
@anywhere
def test_a_callback_cannot_run_its_own_search(engine, strategy, place):
    refusals = []

    def reenter():
        for view in search, search.paths(), search.costs(), search.steps():
            with pytest.raises(ValueError, match="already running"):
                next(view)
            refusals.append(repr(search))

    search = engine(strategy, tree_that_calls(reenter, place))
    assert sorted(search) == list(range(4, 32))
    assert len(refusals) == 4


@three
@anywhere
def test_a_callback_may_close_its_search(engine, strategy, place):
    def close():
        search.close()
        gc.collect(0)

    search = engine(strategy, tree_that_calls(close, place))
    with pytest.raises(RuntimeError, match="closed"):
        list(search)
    assert search.status == "closed"


@three
@anywhere
def test_a_search_in_a_cycle_with_its_callback_is_collected(engine, strategy, place):
    holder = []
    holder.append(engine(strategy, tree_that_calls(holder.copy, place)))
    take(3, holder[0].paths())
    alive = weakref.ref(holder[0])
    del holder
    gc.collect(1)
    if alive():  # it had already reached the oldest generation
        gc.collect()
    assert alive() is None


ALIVE = weakref.WeakSet()


class State:
    def __init__(self, number):
        self.number = number
        ALIVE.add(self)


@three
@pytest.mark.parametrize("taken", [5, 1000])
def test_a_search_that_is_dropped_keeps_no_state(engine, strategy, taken):
    def moves(state):
        return [(State(0), State(n), 1.5) for n in halves(state.number) if n < 64]

    tree = Tree.from_moves(State(1), moves, key=lambda state: state.number % 50)
    search = engine(strategy, tree.prune(lambda state: state.number == 6))
    take(taken, search.paths())
    del search, tree
    assert not ALIVE


def test_astar_lets_go_of_dead_ends(engine):
    def children(state):
        is_on_the_path = state.number % 10 == 0
        return [State(state.number + n) for n in range(1, 11)] if is_on_the_path else []

    search = engine(astar, Tree(State(0), children).prune(lambda state: state.number % 2))
    assert nth(search, 500).number >= 990
    assert len(ALIVE) < 150
    search.close()


@three
def test_states_may_look_at_the_search_as_they_are_compared_and_freed(engine, strategy):
    class Nosy(int):
        def __hash__(self):
            return self % 3

        def __eq__(self, other):
            self.__del__()
            return int(self) == int(other)

        def __del__(self):
            for search in searches:
                gc.get_referents(search._walk)
                with suppress(ValueError):  # it is already running
                    next(search)

    def moves(n):
        return [(None, Nosy(child % 20), 1) for child in halves(n)]

    searches = []
    searches.append(engine(strategy, Tree.from_moves(1, moves, lambda n: False, key=Nosy)))
    assert list(searches[0]) == []
    assert searches.pop().stats.visited == 41


@three
@pytest.mark.parametrize(
    ("edges", "key", "error"),
    [
        (None, int, TypeError),
        ([5], int, TypeError),
        ([(1,)], int, IndexError),
        ([], list, TypeError),
    ],
)
def test_malformed_moves_and_keys_raise(engine, strategy, edges, key, error):
    with pytest.raises(error):
        list(engine(strategy, Tree.from_moves("0", lambda state: edges, key=key)))


@needs_c
@three
@pytest.mark.parametrize("depth", [50_000, pytest.param(10**6, marks=pytest.mark.thorough)])
def test_a_deep_path_is_made_and_freed_without_recursion(strategy, depth):
    search = strategy(Tree(0, lambda n: [n + 1], lambda n: n == depth))
    assert next(search.paths()).cost == depth
    assert (list(search), search.stats.max_depth) == ([], depth)


@needs_c
@three
def test_a_million_deep(strategy):
    search = strategy(Tree(0, lambda n: (n + 1,)))
    assert nth(search.costs(), 10**6) == (10**6, 10**6)


@needs_c
def test_searches_that_hold_each_other_are_freed_without_recursion():
    search = None
    for _ in range(sys.getrecursionlimit() * 20):
        search = dfs(Tree(search, list))
    alive = weakref.ref(search)
    del search
    assert alive() is None


# Other threads


@three
def test_ctrl_c_arrives_though_every_callback_is_built_in(engine, strategy):
    search = engine(strategy, Tree(0, repeat, bool, key=int))
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()
        next(search)


def test_save_waits_for_a_search_that_another_thread_is_running(engine):
    tree = Tree(-1, lambda n: count() if n < 0 else (), lambda n: False)
    search = engine(dfs, tree)

    def run_until_closed():
        with suppress(RuntimeError):
            next(search)

    runner = threading.Thread(target=run_until_closed)
    runner.start()
    try:
        while search.stats.visited < 2:
            runner.join(0.001)
        files = [json.loads(save(search)) for _ in range(2)]
    finally:
        search.close()
        runner.join()
    for file in files:  # the position must agree with the count of nodes
        [[start, _]] = file["pending"]
        children_visited = file["nodes"] - 1
        assert start in ([children_visited], [children_visited - 1, 0])
