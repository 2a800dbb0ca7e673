"""Exact cover: choose options so that each item is covered exactly once."""

from lazytree.cover._model import Colored, ExactCover

__all__ = ["Colored", "ExactCover"]
