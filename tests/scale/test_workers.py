import json
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import (
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from itertools import count, islice
from pathlib import Path

import pytest
from helpers import HARD, HARD_SOLVED, SEVERAL, cli, queens
from more_itertools import take

from lazytree import OutOfBudget, Tree, count_solutions, solutions
from lazytree.scale._pool import Pool

posix = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
start_methods = pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())


@pytest.fixture(autouse=True)
def no_process_is_left():
    yield
    assert not multiprocessing.active_children()


def test_stopping_early_leaves_no_process():
    endless = Tree(0, lambda n: count(1), bool)
    search = solutions(endless, workers=2)
    assert take(10_000, search) == list(range(1, 10_001))
    assert search.stats.frontier < 200
    del search
    assert count_solutions(endless, 50_000, workers=2) == 50_000
    stuck = Tree(0, lambda n: time.sleep(600), bool)
    for budgeted in [
        lambda: count_solutions(stuck, workers=2, timeout=0.2),
        lambda: next(solutions(stuck, workers=2, timeout=0.2)),
        lambda: count_solutions(endless, workers=2, max_nodes=100),
    ]:
        with pytest.raises(OutOfBudget):
            budgeted()
        assert not multiprocessing.active_children()


def test_an_exception_arrives_in_order_with_its_traceback():
    def faulty_goal(n):
        return n and 1 / (3 - n)

    search = solutions(Tree(0, lambda n: count(1), faulty_goal), workers=2)
    assert take(2, search) == [1, 2]
    with pytest.raises(ZeroDivisionError) as caught:
        next(search)
    assert "faulty_goal" in caught.value.__notes__[0]


def dying_once(tree, flag):
    def is_last_straw(rows):
        if rows == (5, 2) and not flag.exists():
            flag.touch()
            os.kill(os.getpid(), signal.SIGKILL)

    return tree.prune(is_last_straw)


@posix
def test_a_killed_worker_fails_loudly(tmp_path):
    with pytest.raises(BrokenProcessPool):
        count_solutions(dying_once(queens(9), tmp_path / "died"), workers=2)


def test_a_span_that_the_executor_loses_is_run_again():
    class Lossy(ThreadPoolExecutor):
        calls = count()

        def submit(self, function, *args):
            return super().submit(function, *args if next(self.calls) else ())

    with Lossy(2) as executor:
        assert count_solutions(queens(8), executor=executor) == 92


def test_a_timeout_ends_a_worker_that_holds_the_gil():
    with pytest.raises(OutOfBudget):
        count_solutions(Tree(0, lambda n: [sum(range(10**13))], bool), workers=1, timeout=0.3)


def test_a_solution_that_cannot_travel_is_not_blamed_on_the_cluster():
    with pytest.raises(TypeError, match="pickle"):
        next(solutions(Tree(0, lambda n: [(x for x in "a")], bool), workers=1))


def test_windows_gets_at_most_61_processes(monkeypatch):
    with ThreadPoolExecutor(1) as executor:
        monkeypatch.setattr(sys, "platform", "win32")
        assert (Pool(100, None).width, Pool(100, executor).width) == (61, 100)


NOTEBOOK = """
import collections, functools, multiprocessing, sys, lazytree
multiprocessing.set_start_method(sys.argv[1])
Box = collections.namedtuple("Box", "n")

@functools.cache
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)

class Rule:
    @functools.cached_property
    def base(self):
        return fib(80) - fib(79) - fib(78) + 2

    @functools.lru_cache(maxsize=5)
    def children(self, box):
        return [Box(self.base * box.n), Box(self.base * box.n + 1)]

def tree():
    local = functools.cache(lambda box: Rule().children(box))
    return lazytree.Tree(Box(1), local).limit_depth(2)

print([box.n for box in lazytree.solutions(tree(), workers=2) if isinstance(box, Box)])
"""


@pytest.mark.thorough
@start_methods
def test_lambdas_classes_and_cached_functions_of_main(method):
    printed = subprocess.check_output([sys.executable, "-c", NOTEBOOK, method], text=True)
    assert printed == "[1, 2, 4, 5, 3, 6, 7]\n"


@pytest.mark.parametrize("method", sorted({*multiprocessing.get_all_start_methods()} - {"fork"}))
def test_a_script_without_a_guard_is_told_to_have_one(tmp_path, method):
    script = tmp_path / "script.py"
    script.write_text(NOTEBOOK.replace("sys.argv[1]", "sys.argv[1], force=True"))
    done = subprocess.run([sys.executable, script, method], capture_output=True, text=True)
    assert "BrokenProcessPool" in (last := done.stderr.splitlines()[-1]) and "__main__" in last


@pytest.mark.thorough
@posix
@start_methods
@pytest.mark.parametrize("blow", ["kill -9 of the parent", "Ctrl-C"])
def test_no_worker_outlives_a_script(tmp_path, method, blow):
    script = tmp_path / "script.py"
    script.write_text("""if True:
        import multiprocessing, sys, time, lazytree
        def stuck(n):
            print(flush=True)
            time.sleep(600)
        if __name__ == "__main__":
            multiprocessing.set_start_method(sys.argv[1])
            try:
                lazytree.count_solutions(lazytree.Tree(0, stuck, bool), workers=1)
            except KeyboardInterrupt:
                pass""")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen([sys.executable, script, method], **pipes) as process:
        assert process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT) if blow == "Ctrl-C" else process.kill()
        assert process.communicate(timeout=30) == (b"", b"")  # a worker holds both pipes open


