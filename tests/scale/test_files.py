"""Checkpoints and saved searches: witnesses, and one count to a file."""

import errno
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from helpers import queens
from more_itertools import take

from lazytree import OutOfBudget, Tree, count_solutions, resume, save, solutions
from lazytree._core.spec import spec_of
from lazytree._core.walk import PAUSED, SOLUTION, Event
from lazytree.scale._spans import Span, run

DATA = Path(__file__).parents[1] / "data"
WEIGHTS = list(range(3, 20))

pytestmark = pytest.mark.usefixtures("witness_clock")


@pytest.fixture(autouse=True)
def waited(monkeypatch):
    """The seconds that a check of witnesses has slept, which here take no time."""
    seconds = []
    monkeypatch.setattr("lazytree.scale._witnesses.sleep", seconds.append)
    return seconds


def subsets(weights=WEIGHTS, total=60):
    def children(state):
        index, so_far = state
        if index < len(weights) and so_far <= total:
            yield from ((index + 1, so_far), (index + 1, so_far + weights[index]))

    return Tree((0, 0), children, lambda state: state == (len(weights), total))


@pytest.mark.parametrize("max_nodes", [50_000, None])
def test_a_changed_tree_is_refused(tmp_path, max_nodes):
    path, search = tmp_path / "run.json", solutions(subsets())
    with suppress(OutOfBudget):
        count_solutions(subsets(), checkpoint=path, max_nodes=max_nodes)
    take(700, search)
    before, text = path.read_text(), save(search)
    edits = [[3, 41, *WEIGHTS[2:]], [*WEIGHTS[:-1], 20], [*WEIGHTS, 1], [50, *WEIGHTS[1:]]]
    for tree in [subsets(total=61), *map(subsets, edits)]:
        with pytest.raises(ValueError, match="tree has changed"):
            count_solutions(tree, checkpoint=path)
        with pytest.raises(ValueError, match="tree has changed"):
            resume(tree, text)
    assert path.read_text() == before
    assert count_solutions(subsets(), checkpoint=path) == count_solutions(subsets())
    assert len(list(resume(subsets(), text))) == count_solutions(subsets()) - 700


def needles(*goals):
    return Tree(1, lambda n: [2 * n, 2 * n + 1] * (n < 2**15), lambda n: n in goals)


@pytest.mark.thorough
@pytest.mark.parametrize("workers", [None, 2])
def test_rare_solutions_of_earlier_sittings_are_witnessed(tmp_path, workers):
    goals, path = [40_000, 50_001, 60_002], tmp_path / "run.json"
    with pytest.raises(OutOfBudget):
        count_solutions(needles(*goals), checkpoint=path, max_nodes=20_000)
    assert count_solutions(needles(*goals), checkpoint=path, workers=workers) == 3
    for lost in goals:
        with pytest.raises(ValueError, match="tree has changed"):
            count_solutions(needles(*{*goals} - {lost}), checkpoint=path)


def test_a_small_count_is_witnessed_whole(tmp_path):
    assert count_solutions(needles().limit_depth(11), checkpoint=tmp_path / "c") == 0
    with pytest.raises(ValueError, match="tree has changed"):
        count_solutions(needles(3777).limit_depth(11), checkpoint=tmp_path / "c")


@pytest.mark.parametrize("stalls_at", [[140], [200], [130, 131, 132], range(5, 160, 20)])
def test_a_stalled_process_makes_as_many_witnesses(witness_clock, stalls_at):
    """A stall may be a garbage collection, or the turn of another process."""
    calls = count(1)

    def stall(state):
        witness_clock.seconds += 30 * (next(calls) in stalls_at)

    text = save(solutions(needles(200).limit_depth(7).prune(stall)))
    assert text == save(solutions(needles(200).limit_depth(7)))
    with pytest.raises(ValueError, match="tree has changed"):
        resume(needles(201).limit_depth(7), text)


def test_a_slow_tree_gets_few_witnesses(witness_clock):
    def take_a_second(state):
        witness_clock.seconds += 1

    search = solutions(needles(200).limit_depth(7).prune(take_a_second))
    next(search)
    before = witness_clock.seconds
    save(search)
    assert witness_clock.seconds - before < 40 < search.stats.visited


