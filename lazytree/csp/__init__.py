"""Constraint satisfaction: variables, their values, and rules over them."""

from lazytree.csp._assignment import Assignment
from lazytree.csp._constraints import AllDifferent, Automaton, Constraint, Predicate, Sum
from lazytree.csp._model import CSP

__all__ = ["CSP", "AllDifferent", "Assignment", "Automaton", "Constraint", "Predicate", "Sum"]
