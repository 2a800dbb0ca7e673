"""What can be decided: an immutable description of a tree that is never built.

Inside, a tree is made of *nodes*. A node is the user's state unless a model or `shuffled`
keeps more beside it; `_view` and `_show` turn one back into a state. `_edges(node)` yields
the child nodes, or `(label, node[, cost])` tuples if the tree is `_labelled`.
"""

from __future__ import annotations

import copy
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from math import log
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from lazytree._mix import mix, salt_of

__all__ = ["Problem", "Tree"]

S = TypeVar("S")
T = TypeVar("T")
S_co = TypeVar("S_co", covariant=True)
_Fn: TypeAlias = Callable[..., Any]


class Tree(Generic[S_co]):
    """A search problem: a root state, and a function that lazily yields a state's children.

    >>> from lazytree import solutions
    >>> bits = Tree("", lambda s: (s + "0", s + "1"), lambda s: len(s) == 2)
    >>> list(solutions(bits))
    ['00', '01', '10', '11']

    A state is checked with `is_valid`, then for a `key` seen before, then with `is_goal`.
    A goal is a leaf unless `expand_goals`. Without `is_goal`, every valid state is a solution
    and is expanded too. States need no hash, order or equality.
    """

    # Defaults, which constructors, transforms and models override.
    _labelled = False
    _limit: int | None = None  # the depth at which nothing is expanded
    _view: _Fn | None = None  # node -> the state that predicates and scores see
    _show: _Fn | None = None  # node -> the state that is handed out
    _in_place = False
    _weight: _Fn | None = None  # label -> its odds of coming first under `shuffled`
    _height = 0  # nodes that a search may need even if it never goes wrong
    _twin: _Fn | None = None  # walks this very tree in C
    _bulk: _Fn | None = None  # may count all that is under a node, faster than the twin
    _model: Callable[[], object] | None = None  # plain data that identifies the problem
    _pristine = False  # is this the model's own tree, with no transform since?

    def __init__(
        self,
        root: S_co,
        children: Callable[[S_co], Iterable[S_co]],
        is_goal: Callable[[S_co], object] | None = None,
        *,
        is_valid: Callable[[S_co], object] | None = None,
        key: Callable[[S_co], Hashable] | None = None,
        expand_goals: bool = False,
    ) -> None:
        _require_function("children", children)
        for name, given in [("is_goal", is_goal), ("is_valid", is_valid), ("key", key)]:
            if given is not None:
                _require_function(name, given)
        self._start: Callable[[], Any] = partial(_identity, root)
        self._edges: _Fn = children
        self._goal: _Fn = _always if is_goal is None else is_goal
        self._valid: _Fn | None = is_valid
        self._key: _Fn | None = key
        self._expand_goals = expand_goals or is_goal is None

    @staticmethod
    def from_moves(
        root: S,
        moves: Callable[[S], Iterable[tuple[Any, S] | tuple[Any, S, float]]],
        is_goal: Callable[[S], object] | None = None,
        *,
        is_valid: Callable[[S], object] | None = None,
        key: Callable[[S], Hashable] | None = None,
        expand_goals: bool = False,
    ) -> Tree[S]:
        """Make a tree whose `moves(state)` yields `(label, state)` or `(label, state, cost)`.

        >>> from lazytree import bfs
        >>> moves = lambda n: [("add", n + 1), ("double", n * 2, 3)]
        >>> next(bfs(Tree.from_moves(2, moves, lambda n: n == 5)).paths())
        Path(states=(2, 4, 5), moves=('double', 'add'), cost=4)

        A move without a cost costs 1.
        """
        edges: _Fn = moves
        tree = Tree(root, edges, is_goal, is_valid=is_valid, key=key, expand_goals=expand_goals)
        return tree._with(_labelled=True)

    @staticmethod
    def in_place(
        make_state: Callable[[], S],
        moves: Callable[[S], Iterable[tuple[Callable[[S], object], Callable[[S], object]]]],
        is_goal: Callable[[S], object] | None = None,
        *,
        snapshot: Callable[[S], Any] = copy.deepcopy,
        is_valid: Callable[[S], object] | None = None,
        key: Callable[[S], Hashable] | None = None,
        expand_goals: bool = False,
    ) -> Tree[Any]:
        """Make a tree over one mutable state, whose `moves(state)` yields `(step, unstep)`.

        >>> from lazytree import solutions
        >>> def moves(bits):
        ...     for bit in "01":
        ...         yield (lambda s: s.append(bit)), list.pop
        >>> list(solutions(Tree.in_place(list, moves, lambda s: len(s) == 2, snapshot="".join)))
        ['00', '01', '10', '11']

        Each search calls `make_state()` for a state of its own, and hands out snapshots.
        Predicates and scores see the live state. Whatever would hold two states at once
        raises `TypeError`.
        """
        for name, given in [("make_state", make_state), ("moves", moves), ("snapshot", snapshot)]:
            _require_function(name, given)
        tree: Tree[Any] = Tree.from_moves(
            None,  # `_start` stands in for the root
            partial(_stepped, moves),
            is_goal,
            is_valid=is_valid,
            key=key,
            expand_goals=expand_goals,
        )
        return tree._with(_start=make_state, _show=snapshot, _in_place=True)

    @property
    def root(self) -> S_co:
        """The state that every search starts from."""
        state: S_co = (self._show or _identity)(self._start())
        return state

    def subtrees(self) -> Iterator[Tree[S_co]]:
        """Lazily yield the tree under each valid child of the root.

        >>> [tree.root for tree in Tree(1, lambda n: [2 * n, 2 * n + 1]).subtrees()]
        [2, 3]

        A leaf has none: an invalid root, a goal that is not expanded, a depth limit of 0.
        """
        self._refuse_in_place("subtrees()")
        return self._subtrees()

    def prune(self, bad: Callable[[S_co], object]) -> Tree[S_co]:
        """Cut off every state for which `bad(state)` is true, with all that is under it.

        >>> from lazytree import solutions
        >>> list(solutions(Tree(1, lambda n: [2 * n, 2 * n + 1]).prune(lambda n: n > 4)))
        [1, 2, 4, 3]
        """
        _require_function("bad", bad)
        return self._with(_valid=partial(_spared, self._valid or _always, self._seeing(bad)))

    def map(self, view: Callable[[S_co], T]) -> Tree[T]:
        """Present each state as `view(state)` to all that follows.

        >>> from lazytree import solutions
        >>> list(solutions(Tree(1, lambda n: [2 * n]).limit_depth(2).map(bin)))
        ['0b1', '0b10', '0b100']

        Functions given earlier still see the original state.
        """
        _require_function("view", view)
        show = _after(view, self._show)
        return self._with(_view=show, _show=show)

    def sorted(self, key: Callable[[S_co], Any]) -> Tree[S_co]:
        """Order each state's children by `key`, lowest first; ties keep their order.

        >>> tree = Tree(0, lambda n: [1, 2, 3]).sorted(lambda n: -n)
        >>> [child.root for child in tree.subtrees()]
        [3, 2, 1]

        `children` must be finite. `key` never sees an invalid state.
        """
        _require_function("key", key)
        self._refuse_in_place("sorted()")
        return self._with(_edges=partial(_sorted_edges, self, self._seeing(key)))

    def shuffled(self, seed: int | None) -> Tree[S_co]:
        """Shuffle each state's children, by the seed and their position from the root alone.

        >>> tree = Tree(0, lambda n: [1, 2, 3]).shuffled(7)
        >>> sorted(child.root for child in tree.subtrees())
        [1, 2, 3]

        `children` must be finite. A seed of None picks a fresh one.
        """
        self._refuse_in_place("shuffled()")
        inner = operator.itemgetter(0)
        return self._with(
            _start=partial(_shuffled_root, self._start, salt_of(seed)),
            _edges=partial(_shuffled_edges, self),
            _goal=_after(self._goal, inner),
            _valid=self._valid and _after(self._valid, inner),
            _key=self._key and _after(self._key, inner),
            _view=_after(self._view or _identity, inner),
            _show=_after(self._show or _identity, inner),
        )

    def limit_depth(self, n: int) -> Tree[S_co]:
        """Keep the states that are at most `n` moves from the root.

        >>> from lazytree import solutions
        >>> list(solutions(Tree(0, lambda n: [n + 1]).limit_depth(3)))
        [0, 1, 2, 3]
        """
        if operator.index(n) < 0:
            raise ValueError(f"a depth limit cannot be negative, got {n}")
        return self._with(_limit=n if self._limit is None else min(n, self._limit))

    def _with(self, **changes: Any) -> Tree[Any]:
        tree = copy.copy(self)
        # A twin knows only the unchanged tree.
        vars(tree).update({"_twin": None, "_bulk": None, "_pristine": False, **changes})
        return tree

    def _of_model(self, identity: Callable[[], object], bulk: _Fn | None = None) -> Tree[S_co]:
        return self._with(_model=identity, _pristine=True, _twin=self._twin, _bulk=bulk)

    def _seeing(self, function: _Fn) -> _Fn:
        """A function of a state, as a function of a node."""
        return _after(function, self._view)

    def _node(self, edge: Any) -> Any:
        return edge[1] if self._labelled else edge

    def _cost(self, edge: Any) -> Any:
        return edge[2] if self._labelled and len(edge) > 2 else 1

    def _root_edge(self) -> Any:
        return (None, self._start(), 0) if self._labelled else self._start()

    def _expands(self, node: Any, depth: int) -> bool:
        """Has this node children to look at, duplicates aside?"""
        if depth == self._limit or (self._valid and not self._valid(node)):
            return False
        return self._expand_goals or not self._goal(node)

    def _subtrees(self) -> Iterator[Tree[S_co]]:
        root = self._start()
        for edge in self._edges(root) if self._expands(root, 0) else ():
            node = self._node(edge)
            if (self._valid or _always)(node):
                limit = self._limit and self._limit - 1
                yield self._with(_start=partial(_identity, node), _limit=limit)

    def _refuse_in_place(self, what: str) -> None:
        if self._in_place:
            raise TypeError(f"{what} holds several states at once, and an in-place tree has one")