def test_answers_too_long_to_hold_stream():
    command = [sys.executable, "-m", "lazytree", "solve", "--all", "--workers", "2"]
    puzzles = [HARD, "." * 81, "." * 81]
    with subprocess.Popen([*command, *puzzles], stdout=subprocess.PIPE, text=True) as process:
        printed = [line.strip() for line in islice(process.stdout, 15_000)]
        process.stdout.close()
    assert printed == [HARD_SOLVED, *map(str, take(14_999, solutions("." * 81)))]


def test_slow_items_after_quick_ones_come_back_a_few_at_a_time():
    def work(n):
        started.append(n)
        time.sleep(0.11 * (n >= 1000))
        return n

    started = []
    with ThreadPoolExecutor(2) as executor:
        assert take(1003, Pool(2, executor).map(work, count())) == list(range(1003))
    assert len(started) < 1030


def test_a_large_problem_is_not_sent_with_every_span():
    class Weighing(ProcessPoolExecutor):
        def submit(self, function, *args):
            sizes.append(sum(len(arg) for arg in args if isinstance(arg, bytes)))
            return super().submit(function, *args)

    sizes, ballast = [], bytes(10**6)
    tree = Tree(1, lambda n: time.sleep(0.002) or [2 * n, 2 * n + 1], is_valid=lambda _: ballast)
    with Weighing(2) as executor:
        assert count_solutions(tree.limit_depth(9), workers=2, executor=executor) == 1023
    assert 1 <= sum(size > 10**6 for size in sizes) < len(sizes) / 2


@pytest.mark.thorough
def test_256_workers_stay_busy_for_an_hour(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    from simulation import SHAPES, simulate

    cluster = simulate(256, SHAPES["a tree that forks nine to one"], 3600)
    assert cluster.busy > 0.9 and cluster.parcels < 3 * 256
    assert len({simulate(8, SHAPES["a ragged tree"], 10).now for _ in range(2)}) == 1


@pytest.mark.thorough
@pytest.mark.parametrize("fault", ["refuses", "cancels", "fails"])
def test_a_lost_executor_is_named_and_the_checkpoint_holds(tmp_path, fault):
    class Failing(ThreadPoolExecutor):
        calls = count()

        def submit(self, function, *args):
            if next(self.calls) < 2:
                return super().submit(function, *args)
            if fault == "refuses":
                raise LookupError("gone")
            future = Future()
            future.cancel() if fault == "cancels" else future.set_exception(LookupError("gone"))
            return future

    counting = partial(count_solutions, checkpoint=tmp_path / "run.json")
    slow = queens(8).prune(lambda rows: time.sleep(0.0002))
    with Failing(1) as executor, pytest.raises(BrokenExecutor, match="lost the cluster"):
        counting(slow, executor=executor)
    assert json.loads((tmp_path / "run.json").read_text())["nodes"]
    assert counting(queens(8)) == 92


def test_an_executor_that_falls_silent_is_noticed(monkeypatch):
    class Silent(Executor):
        def __init__(self):
            self.closes = time.monotonic() + 0.1

        def submit(self, function, *args):
            if time.monotonic() > self.closes:
                raise LookupError("closed")
            return Future()

    monkeypatch.setattr("lazytree.scale._pool._SILENCE", 0.05)
    with pytest.raises(BrokenExecutor, match="closed"):
        next(solutions(queens(4), executor=Silent()))
    with pytest.raises(BrokenExecutor, match="closed"):
        next(Pool(1, Silent()).map(abs, [1]))


@pytest.mark.thorough
@posix
def test_a_dask_cluster_that_loses_a_worker_and_then_its_scheduler(tmp_path):
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    impatient = "from lazytree import cli; cli._options._CONNECTING = 3; exit(cli.main())"
    path, command = tmp_path / "run.json", [sys.executable, "-c", impatient, "count", "." * 81]
    with LocalCluster(
        n_workers=2, threads_per_worker=1, dashboard_address=None, **local
    ) as cluster:
        with Client(cluster) as client:
            tree, executor = dying_once(queens(9), tmp_path / "died"), client.get_executor()
            assert count_solutions(tree, executor=executor) == 352
            assert (tmp_path / "died").exists()
            assert list(solutions(SEVERAL, executor=executor)) == list(solutions(SEVERAL))
        options = ["--scheduler", cluster.scheduler_address]
        assert cli("count", "." * 16, *options).stdout == "288\n"
        process = subprocess.Popen(
            [*command, *options, "--checkpoint", path], stderr=subprocess.PIPE, text=True
        )
        while not (path.exists() and json.loads(path.read_text())["solutions"]):
            assert process.poll() is None
            time.sleep(0.05)
    _, message = process.communicate(timeout=60)
    assert process.returncode == 2
    assert message.startswith("lazytree: lost the cluster") and message.count("\n") == 1
    counted = json.loads(path.read_text())["solutions"]
    assert count_solutions("." * 81, counted + 5, checkpoint=path) == counted + 5
