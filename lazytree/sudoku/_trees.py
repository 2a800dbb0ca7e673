"""A grid's three search trees. Each is given `wrap`, which makes a `Grid` of cells."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias, TypeVar

from lazytree.cover._tree import BRANCHING, cover_tree, show_node
from lazytree.sudoku._bulk import Bulk
from lazytree.sudoku._rules import Rules, values_in
from lazytree.tree import Tree

G = TypeVar("G")

# The cells, each one's candidates, and how many those are; None if the clues clash.
_Node: TypeAlias = tuple[bytes, list[int], bytearray | None]
_FILLED = 255


def by_cover(cells: bytes, rules: Rules, wrap: Callable[[bytes], G]) -> Tree[G]:
    present, label = partial(filled, rules.side, wrap), partial(_label, rules.side)
    tree = cover_tree(rules.matrix, rules.givens(cells), present, label)
    bulk = Bulk(partial(show_node, partial(filled, 9, bytes))) if rules.classic else None
    return tree._of_model(partial(_identity, cells, rules, "propagate"), bulk)


def filled(side: int, wrap: Callable[[bytes], G], options: tuple[int, ...]) -> G:
    cells, end = bytearray(side * side), side**3
    for option in options:
        if option < end:  # the rest belong to cages
            cells[option // side] = option % side + 1
    return wrap(bytes(cells))


def _label(side: int, option: int) -> tuple[int, int, int]:
    return *divmod(option // side, side), option % side + 1


def _identity(cells: bytes, rules: Rules, branching: str) -> object:
    return "sudoku", BRANCHING, branching, list(cells), rules.regions, rules.diagonal, rules.cages


def by_cell(
    cells: bytes,
    rules: Rules,
    wrap: Callable[[bytes], G],
    branching: str,
    valid: Callable[[], bool],
) -> Tree[G]:
    root: Any = None
    moves = partial(_moves, rules, _first if branching == "first" else _fewest)
    show = partial(_show, wrap)
    tree = Tree.from_moves(root, moves, _full, is_valid=_sound)._with(
        _start=partial(_root, cells, rules, valid),
        _view=show,
        _show=show,
        _height=cells.count(0),
    )
    return tree._of_model(partial(_identity, cells, rules, branching))


def _root(cells: bytes, rules: Rules, valid: Callable[[], bool]) -> _Node:
    masks = [0 if value else rules.candidates(cells, cell) for cell, value in enumerate(cells)]
    counts = (
        _FILLED if value else mask.bit_count() for value, mask in zip(cells, masks, strict=True)
    )
    return cells, masks, bytearray(counts) if valid() else None


def _moves(
    rules: Rules, pick: Callable[[Any], int], node: _Node
) -> Iterator[tuple[tuple[int, int, int], _Node]]:
    cells, masks, counts = node
    assert counts is not None
    cell = pick(node)
    for value in values_in(masks[cell]):
        placed = cells[:cell] + bytes([value]) + cells[cell + 1 :]
        new_masks, new_counts, bit = masks.copy(), counts.copy(), 1 << value
        new_masks[cell], new_counts[cell] = 0, _FILLED
        for peer in rules.peers[cell]:
            if masks[peer] & bit:
                new_masks[peer] ^= bit
                new_counts[peer] -= 1
        for mate in rules.cage_of[cell][0] if cell in rules.cage_of else ():
            if not placed[mate]:
                new_masks[mate] = rules.candidates(placed, mate)
                new_counts[mate] = new_masks[mate].bit_count()
        yield (*divmod(cell, rules.side), value), (placed, new_masks, new_counts)


def _first(node: Any) -> int:
    return int(node[0].index(0))


def _fewest(node: Any) -> int:
    return int(node[2].index(min(node[2])))


def _full(node: _Node) -> bool:
    return 0 not in node[0]


def _sound(node: _Node) -> bool:
    return node[2] is not None


def _show(wrap: Callable[[bytes], G], node: _Node) -> G:
    return wrap(node[0])
