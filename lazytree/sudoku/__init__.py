"""Sudoku of every size and kind: read it, solve it, judge it, make it."""

from lazytree.sudoku._check import Report, Verdict, check, redundant_clues
from lazytree.sudoku._generate import generate
from lazytree.sudoku._grade import Difficulty, grade
from lazytree.sudoku._grid import Grid
from lazytree.sudoku.io._read import read

__all__ = [
    "Difficulty",
    "Grid",
    "Report",
    "Verdict",
    "check",
    "generate",
    "grade",
    "read",
    "redundant_clues",
]
