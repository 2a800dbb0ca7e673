"""Find the mistakes in a model that would make a search silently wrong."""

import copy
import reprlib
from collections import deque
from collections.abc import Mapping
from itertools import islice
from numbers import Number
from random import Random
from typing import Any

from lazytree._spec import Spec, spec_of
from lazytree.tree import Problem

__all__ = ["check_tree"]

_WIDEST, _DEEPEST = 100, 50  # children looked at in a state, and states in one descent


def check_tree(problem: Problem[Any], *, samples: int = 300, seed: int = 0) -> None:
    """Try `samples` states along random descents, and raise `AssertionError` naming a mistake.

    >>> from lazytree import Tree
    >>> def children(bits):
    ...     bits.append(0)
    ...     yield bits
    >>> check_tree(Tree([], children))
    Traceback (most recent call last):
    AssertionError: making a child mutates its parent: [] became [0]

    It also finds an unstep that does not restore the state, children that differ between
    calls or share mutable parts, and a `make_state` that hands out one state twice.
    """
    tree, random = spec_of(problem), Random(seed)
    if tree.in_place and tree.start() is tree.start():
        raise AssertionError("make_state returns the same state each time, so searches share it")
    while samples > 0:
        node = tree.start()
        for depth in range(min(samples, _DEEPEST)):
            samples -= 1
            before = _picture(tree, node)
            expands = tree.is_inner(node, depth)
            if tree.key:
                hash(tree.key(node))
            _unchanged(tree, node, before, "is_valid, is_goal or key mutates the state")
            children = _children(tree, node, before) if expands else []
            if expands and not _same(children, again := _children(tree, node, before)):
                told = f"{reprlib.repr(before)} gave {reprlib.repr(children)}"
                raise AssertionError(
                    f"children differ between calls: {told}, then {reprlib.repr(again)}"
                )
            if not children:
                break
            chosen = random.randrange(len(children))
            node = tree.node(next(islice(tree.edges(node), chosen, None)))


def _children(tree: Spec, node: Any, before: Any) -> list[Any]:
    """Pictures of the children, each taken when it was made."""
    nodes, pictures = [], []
    mutates = "making a child mutates its parent"
    if (edges := tree.edges(node)) is None:
        raise AssertionError("children returned None; it must yield states, or return them")
    for edge in islice(edges, _WIDEST):
        if tree.labelled and not tree.in_place and not _is_move(edge):
            shown = reprlib.repr(edge)
            raise AssertionError(f"a move is (label, state) or (label, state, cost), got {shown}")
        nodes.append(tree.node(edge))
        pictures.append(_picture(tree, nodes[-1]))
        if tree.in_place:
            step, state, _, unstep = edge
            unstep(state)
            _unchanged(tree, node, before, "an unstep does not restore the state")
            step(state)
        else:
            _unchanged(tree, node, before, mutates)
    if tree.in_place and len(nodes) == _WIDEST:
        unstep(state)
    _unchanged(tree, node, before, "moves mutates the state" if tree.in_place else mutates)
    for child, picture in [] if tree.in_place else zip(nodes, pictures, strict=True):
        _unchanged(tree, child, picture, "making a child mutates its sibling")
    return pictures


def _is_move(edge: object) -> bool:
    if not isinstance(edge, tuple | list):
        return False
    return len(edge) == 2 or (len(edge) == 3 and isinstance(edge[2], Number))


def _picture(tree: Spec, node: Any) -> Any:
    # A snapshot may leave out the very part that an unstep forgets.
    return copy.deepcopy(node if tree.in_place else tree.state(node))


def _unchanged(tree: Spec, node: Any, before: Any, mistake: str) -> None:
    now = _picture(tree, node)
    if not _same(before, now):
        raise AssertionError(f"{mistake}: {reprlib.repr(before)} became {reprlib.repr(now)}")


def _same(a: Any, b: Any, compared: set[tuple[int, int]] | None = None) -> bool:
    """Equality of contents, for states that define none."""
    compared = set() if compared is None else compared
    if a is b or (id(a), id(b)) in compared:
        return True
    if type(a) is not type(b):
        return False
    if hasattr(a, "tolist"):
        return _same(a.tolist(), b.tolist())
    if isinstance(a, list | tuple | deque):
        return len(a) == len(b) and all(_same(x, y, compared) for x, y in zip(a, b, strict=True))
    if isinstance(a, Mapping):
        return a.keys() == b.keys() and all(_same(a[key], b[key], compared) for key in a)
    if any("__eq__" in vars(kind) for kind in type(a).__mro__[:-1]):
        return bool(a == b or (a != a and b != b))
    compared.add((id(a), id(b)))  # objects may refer to each other in a circle
    return callable(a) or _same(a.__getstate__(), b.__getstate__(), compared)
