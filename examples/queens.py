"""Put n queens on a board so that none attacks another.

python examples/queens.py [N]
"""

import sys

from lazytree import Tree, count_solutions, solutions


def queens(n):
    """A state holds the column of the queen in each row so far."""

    def children(placed):
        row = len(placed)
        for column in range(n):
            if all(abs(column - c) not in (0, row - r) for r, c in enumerate(placed)):
                yield (*placed, column)

    return Tree((), children, lambda placed: len(placed) == n)


if __name__ == "__main__":
    n = int(sys.argv[1]) if sys.argv[1:] else 8
    for column in next(solutions(queens(n)), ()):
        print(" ".join("Q" if c == column else "." for c in range(n)))
    print(count_solutions(queens(n)), "solutions")
