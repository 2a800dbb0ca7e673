"""Grades that were pickled by earlier releases name this module. The code is in `explain`."""

from lazytree.sudoku.explain._grade import Difficulty

__all__ = ["Difficulty"]
