"""Find the mistakes in a model that would make a search silently wrong."""

import copy
import reprlib
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from numbers import Number
from random import Random
from typing import Any

from lazytree._core.spec import Spec, spec_of
from lazytree._support.functions import require_function
from lazytree.tree import Problem

__all__ = ["check_tree"]

_WIDEST, _DEEPEST = 100, 50  # children looked at in a state, and states in one descent
_KEY_ROUNDS, _KEY_DEPTH = 10, 200  # short searches for states with equal keys, and their depth


def check_tree(
    problem: Problem[Any],
    *,
    key: Callable[[Any], Hashable] | None = None,
    samples: int = 300,
    seed: int = 0,
) -> None:
    """Try `samples` states along random descents, and raise `AssertionError` naming a mistake.

    >>> from lazytree import Tree
    >>> def children(bits):
    ...     bits.append(0)
    ...     yield bits
    >>> check_tree(Tree([], children))
    Traceback (most recent call last):
    AssertionError: making a child mutates its parent: [] became [0]

    It also finds an unstep that does not restore the state, children that differ between
    calls or share mutable parts, a `make_state` that hands out one state twice, moves that are
    `(state, cost)`, a key that joins states with different futures, and a constraint whose
    `narrow` lets through what it has excluded. `key` is by default the tree's, as in `indexed`.
    """
    tree, random = spec_of(problem), Random(seed)
    if tree.in_place and tree.start() is tree.start():
        raise AssertionError("make_state returns the same state each time, so searches share it")
    if key is not None:
        require_function("key", key)
        tree = replace(tree, key=tree.seeing(key))
    if tree.model and tree.model.check:
        tree.model.check(samples, random)
    if tree.root_edges():
        _check_states(tree, samples, random)
        if tree.key:
            _check_key(tree, samples, random)


def _root(tree: Spec, random: Random) -> Any:
    return random.choice(tree.start()) if tree.forest else tree.start()


def _check_states(tree: Spec, samples: int, random: Random) -> None:
    while samples > 0:
        node = _root(tree, random)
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
    for edge in _first_edges(tree, edges):
        if tree.labelled and not tree.in_place and not _is_move(edge):
            shown = reprlib.repr(edge)
            raise AssertionError(f"a move is (label, state) or (label, state, cost), got {shown}")
        if tree.labelled and len(edge) == 2 and _is_state_and_cost(tree, node, *edge):
            raise AssertionError(
                f"the move {reprlib.repr(edge)} looks like (state, cost), and is read as "
                "(label, state); yield (label, state, cost)"
            )
        nodes.append(tree.node(edge))
        pictures.append(_picture(tree, nodes[-1]))
        if tree.in_place:
            step, state, _, unstep = edge
            unstep(state)
            _unchanged(tree, node, before, "an unstep does not restore the state")
            step(state)
        else:
            _unchanged(tree, node, before, mutates)
    _unchanged(tree, node, before, "moves mutates the state" if tree.in_place else mutates)
    for child, picture in [] if tree.in_place else zip(nodes, pictures, strict=True):
        _unchanged(tree, child, picture, "making a child mutates its sibling")
    return pictures


def _first_edges(tree: Spec, edges: Any) -> Iterator[Any]:
    """A few of what may be endlessly many. An in-place state ends as it began."""
    for number, edge in enumerate(islice(edges, _WIDEST), 1):
        yield edge
        if tree.in_place and number == _WIDEST:
            _, state, _, unstep = edge
            unstep(state)


def _check_key(tree: Spec, samples: int, random: Random) -> None:
    """Futures are equal if equal keys always mean the same answer, and moves to the same keys."""
    assert tree.key
    first: dict[Hashable, tuple[str, Any]] = {}
    for turn in range(_KEY_ROUNDS):  # the first is longer, and skips nothing
        found = _futures(tree, _root(tree, random), 0, random if turn else None)
        for node, part, future in islice(found, samples * (2 if turn else _KEY_ROUNDS)):
            key, state = tree.key(node), reprlib.repr(tree.state(node))
            other, expected = first.setdefault((key, part), (state, future))
            if future != expected:
                told = part.format(*(reprlib.repr(_listed(x)) for x in (expected, future)))
                raise AssertionError(
                    f"the key {reprlib.repr(key)} joins states with different futures: "
                    f"for {other} and {state}, {told}"
                )


def _futures(
    tree: Spec, node: Any, depth: int, random: Random | None
) -> Iterator[tuple[Any, str, Any]]:
    """Depth first, each valid node with what its key should decide; `random` skips some."""
    assert tree.key
    if tree.valid and not tree.valid(node):
        return
    yield node, "is_goal gives {} and {}", bool(tree.goal(node))
    if depth == _KEY_DEPTH or not tree.is_inner(node, depth):
        return
    moves, width = Counter[Any](), 0
    for edge in _first_edges(tree, tree.edges(node)):
        child, cost, width = tree.node(edge), tree.cost(edge), width + 1
        if not tree.valid or tree.valid(child):
            moves[tree.key(child), round(cost, 9) if isinstance(cost, float) else cost] += 1
    if width < _WIDEST:
        yield node, "the moves' (key, cost) are {} and {}", moves
    skip = random.randrange(width) if random and width else 0
    for edge in islice(_first_edges(tree, tree.edges(node)), skip, None):
        yield from _futures(tree, tree.node(edge), depth + 1, random)


def _listed(future: Any) -> Any:
    return list(future.elements()) if isinstance(future, Counter) else future


def _is_state_and_cost(tree: Spec, node: Any, label: Any, child: Any) -> bool:
    """Is the label like the parent, and the child a number that cannot be a state?"""
    alike = isinstance(label, type(node)) or isinstance(node, type(label))
    if not (alike and isinstance(child, Number)):
        return False
    if not isinstance(node, Number):
        return True
    works = _has_moves(tree, child)
    unfit = works is None or (not works and type(child) is not type(node))
    return unfit and bool(_has_moves(tree, label))


def _has_moves(tree: Spec, node: Any) -> bool | None:
    """None if the tree's functions cannot take it. A leaf is given the benefit of the doubt."""
    try:
        return not tree.is_inner(node, 0) or any(True for _ in tree.edges(node))
    except (LookupError, TypeError):
        return None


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
