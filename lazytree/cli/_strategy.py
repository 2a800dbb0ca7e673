"""`--strategy`, `--branching` and `--seed`."""

from argparse import ArgumentParser, Namespace
from typing import Any

import lazytree
from lazytree.search import Search
from lazytree.sudoku import Grid
from lazytree.tree import Tree


def _blanks(grid: Grid) -> int:
    return sum(row.count(0) for row in grid)


_STRATEGIES: dict[str, Any] = {
    "dfs": lazytree.dfs,
    "bfs": lazytree.bfs,
    "iddfs": lazytree.iddfs,
    "fair": lazytree.fair,
    "best_first": lambda tree: lazytree.best_first(tree, _blanks),
    "astar": lambda tree: lazytree.astar(tree, _blanks),
    "idastar": lambda tree: lazytree.idastar(tree, _blanks),
    "restarts": None,  # `search_of` gives it the seed
    "wfc": lazytree.dfs,
}


def add_strategy(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--strategy", type=lambda name: name.replace("-", "_"), choices=_STRATEGIES, default="dfs")
    add(
        "--branching", choices=["propagate", "fewest", "first"], help="(propagate; for wfc, fewest)"
    )
    add("--seed", type=int, help="shuffle the order of the choices, or fix the samples")


def tree_of(args: Namespace, grid: Grid) -> Tree[Grid]:
    tree = grid.tree(args.branching or ("fewest" if args.strategy == "wfc" else "propagate"))
    shuffle = args.strategy == "wfc" or (args.seed is not None and args.strategy != "restarts")
    return tree.shuffled(args.seed) if shuffle else tree


def search_of(args: Namespace, grid: Grid) -> Search[Grid]:
    if args.strategy == "restarts":
        return lazytree.restarts(tree_of(args, grid), seed=args.seed)
    search: Search[Grid] = _STRATEGIES[args.strategy](tree_of(args, grid))
    return search
