"""Every public function that takes a timeout keeps to it, on problems that are slow in every way.

Time here is the processor's, so that a busy machine fails nothing.
"""

import inspect
import signal
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from itertools import combinations, count, product
from random import Random
from time import process_time

import pytest
from more_itertools import take

import lazytree
from lazytree import OutOfBudget, Space, Tree, csp, dfs, save, sudoku
from lazytree.cover import ExactCover
from lazytree.csp import CSP, AllDifferent, Predicate, Sum
from lazytree.sudoku import Grid
from lazytree.wfc import Wave

TIMEOUT = 0.02
OVERRUN = 1.5  # seconds; a loop that the timeout does not reach takes several on these problems

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a Unix timer")


def slowly(seconds, answer):
    until = process_time() + seconds
    while process_time() < until:
        pass
    return answer


def dominoes(side):
    cells = set(product(range(side), repeat=2))
    pairs = (((r, c), other) for r, c in sorted(cells) for other in [(r + 1, c), (r, c + 1)])
    return ExactCover([pair for pair in pairs if pair[1] in cells])


def many_sums():
    random, variables = Random(1), range(30)
    sums = [Sum(random.sample(variables, 7), 100 + n % 20) for n in range(1000)]
    return CSP(dict.fromkeys(variables, range(30)), [AllDifferent(variables), *sums])


def pigeons(n):
    apart = [AllDifferent(pair) for pair in combinations(range(n), 2)]
    return CSP(dict.fromkeys(range(n), range(n - 1)), apart)


def slow_pair(size, seconds):
    rule = Predicate("xy", lambda x, y: slowly(seconds, x == y + size))
    return CSP(dict.fromkeys("xy", range(size)), [rule])


def slow_variant():
    cells = [(r, c) for r in range(3) for c in range(3)]
    return Grid.parse("." * 81, rules=[Predicate(cells, lambda *values: slowly(0.005, False))])


def never(state):
    return False


TREES = {
    "slow nodes": lambda: Tree(1, lambda n: slowly(0.005, [2 * n, 2 * n + 1]), never),
    "dominoes": partial(dominoes, 20),
    "wave": lambda: Wave(range(20), lambda a, b, axis: abs(a - b) < 2, (60, 60), seed=1),
}
CSPS = {
    "pigeons": partial(pigeons, 14),
    "a slow predicate": partial(slow_pair, 5000, 0.001),
    "a slow table": partial(slow_pair, 8, 0.05),
    "many sums": many_sums,
}
GRIDS = {
    "36x36": lambda: Grid.parse([[0] * 36] * 36),
    "a slow variant": slow_variant,
}
FINITELY_WIDE = TREES | CSPS | GRIDS
PROBLEMS = FINITELY_WIDE | {
    "endless rejects": lambda: Tree(0, lambda n: count(1), never, is_valid=lambda n: not n)
}


def zero(state):
    return 0


