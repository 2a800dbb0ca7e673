"""Sudoku against tdoku, Norvig's solver, qqwing and CP-SAT."""

import ctypes
import runpy
import shutil
import sys
import tempfile
from functools import partial
from itertools import chain, islice, product
from pathlib import Path
from random import Random

from measure import lines_printed, megabytes, need, package, race, remark, row, rows_under
from more_itertools import ilen

from lazytree import count_solutions, indexed, is_unique, solutions
from lazytree.sudoku import Grid, generate, read

LAZYTREE = sys.executable, "-m", "lazytree"
GUESSES = ctypes.c_size_t()


def add_arguments(parser):
    add = parser.add_argument
    add("--sets", nargs="+", type=Path, default=[], metavar="FILE", help="unique 9×9 puzzles")
    add("--many", type=Path, metavar="FILE", help="9×9 puzzles with several solutions each")
    add("--sixteens", type=Path, metavar="FILE", help="ordinary 16×16 puzzles")
    add("--large", nargs="+", type=Path, default=[], metavar="FILE", help="hard large puzzles")
    add("--tdoku", metavar="LIBRARY", help="tdoku, built for this processor")
    add("--tdoku-avx2", metavar="LIBRARY", help="tdoku, built for AVX2")
    add("--norvig", metavar="FILE", help="Norvig's sudoku.py")


def disguised(grid, random):
    """The same puzzle with its bands, stacks, lines and values shuffled, and perhaps transposed."""
    n = grid.box[0]

    def lines():
        return [n * b + i for b in random.sample(range(n), n) for i in random.sample(range(n), n)]

    names, across = [0, *random.sample(range(1, n * n + 1), n * n)], lines()
    rows = [[names[grid[r][c]] for c in across] for r in lines()]
    return Grid.parse(rows if random.random() < 0.5 else list(zip(*rows, strict=True)))


def nine_by_nines(args):
    """Each set as given and disguised, then new puzzles, so that no one file decides."""
    random = Random(1)
    for path in need(args.sets, "--sets"):
        grids = list(read(path))
        yield path.stem, [*map(str, grids)]
        yield (
            f"{path.stem}, disguised",
            [str(disguised(grid, random)) for grid in random.choices(grids, k=3000)],
        )
    yield "generated", [*map(str, islice(generate(seed=random.getrandbits(32)), 3000))]


def without_clues(grid, n, random):
    clues = [(r, c) for r, c in product(range(9), repeat=2) if grid[r][c]]
    for r, c in random.sample(clues, n):
        grid = grid.place(r, c, 0)
    return grid


def unfinished(args):
    """The set with several solutions, as given and disguised, then minimal puzzles less clues."""
    random, grids = Random(1), list(read(need(args.many, "--many")))
    yield args.many.stem, [*map(str, grids)]
    yield f"{args.many.stem}, disguised", [str(disguised(grid, random)) for grid in grids]
    minimal = list(islice(generate(seed=random.getrandbits(32)), 1000))
    for n in 1, 4, 12:
        yield f"generated, less {n}", [str(without_clues(grid, n, random)) for grid in minimal]


def each(name, texts, peer, ours, theirs, rounds=9):
    times = race(ours, theirs, rounds=rounds)
    return row(name, times[0] / len(texts), peer, times[1] / len(texts))


def load_tdoku(library):
    """Its solver, which takes (text, limit, 0, solution, guesses), and room for the last two."""
    solve = ctypes.CDLL(library).TdokuSolverDpllTriadSimd
    size, text = ctypes.c_size_t, ctypes.c_char_p
    solve.restype, solve.argtypes = size, [text, size, ctypes.c_uint32, text, ctypes.c_void_p]
    return solve, ctypes.create_string_buffer(82), ctypes.addressof(GUESSES)


