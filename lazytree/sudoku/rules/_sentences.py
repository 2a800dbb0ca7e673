"""A puzzle's rules in words, which go under its picture, on a sheet and into its link."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from lazytree.sudoku._alphabets import numbers
from lazytree.sudoku._geometry import is_whole, regions_of
from lazytree.sudoku.rules._base import Board, OnCells, every_cell
from lazytree.sudoku.rules._groups import ON_A_DIAGONAL

OPENING = "Each row, column and"


def sentences(board: Board, symbols: Sequence[str]) -> list[str]:
    """The rule of rows, columns and boxes, and then one sentence for each kind of mark.

    A rule whose marks leave doubt about its cells also names them.
    """
    side, numerals = board.side, numbers(board.side)
    house = "box" if board.box else "outlined region"
    values = f"the digits 1 to {side}" if symbols == numerals else " ".join(symbols)
    said = [f"{OPENING} {house} holds {values}, once each."]
    if board.listed and symbols != numerals:
        said.append(f"The symbols {' '.join(symbols)} stand for the digits 1 to {side}.")
    regions = regions_of(board.regions)
    said += (f"One region is {every_cell(cells)}." for cells in regions if not is_whole(cells))
    if board.diagonal:
        said.append(ON_A_DIAGONAL)
    contested = _contested(board)
    # A rule such as "all dots are given" makes sense only after the dots are explained.
    for rule in sorted(board.listed, key=lambda rule: not isinstance(rule, OnCells)):
        alone = contested.isdisjoint(place for place, _ in rule._claims(board))
        said += rule._sentences(board, alone and rule._looks_usual(board))
    return [*dict.fromkeys(said)]


def _contested(board: Board) -> set[Hashable]:
    """The places where the marks of the rules show more than one thing."""
    shown = defaultdict(set)
    for rule in board.listed:
        for place, thing in rule._claims(board):
            shown[place].add(thing)
    return {place for place, things in shown.items() if len(things) > 1}
