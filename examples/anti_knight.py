"""A rule of your own: no two equal digits may be a knight's move apart.

python examples/anti_knight.py [PUZZLE]
"""

import sys
from itertools import product

from lazytree import solutions
from lazytree.sudoku import Grid


def knights_clash(grid):
    rows, n = grid.rows, len(grid)
    return any(
        rows[r][c] and rows[r][c] == rows[r + down][c + right]
        for r, c in product(range(n), repeat=2)
        for down, right in [(1, -2), (1, 2), (2, -1), (2, 1)]
        if r + down < n and 0 <= c + right < n
    )


if __name__ == "__main__":
    grid = Grid.parse(sys.argv[1] if sys.argv[1:] else "123456789" + "." * 72)
    solution = next(solutions(grid.tree().prune(knights_clash)), None)
    print(solution.pretty() if solution else "no solution")
