"""The engines in C against the Python tree, which is their definition."""

import runpy
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path
from random import Random

import pytest
from helpers import HARD, in_instalments, queens_options, random_rows
from hypothesis import given, settings
from hypothesis import strategies as st
from more_itertools import ilen, take

from lazytree import OutOfBudget, count_solutions, dfs, is_unique, resume, save, solutions
from lazytree._core.cursors import PythonCursor, cursor_at
from lazytree._core.meter import Meter
from lazytree._core.spec import spec_of
from lazytree._native import cover, sudoku9
from lazytree.cover import Colored, ExactCover
from lazytree.search import Search
from lazytree.strategies._depth_first import search_at
from lazytree.sudoku import Grid, generate

pytestmark = pytest.mark.skipif(not (cover and sudoku9), reason="needs the engines in C")


@pytest.fixture(params=["baseline", "avx2", "avx512"])
def instruction_set(request):
    before = sudoku9.in_use()
    try:
        sudoku9.use(request.param)
    except ValueError:
        pytest.skip("this processor cannot run it")
    yield
    sudoku9.use(before)


def nine_by_nines():
    random = Random(1)
    for grid in [Grid.parse(HARD), *islice(generate(seed=1), 120)]:
        clues = [(r, c) for r in range(9) for c in range(9) if grid[r][c]]
        r, c = random.choice(grid.empty_cells())
        yield grid
        yield grid.place(*random.choice(clues), 0)
        yield grid.place(r, c, random.choice(grid.candidates(r, c)))
        yield grid.place(r, c, random.randint(1, 9))
    for _ in range(200):
        grid = Grid.parse(random_rows(random, (3, 3), random.random() ** 0.5))
        yield grid
        yield grid.place(random.randrange(9), random.randrange(9), random.randint(1, 9))


@pytest.fixture(scope="module")
def answered():
    answers = [(grid, take(40, dfs(grid.tree()))) for grid in nine_by_nines()]
    assert {0, 1, 2, 40} <= {len(expected) for _, expected in answers}
    return answers


@pytest.mark.usefixtures("instruction_set")
def test_nine_by_nine(answered):
    for grid, expected in answered:
        assert take(40, solutions(str(grid))) == expected
        assert count_solutions(grid, 40) == len(expected)
        assert is_unique(str(grid)) == (len(expected) == 1)


@pytest.mark.usefixtures("instruction_set")
def test_a_long_count_in_slices():
    grid = Grid.parse("." * 12 + HARD[12:].replace("0", "."))
    assert count_solutions(grid) == count_solutions(grid.tree()) > 10_000


@pytest.mark.usefixtures("instruction_set")
@pytest.mark.parametrize("row", ["111111111", "121212121", "123456781"])
def test_a_full_grid_that_lacks_a_digit_is_no_solution(row):
    for text in [row * 9, "".join(row[i:] + row[:i] for i in [0, 3, 6, 1, 4, 7, 2, 5, 8])]:
        assert (is_unique(text), count_solutions(text), list(solutions(text))) == (False, 0, [])


def in_c_and_python(grid, start=(), stop=None):
    spec = spec_of(grid)
    for cursor_of in [cursor_at, PythonCursor]:
        cursor = cursor_of(spec, meter := Meter(), start, stop)
        yield Search(spec, meter, cursor.run(), cursor=cursor)


@pytest.mark.usefixtures("instruction_set")
def test_nine_by_nine_walks_the_same_nodes_over_any_span():
    random = Random(2)
    for grid in [Grid.parse("." * 81), *random.sample(list(nine_by_nines()), 150)]:
        start = tuple(random.choices([0, 1, 2, 10**9], [30, 9, 1, 1], k=random.randrange(12)))
        level = random.randrange(len(start) + 1)
        stop = (*start[:level], start[level] + random.randint(1, 2)) if start[level:] else None
        for span in [(), (start, stop)]:
            native, tree = in_c_and_python(grid, *span)
            for _ in range(5):
                assert next(native, None) == next(tree, None)
                assert native.stats[:3] == tree.stats[:3]
            assert take(2, native.paths()) == take(2, tree.paths())