def test_a_version_1_count_gains_witnesses(tmp_path):
    path = shutil.copy(DATA / "v1-count-tree.json", tmp_path)
    assert count_solutions(queens(8), checkpoint=path) == 92
    with pytest.raises(ValueError, match="tree has changed"):
        count_solutions(queens(8).prune(lambda rows: rows == (7, 3, 0)), checkpoint=path)


def test_version_2_files_resume(tmp_path):
    """These files never change: every release must finish them."""
    path = shutil.copy(DATA / "v2-count-tree.json", tmp_path)
    assert count_solutions(queens(8), checkpoint=path) == 92
    text = (DATA / "v2-search-tree.json").read_text()
    assert list(resume(queens(8), text)) == list(solutions(queens(8)))[30:]


UNSTEADY = """
import dataclasses, enum, itertools, sys, time, numpy, lazytree

NAMES, serial, memo = {"ann", "bo", "cy", "di", "ed"}, itertools.count(), {}
Colour = enum.Enum("Colour", "red")

@dataclasses.dataclass
class Box:
    what: object

class Slotted:
    __slots__ = "what", "unset"
    def __init__(self, what):
        self.what = what

EXTRAS = {
    "sets": lambda left: (left, list(left), "".join(left), dict.fromkeys(left), Box({*left})),
    "hashes": lambda left: (hash(left), f"{hash(left)}", sum(0.1 * ord(x[0]) for x in left)),
    "addresses": lambda left: (x := object(), id(x), repr(x), lambda: 0, Slotted(x), Colour.red),
    "arrays": lambda left: numpy.array([len(x) for x in left]),
    "counters": lambda left: Box(next(serial)),
    "clocks": lambda left: time.perf_counter_ns() % 10**9,
    "caches": lambda left: memo.setdefault(len(memo) % 9000, 0) or Box(memo),
}
for name, extra in EXTRAS.items():
    def children(state):
        return [(state[0] - {x}, extra(state[0] - {x})) for x in sorted(state[0])]
    tree = lazytree.Tree((frozenset(NAMES), None), children, lambda state: not state[0])
    assert lazytree.count_solutions(tree, int(sys.argv[1]), checkpoint=name) == int(sys.argv[1])
"""


@pytest.mark.thorough
def test_an_unchanged_model_is_accepted_by_another_process(tmp_path):
    for seed, limit in [("1", "60"), ("2", "120")]:
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run(
            [sys.executable, "-c", UNSTEADY, limit], cwd=tmp_path, env=environment, check=True
        )


@pytest.mark.parametrize(
    "reading",
    [float, int, lambda now: time.ctime(now), lambda now: [int(now * 1000)]],
    ids=["float", "seconds", "text", "milliseconds"],
)
def test_states_may_hold_a_clock_reading(tmp_path, waited, reading):
    def tree(width):
        def children(state):
            return [((*state[0], n), reading(5000.5 + sum(waited))) for n in range(width)]

        return Tree(((), None), children, lambda state: len(state[0]) == 4)

    search, path = solutions(tree(3)), tmp_path / "run.json"
    take(30, search)
    text = save(search)
    assert count_solutions(tree(3), 30, checkpoint=path) == 30
    waited.append(77)
    assert len(list(resume(tree(3), text))) == 81 - 30
    assert count_solutions(tree(3), checkpoint=path) == 81
    with pytest.raises(ValueError, match="tree has changed"):
        resume(tree(4), text)


def test_an_edit_shows_in_the_attributes_of_a_state():
    class State:
        def __init__(self, taken):
            self.taken = taken

    def tree(step):
        return Tree(State([]), lambda state: [State([*state.taken, step])])

    text = save(solutions(tree(1)))
    resume(tree(1), text)
    with pytest.raises(ValueError, match="tree has changed"):
        resume(tree(2), text)


