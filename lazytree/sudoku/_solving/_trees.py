"""A grid's three search trees. Each is given `wrap`, which makes a `Grid` of cells."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from lazytree._core.spec import Model, Spec, spec_of
from lazytree._support.masks import bits
from lazytree.cover._tree import cover_spec
from lazytree.sudoku._ruleset import Ruleset
from lazytree.sudoku._solving import _jigsaw, _nine
from lazytree.sudoku._solving._cover import givens, is_coverable, matrix_of
from lazytree.sudoku._solving._lazy import constraints_of
from lazytree.sudoku._solving._legal import candidates, within_sums
from lazytree.tree import Tree

Wrap: TypeAlias = Callable[[bytes], Any]

# A node has the cells, each one's candidates as a mask, and how many candidates each has. In a
# node that breaks a rule, those counts are None.
_Node: TypeAlias = tuple[bytes, list[int], bytearray | None]
_Pick: TypeAlias = Callable[[bytes, bytearray], int]  # the cell to fill, from cells and counts
_FILLED = 255  # the count of a filled cell, which is thus never the fewest


def grid_tree(cells: bytes, rules: Ruleset, wrap: Wrap, branching: str) -> Tree[Any]:
    if branching not in _TREES:
        raise ValueError(f"branching is 'propagate', 'fewest' or 'first', got {branching!r}")
    trees = {
        number: partial(make, cells, rules, wrap)
        for number, make in _TREES[branching].items()
        if _serves(make, rules)
    }
    model = Model("sudoku", partial(_data, cells, rules, branching), trees)
    if rules.extra and (constraints := constraints_of(rules)).needs_witnesses():
        model = model._replace(needs_witnesses=True, check=constraints.check)
    return Tree._of(model.spec())


def _data(cells: bytes, rules: Ruleset, branching: str) -> list[Any]:
    data = [branching, list(cells), rules.regions, rules.diagonal, rules.cages]
    return [*data, constraints_of(rules).identity()] if rules.extra else data


def _serves(make: object, rules: Ruleset) -> bool:
    """Killers have both propagating trees, since saved searches and seeds refer to the cover."""
    if make is _by_constraints:
        return not rules.only_units
    return make is not _by_cover or is_coverable(rules)


def _by_constraints(cells: bytes, rules: Ruleset, wrap: Wrap) -> Spec:
    return constraints_of(rules).spec(cells, wrap)


def _by_cover(cells: bytes, rules: Ruleset, wrap: Wrap) -> Spec:
    present, label = partial(filled, rules.side, wrap), partial(_label, rules.side)
    spec = cover_spec(matrix_of(rules), givens(rules, cells), present, label)
    if _jigsaw.serves(rules):
        return _jigsaw.with_refutation(spec, cells, rules)
    return _nine.with_engine(spec, cells, wrap) if _nine.serves(rules) else spec


def filled(side: int, wrap: Wrap, options: tuple[int, ...]) -> Any:
    cells, end = bytearray(side * side), side**3
    for option in options:
        if option < end:  # the rest belong to cages
            cells[option // side] = option % side + 1
    return wrap(bytes(cells))


def _label(side: int, option: int) -> tuple[int, int, int]:
    return *divmod(option // side, side), option % side + 1


def _by_cell(pick: _Pick, cells: bytes, rules: Ruleset, wrap: Wrap) -> Spec:
    root, moves = partial(_root, cells, rules, wrap), partial(_moves, rules, pick)
    tree = Tree.from_nodes(root, moves, _full, show=partial(_show, wrap), is_valid=_sound)
    return replace(spec_of(tree), height=cells.count(0))


def _root(cells: bytes, rules: Ruleset, wrap: Wrap) -> _Node:
    masks = [0 if value else candidates(rules, cells, cell) for cell, value in enumerate(cells)]
    counts = (
        _FILLED if value else mask.bit_count() for value, mask in zip(cells, masks, strict=True)
    )
    return cells, masks, bytearray(counts) if wrap(cells).is_valid() else None


def _moves(
    rules: Ruleset, pick: _Pick, node: _Node
) -> Iterator[tuple[tuple[int, int, int], _Node]]:
    cells, masks, counts = node
    assert counts is not None
    cell = pick(cells, counts)
    for value in bits(masks[cell]):
        placed = cells[:cell] + bytes([value]) + cells[cell + 1 :]
        new_masks, new_counts, bit = masks.copy(), counts.copy(), 1 << value
        new_masks[cell], new_counts[cell] = 0, _FILLED
        for peer in rules.peers[cell]:
            if masks[peer] & bit:
                new_masks[peer] ^= bit
                new_counts[peer] -= 1
        sound = True
        for mate, allowed in _allowed(rules, placed, cell) if rules.listed else ():
            if not placed[mate]:
                new_masks[mate] &= allowed
                new_counts[mate] = new_masks[mate].bit_count()
            elif not allowed:
                sound = False
        yield (*divmod(cell, rules.side), value), (placed, new_masks, new_counts if sound else None)


def _allowed(rules: Ruleset, cells: bytes, cell: int) -> Iterator[tuple[int, int]]:
    """The cells that share a cage or a rule with one just filled, and what it allows them."""
    for _, cage in rules.sums_on.get(cell, ()):
        yield from ((mate, within_sums(rules, cells, mate)) for mate in cage if not cells[mate])
    if rules.extra:
        yield from ((mate, mask << 1) for mate, mask in constraints_of(rules).around(cells, cell))


def _first(cells: bytes, counts: bytearray) -> int:
    return cells.index(0)


def _fewest(cells: bytes, counts: bytearray) -> int:
    return counts.index(min(counts))


def _full(node: _Node) -> bool:
    cells, _, _ = node
    return 0 not in cells


def _sound(node: _Node) -> bool:
    _, _, counts = node
    return counts is not None


def _show(wrap: Wrap, node: _Node) -> Any:
    cells, _, _ = node
    return wrap(cells)


# For each way to branch, its trees by the branching number that saved files hold.
_TREES: dict[str, dict[int, Callable[[bytes, Ruleset, Wrap], Spec]]] = {
    "propagate": {1: _by_cover, 2: _by_constraints},
    "fewest": {1: partial(_by_cell, _fewest)},
    "first": {1: partial(_by_cell, _first)},
}
