"""The old path of these classes, which the pickles of released grids name."""

from lazytree.csp import AllDifferent, Automaton, Constraint, Predicate, Sum

__all__ = ["AllDifferent", "Automaton", "Constraint", "Predicate", "Sum"]
