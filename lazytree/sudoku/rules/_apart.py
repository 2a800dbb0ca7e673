"""Rules that keep equal values apart all over the grid."""

from lazytree.sudoku.rules._rule import Rule


class AntiKnight(Rule):
    """Cells a knight's move apart differ."""

    name, _noun = "anti_knight", "the anti-knight rule"


class AntiKing(Rule):
    """Cells a king's move apart differ."""

    name, _noun = "anti_king", "the anti-king rule"


class DisjointGroups(Rule):
    """Cells at the same place in their boxes differ."""

    name, _noun = "disjoint_groups", "the rule of disjoint groups"
