"""The way to a grid's constraint problem.

Importing the constraint solver is a third of our start-up, and a classic puzzle never needs it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from lazytree.sudoku._ruleset import Ruleset, per_ruleset

if TYPE_CHECKING:
    from lazytree.sudoku._solving._constraints import Constraints


@per_ruleset
def constraints_of(rules: Ruleset) -> Constraints:
    from lazytree.sudoku._solving._constraints import Constraints, parts_of

    return Constraints(rules, parts_of(rules))
