import errno
import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest
from helpers import SEVERAL, RandomTree, in_instalments, queens, queens_options, random_trees
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import ilen, take

from lazytree import OutOfBudget, Tree, bfs, count_solutions, dfs, estimate, resume, save, solutions
from lazytree._core.spec import spec_of
from lazytree.cover import ExactCover
from lazytree.csp import CSP, AllDifferent, Predicate
from lazytree.scale._spans import Span, run, split
from lazytree.sudoku import Grid
from lazytree.wfc import Wave

DATA = Path(__file__).parents[1] / "data"
posix = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


def cover(n):
    options, diagonals = queens_options(n)
    return ExactCover(options, secondary=diagonals)


def colourings():
    return Wave("rgb", lambda a, b, axis: a != b, (3, 3), seed=1)


def program():
    rows = ()
    for r in range(7):
        rows += ((yield [c for c in range(7) if c not in rows and rows[-1:] != (c - 1,)][: r + 1]),)
    return rows


RELEASED = {"tree": queens(8), "cover": cover(8), "grid": Grid.parse(SEVERAL), "wave": colourings()}
PROBLEMS = RELEASED | {
    "forest": queens(8).starting_from([(0,), (9, 9), (3, 0), (0, 4, 7, 5, 2, 6, 1, 3), (5,)]),
    "program": Tree.from_generator(program),
    "csp": CSP(
        dict.fromkeys("abcde", range(6)),
        [AllDifferent("abcde"), Predicate("abc", lambda a, b, c: a + b > c)],
    ),
}
problems = pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)


@pytest.fixture(autouse=True)
def no_process_is_left():
    yield
    assert not multiprocessing.active_children()


@pytest.mark.parametrize(
    "problem",
    [queens(8), cover(8), colourings(), PROBLEMS["forest"], RandomTree(4, True).in_place()],
)
def test_estimates_match_exact_counts(problem):
    search = dfs(problem)
    exact, guess = ilen(search), estimate(problem, probes=2000)
    assert abs(guess.solutions - exact) <= 4 * guess.solutions_error < exact
    assert abs(guess.nodes - search.stats.visited) <= 4 * guess.nodes_error < search.stats.visited


@given(random_trees, st.integers(0, 60), st.booleans())
def test_a_search_resumes_after_any_step(model, steps, in_place):
    tree = model.in_place() if in_place else model.tree()
    search = dfs(tree)
    before = [step.state for step in take(steps, search.steps()) if step.kind == "solution"]
    resumed = resume(tree, save(search))
    assert before + list(resumed) == model.expected() == before + list(search)
    assert resumed.stats[:2] == search.stats[:2]
    assert list(resume(tree, save(resumed))) == []


@problems
def test_models_resume(problem):
    search = solutions(problem)
    assert take(3, search) + list(resume(problem, save(search))) == list(solutions(problem))


@given(
    random_trees.map(RandomTree.tree)
    | random_trees.map(lambda model: model.tree().starting_from([(0,), (), (1, 1), (2,)]))
    | st.integers(1, 6).map(lambda n: cover(n).tree()),
    st.integers(1, 9),
)
def test_spans_hold_each_node_once_and_in_order(tree, nodes):
    pending, found, visited = [Span()], [], 0
    while pending:
        span = pending.pop(0)
        outcome = run(spec_of(tree), span, 10, None, nodes)
        found += [solution for _, solution in outcome.found]
        visited += outcome.nodes
        pending[:0] = [] if outcome.position is None else split(span, outcome.position, 3)
    serial = dfs(tree)
    assert (found, visited) == (list(serial), serial.stats.visited)


@problems
def test_workers_give_the_serial_results(problem):
    expected = list(solutions(problem))
    assert list(solutions(problem, workers=2)) == expected
    assert count_solutions(problem, workers=2) == len(expected)
    with ThreadPoolExecutor(3) as executor:
        assert count_solutions(problem, 5, executor=executor) == 5
        search = solutions(problem, executor=executor)
        assert in_instalments(search, search, 500) == expected


