"""Estimate the number of 9×9 Sudoku grids, which is known to be 6.67e21.

python examples/how_many_grids.py [PROBES]
"""

import sys

from lazytree import estimate
from lazytree.sudoku import Grid

if __name__ == "__main__":
    found = estimate(Grid.parse("." * 81), probes=int(sys.argv[1]) if sys.argv[1:] else 1000)
    print(f"{found.solutions:.2e} +- {found.solutions_error:.1e} grids")
