"""Lowest score first. `best_first` is complete on finite trees; `beam` is not complete."""

import operator
from collections import deque
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from typing import Any, Generic, TypeVar

from lazytree._core.spec import spec_of
from lazytree._support.functions import require_function
from lazytree.search import Search
from lazytree.strategies._frontier import Node, in_order_of
from lazytree.tree import Problem

S = TypeVar("S")


def best_first(
    problem: Problem[S],
    score: Callable[[S], Any],
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Search[S]:
    """Always visit the waiting state with the lowest score.

    >>> from lazytree import Tree
    >>> list(best_first(Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2), lambda n: -n))
    [1, 3, 7, 6, 2, 5, 4]

    Ties go depth first, so a constant score visits as `dfs` does. `score` never sees an
    invalid state.
    """
    require_function("score", score)
    return in_order_of("best_first", problem, lambda: _Heap(score), None, max_nodes, timeout)


def beam(
    problem: Problem[S],
    score: Callable[[S], Any],
    *,
    width: int,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> Search[S]:
    """Go level by level, keeping only the `width` lowest-scoring states of each.

    >>> from lazytree import Tree
    >>> list(beam(Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2), lambda n: -n, width=2))
    [1, 3, 2, 7, 6]

    Invalid states and duplicates take no room. What falls outside the beam is lost, so
    running dry proves nothing.
    """
    require_function("score", score)
    if operator.index(width) < 1:
        raise ValueError(f"width must be at least 1, got {width}")
    key = spec_of(problem).key
    return in_order_of("beam", problem, lambda: _Beam(score, width, key), None, max_nodes, timeout)


class _Heap(Generic[S]):
    """A priority queue: lowest score first, then deepest, then oldest."""

    def __init__(self, score: Callable[[S], Any]) -> None:
        self._score = score
        self._heap: list[tuple[Any, int, int, Node[S]]] = []
        self._ticks = count()
        self._last: Any = None  # the score of the node that was popped last
        self._invalid_roots: list[Node[S]] = []

    def append(self, node: Node[S]) -> None:
        # An invalid state waits under its parent's score. A root has none, and goes first.
        if not node.valid and not node.depth:
            self._invalid_roots.append(node)
            return
        score = self._score(node.state) if node.valid else self._last
        heappush(self._heap, (score, -node.depth, next(self._ticks), node))

    def pop(self) -> Node[S]:
        if self._invalid_roots:
            return self._invalid_roots.pop()
        self._last, _, _, node = heappop(self._heap)
        return node

    def __len__(self) -> int:
        return len(self._heap) + len(self._invalid_roots)


class _Beam(Generic[S]):
    """The level that is being visited, and the candidates for the next."""

    def __init__(
        self, score: Callable[[S], Any], width: int, key: Callable[[Any], Any] | None
    ) -> None:
        self._score, self._width, self._key = score, width, key
        self._level: deque[Node[S]] = deque()
        self._next: list[tuple[Any, Node[S]]] = []
        self._kept: set[Any] = set()

    def append(self, node: Node[S]) -> None:
        if node.valid:
            self._next.append((self._score(node.state), node))
        else:  # it is visited at once, to be rejected
            self._level.appendleft(node)

    def pop(self) -> Node[S]:
        if not self._level:
            self._begin_level()
        return self._level.popleft()

    def _begin_level(self) -> None:
        room = self._width
        for _, node in sorted(self._next, key=operator.itemgetter(0)):
            self._level.append(node)
            if self._is_new(node):  # a duplicate takes no room
                room -= 1
            if not room:
                break
        self._next.clear()

    def _is_new(self, node: Node[S]) -> bool:
        if self._key is None:
            return True
        before = len(self._kept)
        self._kept.add(self._key(node._link.node))
        return len(self._kept) > before

    def __len__(self) -> int:
        return len(self._level) + len(self._next)