def against_tdoku(library, label, sets, args):
    solve, solution, guesses = load_tdoku(library)

    def ours(texts):
        return [is_unique(text) for text in texts]

    def theirs(encoded):
        return [solve(text, 2, 0, solution, guesses) == 1 for text in encoded]

    for name, texts in sets(args):
        runners = partial(ours, texts), partial(theirs, [text.encode() for text in texts])
        yield each(f"`is_unique`{label}, {name}", texts, f"tdoku{label}", *runners)


def tdoku(args):
    return against_tdoku(need(args.tdoku, "--tdoku"), "", nine_by_nines, args)


def tdoku_avx2(args):
    benchmark = partial(
        against_tdoku, need(args.tdoku_avx2, "--tdoku-avx2"), " on AVX2", nine_by_nines
    )
    return rows_under({"LAZYTREE_ISA": "avx2"}, benchmark, args)


def many_solutions(args):
    yield from against_tdoku(need(args.tdoku, "--tdoku"), "", unfinished, args)
    solve, solution, guesses = load_tdoku(args.tdoku)

    def ours(texts):
        return [next(solutions(text)) is not None for text in texts]

    def theirs(encoded):
        return [solve(text, 1, 0, solution, guesses) == 1 for text in encoded]

    for name, texts in unfinished(args):
        runners = partial(ours, texts), partial(theirs, [text.encode() for text in texts])
        yield each(f"`next(solutions)`, {name}", texts, "tdoku, limit 1", *runners)


def with_half_a_million(grids):
    return next(grid for grid in grids if 400_000 < count_solutions(grid, 600_000) < 600_000)


def all_solutions(args):
    """Grids with about 500,000 solutions. A disguised grid has as many, in another tree."""
    solve, solution, guesses = load_tdoku(need(args.tdoku, "--tdoku"))
    random = Random(1)
    scattered = (without_clues(grid, 4, random) for grid in generate(seed=1))
    full = (str(next(solutions(grid))) for grid in generate(seed=1))
    grids = {
        "scattered clues": with_half_a_million(scattered),
        "four full rows": with_half_a_million(Grid.parse(f"{t[:36]:.<81}") for t in full),
    }
    grids |= {f"{name}, disguised": disguised(grid, random) for name, grid in grids.items()}
    for name, grid in grids.items():
        text, n = str(grid), count_solutions(grid)
        iterating, counting, theirs = race(
            lambda text=text: ilen(solutions(text)),
            partial(count_solutions, text),
            partial(solve, text.encode(), 10**9, 0, solution, guesses),
            rounds=3,
        )
        yield row(f"each of {n:,} solutions, {name}", iterating / n, "tdoku's count", theirs / n)
        yield row("counting them", counting / n, "tdoku's count", theirs / n)


def far_solution(args):
    sparse = without_clues(next(generate(seed=1)), 8, Random(1))
    for name, text in [("the empty grid", "." * 81), ("scattered clues", str(sparse))]:
        ours, theirs = race(
            lambda text=text: indexed(text)[3_000_000],
            partial(count_solutions, text, 3_000_000),
            rounds=3,
            agree=False,
        )
        yield row(f"`indexed(text)[3_000_000]`, {name}", ours, "`count_solutions`", theirs)


def first_solution(args):
    def solve(texts):
        return all(next(solutions(text)) is not None for text in texts)

    def prove(texts):
        return all(is_unique(text) for text in texts)

    for name, texts in nine_by_nines(args):
        if "," not in name:
            runners = partial(solve, texts), partial(prove, texts)
            yield each(f"`next(solutions)`, {name}", texts, "`is_unique`", *runners, rounds=25)


def against_norvig(args):
    peer = runpy.run_path(args.norvig)

    def ours(texts):
        return [str(next(solutions(text))) for text in texts]

    def theirs(texts):
        return ["".join(map(peer["solve"](text).get, peer["squares"])) for text in texts]

    for path in need(args.sets, "--sets"):
        texts = [*map(str, read(path))]
        texts = Random(1).sample(texts, min(len(texts), 400))
        runners = partial(ours, texts), partial(theirs, texts)
        yield each(f"without C, {path.stem}", texts, "Norvig", *runners, rounds=2)


