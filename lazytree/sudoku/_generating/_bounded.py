"""A search that gives up after so many nodes, at the same point with and without C."""

from functools import partial

from lazytree._core.meter import Meter
from lazytree.cover._matrix import Matrix
from lazytree.cover._tree import cover_spec
from lazytree.search import Search
from lazytree.strategies._depth_first import search_at
from lazytree.sudoku._ruleset import Ruleset, per_ruleset
from lazytree.sudoku._solving._cover import givens, matrix_of
from lazytree.sudoku._solving._trees import filled


def bounded_search(rules: Ruleset, cells: bytes, max_nodes: int) -> Search[bytes]:
    """The ways to fill the houses, whatever the other rules say. It may raise `OutOfBudget`."""
    present = partial(filled, rules.side, bytes)
    spec = cover_spec(_plain_matrix(rules), givens(rules, cells), present, label=int)
    search = search_at(spec, Meter())
    search.set_budget(max_nodes=max_nodes)
    return search


@per_ruleset
def _plain_matrix(rules: Ruleset) -> Matrix:
    """The cover of the houses. It does not look ahead, which would make each node slow."""
    houses = matrix_of(Ruleset(rules.side, rules.box, rules.regions, rules.diagonal))
    return Matrix(houses.options, houses.items, houses.primary, houses.branchable, houses.colors)
