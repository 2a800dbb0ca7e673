"""Seeing a search: everything here consumes `steps()`, so it suits any tree and strategy."""

from lazytree.view._drawing import Drawing, draw
from lazytree.view._watch import watch

__all__ = ["Drawing", "draw", "watch"]
