"""The exact cover tree, which every form of a state, in Python or C, must give alike.

A state branches on its first open item with fewest options, one child an option, in order.
A child chooses its option, then every option that is the last of some item; it is invalid if
that leaves an item with none. The root holds the givens and nothing more.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

from lazytree._core.cursors import NativeCursor, PythonCursor
from lazytree._core.meter import Meter
from lazytree._core.spec import Cursor, Spec, spec_of
from lazytree._core.walk import Position
from lazytree._native import cover
from lazytree.cover._bits import MAX_ENTRIES, MAX_FIELD, Bits
from lazytree.cover._counts import Counts
from lazytree.cover._lookahead import Lookahead
from lazytree.cover._matrix import Matrix
from lazytree.tree import Tree

Present: TypeAlias = Callable[[tuple[int, ...]], Any]

# A node is its form (`Bits` or `Counts`), its state, its parent's state and the options just tried.
# An invalid node has None for a state, and is shown by the last two. It is a plain tuple, since a
# named one is slower to make.
_Node: TypeAlias = tuple[Any, Any, Any, Sequence[int]]

_bits: WeakKeyDictionary[Matrix, Bits] = WeakKeyDictionary()
_problems: WeakKeyDictionary[Matrix, cover.Problem] = WeakKeyDictionary()


def cover_spec(
    matrix: Matrix, givens: Sequence[int], present: Present, label: Callable[[int], object]
) -> Spec:
    """The tree whose states are `present(sorted options)`, and moves `label(option)`."""
    root, moves = partial(_root, matrix, givens), partial(_moves, label)
    tree = Tree.from_nodes(root, moves, _solved, show=partial(show_node, present), is_valid=_alive)
    return replace(spec_of(tree), native=partial(open_cursor, matrix, givens, present, label))


def open_cursor(
    matrix: Matrix,
    givens: Sequence[int],
    present: Present,
    label: Callable[[int], object],
    meter: Meter,
    start: Position,
    stop: Position | None,
) -> Cursor:
    """Walk that tree in C, if it is there. A worker may lack what its coordinator has."""
    if not cover:
        return PythonCursor(cover_spec(matrix, givens, present, label), meter, start, stop)
    if matrix not in _problems:
        _problems[matrix] = _native_problem(matrix)
    span = (array("i", [min(index, 2**30) for index in end]) for end in (start, stop or ()))
    engine = cover.Engine(_problems[matrix], array("i", givens), *span)
    return NativeCursor(engine, present, meter, stop)


def _native_problem(matrix: Matrix) -> cover.Problem:
    """The matrix as compressed sparse rows, with a colour beside each entry."""
    starts = array("i", accumulate(map(len, matrix.options), initial=0))
    entries = array("i", chain.from_iterable(matrix.options))
    colors = array("i", [0]) * len(entries)
    for (option, item), color in matrix.colors.items():
        colors[starts[option] + matrix.options[option].index(item)] = color
    sizes = matrix.items, matrix.primary, matrix.branchable
    return cover.Problem(*sizes, matrix.lookahead, starts, entries, colors)


def _root(matrix: Matrix, givens: Sequence[int]) -> _Node:
    form: Bits | Counts
    if matrix in _bits:
        form = _bits[matrix]
    elif matrix.lookahead:
        form = Lookahead(matrix)
    elif (
        matrix.primary + sum(map(len, matrix.options)) > MAX_ENTRIES
        or max(map(len, matrix.options_of), default=0) > MAX_FIELD
    ):
        form = Counts(matrix)
    else:
        form = _bits[matrix] = Bits(matrix)
    return form, form.root(givens), None, givens


def _moves(label: Callable[[int], object], node: _Node) -> Iterator[tuple[object, _Node]]:
    form, state, _, _ = node
    for option in form.branches(state):
        yield label(option), (form, form.child(state, option), state, (option,))


def _alive(node: _Node) -> bool:
    _, state, _, _ = node
    return state is not None


def _solved(node: _Node) -> Any:
    form, state, _, _ = node
    return form.solved(state)


def items_left(node: _Node) -> Any:
    """Equal for nodes that have the same problem left."""
    form, state, _, _ = node
    return form.left(state)


def show_node(present: Present, node: _Node) -> Any:
    form, state, parent, tried = node
    if state is not None:
        return present(tuple(sorted(form.chosen(state))))
    return present(tuple(sorted([*(form.chosen(parent) if parent else ()), *tried])))
