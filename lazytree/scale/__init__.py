"""Long searches, on one idea: a position in a tree is the child indices that lead to it."""

from lazytree.scale._estimate import Estimate, estimate
from lazytree.scale._saving import resume, save

__all__ = ["Estimate", "estimate", "resume", "save"]
