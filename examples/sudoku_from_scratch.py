"""Sudoku with nothing but the core, twice: immutable, and with step and unstep.

python examples/sudoku_from_scratch.py [81 CELLS]
"""

import sys

from lazytree import Tree, solutions

CELLS = range(81)
units = [{("row", i // 9), ("column", i % 9), ("box", i // 27, i % 9 // 3)} for i in CELLS]
peers = [[j for j in CELLS if j != i and units[i] & units[j]] for i in CELLS]


def candidates(grid, cell):
    return sorted(set("123456789") - {grid[peer] for peer in peers[cell]})


def choices(grid):
    """The ways to fill the cell that has fewest."""
    cell = min((i for i in CELLS if grid[i] == "."), key=lambda i: len(candidates(grid, i)))
    return [(cell, digit) for digit in candidates(grid, cell)]


def is_full(grid):
    return "." not in grid


def immutable(puzzle):
    """A state is a string, and each child is a new one."""

    def children(grid):
        for cell, digit in choices(grid):
            yield grid[:cell] + digit + grid[cell + 1 :]

    return Tree(puzzle, children, is_full)


def in_place(puzzle):
    """The state is one list. A move says how to change it, and how to change it back."""

    def write(cell, digit):
        return lambda grid: grid.__setitem__(cell, digit)

    def moves(grid):
        for cell, digit in choices(grid):
            yield write(cell, digit), write(cell, ".")

    return Tree.in_place(lambda: list(puzzle), moves, is_full, snapshot="".join)


if __name__ == "__main__":
    default = "040000179002008054006005008080070910050090030019060040300400700570100200928000060"
    puzzle = ("".join(sys.argv[1:]) or default).replace("0", ".")
    if len(puzzle) != 81 or any(
        x not in [".", *candidates(puzzle, i)] for i, x in enumerate(puzzle)
    ):
        sys.exit("give 81 cells, each a digit or a dot, with no two clues that clash")
    for model in immutable, in_place:
        print(next(solutions(model(puzzle)), "no solution"), model.__name__)
