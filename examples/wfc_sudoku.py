"""Sudoku by wave function collapse: take the cell of least entropy, and try its values by chance.

python examples/wfc_sudoku.py [PUZZLE [SEEDS]]
"""

import sys
from statistics import mean, pstdev

from lazytree import dfs
from lazytree.sudoku import Grid

HARDEST = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"


def collapse(grid, seed):
    search = dfs(grid.tree(branching="fewest").shuffled(seed))
    next(search, None)
    return search.stats


if __name__ == "__main__":
    grid = Grid.parse(sys.argv[1] if sys.argv[1:] else HARDEST)
    runs = [collapse(grid, seed) for seed in range(int(sys.argv[2]) if sys.argv[2:] else 100)]
    print(f"{len(runs)} seeds".ljust(10), "   minimum    maximum       mean  deviation")
    for name, digits in [("seconds", 3), ("visited", 0)]:
        values = [getattr(run, name) for run in runs]
        print(f"{name:10}", *(f"{f(values):10,.{digits}f}" for f in (min, max, mean, pstdev)))
