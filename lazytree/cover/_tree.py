"""The exact cover tree, which every form of a state, in Python or C, must give alike.

A state branches on its first open item with fewest options, one child an option, in order.
A child chooses its option, then every option that is the last of some item; it is invalid if
that leaves an item with none. The root holds the givens and nothing more.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeAlias, TypeVar
from weakref import WeakKeyDictionary

from lazytree._native import twins
from lazytree._walk import PAUSE, SOLUTION, Meter, Place, Walk
from lazytree.cover._bits import MAX_ENTRIES, Bits
from lazytree.cover._counts import Counts
from lazytree.cover._lookahead import Lookahead
from lazytree.cover._matrix import Matrix
from lazytree.tree import Tree

S = TypeVar("S")

# Raise this with any change to the shape or order of the tree: saved places depend on it.
BRANCHING = 1

# (form, state or None if invalid, and for an invalid state what to show: a state and options)
_Node: TypeAlias = tuple[Any, Any, Any, Sequence[int]]

_bits: WeakKeyDictionary[Matrix, Bits] = WeakKeyDictionary()


def cover_tree(
    matrix: Matrix,
    givens: Sequence[int],
    present: Callable[[tuple[int, ...]], S],
    label: Callable[[int], object],
) -> Tree[S]:
    """The tree whose states are `present(sorted options)`, and moves `label(option)`."""
    show = partial(show_node, present)
    root: Any = None
    return Tree.from_moves(root, partial(_moves, label), _solved, is_valid=_alive)._with(
        _start=partial(_root, matrix, givens),
        _view=show,
        _show=show,
        _twin=partial(cover_twin, matrix, givens, present),
    )


def _root(matrix: Matrix, givens: Sequence[int]) -> _Node:
    form: Bits | Counts
    if matrix in _bits:
        form = _bits[matrix]
    elif matrix.lookahead:
        form = Lookahead(matrix)
    elif matrix.primary + sum(map(len, matrix.options)) > MAX_ENTRIES:
        form = Counts(matrix)
    else:
        form = _bits[matrix] = Bits(matrix)
    return form, form.root(givens), None, givens


def _moves(label: Callable[[int], object], node: _Node) -> Iterator[tuple[object, _Node]]:
    form, state, _, _ = node
    for option in form.branches(state):
        yield label(option), (form, form.child(state, option), state, (option,))


def _alive(node: _Node) -> bool:
    return node[1] is not None


def _solved(node: _Node) -> Any:
    return node[0].solved(node[1])


def show_node(present: Callable[[tuple[int, ...]], S], node: _Node) -> S:
    form, state, parent, tried = node
    if state is not None:
        return present(tuple(sorted(form.chosen(state))))
    return present(tuple(sorted([*(form.chosen(parent) if parent else ()), *tried])))


def cover_twin(
    matrix: Matrix,
    givens: Sequence[int],
    present: Callable[[tuple[int, ...]], object],
    meter: Meter,
    start: Place,
    stop: Place | None,
    quota: int | None,
) -> Walk:
    """Walk the same tree in C."""
    places = (array("i", [min(index, 2**30) for index in place]) for place in (start, stop or ()))
    cursor = twins.Cursor(matrix.native, array("i", givens), *places)
    run, paused = cursor.run, (None, cursor.place)
    while quota is None or meter.solutions < quota:
        wanted = 1 if quota is None else min(quota - meter.solutions, 2**62)
        meter.fuel, found, depth, deepest = run(meter.fuel, wanted)
        meter.frontier = range(depth + 1)
        if deepest > meter.max_depth:
            meter.max_depth = deepest
        if quota is None and found:
            yield SOLUTION, (present(cursor.solution()), cursor.place), depth
            continue
        meter.solutions += found
        if depth < 0:
            return
        if found < wanted:
            yield PAUSE, paused, depth
