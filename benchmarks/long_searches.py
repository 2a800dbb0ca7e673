"""What workers gain, and what checkpoints, progress and spans cost."""

import io
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path
from time import process_time

from measure import package, race, remark, row, seconds
from trees import bitmask_queens

from lazytree import Tree, count_solutions
from lazytree.cover import ExactCover

HARD = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."


def lopsided(size):
    """A state is the leaves under it. At each fork, one side has nine tenths of them."""
    return Tree(size, lambda n: (n - 1 - n // 10, 1 + n // 10), lambda n: n == 1)


def half_the_queens(n):
    """Those with the first queen on the left; the others are their mirror images."""
    root, children, is_goal = bitmask_queens(n)
    return Tree(root, children, is_goal).starting_from(list(children(root))[: n // 2])


def half_the_queens_as_a_cover(n):
    squares = [(r, c) for r in range(n) for c in range(n if r else n // 2)]
    options = [[("row", r), ("column", c), ("/", r + c), ("\\", r - c)] for r, c in squares]
    return ExactCover(options, secondary={item for option in options for item in option[2:]})


def problems(long):
    """Long ones take ten seconds or more without workers, and the others about two."""
    n, blank = (14, "." * 22 + "9.." + HARD[25:]) if long else (13, "." * 20 + HARD[20:])
    yield f"half of {n} queens, a Python tree", half_the_queens(n)
    yield f"half of {n + 2} queens, an exact cover", half_the_queens_as_a_cover(n + 2)
    yield "a 9×9 with millions of solutions", blank
    yield "a tree that forks nine to one", lopsided(16_000_000 if long else 2_000_000)


def count_one(name, long):
    return count_solutions(dict(problems(long))[name])


def add_arguments(parser):
    parser.add_argument("--short", action="store_true", help="give two workers short counts")


def workers(args):
    """Two whole counts side by side show the most that this machine's second core can give."""

    def side_by_side(name):
        return max(pool.map(count_one, [name] * 2, [not args.short] * 2))

    with ProcessPoolExecutor(2) as pool:
        for name, problem in problems(not args.short):
            count = partial(count_solutions, problem, workers=2)
            two, both = race(count, partial(side_by_side, name), rounds=2)
            yield row(f"two workers, {name}", two, "half of two counts side by side", both / 2)
            yield remark("the same, as a share of that ceiling", f"{both / 2 / two:.2f}")


def watched(problem):
    with tempfile.TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
        return count_solutions(problem, checkpoint=Path(folder, "run.json"), progress=True)


def checkpoints(args):
    for name, problem in problems(long=False):
        ours, plain = race(partial(watched, problem), partial(count_solutions, problem), rounds=3)
        yield row(f"checkpoint and progress, {name}", ours, "neither", plain)


def span_cost(executor):
    """The processor time that this process spends on each span that it hands out."""
    submit, spans = executor.submit, []
    executor.submit = lambda *args: spans.append(None) or submit(*args)
    began = process_time()
    count_solutions(Tree(*bitmask_queens(13)), executor=executor, workers=2)
    return seconds((process_time() - began) / len(spans))


def spans(args):
    with ProcessPoolExecutor(2) as pool:
        yield remark("the coordinator's cost of a span, process pool", span_cost(pool))
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with package("distributed").Client(n_workers=2, **options) as client:
        cost = span_cost(client.get_executor())
    yield remark("the same, Dask client and scheduler together", cost)


BENCHMARKS = [workers, checkpoints, spans]
