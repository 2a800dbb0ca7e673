"""A running search: it owns the clock and the budget, and feeds a strategy's loop with fuel."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any, Generic, NamedTuple, TypeVar

from lazytree._walk import PAUSE, SOLUTION, Event, Kind, Link, Meter, Walk, lineage
from lazytree.tree import Tree

__all__ = ["OutOfBudget", "Path", "Search", "Stats", "Step"]

S = TypeVar("S")
T = TypeVar("T")

_PLENTY = 2**30 - 1  # the largest integer that CPython holds in one digit
_TICK = 0.002  # seconds between looks at the clock, under a timeout
_WIDE = 100  # children that a state may always queue, however small max_nodes is


class OutOfBudget(Exception):
    """`max_nodes` or `timeout` ran out with work left; `Search.set_budget` lets it go on.

    >>> from lazytree import Tree, count_solutions
    >>> count_solutions(Tree(0, lambda n: [n + 1]), max_nodes=5)
    Traceback (most recent call last):
    lazytree.search.OutOfBudget: max_nodes ran out after 5 nodes
    """


class Stats(NamedTuple):
    """What a search has done so far."""

    visited: int  # states examined, rejected ones and duplicates too
    solutions: int
    max_depth: int
    frontier: int  # entries in the strategy's stack or queue
    seconds: float  # spent searching, not in the consumer


class Path(NamedTuple, Generic[S]):
    """The way from the root to a solution. An unlabelled move is the state it leads to."""

    states: tuple[S, ...]
    moves: tuple[Any, ...]
    cost: float


class Step(NamedTuple, Generic[S]):
    """One thing that a search did."""

    kind: Kind
    state: S
    depth: int


class Search(Generic[S]):
    """An iterator over solutions, as every strategy returns it.

    >>> from lazytree import Tree, dfs
    >>> search = dfs(Tree(0, lambda n: [n + 1], lambda n: n == 2))
    >>> next(search), search.stats.visited
    (2, 3)

    `StopIteration` means that the tree is exhausted, and `OutOfBudget` that it is not. After
    any other exception the search is broken, and every later `next` raises `RuntimeError`.
    """

    # Defaults, so that making a search costs few assignments.
    _max_nodes: int | None = None
    _deadline: float | None = None
    _dose = 1  # fuel between looks at the clock; it follows the cost of a node
    _max_dose = 64  # bounds the overshoot when nodes suddenly get slow
    _granted = 0
    _seconds = 0.0
    _event: Event | None = None  # the last that the walk yielded
    _exhausted = False
    _failure: BaseException | None = None

    def __init__(
        self, tree: Tree[S], meter: Meter, walk: Walk, max_nodes: int | None, timeout: float | None
    ) -> None:
        self._tree, self._meter, self._walk = tree, meter, walk
        self.set_budget(max_nodes=max_nodes, timeout=timeout)

    def __iter__(self) -> Search[S]:
        return self

    def __next__(self) -> S:
        return self._advance(self._state)

    def set_budget(self, *, max_nodes: int | None = None, timeout: float | None = None) -> None:
        """Replace both limits, counted from now; the search goes on where it stopped.

        >>> from lazytree import Tree, dfs
        >>> search = dfs(Tree(0, lambda n: [n + 1], lambda n: n == 9), max_nodes=0)
        >>> search.set_budget(timeout=10)
        >>> next(search)
        9
        """
        if isinstance(max_nodes, float):
            raise TypeError(f"max_nodes must be an integer, got {max_nodes!r}")
        if max_nodes is not None and operator.index(max_nodes) < 0:
            raise ValueError(f"max_nodes cannot be negative, got {max_nodes}")
        if timeout is not None and not timeout >= 0:
            raise ValueError(f"timeout must be zero or more seconds, got {timeout}")
        self._drain()
        visited = self._visited()
        self._max_nodes = None if max_nodes is None else visited + max_nodes
        self._deadline = None if timeout is None else perf_counter() + timeout
        self._max_queued = max(max_nodes or 0, _WIDE)
        self._last_visit = visited, self._meter.queued
        self._fuelled = 0.0

    @property
    def stats(self) -> Stats:
        """The counters as they stand now."""
        meter = self._meter
        frontier = 0 if self._exhausted else len(meter.frontier)
        return Stats(self._visited(), meter.solutions, meter.max_depth, frontier, self._seconds)

    def paths(self) -> Iterator[Path[S]]:
        """Go on with the same search, yielding the `Path` to each solution.

        >>> from lazytree import Tree, dfs
        >>> next(dfs(Tree(0, lambda n: [n + 1], lambda n: n == 2)).paths()).states
        (0, 1, 2)
        """
        self._reveal()
        return _Cursor(partial(self._advance, self._path))

    def steps(self) -> Iterator[Step[S]]:
        """Go on with the same search, yielding each `Step` that it takes.

        >>> from lazytree import Tree, dfs
        >>> [step.kind for step in dfs(Tree(0, lambda n: [n + 1], lambda n: n == 1)).steps()]
        ['enter', 'solution', 'backtrack']

        A visited state is one step: enter, reject, duplicate or solution. Depth-first
        strategies add a backtrack when they leave a state that they expanded.
        """
        self._reveal()
        return _Cursor(partial(self._advance, self._step, True))

    def close(self) -> None:
        """Stop for good, and let go of any worker processes. Dropping a search does the same.

        >>> from lazytree import solutions
        >>> solutions("." * 81).close()
        """
        self._walk = iter(())
        self._failure = self._failure or GeneratorExit("the search was closed")

    def _reveal(self) -> None:
        """Make sure that the walk is one that reports links and steps."""

    def _count(self, limit: int | None) -> int:
        """Run to the end, or to `limit` solutions in all, without making their states."""
        meter = self._meter
        try:
            while limit is None or meter.solutions < limit:
                self._advance(id)
        except StopIteration:
            pass
        return meter.solutions if limit is None else min(meter.solutions, limit)

    def _advance(self, present: Callable[[Link], T], stepping: bool = False) -> T:
        if self._failure is not None:
            raise RuntimeError(
                "this search was closed, or broken by an exception"
            ) from self._failure
        began = perf_counter()
        spent = None
        try:
            event = self._event
            if stepping or (self._deadline is not None and began >= self._deadline):
                self._drain()
            if event is None or event[0] is not PAUSE or not (spent := self._refuel(stepping)):
                for event in self._walk:
                    self._event = event
                    kind = event[0]
                    if kind is SOLUTION:
                        self._meter.solutions += 1
                        return present(event[1])
                    if kind is PAUSE:
                        if spent := self._refuel(stepping):
                            break
                    elif stepping:
                        return present(event[1])
        except BaseException as error:
            self._failure = error
            if isinstance(error, StopIteration):  # it must not pass for exhaustion
                raise RuntimeError("a function of the tree raised StopIteration") from error
            raise
        finally:
            self._seconds += perf_counter() - began
        if spent:
            raise OutOfBudget(f"{spent} ran out after {self._visited():,} nodes")
        self._exhausted = True
        raise StopIteration

    def _refuel(self, stepping: bool) -> str | None:
        """Give the paused walk fuel, or name the limit that forbids it."""
        self._drain()
        meter = self._meter
        fuel = 1 if stepping else _PLENTY
        if self._max_nodes is not None:
            visited = self._visited()
            if visited != self._last_visit[0]:
                self._last_visit = visited, meter.queued
            # Endless children can be queued for ever with no state visited.
            if visited >= self._max_nodes or meter.queued - self._last_visit[1] > self._max_queued:
                return "max_nodes"
            fuel = min(fuel, self._max_nodes - visited)
        if self._deadline is not None:
            now = perf_counter()
            if now >= self._deadline:
                return "timeout"
            quick = now - self._fuelled < _TICK
            self._dose = min(2 * self._dose, self._max_dose) if quick else self._dose // 8 or 1
            self._fuelled = now
            fuel = min(fuel, self._dose)
        meter.fuel = fuel
        self._granted += fuel
        return None

    def _drain(self) -> None:
        self._granted -= self._meter.fuel
        self._meter.fuel = 0

    def _visited(self) -> int:
        return self._granted - self._meter.fuel - self._meter.queued

    def _state(self, link: Link) -> S:
        tree = self._tree
        node = link[0][1] if tree._labelled else link[0]
        state: S = node if tree._show is None else tree._show(node)
        return state

    def _step(self, link: Link) -> Step[S]:
        assert self._event is not None and self._event[0] is not PAUSE
        return Step(self._event[0], self._state(link), self._event[2])

    def _path(self, link: Link) -> Path[S]:
        tree, links = self._tree, lineage(link)
        edges = [each[0] for each in links[1:]]
        if tree._in_place:  # there is one state: take it back to the root, and forward again
            for _, state, _, unstep in reversed(edges):
                unstep(state)
        states = [self._state(links[0])]
        for each in links[1:]:
            if tree._in_place:
                each[0][0](each[0][1])
            states.append(self._state(each))
        moves = [edge[0] for edge in edges] if tree._labelled else states[1:]
        return Path(tuple(states), tuple(moves), sum(map(tree._cost, edges)))


def _require_search(search: object) -> None:
    if not isinstance(search, Search):
        raise TypeError(f"expected a Search, such as dfs(problem); got {type(search).__name__}")


class _Cursor(Iterator[T]):
    """Unlike a generator, this iterator outlives the exceptions that pass through it."""

    def __init__(self, advance: Callable[[], T]) -> None:
        self._advance = advance

    def __next__(self) -> T:
        return self._advance()