def norvig(args):
    need(args.norvig, "--norvig")
    return rows_under({"LAZYTREE_PURE": "1"}, against_norvig, args)


def resident_bytes(*command):
    """The peak memory of a command. A small parent keeps its own pages out of the figure."""
    code = """if True:
        import resource, subprocess, sys
        subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
        print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
    unit = 1 if sys.platform == "darwin" else 1024
    return int(*lines_printed(sys.executable, "-c", code, *command)) * unit


def qqwing(args):
    peer = need(shutil.which("qqwing"), "qqwing"), "--one-line"
    ours, theirs = race(
        lambda: len(lines_printed(*LAZYTREE, "generate", "-n", "1000")),
        lambda: len(lines_printed(*peer, "--generate", "1000")),
        rounds=3,
    )
    yield row("`lazytree generate -n 1000`", ours, "qqwing", theirs)
    path = max(need(args.sets, "--sets"), key=lambda path: path.stat().st_size)
    ours, theirs = race(
        lambda: lines_printed(*LAZYTREE, "solve", path),
        lambda: lines_printed(*peer, "--solve", stdin=path),
        rounds=3,
    )
    yield row(f"`lazytree solve {path.name}`", ours, "qqwing", theirs)
    with tempfile.TemporaryDirectory() as folder:
        longer = Path(folder, "longer.txt")
        longer.write_text((path.read_text().strip() + "\n") * 10)
        many, one = (resident_bytes(*LAZYTREE, "solve", file) for file in (longer, path))
    yield row("its memory, on ten copies", many, "one copy", one, megabytes)


def by_cp_sat(grid):
    cp_model = package("ortools.sat.python.cp_model")
    model, side, n = cp_model.CpModel(), len(grid), grid.box[0]
    cells = [[model.new_int_var(v or 1, v or side, "") for v in line] for line in grid]
    boxes = [
        [cell for line in cells[r : r + n] for cell in line[c : c + n]]
        for r, c in product(range(0, side, n), repeat=2)
    ]
    for unit in chain(cells, zip(*cells, strict=True), boxes):
        model.add_all_different(unit)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.solve(model)
    return Grid.parse([[*map(solver.value, line)] for line in cells])


def solves(solve, grids):
    """These puzzles may have several solutions, so check each answer."""
    for grid in grids:
        answer = solve(grid)
        kept = all(v in (0, w) for v, w in zip(chain(*grid), chain(*answer), strict=True))
        assert kept and answer.is_valid() and not answer.empty_cells()


def cp_sat(args):
    package("ortools")
    random, ours = Random(1), lambda grid: next(solutions(grid))
    files = {path.stem: list(read(path)) for path in need(args.large, "--large")}
    for label, copies in [("", 0), (", 5 disguises", 5)]:
        times = []
        for name, grids in files.items():
            grids = [disguised(grid, random) for grid in grids * copies] or grids
            runners = (partial(solves, solve, grids) for solve in (ours, by_cp_sat))
            times.append(race(*runners, rounds=1))
            yield row(name + label, times[-1][0], "CP-SAT", times[-1][1])
        totals = [*map(sum, zip(*times, strict=True))]
        yield row(f"all large grids{label}", totals[0], "CP-SAT", totals[1])


def large_generation(args):
    for n in 4, 5:
        (time,) = race(partial(next, generate((n, n), seed=1)), rounds=1)
        yield remark(f"generate one {n * n}×{n * n}", f"{time:.2f} s")


BENCHMARKS = [
    tdoku,
    tdoku_avx2,
    many_solutions,
    all_solutions,
    far_solution,
    first_solution,
    norvig,
    qqwing,
    cp_sat,
    large_generation,
]