@pytest.mark.usefixtures("instruction_set")
@pytest.mark.parametrize("fuel", [50, 400, 5000, 10**6])
def test_a_count_knows_its_position_at_every_pause(fuel):
    spec = spec_of(Grid.parse("0" * 12 + HARD[12:]))
    listed = [*search_at(spec, Meter()), None]
    for limit in [1, 65, 66, *range(999, len(listed), 4999), len(listed) - 1, len(listed)]:
        cursor = cursor_at(spec, meter := Meter())
        meter.refuel(fuel)
        for _ in chain(cursor.count(limit), ["the end"]):
            assert meter.fuel >= 0
            assert (
                next(search_at(spec, Meter(), cursor.position()), None) == listed[meter.solutions]
            )
            meter.refuel(fuel)
        assert meter.solutions == min(limit, len(listed) - 1)


def test_a_count_keeps_to_its_span():
    grid = Grid.parse("0" * 12 + HARD[12:])
    search = solutions(grid.tree())
    take(7000, search)
    cut = search._cursor.position()
    counts = []
    for span in [((), None), (cut, None), (cut, (*cut[:3], cut[3] + 1))]:
        meter = Meter()
        meter.finish(cursor_at(spec_of(grid), meter, *span).count(10**9))
        assert meter.solutions == ilen(next(in_c_and_python(grid, *span)))
        counts.append(meter.solutions)
    assert counts[0] - 7000 == counts[1] > counts[2] > 0


def test_a_solution_made_in_c_is_a_whole_grid():
    for puzzle in [HARD, "." * 81, Grid.parse("A" + "." * 80, symbols="ABCDEFGHI")]:
        grid = puzzle if isinstance(puzzle, Grid) else Grid.parse(puzzle)
        ours, theirs = next(solutions(puzzle)), next(dfs(grid))
        assert type(ours) is Grid and str(ours) == str(theirs)
        assert all(getattr(ours, slot) == getattr(theirs, slot) for slot in Grid.__slots__)


def test_threads_share_nothing(answered):
    """Only a free-threaded Python runs these at the same time."""

    def answers(_):
        texts = [str(grid) for grid, _ in answered] * 3
        return [
            (is_unique(text), count_solutions(text, 2), take(2, solutions(text))) for text in texts
        ]

    expected = [(len(each) == 1, len(each[:2]), each[:2]) for _, each in answered] * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(answers, range(4))) == [expected] * 4


def test_a_cursor_refuses_a_second_thread():
    cursor = cursor_at(spec_of(Grid.parse("." * 81)), meter := Meter())
    with ThreadPoolExecutor(1) as pool, pytest.raises(ValueError, match="already running"):
        counting = pool.submit(meter.finish, cursor.count(10**6))
        while not counting.done():
            cursor.position()
        counting.result()  # either thread may be the second


def test_spans_of_a_nine_by_nine(tmp_path):
    grid, path = Grid.parse("0" * 12 + HARD[12:]), tmp_path / "count.json"
    total = count_solutions(grid.tree())
    for limit in range(1000, total, 3000):
        assert count_solutions(grid, limit, checkpoint=path) == limit
    assert count_solutions(grid, checkpoint=path) == count_solutions(grid, workers=2) == total


def test_budgets_and_cursors_on_nine_by_nine(answered):
    for grid, expected in answered[:40]:
        search = solutions(grid)
        if len(expected) < 40:
            assert in_instalments(search, search, 3) == expected
        assert take(3, solutions(grid).paths()) == take(3, dfs(grid).paths())
    search = solutions(HARD)
    assert in_instalments(search, search, 3) == answered[0][1]
    assert search.stats.visited > 3