class _Model(Protocol[S_co]):
    def tree(self) -> Tree[S_co]: ...


Problem: TypeAlias = Tree[S] | _Model[S]


def _as_tree(problem: Problem[S]) -> Tree[S]:
    tree = problem.tree() if hasattr(problem, "tree") else problem
    if not isinstance(tree, Tree):
        hint = "; Grid.parse() makes one of a Sudoku" if isinstance(tree, str | list) else ""
        raise TypeError(
            f"expected a Tree or a model with a .tree() method, got {type(tree).__name__}{hint}"
        )
    return tree


def _require_function(name: str, given: object) -> None:
    if not callable(given):
        raise TypeError(f"{name} must be a function, got {type(given).__name__}")


# Transforms are partials of module-level functions, so that trees pickle.


def _identity(x: T) -> T:
    return x


def _always(_: object) -> bool:
    return True


def _after(outer: _Fn, inner: _Fn | None) -> _Fn:
    return outer if inner is None else partial(_composed, outer, inner)


def _composed(outer: _Fn, inner: _Fn, x: object) -> Any:
    return outer(inner(x))


def _spared(valid: _Fn, bad: _Fn, node: object) -> object:
    return valid(node) and not bad(node)


def _stepped(moves: _Fn, state: object) -> Iterator[Any]:
    for step, unstep in moves(state):
        step(state)
        yield step, state, 1, unstep
        unstep(state)


def _sorted_edges(tree: Tree[Any], key: _Fn, node: object) -> list[Any]:
    def rank(edge: object) -> tuple[Any, ...]:
        child = tree._node(edge)
        return (key(child),) if (tree._valid or _always)(child) else ()

    return sorted(tree._edges(node), key=rank)


# A shuffled node is (inner node, salt, trail). The trail is the node's position before
# shuffling, as nested pairs (index, parent's trail).


def _shuffled_root(start: _Fn, salt: int) -> tuple[Any, int, None]:
    return start(), salt, None


def _shuffled_edges(tree: Tree[Any], node: tuple[Any, int, Any]) -> list[Any]:
    inner, salt, trail = node
    drawn = []
    for index, edge in enumerate(tree._edges(inner)):
        draw = mix(salt, index)
        child = tree._node(edge), draw, (index, trail)
        # In a race of exponential clocks, each wins in proportion to its rate.
        rank = -log((draw + 1) / 2**64) / tree._weight(edge[0]) if tree._weight else draw
        drawn.append((rank, index, (edge[0], child, *edge[2:]) if tree._labelled else child))
    return [edge for _, _, edge in sorted(drawn)]
