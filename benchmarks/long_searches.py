"""What workers gain, and what checkpoints, progress and spans cost."""

import io
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path
from time import process_time

from covers import placements
from measure import package, race, remark, row, seconds
from trees import bitmask_queens

from lazytree import Tree, count_solutions
from lazytree.cover import ExactCover

HARD = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."


def lopsided(size):
    """A state is the leaves under it. At each fork, one side has nine tenths of them."""
    return Tree(size, lambda n: (n - 1 - n // 10, 1 + n // 10), lambda n: n == 1)


def problems():
    yield "13 queens", Tree(*bitmask_queens(13))
    yield "pentominoes 6×10", ExactCover(placements(6, 10))
    yield "a 9×9 with 7 million solutions", "." * 20 + HARD[20:]
    yield "a lopsided tree", lopsided(2_000_000)


def count_one(name):
    return count_solutions(dict(problems())[name])


def workers(args):
    """Two whole counts side by side show the most that this machine's second core can give."""

    def side_by_side(name):
        return max(pool.map(count_one, [name, name]))

    with ProcessPoolExecutor(2) as pool:
        for name, problem in problems():
            count = partial(count_solutions, problem)
            two, one, both = race(
                partial(count, workers=2), count, partial(side_by_side, name), rounds=9
            )
            yield row(f"two workers, {name}", two, "no workers", one)
            yield row("the same", two, "half of two counts side by side", both / 2)


def watched(problem):
    with tempfile.TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
        return count_solutions(problem, checkpoint=Path(folder, "run.json"), progress=True)


def checkpoints(args):
    for name, problem in problems():
        ours, plain = race(partial(watched, problem), partial(count_solutions, problem), rounds=9)
        yield row(f"checkpoint and progress, {name}", ours, "neither", plain)


def piece_cost(executor):
    """The processor time that this process spends on each span that it hands out."""
    submit, spans = executor.submit, []
    executor.submit = lambda *args: spans.append(None) or submit(*args)
    began = process_time()
    count_solutions(Tree(*bitmask_queens(13)), executor=executor, workers=2)
    return seconds((process_time() - began) / len(spans))


def spans(args):
    with ProcessPoolExecutor(2) as pool:
        yield remark("the coordinator's cost of a span, process pool", piece_cost(pool))
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with package("distributed").Client(n_workers=2, **options) as client:
        cost = piece_cost(client.get_executor())
    yield remark("the same, Dask client and scheduler together", cost)


BENCHMARKS = [workers, checkpoints, spans]