@pytest.mark.thorough
@posix
@pytest.mark.parametrize("blow", ["SIGKILL", "SIGINT"])
def test_a_count_survives_being_killed(tmp_path, blow):
    path = tmp_path / "count.json"
    code = f"""if True:
        import multiprocessing, time, helpers, lazytree
        def dawdle(rows):  # a worker never gets past the last branch, so the count cannot end
            if multiprocessing.parent_process():
                time.sleep(600 if rows == (7, 5) else 0.002 * (len(rows) > 3))
        slow = helpers.queens(8).prune(dawdle)
        lazytree.count_solutions(slow, checkpoint={str(path)!r}, workers=2)"""
    with subprocess.Popen(
        [sys.executable, "-c", code], cwd=DATA.parent, stderr=subprocess.PIPE
    ) as process:
        while not (path.exists() and json.loads(path.read_text())["nodes"]):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(getattr(signal, blow))
        process.communicate(timeout=30)  # the workers hold stderr open while they live
    assert json.loads(path.read_text())["pending"]
    assert count_solutions(queens(8), checkpoint=path) == 92


@pytest.mark.thorough
@problems
def test_a_count_in_many_sittings(tmp_path, problem):
    for sitting in count():
        try:
            total = count_solutions(
                problem, checkpoint=tmp_path / "c", max_nodes=150, workers=sitting % 3 or None
            )
            break
        except OutOfBudget:
            continue
    assert sitting > 0
    assert (
        total
        == count_solutions(problem)
        == count_solutions(problem, checkpoint=tmp_path / "c", max_nodes=0)
    )


@pytest.mark.parametrize("name", RELEASED)
def test_version_1_files_resume(tmp_path, name):
    """These files never change: every release must finish them."""
    problem, path = PROBLEMS[name], shutil.copy(DATA / f"v1-count-{name}.json", tmp_path)
    expected = list(solutions(problem))
    assert count_solutions(problem, checkpoint=path) == len(expected)
    assert list(resume(problem, (DATA / f"v1-search-{name}.json").read_text())) == expected[3:]


@pytest.mark.parametrize(
    ("problem", "damage", "cause"),
    [
        (queens(9), str, "another problem"),
        (queens(8).shuffled(1), str, "another problem"),
        (queens(8).limit_depth(50), str, "another problem"),
        (cover(8), str, "another problem"),
        (queens(8), lambda text: text[:50], "damaged"),
        (queens(8), lambda text: "", "damaged"),
        (queens(8), lambda text: "[]", "damaged"),
        (queens(8), lambda text: text.replace('"solutions": ', '"solutions": 1'), "damaged"),
        (queens(8), lambda text: text.replace('"version": 1', '"version": 3'), "version 3"),
    ],
)
def test_a_wrong_checkpoint_is_refused_and_left_alone(tmp_path, problem, damage, cause):
    path, text = tmp_path / "run.json", damage((DATA / "v1-count-tree.json").read_text())
    path.write_text(text)
    with pytest.raises(ValueError, match=rf"run\.json.*{cause}"):
        count_solutions(problem, checkpoint=path)
    assert path.read_text() == text


def test_a_full_disk_leaves_the_last_checkpoint(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = Path(shutil.copy(DATA / "v1-count-tree.json", tmp_path))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        count_solutions(queens(8), checkpoint=path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == (DATA / path.name).read_text()


def test_progress(capsys, monkeypatch):
    monkeypatch.setattr("lazytree._support.bar.DELAY", 0.1)
    monkeypatch.setattr("lazytree.scale._progress._PROBING", 1)
    tree = Tree(1, lambda n: time.sleep(0.001) or [2 * n, 2 * n + 1]).limit_depth(9)
    assert count_solutions(tree, progress=True) == 1023
    out, err = capsys.readouterr()
    first, last = err.splitlines()[0], err.splitlines()[-1]
    assert not out and "nodes/s" in first and " left" in first and "100%" not in first
    assert "100%  1,023 solutions" in last


def test_what_has_no_positions_is_refused(tmp_path):
    keyed = Tree(0, lambda n: [], key=int)
    for call in [
        lambda: estimate(keyed),
        lambda: save(dfs(keyed)),
        lambda: solutions(keyed, workers=2),
        lambda: count_solutions(keyed, checkpoint=tmp_path / "c"),
    ]:
        with pytest.raises(ValueError, match="key="):
            call()
    with pytest.raises(TypeError, match="dfs"):
        save(bfs(queens(4)))
    with pytest.raises(TypeError, match="workers"):
        solutions(queens(4), workers=2).steps()
