"""Grids that were pickled by earlier releases name this module. The code is in `_ruleset`."""

from lazytree.sudoku._ruleset import _shared

__all__ = ["_shared"]
