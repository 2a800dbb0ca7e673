"""Depth first: complete on finite trees, in memory that follows the depth."""

from collections.abc import Iterator
from itertools import islice
from operator import itemgetter
from typing import Any, TypeVar

from lazytree._native import twins
from lazytree._walk import (
    BACKTRACK,
    ENTER,
    PAUSE,
    SOLUTION,
    Judge,
    Kind,
    Link,
    Meter,
    Place,
    Walk,
    lineage,
    make_judge,
)
from lazytree.search import _PLENTY, Search
from lazytree.tree import Problem, Tree, _as_tree

S = TypeVar("S")


def dfs(
    problem: Problem[S], *, max_nodes: int | None = None, timeout: float | None = None
) -> Search[S]:
    """Search depth first, in the order of the plain recursive generator.

    >>> list(dfs(Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2)))
    [1, 2, 4, 5, 3, 6, 7]
    """
    return DepthFirst(_as_tree(problem), max_nodes, timeout)


def descend(
    tree: Tree[Any],
    meter: Meter,
    judge: Judge | None = None,
    start: Place = (),
    stop: Place | None = None,
) -> Walk:
    """Walk the places from `start` up to `stop`, whose parent must be an ancestor of `start`.

    The links are the stack: each is (edge, parent's link, index, the siblings still to come).
    """
    edges_of, labelled, limit, expand = tree._edges, tree._labelled, tree._limit, tree._expand_goals
    valid, goal = tree._valid, tree._goal
    plain = judge is None and tree._key is None and limit is None and not labelled
    judge = judge or make_judge(tree)
    edges, parent, index, depth = _seek(tree, start, stop)
    known = -1  # down to this depth, a plain tree's nodes need no bookkeeping
    kind: Kind
    while True:
        for edge in edges:
            if depth <= known and (fuel := meter.fuel) > 1:  # what `else` does, in fewer steps
                meter.fuel = fuel - 1
                if valid is not None and not valid(edge):
                    index += 1
                    continue
                if not goal(edge):
                    parent = edge, parent, index, edges
                    edges, index = iter(edges_of(edge)), 0
                    depth += 1
                    break
                node, kind = edge, SOLUTION
            else:
                if not meter.fuel:
                    meter.frontier = range(depth + 1)
                    yield PAUSE, (edge, parent, index), depth
                meter.fuel -= 1
                if depth > meter.max_depth:
                    meter.max_depth = depth
                if plain:
                    known = meter.max_depth
                node = edge[1] if labelled else edge
                kind = judge(node, depth, edge)
            link = edge, parent, index, edges
            if kind is SOLUTION or not meter.fuel:
                meter.frontier = range(depth + 1)
                yield kind, link, depth
            if kind is ENTER or (expand and kind is SOLUTION):
                parent = link
                edges, index = iter(() if depth == limit else edges_of(node)), 0
                depth += 1
                break
            index += 1
        else:
            if parent is None:
                return
            depth -= 1
            if not meter.fuel:
                meter.frontier = range(depth + 1)
                yield BACKTRACK, parent, depth
            _, parent, index, edges = parent
            index += 1


def _seek(
    tree: Tree[Any], start: Place, stop: Place | None
) -> tuple[Iterator[Any], Link, int, int]:
    """The edges that begin at `start`, with their parent's link, first index and depth."""
    edges: Iterator[Any] = iter([tree._root_edge()])
    parent: Link = None
    index = depth = 0
    for wanted in start:
        pulled = list(islice(edges, 1))
        if not pulled:  # no such place: go on from the next that exists
            break
        parent, node = (pulled[0], parent, index, edges), tree._node(pulled[0])
        end = None
        if stop is not None and depth < len(stop):
            end = stop[depth] + (depth + 1 < len(stop))
        edges = islice(tree._edges(node) if tree._expands(node, depth) else (), wanted, end)
        index, depth = wanted, depth + 1
    return edges, parent, index, depth


def place_of(link: Link) -> Place:
    return tuple(each[2] for each in lineage(link)[1:])


class DepthFirst(Search[S]):
    """A depth-first search that can say where it is."""

    _start: Place = ()
    _stop: Place | None = None

    def __init__(
        self,
        tree: Tree[S],
        max_nodes: int | None = None,
        timeout: float | None = None,
        start: Place = (),
        stop: Place | None = None,
    ) -> None:
        self._start, self._stop = start, stop
        meter = Meter()
        walk = descend(tree, meter, None, start, stop)
        super().__init__(tree, meter, walk, max_nodes, timeout)

    def _searched(self) -> Tree[S]:
        return self._tree

    def _place(self) -> Place | None:
        """The first place that has not been visited; None if nothing is left."""
        if self._exhausted:
            return None
        return self._start if self._event is None else self._place_after(*self._event[:2])

    def _place_after(self, kind: str | None, link: Link) -> Place | None:
        place = place_of(link)
        if kind is BACKTRACK:
            return (*place[:-1], place[-1] + 1) if place else None
        return place if kind is PAUSE else (*place, 0)


class Twinned(DepthFirst[S]):
    """A depth-first search that a C twin runs, until someone asks for paths or steps.

    A twin is a walk whose links are `(solution, function that gives its place)`.
    """

    _max_dose = _PLENTY  # a twin pauses by itself every few milliseconds
    _granted = _PLENTY
    _state = staticmethod(itemgetter(0))  # type: ignore[assignment]
    _revealed = False

    def __init__(self, problem: Problem[S], meter: Meter, walk: Walk) -> None:
        """Start with no budget; the meter must be full."""
        self._problem, self._meter, self._walk = problem, meter, walk

    def _searched(self) -> Tree[S]:
        return _as_tree(self._problem)

    def _place_after(self, kind: str | None, link: Link) -> Place | None:
        place: Place | None = super()._place_after(kind, link) if self._revealed else link[1]()
        return place

    def _reveal(self) -> None:
        if self._revealed:
            return
        place = self._place()
        self._tree = tree = self._searched()
        self._walk = iter(())
        self._exhausted = place is None
        if place is not None:
            self._start = place
            self._walk = descend(tree, self._meter, None, place, self._stop)
        self._event, self._revealed, self._max_dose = None, True, Search._max_dose
        self._dose = 1
        self._state = super()._state  # type: ignore[assignment]


def fastest(
    tree: Tree[S], start: Place = (), stop: Place | None = None, quota: int | None = None
) -> DepthFirst[S]:
    """Search depth first, in C if the tree has a twin.

    With a `quota`, the search is only good for `_count`: a twin counts up to that many
    solutions in bulk, and yields none.
    """
    if tree._twin is None or not twins:
        return DepthFirst(tree, start=start, stop=stop)
    meter = Meter(_PLENTY)
    search = Twinned(tree, meter, tree._twin(meter, start, stop, quota))
    search._start, search._stop = start, stop
    return search
