"""A state machine that mixes all that can be done to a depth-first search."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from pathlib import Path

from hypothesis import seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from lazytree import OutOfBudget, count_solutions, dfs, reference, resume, save, solutions


class Searching(RuleBasedStateMachine):
    def __init__(self, problem, expected):
        super().__init__()
        self.problem, self.expected = problem, expected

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


def check_any_mix(problem, salt):
    """Hold every engine of a problem with a few solutions to `reference`."""
    expected = list(reference.solutions(problem))
    quick = settings(stateful_step_count=10, max_examples=settings().max_examples // 3)
    run_state_machine_as_test(seed(salt)(lambda: Searching(problem, expected)), settings=quick)