def test_a_count_goes_on_once_its_bug_is_fixed(tmp_path):
    buggy = queens(8).prune(lambda rows: rows == (0, 4) and 1 / 0)
    with pytest.raises(ZeroDivisionError):
        count_solutions(buggy, checkpoint=tmp_path / "c")
    assert count_solutions(queens(8), checkpoint=tmp_path / "c") == 92


@pytest.fixture
def open_elsewhere(monkeypatch):
    """As on Windows, an existing file cannot be replaced while `refusals` has items left."""
    refusals, replace_file = [], os.replace

    def refusing(source, target):
        if refusals and os.path.exists(target):
            refusals.pop()
            raise PermissionError(errno.EACCES, "Access is denied")
        replace_file(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    return refusals


def test_the_last_write_waits_for_a_reader(tmp_path, open_elsewhere):
    open_elsewhere.extend(range(3))
    assert count_solutions(queens(6), checkpoint=tmp_path / "c") == 4
    assert json.loads((tmp_path / "c").read_text())["pending"] == []


def test_a_count_goes_on_while_a_reader_stays(tmp_path, monkeypatch, open_elsewhere):
    for name in "_EVERY", "_UNWRITTEN", "_WAIT_FOR_READER":
        monkeypatch.setattr(f"lazytree.scale._checkpoint.{name}", 0)
    monkeypatch.setattr("lazytree.scale._count._SLICE", 0.001)
    open_elsewhere.extend(range(2))
    with pytest.warns(UserWarning, match="another program"):
        assert count_solutions(queens(7), checkpoint=tmp_path / "c") == 40
    open_elsewhere.extend(range(1000))
    with pytest.raises(PermissionError, match="cannot write checkpoint"):
        count_solutions(queens(4), checkpoint=tmp_path / "d")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c", "d"]


def test_a_second_count_on_one_file_is_refused(tmp_path):
    path, second = tmp_path / "run.json", []

    def start_another(rows):
        if not second:
            with pytest.raises(ValueError, match="in use"):
                count_solutions(queens(6), checkpoint=os.path.join(tmp_path, ".", "run.json"))
            command = ["-m", "lazytree", "count", "." * 16, "--checkpoint", path]
            second.append(subprocess.run([sys.executable, *command], capture_output=True))

    assert count_solutions(queens(6).prune(start_another), checkpoint=path) == 4
    assert second[0].returncode == 2 and b"in use" in second[0].stderr
    assert count_solutions(queens(6), checkpoint=path) == 4


def test_a_users_own_files_are_left_alone(tmp_path):
    own = [tmp_path / "run.json.tmp", tmp_path / "run.json.lock"]
    for path in own:
        path.write_text("mine")
    assert count_solutions(queens(6), checkpoint=tmp_path / "run.json") == 4
    assert [path.read_text() for path in own] == ["mine", "mine"]
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize("options", [{"checkpoint": "c"}, {"workers": 2}, {"progress": True}])
def test_a_count_that_runs_out_says_how_far_it_got(tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(OutOfBudget) as caught:
        count_solutions(queens(9), max_nodes=2000, **options)
    stats = caught.value.stats
    assert 2000 <= stats.visited < 8394 and 0 < stats.solutions < 352
    assert stats.max_depth == 9 and stats.seconds > 0
    if "checkpoint" in options:
        stored = json.loads(Path("c").read_text())
        assert stats[:2] == (stored["nodes"], stored["solutions"])


def test_resume_asks_for_the_text_of_a_file():
    with pytest.raises(ValueError, match="not a file's name"):
        resume(queens(8), str(DATA / "v2-search-tree.json"))


def test_a_run_outlasts_a_node_that_is_longer_than_its_slice():
    class Slow:
        def __init__(self, meter, start, stop):
            self.meter = meter

        def run(self):
            for _ in range(5):
                yield PAUSED
                time.sleep(0.01)
            yield Event(SOLUTION, ())

        def position(self):
            return None if self.meter.solutions else ()

    tree = replace(spec_of(queens(1)), native=Slow)
    assert run(tree, Span(), 0.001, 9, None).solutions == 1
    assert run(tree, Span(), 0.001, 9, None, deadline=0).position == ()
