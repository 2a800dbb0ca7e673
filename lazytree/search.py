"""A running search: it feeds a strategy's walk with fuel, and presents what the walk finds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import repeat
from time import perf_counter
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from lazytree._meter import PLENTY, Meter, OutOfBudget, Stats
from lazytree._spec import Cursor, Spec, spec_of
from lazytree._walk import PAUSE, SOLUTION, Event, Kind, Link, Walk

__all__ = ["OutOfBudget", "Path", "Search", "Stats", "Step"]

S = TypeVar("S")
T = TypeVar("T")

_STOPPED = "this search was closed, or broken by an exception"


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

    last: S | None = None  # the latest solution
    _failure: BaseException | None = None
    _exhausted = False

    def __init__(
        self,
        problem: object,
        meter: Meter,
        walk: Walk,
        max_nodes: int | None = None,
        timeout: float | None = None,
        cursor: Cursor | None = None,  # whose walk it is, if it is depth first
        strategy: str = "dfs",
    ) -> None:
        if cursor is None and isinstance(problem, Spec):
            walk = problem.prepared(walk)
        self._strategy = strategy
        self._problem, self._meter, self._walk, self._cursor = problem, meter, walk, cursor
        if max_nodes is not None or timeout is not None:
            meter.set_budget(max_nodes, timeout)

    def __iter__(self) -> Search[S]:
        return self

    def __repr__(self) -> str:
        visited, solutions, depth, frontier, _ = self.stats
        counters = f"{visited=:,} {solutions=:,} max_depth={depth:,} {frontier=:,}"
        return f"<Search {self._strategy}, {self.status}: {counters}>"

    def set_budget(self, *, max_nodes: int | None = None, timeout: float | None = None) -> None:
        """Replace both limits, counted from now; the search goes on where it stopped.

        >>> from lazytree import Tree, dfs
        >>> search = dfs(Tree(0, lambda n: [n + 1], lambda n: n == 9), max_nodes=0)
        >>> search.set_budget(timeout=10)
        >>> next(search)
        9
        """
        self._meter.set_budget(max_nodes, timeout)

    @property
    def stats(self) -> Stats:
        """The counters as they stand now."""
        return self._meter.stats

    @property
    def status(self) -> str:
        """One of "open", "exhausted", "closed" and "broken"."""
        if self._failure is not None:
            return "closed" if isinstance(self._failure, GeneratorExit) else "broken"
        return "exhausted" if self._exhausted else "open"

    def paths(self) -> Iterator[Path[S]]:
        """Go on with the same search, yielding the `Path` to each solution.

        >>> from lazytree import Tree, dfs
        >>> next(dfs(Tree(0, lambda n: [n + 1], lambda n: n == 2)).paths()).states
        (0, 1, 2)
        """
        return self._view(self._path)

    def costs(self) -> Iterator[tuple[S, float]]:
        """Go on with the same search, yielding each solution and the cost of the path to it.

        >>> from lazytree import Tree, astar
        >>> moves = lambda n: [("add", (n + 1) % 4, 1), ("double", n * 2 % 4, 0.5)]
        >>> dict(astar(Tree.from_moves(1, moves, key=int)).costs())
        {1: 0, 2: 0.5, 0: 1.0, 3: 1.5}

        No path is built, so this is the way to a map of distances.
        """
        return self._view(self._with_cost)

    def steps(self) -> Iterator[Step[S]]:
        """Go on with the same search, yielding each `Step` that it takes.

        >>> from lazytree import Tree, dfs
        >>> [step.kind for step in dfs(Tree(0, lambda n: [n + 1], lambda n: n == 1)).steps()]
        ['enter', 'solution', 'backtrack']

        A visited state is one step: enter, reject, duplicate or solution. Depth-first
        strategies add a backtrack when they leave a state that they expanded.
        """
        return self._view(self._step, stepping=True)

    def close(self) -> None:
        """Stop for good, and let go of any worker processes. Dropping a search does the same.

        >>> from lazytree import solutions
        >>> solutions("." * 81).close()

        If `next` is running in another thread, it raises `RuntimeError` there.
        """
        self._failure = self._failure or GeneratorExit("the search was closed")
        self._walk, self._cursor = iter(()), None
        self._meter.drain()

    @cached_property
    def _sums(self) -> dict[int, tuple[Link, Any]]:
        return {}

    @cached_property
    def _spec(self) -> Spec:
        return spec_of(self._problem)  # late: most Sudoku are solved in less time than this takes

    def _view(self, present: Callable[[Event], T], stepping: bool = False) -> Iterator[T]:
        if not self._meter.traceable:
            raise TypeError("paths(), costs() and steps() are not for best_paths, or workers")
        if self._cursor and (cursor := self._cursor.traced(self._spec)) is not self._cursor:
            self._cursor, self._walk = cursor, cursor.run()
        # Unlike a generator, a map outlives the exceptions that pass through it.
        return map(self._advance, repeat(present), repeat(stepping))

    def _advance(self, present: Callable[[Event], T] | None = None, stepping: bool = False) -> Any:
        if self._failure is not None:
            raise RuntimeError(_STOPPED) from self._failure
        meter, began, spent = self._meter, perf_counter(), None
        try:
            if stepping or began >= meter.deadline:
                meter.drain()
            if (event := meter.event) is not None and event[0] is PAUSE:
                spent = meter.refuel(1 if stepping else PLENTY)
            for event in () if spent else self._walk:
                meter.event = event
                kind, node, link, _ = event
                if kind is SOLUTION:
                    meter.solutions += 1
                    if present is not None:
                        return present(event)
                    if link is not None and (show := self._spec.show):
                        node = show(node)
                    self.last = node
                    return node
                if kind is PAUSE:
                    if (spent := meter.refuel(1 if stepping else PLENTY)) or self._failure:
                        break
                elif stepping and present is not None:
                    return present(event)
        except BaseException as error:
            self._failure, self._walk, self._cursor = error, iter(()), None
            if meter.on_stop:
                meter.on_stop()
            if isinstance(error, StopIteration):  # it must not pass for exhaustion
                raise RuntimeError("a function of the tree raised StopIteration") from error
            raise
        finally:
            meter.seconds += perf_counter() - began
        if self._failure is not None:  # closed from another thread
            raise RuntimeError(_STOPPED) from self._failure
        if spent:
            spent.stats = meter.stats  # with its time
            raise spent
        self._exhausted, meter.frontier = True, ()
        raise StopIteration

    if TYPE_CHECKING:

        def __next__(self) -> S: ...

    else:
        __next__ = _advance  # a wrapper would cost a call a solution

    def _step(self, event: Event) -> Step[S]:
        kind, node, _, depth = event
        assert kind is not PAUSE
        state = self._spec.state(node)
        if kind is SOLUTION:
            self.last = state
        return Step(kind, state, depth)

    def _path(self, event: Event) -> Path[S]:
        path: Path[S] = Path(*self._spec.path(event[2]))
        self.last = path.states[-1]
        return path

    def _with_cost(self, event: Event) -> tuple[S, float]:
        _, node, link, depth = event
        spec, cost = self._spec, self._meter.cost
        if cost is None:
            cost = self._sum_to(link, depth) if spec.labelled else depth
        self.last = state = node if spec.show is None else spec.show(node)
        return state, cost

    def _sum_to(self, link: Any, depth: int) -> Any:
        """A path's cost, from the nearest link whose own is known. A stack needs one a depth."""
        by_depth, unknown, cost = self._meter.frontier is None, [], 0
        for level in range(depth, 0, -1):
            slot = level if by_depth else id(link)
            if (known := self._sums.get(slot)) and known[0] is link:
                cost = known[1]
                break
            unknown.append((slot, link))
            link = link[1]
        for slot, link in reversed(unknown):
            cost += self._spec.cost(link[0])
            self._sums[slot] = link, cost
        return cost