# For each function: the problems that it takes, and the ways to call it. A way gives the arguments.
ALONE = {"": lambda problem: {}}
FUNCTIONS = {
    lazytree.solutions: (PROBLEMS, ALONE | {"unordered": lambda problem: {"ordered": False}}),
    lazytree.count_solutions: (
        PROBLEMS,
        {
            "": lambda problem: {},
            "progress": lambda problem: {"progress": True},
            "checkpoint": lambda problem: {"checkpoint": "count.json"},
            "workers": lambda problem: {"workers": 1},
        },
    ),
    lazytree.is_unique: (PROBLEMS, ALONE),
    lazytree.indexed: (PROBLEMS, ALONE | {"key": lambda problem: {"key": repr}}),
    lazytree.cheapest: (PROBLEMS, ALONE),
    lazytree.dfs: (PROBLEMS, ALONE),
    lazytree.bfs: (PROBLEMS, ALONE),
    lazytree.fair: (PROBLEMS, ALONE),
    lazytree.iddfs: (PROBLEMS, ALONE),
    lazytree.astar: (PROBLEMS, ALONE),
    lazytree.best_paths: (PROBLEMS, ALONE),
    lazytree.idastar: (PROBLEMS, {"": lambda problem: {"heuristic": zero}}),
    lazytree.best_first: (PROBLEMS, {"": lambda problem: {"score": zero}}),
    lazytree.beam: (PROBLEMS, {"": lambda problem: {"score": zero, "width": 50}}),
    lazytree.branch_and_bound: (PROBLEMS, {"": lambda problem: {"objective": zero}}),
    lazytree.explore: (PROBLEMS, {"": lambda problem: {"make_frontier": list}}),
    lazytree.restarts: (FINITELY_WIDE, {"": lambda problem: {"seed": 1}}),
    lazytree.resume: (PROBLEMS, {"": lambda problem: {"text": save(dfs(problem))}}),
    csp.minimize: (CSPS, {"": lambda problem: {"objective": dict.fromkeys(problem.domains, 1)}}),
    csp.maximize: (CSPS, {"": lambda problem: {"objective": next(iter(problem.domains))}}),
    csp.conflict: (CSPS, ALONE),
    csp.true_candidates: (CSPS, ALONE),
    csp.minimal_clues: (CSPS, {"": lambda problem: {"clues": problem.constraints}}),
    sudoku.check: (GRIDS, ALONE),
    sudoku.grade: (GRIDS, ALONE),
    sudoku.hints: (GRIDS, ALONE),
    sudoku.redundant_clues: (GRIDS, ALONE),
    sudoku.true_candidates: (GRIDS, ALONE),
}
# A file knows a CSP by its tables, and the manual says that opening one is outside the timeout.
EXEMPT = {"count_solutions-checkpoint-a slow table", "resume-a slow table"}
USES_OF_A_SPACE = [
    lambda space: space.size,
    lambda space: space[10**9],
    lambda space: take(2, space.samples(1)),
    lambda space: deque(space.states(), maxlen=0),
    lambda space: deque(space.paths(), maxlen=0),
]


@contextmanager
def in_time(timeout=TIMEOUT):
    def fail(*_):
        pytest.fail(f"it was still running {OVERRUN} s after its timeout")

    before = signal.signal(signal.SIGPROF, fail)
    signal.setitimer(signal.ITIMER_PROF, timeout + OVERRUN)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def cases():
    for function, (problems, ways) in FUNCTIONS.items():
        for (way, arguments), name in product(ways.items(), problems):
            label = "-".join(filter(None, [function.__name__, way, name]))
            if label in EXEMPT:
                continue
            yield pytest.param(function, arguments, problems[name], id=label)


@pytest.mark.parametrize(("function", "arguments", "make"), list(cases()))
def test_a_timeout_holds(function, arguments, make, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("lazytree.scale._witnesses._PACE", 1e-6)  # a timeout does not count them
    problem = make()
    call = partial(function, problem, **arguments(problem), timeout=TIMEOUT)
    result = None
    with in_time(), suppress(OutOfBudget):
        result = call()
        if isinstance(result, Iterator):
            deque(result, maxlen=0)
    if isinstance(result, Space):
        for use in USES_OF_A_SPACE:
            with in_time(), suppress(OutOfBudget, IndexError):
                use(call())


@pytest.mark.thorough
@pytest.mark.parametrize("side", [16, 20])
def test_a_long_timeout_holds_though_c_was_given_much_fuel(side):
    space = lazytree.indexed(dominoes(side), timeout=1)
    with in_time(1), suppress(OutOfBudget):
        assert space.size > 10**30


def test_no_function_with_a_timeout_is_left_out():
    parts = ["", ".cover", ".csp", ".sudoku", ".testing", ".view", ".wfc"]
    modules = [import_module(f"lazytree{part}") for part in parts]
    public = [getattr(module, name) for module in modules for name in module.__all__]
    functions = filter(inspect.isfunction, public)
    timed = {each for each in functions if "timeout" in inspect.signature(each).parameters}
    assert timed == FUNCTIONS.keys()
