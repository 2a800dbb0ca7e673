"""Counting, indexing and sampling, where solutions are too many to list."""

from lazytree.space._cheapest import cheapest
from lazytree.space._space import Space

__all__ = ["Space", "cheapest"]
