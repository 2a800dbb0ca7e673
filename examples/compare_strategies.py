"""States visited up to the first solution, by strategy and by choice of cell.

    python examples/compare_strategies.py [--max-nodes N] [PUZZLE ...]

"top left" fills the first empty cell with all nine digits, and lets `is_valid` reject.
"fewest" takes the first cell with fewest candidates, and tries only those.
"""

import argparse

from lazytree import OutOfBudget, Tree, best_first, bfs, dfs
from lazytree.sudoku import Grid

PUZZLES = {
    "easy": "040000179002008054006005008080070910050090030019060040300400700570100200928000060",
    "hard": "100007090030020008009600500005300900010080002600004000300000010040000007007000300",
    "hardest": "800000000003600000070090200050007000000045700000100030001000068008500010090000400",
}
DIGITS, CELLS = "123456789", range(81)
units = [{("row", i // 9), ("column", i % 9), ("box", i // 27, i % 9 // 3)} for i in CELLS]
peers = [[j for j in CELLS if j != i and units[i] & units[j]] for i in CELLS]


def candidates(grid, cell):
    return set(DIGITS) - {grid[peer] for peer in peers[cell]}


def top_left(grid):
    return grid.index("."), DIGITS


def fewest(grid):
    options = ((cell, candidates(grid, cell)) for cell in CELLS if grid[cell] == ".")
    return min(options, key=lambda option: len(option[1]))


def tree(puzzle, choose, descending):
    """A state is a grid, and the cell that was filled last."""

    def children(state):
        cell, digits = choose(grid := state[0])
        return [
            (grid[:cell] + d + grid[cell + 1 :], cell) for d in sorted(digits, reverse=descending)
        ]

    def is_valid(state):
        grid, cell = state
        return cell is None or grid[cell] in candidates(grid, cell)

    root = str(Grid.parse(puzzle)), None
    return Tree(root, children, lambda s: "." not in s[0], is_valid=is_valid).map(lambda s: s[0])


def candidates_left(grid):
    return sum(len(candidates(grid, cell)) for cell in CELLS if grid[cell] == ".")


MODELS = {"top left": top_left, "fewest": fewest}
STRATEGIES = {
    "dfs": dfs,
    "bfs": bfs,
    "constant score": lambda tree: best_first(tree, lambda grid: 0),
    "most cells filled": lambda tree: best_first(tree, lambda grid: grid.count(".")),
    "fewest candidates left": lambda tree: best_first(tree, candidates_left),
}


def solve(puzzle, strategy, model, max_nodes):
    search = STRATEGIES[strategy](tree(puzzle, MODELS[model], descending=strategy != "bfs"))
    search.set_budget(max_nodes=max_nodes)
    next(search, None)
    return search.stats


def entry(*args):
    try:
        stats = solve(*args)
    except OutOfBudget:
        return "over budget"
    return f"{stats.visited:,} {stats.seconds:5.2f} s {stats.visited / stats.seconds:7,.0f}/s"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("puzzles", nargs="*")
    parser.add_argument("--max-nodes", type=int, default=200_000)
    args = parser.parse_args()
    puzzles = dict(enumerate(args.puzzles, 1)) or PUZZLES
    print(" " * 32, *(f"{name:>27}" for name in puzzles))
    for model in MODELS:
        for strategy in STRATEGIES:
            entries = (
                entry(puzzle, strategy, model, args.max_nodes) for puzzle in puzzles.values()
            )
            print(f"{f'{strategy}, {model}':32}", *(f"{text:>27}" for text in entries), flush=True)
