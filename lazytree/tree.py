"""What can be decided: an immutable description of a tree that is never built."""

from __future__ import annotations

import copy
import operator
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from lazytree._core import programs, transforms
from lazytree._core.spec import Spec
from lazytree._support.functions import Function, always, identity, require_function
from lazytree._support.mix import salt_of

__all__ = ["Problem", "Tree"]

N = TypeVar("N")
S = TypeVar("S")
T = TypeVar("T")
S_co = TypeVar("S_co", covariant=True)
S_contra = TypeVar("S_contra", contravariant=True)


class _Expands(Protocol[S_contra, S_co]):
    """From a bare `Callable`, mypy would take a root of `()` for the type of every state."""

    def __call__(self, state: S_contra, /) -> Iterable[S_co]: ...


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

    def __init__(
        self,
        root: S_co,
        children: _Expands[S_co, S_co],
        is_goal: Callable[[S_co], object] | None = None,
        *,
        is_valid: Callable[[S_co], object] | None = None,
        key: Callable[[S_co], Hashable] | None = None,
        expand_goals: bool = False,
    ) -> None:
        require_function("children", children)
        self._spec = _checked(
            partial(identity, root), children, is_goal, is_valid, key, expand_goals
        )

    @staticmethod
    def from_moves(
        root: S,
        moves: _Expands[S, tuple[Any, S] | tuple[Any, S, float]],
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
        require_function("moves", moves)
        spec = _checked(partial(identity, root), moves, is_goal, is_valid, key, expand_goals)
        return Tree._of(replace(spec, labelled=True))

    @staticmethod
    def from_nodes(
        make_root: Callable[[], N],
        moves: _Expands[N, tuple[Any, N] | tuple[Any, N, float]],
        is_goal: Callable[[N], object] | None = None,
        *,
        show: Callable[[N], S],
        is_valid: Callable[[N], object] | None = None,
        key: Callable[[N], Hashable] | None = None,
        expand_goals: bool = False,
    ) -> Tree[S]:
        """Make a tree whose nodes hold more than the states, `show(node)`, that it presents.

        >>> from lazytree import solutions
        >>> def moves(node):
        ...     word, unused = node
        ...     return [(x, (word + x, unused - {x})) for x in sorted(unused)]
        >>> start, is_goal = (lambda: ("", {"a", "b"})), (lambda node: not node[1])
        >>> list(solutions(Tree.from_nodes(start, moves, is_goal, show=lambda node: node[0])))
        ['ab', 'ba']

        The functions given here take nodes; transforms, scores and callers see states. Each
        search calls `make_root()` afresh, so a root may own tables that its descendants share.
        """
        for name, given in [("make_root", make_root), ("moves", moves), ("show", show)]:
            require_function(name, given)
        spec = _checked(make_root, moves, is_goal, is_valid, key, expand_goals)
        return Tree._of(replace(spec, labelled=True, view=show, show=show))

    @staticmethod
    def from_generator(program: Callable[[], Generator[Iterable[Any], Any, S]]) -> Tree[S]:
        """Make a tree of a function that yields options, gets each back, and returns a solution.

        >>> from lazytree import solutions
        >>> def rising():
        ...     a = yield range(3)
        ...     b = yield range(a + 1, 3)
        ...     return f"{a}<{b}"
        >>> list(solutions(Tree.from_generator(rising)))
        ['0<1', '0<2', '1<2']

        `yield ()` backtracks. A move is a choice, and a state short of a solution is the tuple
        of the choices so far. Siblings are reached by running the function again, so it must be
        deterministic; a replay that is seen to go differently raises `RuntimeError`.
        """
        if isinstance(program, Generator):
            raise TypeError("pass the generator function itself, or a lambda that calls it")
        require_function("program", program)
        start = partial(programs.start, program)
        return Tree.from_nodes(start, programs.moves, programs.has_returned, show=programs.show)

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
            require_function(name, given)
        spec = _checked(make_state, partial(_stepped, moves), is_goal, is_valid, key, expand_goals)
        return Tree._of(replace(spec, labelled=True, show=snapshot, in_place=True))

    @property
    def root(self) -> S_co:
        """The state that every search starts from."""
        if self._spec.forest:
            raise ValueError("this tree starts from several states, or none, so it has no one root")
        state: S_co = self._spec.state(self._spec.start())
        return state

    def subtrees(self) -> Iterator[Tree[S_co]]:
        """Lazily yield the tree under each valid child of the root.

        >>> [tree.root for tree in Tree(1, lambda n: [2 * n, 2 * n + 1]).subtrees()]
        [2, 3]

        A leaf has none: an invalid root, a goal that is not expanded, a depth limit of 0.
        """
        self._spec.refuse_in_place("subtrees()")
        return map(self._with, transforms.subtrees(self._spec))

    def prune(self, bad: Callable[[S_co], object]) -> Tree[S_co]:
        """Cut off every state for which `bad(state)` is true, with all that is under it.

        >>> from lazytree import solutions
        >>> list(solutions(Tree(1, lambda n: [2 * n, 2 * n + 1]).prune(lambda n: n > 4)))
        [1, 2, 4, 3]
        """
        require_function("bad", bad)
        return self._with(self._spec.then(partial(transforms.pruned, bad)))

    def map(self, view: Callable[[S_co], T]) -> Tree[T]:
        """Present each state as `view(state)` to all that follows.

        >>> from lazytree import solutions
        >>> list(solutions(Tree(1, lambda n: [2 * n]).limit_depth(2).map(bin)))
        ['0b1', '0b10', '0b100']

        Functions given earlier still see the original state.
        """
        require_function("view", view)
        return self._with(self._spec.then(partial(transforms.mapped, view)))

    def sorted(self, key: Callable[[S_co], Any]) -> Tree[S_co]:
        """Order each state's children by `key`, lowest first; ties keep their order.

        >>> tree = Tree(0, lambda n: [1, 2, 3]).sorted(lambda n: -n)
        >>> [child.root for child in tree.subtrees()]
        [3, 2, 1]

        `children` must be finite. `key` never sees an invalid state.
        """
        require_function("key", key)
        self._spec.refuse_in_place("sorted()")
        return self._with(self._spec.then(partial(transforms.ordered, key)))

    def shuffled(self, seed: int | None) -> Tree[S_co]:
        """Shuffle each state's children, by the seed and their position from the root alone.

        >>> tree = Tree(0, lambda n: [1, 2, 3]).shuffled(7)
        >>> sorted(child.root for child in tree.subtrees())
        [1, 2, 3]

        `children` must be finite. A seed of None picks a fresh one.
        """
        self._spec.refuse_in_place("shuffled()")
        return self._with(transforms.seeded(self._spec, salt_of(seed)))

    def limit_depth(self, n: int) -> Tree[S_co]:
        """Keep the states that are at most `n` moves from the root.

        >>> from lazytree import solutions
        >>> list(solutions(Tree(0, lambda n: [n + 1]).limit_depth(3)))
        [0, 1, 2, 3]
        """
        if operator.index(n) < 0:
            raise ValueError(f"a depth limit cannot be negative, got {n}")
        return self._with(self._spec.then(partial(transforms.limited, n)))

    def starting_from(self, states: Iterable[Any]) -> Tree[S_co]:
        """Search from all of these states in place of the root, each at depth 0 and cost 0.

        >>> from lazytree import bfs
        >>> line = Tree(0, lambda n: [n - 1, n + 1], key=int).limit_depth(1)
        >>> dict(bfs(line.starting_from([10, 12])).costs())
        {10: 0, 12: 0, 9: 1, 11: 1, 13: 1}

        The states must be those that `children` takes, so call this before `map` or `shuffled`.
        """
        self._spec.refuse_in_place("starting_from()")
        if self._spec.show is not None:
            raise TypeError(
                "this tree's nodes hold more than its states; "
                "call starting_from() on a tree of plain states, before map() or shuffled()"
            )
        return self._with(self._spec.then(partial(transforms.started, tuple(states))))

    @staticmethod
    def _of(spec: Spec) -> Tree[Any]:
        tree: Tree[Any] = Tree.__new__(Tree)
        tree._spec = spec
        return tree

    def _with(self, spec: Spec) -> Tree[Any]:
        tree = copy.copy(self)  # which keeps a subclass
        tree._spec = spec
        return tree


class _Model(Protocol[S_co]):
    def tree(self) -> Tree[S_co]: ...


Problem: TypeAlias = Tree[S] | _Model[S]


def _checked(
    start: Function,
    edges: Function,
    is_goal: Function | None,
    is_valid: Function | None,
    key: Function | None,
    expand_goals: bool,
) -> Spec:
    for name, given in [("is_goal", is_goal), ("is_valid", is_valid), ("key", key)]:
        if given is not None:
            require_function(name, given)
    goal = always if is_goal is None else is_goal
    return Spec(start, edges, goal, is_valid, key, expand_goals or is_goal is None)


def _stepped(moves: Function, state: object) -> Iterator[Any]:
    for step, unstep in moves(state):
        step(state)
        yield step, state, 1, unstep
        unstep(state)
