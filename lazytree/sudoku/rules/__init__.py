"""The rules of variant Sudoku, for `Grid.parse(..., rules=[...])`. A cell is (row, column).

>>> from lazytree.sudoku import Grid
>>> Grid.parse("." * 16, rules=[Thermo([(0, 0), (0, 1), (0, 2)])]).rules
(Thermo(cells=((0, 0), (0, 1), (0, 2))),)
"""

from lazytree.sudoku.rules._apart import AntiKing, AntiKnight, DisjointGroups
from lazytree.sudoku.rules._base import Rule
from lazytree.sudoku.rules._groups import Cage, Clone, Different, Maximum, Minimum, Only, Quad, Sum
from lazytree.sudoku.rules._indexers import BoxIndexer, ColumnIndexer, RowIndexer
from lazytree.sudoku.rules._lines import (
    Arrow,
    Between,
    Entropic,
    Lockout,
    Modular,
    Nabner,
    Palindrome,
    RegionSum,
    Renban,
    SlowThermo,
    Thermo,
    Whisper,
    Zipper,
)
from lazytree.sudoku.rules._outside import Sandwich, Skyscraper, XSum
from lazytree.sudoku.rules._pairs import (
    AllBlackDots,
    AllDots,
    AllV,
    AllWhiteDots,
    AllX,
    AllXV,
    BlackDot,
    NonConsecutive,
    V,
    WhiteDot,
    X,
)

__all__ = [
    "AllBlackDots",
    "AllDots",
    "AllV",
    "AllWhiteDots",
    "AllX",
    "AllXV",
    "AntiKing",
    "AntiKnight",
    "Arrow",
    "Between",
    "BlackDot",
    "BoxIndexer",
    "Cage",
    "Clone",
    "ColumnIndexer",
    "Different",
    "DisjointGroups",
    "Entropic",
    "Lockout",
    "Maximum",
    "Minimum",
    "Modular",
    "Nabner",
    "NonConsecutive",
    "Only",
    "Palindrome",
    "Quad",
    "RegionSum",
    "Renban",
    "RowIndexer",
    "Rule",
    "Sandwich",
    "Skyscraper",
    "SlowThermo",
    "Sum",
    "Thermo",
    "V",
    "Whisper",
    "WhiteDot",
    "X",
    "XSum",
    "Zipper",
]
