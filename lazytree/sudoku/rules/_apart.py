"""Rules that keep equal values apart all over the grid."""

from collections.abc import Iterator

from more_itertools import map_reduce, transpose

from lazytree.csp import AllDifferent, Constraint
from lazytree.sudoku.rules._base import Board, Everywhere, pairs_apart


class AntiKnight(Everywhere):
    """Cells a knight's move apart differ."""

    name, _noun = "anti_knight", "the anti-knight rule"

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        return map(AllDifferent, pairs_apart(board.side, (1, -2), (1, 2), (2, -1), (2, 1)))


class AntiKing(Everywhere):
    """Cells a king's move apart differ."""

    name, _noun = "anti_king", "the anti-king rule"

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        return map(AllDifferent, pairs_apart(board.side, (1, -1), (1, 1)))


class DisjointGroups(Everywhere):
    """Cells at the same place in their boxes differ."""

    name, _noun = "disjoint_groups", "the rule of disjoint groups"

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        side = board.side
        boxes = map_reduce(range(side * side), board.regions.__getitem__, lambda i: divmod(i, side))
        return map(AllDifferent, transpose(boxes.values()))
