"""Rules that keep equal values apart all over the grid."""

from collections.abc import Iterator

from more_itertools import transpose

from lazytree.csp import AllDifferent, Constraint
from lazytree.sudoku._geometry import regions_of
from lazytree.sudoku.rules._base import Board, Everywhere, pairs_apart


class AntiKnight(Everywhere):
    """Cells a knight's move apart differ."""

    name, _noun = "anti_knight", "the anti-knight rule"
    _says = "Cells a knight's move apart hold different digits."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        return map(AllDifferent, pairs_apart(board.side, (1, -2), (1, 2), (2, -1), (2, 1)))


class AntiKing(Everywhere):
    """Cells a king's move apart differ."""

    name, _noun = "anti_king", "the anti-king rule"
    _says = "Cells a king's move apart hold different digits."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        return map(AllDifferent, pairs_apart(board.side, (1, -1), (1, 1)))


class DisjointGroups(Everywhere):
    """Cells at the same place in their boxes differ."""

    name, _noun = "disjoint_groups", "the rule of disjoint groups"
    _says = "Cells at the same position in their boxes hold different digits."

    def _constraints(self, board: Board) -> Iterator[Constraint]:
        return map(AllDifferent, transpose(regions_of(board.regions)))

    def _sentences(self, board: Board, clear: bool) -> Iterator[str]:
        jigsaw = self._says.replace("boxes", "regions, in reading order,")
        yield self._says if board.box else jigsaw
