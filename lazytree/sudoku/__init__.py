"""Sudoku of every size and kind: read it, solve it, check it, explain it, make it."""

from importlib import import_module as _import
from typing import TYPE_CHECKING

from lazytree.sudoku._check import Report, Verdict, check, redundant_clues
from lazytree.sudoku._grid import Grid
from lazytree.sudoku.io._read import read

__all__ = [
    "Difficulty",
    "Grid",
    "Hint",
    "Report",
    "Verdict",
    "check",
    "generate",
    "grade",
    "hints",
    "read",
    "redundant_clues",
    "true_candidates",
]

# These are imported on first use, so that solving starts quickly.
_LAZY = {
    "Difficulty": "explain._grade",
    "Hint": "explain._hints",
    "generate": "_generating._generate",
    "grade": "explain._grade",
    "hints": "explain._hints",
    "true_candidates": "explain._candidates",
}

if TYPE_CHECKING:
    from lazytree.sudoku._generating._generate import generate
    from lazytree.sudoku.explain._candidates import true_candidates
    from lazytree.sudoku.explain._grade import Difficulty, grade
    from lazytree.sudoku.explain._hints import Hint, hints
else:

    def __getattr__(name):
        if name in _LAZY:
            return getattr(_import(f"lazytree.sudoku.{_LAZY[name]}"), name)
        if name == "rules":
            return _import("lazytree.sudoku.rules")
        raise AttributeError(f"module 'lazytree.sudoku' has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
