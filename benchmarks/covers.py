"""Exact cover against xcover, once it has compiled itself. Times include making the problem."""

import runpy
from itertools import product
from pathlib import Path

from measure import need, package, race, row
from more_itertools import ilen

from lazytree import count_solutions, solutions
from lazytree.cover import ExactCover
from lazytree.sudoku import read

placements = runpy.run_path(str(Path(__file__).parent.parent / "examples/pentominoes.py"))[
    "placements"
]


def problems():
    """Each name, with its options and its secondary items."""
    queens = [[f"r{r}", f"c{c}", f"u{r + c}", f"d{r - c}"] for r, c in product(range(12), repeat=2)]
    yield "12 queens", queens, sorted({item for option in queens for item in option[2:]})
    yield "Langford 11", [[-n, i, i + n + 1] for n in range(1, 12) for i in range(21 - n)], []
    yield "pentominoes 4×15", placements(4, 15), []
    yield "pentominoes 6×10", placements(6, 10), []


def warm_xcover():
    covers = package("xcover").covers
    assert ilen(covers([["a"], ["b"]])) == 1
    return covers


def xcover(args):
    covers = warm_xcover()

    def times(options, secondary):
        return race(
            lambda: count_solutions(ExactCover(options, secondary=secondary)),
            lambda: ilen(solutions(ExactCover(options, secondary=secondary))),
            lambda: ilen(covers(options, secondary=secondary or None)),
            rounds=2 if len(options) > 1000 else 9,
        )

    for name, *problem in problems():
        counting, iterating, theirs = times(*problem)
        yield row(f"count {name}", counting, "xcover", theirs)
        yield row(f"iterate {name}", iterating, "xcover", theirs)


def sudoku_options(grid):
    """Only those that the clues allow, which spares xcover most of its set-up."""
    n = grid.box[0]
    return [
        [("cell", r, c), ("row", r, v), ("column", c, v), ("box", r // n, c // n, v)]
        for r, c in product(range(len(grid)), repeat=2)
        for v in grid.candidates(r, c) or [grid[r][c]]
    ]


def xcover_sudoku(args):
    covers, path = warm_xcover(), need(args.sixteens, "--sixteens")
    prepared = [*map(sudoku_options, read(path))]
    ours, theirs = race(
        lambda: sum(len(next(solutions(grid))) ** 2 for grid in read(path)),
        lambda: sum(len(next(covers(options))) for options in prepared),
    )
    yield row(f"read and solve {path.stem}", ours, "xcover, given the options", theirs)


BENCHMARKS = [xcover, xcover_sudoku]
