"""Constraint satisfaction: variables, their values, and rules over them."""

from lazytree.csp._model import CSP
from lazytree.csp._questions._candidates import true_candidates
from lazytree.csp._questions._optimum import maximize, minimize
from lazytree.csp._questions._subsets import conflict, minimal_clues
from lazytree.csp._tree._assignment import Assignment
from lazytree.csp.constraints._all_different import AllDifferent
from lazytree.csp.constraints._automaton import Automaton
from lazytree.csp.constraints._base import Constraint
from lazytree.csp.constraints._connected import Connected
from lazytree.csp.constraints._count import Count
from lazytree.csp.constraints._if import If
from lazytree.csp.constraints._loop import Loop
from lazytree.csp.constraints._predicate import Predicate
from lazytree.csp.constraints._sum import Sum
from lazytree.csp.constraints._table import Table

__all__ = [
    "CSP",
    "AllDifferent",
    "Assignment",
    "Automaton",
    "Connected",
    "Constraint",
    "Count",
    "If",
    "Loop",
    "Predicate",
    "Sum",
    "Table",
    "conflict",
    "maximize",
    "minimal_clues",
    "minimize",
    "true_candidates",
]
