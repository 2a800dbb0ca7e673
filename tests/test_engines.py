"""Whatever is done to a depth-first search, on any engine, it yields what `reference` yields."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from functools import cache
from pathlib import Path

import pytest
from helpers import HARD, RandomTree, queens_options, random_trees
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from more_itertools import take

from lazytree import OutOfBudget, Tree, count_solutions, dfs, reference, resume, save, solutions
from lazytree.cli import main
from lazytree.cover import ExactCover
from lazytree.sudoku import Grid
from lazytree.wfc import Wave

OPTIONS, DIAGONALS = queens_options(6)
EASY = "003020600900305001001806400008102900700000008006708200002609500800203009005010300"
PROBLEMS = {
    "tree": RandomTree(4, True).tree(),
    "in place": RandomTree(7).in_place(),
    "limited": RandomTree(7, True).tree().shuffled(1).limit_depth(4),
    "narrow cover": ExactCover(OPTIONS, secondary=DIAGONALS),
    "wide cover": ExactCover([range(300), *([f"x{i // 2}"] for i in range(6))]),
    "4x4": Grid.parse("12" + "." * 14),
    "unique 9x9": Grid.parse(EASY),
    "hard 9x9": Grid.parse(HARD),
    "9x9 with several": Grid.parse("0" * 14 + EASY[14:]),
    "9x9 with none": Grid.parse("5" + EASY[1:]),
    "killer": Grid.parse("." * 16, cages=[(3, [(0, 0), (0, 1)]), (5, [(1, 0), (2, 0)])]),
    "wave": Wave("rgb", lambda a, b, axis: a != b, (2, 2), seed=1),
}


@cache
def expected(name):
    return list(reference.solutions(PROBLEMS[name]))


class Searching(RuleBasedStateMachine):
    def __init__(self, name):
        super().__init__()
        self.problem, self.expected = PROBLEMS[name], expected(name)

    @initialize(start=st.sampled_from([solutions, dfs]), first=st.sampled_from([1, 0, 2]))
    def begin(self, start, first):
        self.search, self.taken, self.budgeted = start(self.problem), 0, False
        self.folder = tempfile.TemporaryDirectory()
        self.take(first)

    def teardown(self):
        if hasattr(self, "folder"):
            self.budget(None)
            self.take(len(self.expected) + 1)
            assert self.count(None, None, False) == len(self.expected)
            self.folder.cleanup()

    def pull(self, n, view, state_of):
        """Take from a view; it may end only when every solution has come."""
        with suppress(OutOfBudget) if self.budgeted else nullcontext():
            for _ in range(n):
                if (item := next(view, self)) is self:
                    assert self.taken == len(self.expected)
                    return
                for state in state_of(item):
                    assert state == self.expected[self.taken]
                    self.taken += 1

    @rule(n=st.sampled_from([1, 2, 500]))
    def take(self, n):
        self.pull(n, self.search, lambda state: [state])

    @rule(n=st.integers(0, 2))
    def paths(self, n):
        self.pull(n, self.search.paths(), lambda path: path.states[-1:])

    @rule(n=st.integers(0, 9))
    def steps(self, n):
        self.pull(n, self.search.steps(), lambda step: [step.state] * (step.kind == "solution"))

    @rule(nodes=st.none() | st.integers(0, 20))
    def budget(self, nodes):
        self.search.set_budget(max_nodes=nodes)
        self.budgeted = nodes is not None

    @rule(times=st.sampled_from([2, 1]))
    def save_and_resume(self, times):
        for _ in range(times):
            self.search, self.budgeted = resume(self.problem, save(self.search)), False

    @rule(
        limit=st.none() | st.integers(0, 9),
        nodes=st.none() | st.integers(0, 30),
        split=st.booleans(),
    )
    def checkpoint(self, limit, nodes, split):
        with nullcontext() if nodes is None else suppress(OutOfBudget):
            assert self.count(limit, nodes, split) == len(self.expected[:limit])

    @rule(limit=st.none() | st.integers(0, 9))
    def plain_count(self, limit):
        assert count_solutions(self.problem, limit) == len(self.expected[:limit])

    def count(self, limit, nodes, split):
        path = Path(self.folder.name, "count.json")
        with ThreadPoolExecutor(2) if split else nullcontext() as executor:
            options = {"max_nodes": nodes, "checkpoint": path, "executor": executor}
            return count_solutions(self.problem, limit, **options)

    @invariant()
    def stats_agree(self):
        assert self.search.stats.solutions == self.taken


@pytest.mark.parametrize("name", PROBLEMS)
def test_any_mix_of_operations(name):
    quick = settings(stateful_step_count=10, max_examples=settings().max_examples // 3)
    run_state_machine_as_test(seed(name)(lambda: Searching(name)), settings=quick)


def test_the_problems_have_none_one_and_several_solutions():
    counts = {name: min(len(expected(name)), 3) for name in PROBLEMS}
    assert counts == dict.fromkeys(PROBLEMS, 3) | {
        "unique 9x9": 1,
        "hard 9x9": 1,
        "9x9 with none": 0,
    }


@given(random_trees, st.integers(0, 5), st.integers(1, 9))
def test_the_reference_is_the_plain_recursion(model, depth, keys):
    assert list(reference.solutions(model)) == model.expected()
    assert list(reference.solutions(model.in_place())) == model.expected()
    keyed = Tree((), model.children, model.is_goal, key=lambda s: (sum(s) + len(s)) % keys)
    for tree in [keyed, keyed.limit_depth(depth), model.tree().shuffled(keys).map(len)]:
        assert list(reference.solutions(tree)) == list(dfs(tree)) == list(solutions(tree))


@pytest.mark.parametrize("workers", [[], ["--workers", "2"]])
def test_a_count_that_reached_its_limit_is_not_finished(tmp_path, capsys, workers):
    command = ["count", "." * 16, "--checkpoint", str(tmp_path / "c.json"), *workers]
    main([*command, "--limit", "10"]), main(command)
    assert capsys.readouterr().out.split() == ["10", "288"]


def test_a_saved_position_selects_its_own_branching(tmp_path, monkeypatch):
    from lazytree.sudoku._trees import _TREES

    def pruned():
        return Grid.parse("." * 16).tree("first").prune(lambda grid: grid[3][3] == 1)

    old, search, path = list(solutions(pruned())), solutions(pruned()), tmp_path / "c.json"
    take(30, search)
    text, shuffled = save(search), list(solutions(pruned().shuffled(1)))
    assert count_solutions(pruned(), 30, checkpoint=path) == 30
    monkeypatch.setitem(_TREES["first"], 99, _TREES["propagate"][1])
    assert list(solutions(pruned())) != old
    assert list(resume(pruned(), save(resume(pruned(), text)))) == old[30:]
    assert count_solutions(pruned(), checkpoint=path) == len(old)
    assert list(solutions(pruned().shuffled(1))) == shuffled
