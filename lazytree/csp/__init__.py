"""Constraint satisfaction: variables, their values, and rules over them."""

from lazytree.csp._model import CSP
from lazytree.csp._tree._assignment import Assignment
from lazytree.csp.constraints._all_different import AllDifferent
from lazytree.csp.constraints._automaton import Automaton
from lazytree.csp.constraints._base import Constraint
from lazytree.csp.constraints._predicate import Predicate
from lazytree.csp.constraints._sum import Sum

__all__ = ["CSP", "AllDifferent", "Assignment", "Automaton", "Constraint", "Predicate", "Sum"]
