"""Backtracking search as a lazy tree: describe what can be decided, then take solutions.

>>> bits = Tree("", lambda s: (s + "0", s + "1"), lambda s: len(s) == 3)
>>> next(solutions(bits)), count_solutions(bits), is_unique(bits)
('000', 8, False)
"""

from importlib import import_module as _import
from typing import TYPE_CHECKING

from lazytree.api import count_solutions, indexed, is_unique, solutions
from lazytree.search import OutOfBudget, Path, Search, Stats, Step
from lazytree.strategies._astar import astar
from lazytree.strategies._best_first import beam, best_first
from lazytree.strategies._best_paths import best_paths
from lazytree.strategies._branch_and_bound import branch_and_bound
from lazytree.strategies._breadth_first import bfs, fair
from lazytree.strategies._deepening import idastar, iddfs
from lazytree.strategies._depth_first import dfs
from lazytree.strategies._frontier import Node, explore
from lazytree.strategies._restarts import restarts
from lazytree.tree import Problem, Tree

__version__ = "0.1.0"

__all__ = [
    "Estimate",
    "Node",
    "OutOfBudget",
    "Path",
    "Problem",
    "Search",
    "Space",
    "Stats",
    "Step",
    "Tree",
    "astar",
    "beam",
    "best_first",
    "best_paths",
    "bfs",
    "branch_and_bound",
    "cheapest",
    "count_solutions",
    "dfs",
    "estimate",
    "explore",
    "fair",
    "idastar",
    "iddfs",
    "indexed",
    "is_unique",
    "restarts",
    "resume",
    "save",
    "solutions",
]

if TYPE_CHECKING:
    from lazytree.scale import Estimate, estimate, resume, save
    from lazytree.space import Space, cheapest
else:

    def __getattr__(name):  # the upper layers load on first use, so that importing is quick
        if name in ("Space", "cheapest"):
            return getattr(_import("lazytree.space"), name)
        if name in __all__:
            return getattr(_import("lazytree.scale"), name)
        if name in ("cover", "csp", "reference", "sudoku", "testing", "view", "wfc"):
            return _import(f"lazytree.{name}")
        raise AttributeError(f"module 'lazytree' has no attribute {name!r}")