def test_an_unbudgeted_nine_by_nine_ends_up_where_a_budgeted_one_does(answered):
    for grid, expected in answered[:40]:
        quick, budgeted = solutions(grid), solutions(grid, timeout=60)
        assert take(1, quick) == take(1, budgeted) == expected[:1]
        assert save(quick) == save(budgeted) and quick.stats[:4] == budgeted.stats[:4]
        assert [path.states[-1] for path in take(2, quick.paths())] == expected[1:3]
    search = solutions(HARD)
    search.close()
    with pytest.raises(RuntimeError, match="closed"):
        next(search)


def assert_same_walk(problem, most=30):
    native, tree = solutions(problem.tree(), max_nodes=400), dfs(problem, max_nodes=400)
    for _ in range(most):
        try:
            expected = next(tree, None)
        except OutOfBudget:
            with pytest.raises(OutOfBudget):
                next(native)
            break
        assert next(native, None) == expected
        assert native.stats[:3] == tree.stats[:3]
    rest = [resume(problem, save(tree), max_nodes=50), resume(problem, save(native), max_nodes=50)]
    for search in [native, tree]:
        search.set_budget(max_nodes=50)
    visits = [
        (s for s in search.steps() if s.kind != "backtrack") for search in [native, tree, *rest]
    ]
    first, *others = (take(5, steps) for steps in visits)
    assert others == [first] * 3


@given(st.integers(0, 10**6), st.sampled_from([4, 12, 50, 100, 200, 300]))
def test_exact_cover_of_every_width(seed, items):
    random = Random(seed)
    options = []
    for _ in range(random.randint(1, 6)):  # each round hides a solution, or nearly
        order = random.sample(range(items), items)
        while order:
            size = random.randint(1, max(2, items // 8))
            extras = random.sample("abcdefgh", random.choice([0, 0, 1, 2]))
            tinted = [
                Colored(x, random.randrange(2)) if random.random() < 0.8 else x for x in extras
            ]
            options.append(order[:size] + tinted)
            del order[:size]
    assert_same_walk(ExactCover(random.sample(options, len(options)), secondary="abcdefgh"))


@pytest.mark.thorough
@settings(max_examples=25)
@given(
    st.integers(0, 10**6), st.sampled_from([(2, 2), (2, 3), (3, 3), (3, 4), (4, 4)]), st.booleans()
)
def test_sudoku_of_every_kind(seed, box, killer):
    random = Random(seed)
    side, full = box[0] * box[1], random_rows(Random(seed), box, 1)
    rows = [[value * (random.random() < 0.02 * side + 0.1) for value in row] for row in full]
    pairs = [[(r, c), (r, c + 1)] for r in range(side) for c in range(0, side - 1, 3)]
    cages = [(sum(full[r][c] for r, c in cells), cells) for cells in pairs] if killer else None
    if seed % 4 == 0:
        rows[0][0] = 1
    assert_same_walk(Grid.parse(rows, cages=cages), most=4)


@pytest.mark.thorough
def test_published_counts():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/pentominoes.py"))
    for rows, columns, tilings in [(3, 20, 8), (4, 15, 1472), (6, 10, 9356)]:
        assert count_solutions(ExactCover(example["placements"](rows, columns))) == tilings
    assert count_solutions(queens_cover(12)) == 14_200
    langford = [[-n, i, i + n + 1] for n in range(1, 12) for i in range(21 - n)]
    assert count_solutions(ExactCover(langford)) == 35_584


def queens_cover(n):
    options, diagonals = queens_options(n)
    return ExactCover(options, secondary=diagonals)


endless = pytest.mark.parametrize("problem", ["." * 81, queens_cover(30)], ids=["sudoku", "cover"])


@endless
def test_timeouts_reach_c(problem):
    with pytest.raises(OutOfBudget):
        count_solutions(problem, timeout=0.05)


@endless
def test_ctrl_c_reaches_c(problem):
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        count_solutions(problem, timeout=30)
