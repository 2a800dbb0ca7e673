"""A running search: it feeds a strategy's walk with fuel, and presents what the walk finds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import repeat
from operator import call
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from lazytree._core.driver import Driver
from lazytree._core.meter import Meter, OutOfBudget, Stats
from lazytree._core.spec import Cursor, Spec, spec_of
from lazytree._core.walk import PAUSE, SOLUTION, Event, Kind, Walk

__all__ = ["OutOfBudget", "Path", "Search", "Stats", "Step"]

S = TypeVar("S")
T = TypeVar("T")

_WITHOUT_LINKS = "best_paths, workers, ordered=False, minimize or maximize"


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


class Search(Driver, Generic[S]):
    """An iterator over solutions, as every strategy returns it.

    >>> from lazytree import Tree, dfs
    >>> search = dfs(Tree(0, lambda n: [n + 1], lambda n: n == 2))
    >>> next(search), search.stats.visited
    (2, 3)

    `StopIteration` means that the tree is exhausted, and `OutOfBudget` that it is not. After
    any other exception the search is broken, and every later `next` raises `RuntimeError`.
    """

    last: S | None  # the latest solution

    def __init__(
        self,
        problem: object,
        meter: Meter,
        walk: Walk,
        max_nodes: int | None = None,
        timeout: float | None = None,
        cursor: Cursor | None = None,  # the cursor that made the walk, if it is depth first
        strategy: str = "dfs",
        traceable: bool = True,  # whether paths(), costs() and steps() can be had
    ) -> None:
        self._problem, self._meter, self._walk, self._cursor = problem, meter, walk, cursor
        self._strategy, self._traceable = strategy, traceable
        if type(problem) is Spec:
            self._show = problem.show
        if max_nodes is not None or timeout is not None:
            meter.set_budget(max_nodes, timeout)

    def __iter__(self) -> Search[S]:
        return self

    if TYPE_CHECKING:

        def __next__(self) -> S: ...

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
        return self._view(lambda: self._advance(self._path))

    def costs(self) -> Iterator[tuple[S, float]]:
        """Go on with the same search, yielding each solution and the cost of the path to it.

        >>> from lazytree import Tree, astar
        >>> moves = lambda n: [("add", (n + 1) % 4, 1), ("double", n * 2 % 4, 0.5)]
        >>> dict(astar(Tree.from_moves(1, moves, key=int)).costs())
        {1: 0, 2: 0.5, 0: 1.0, 3: 1.5}

        No path is built, so this is the way to a map of distances.
        """
        return self._view(self._next_with_cost)

    def steps(self) -> Iterator[Step[S]]:
        """Go on with the same search, yielding each `Step` that it takes.

        >>> from lazytree import Tree, dfs
        >>> [step.kind for step in dfs(Tree(0, lambda n: [n + 1], lambda n: n == 1)).steps()]
        ['enter', 'solution', 'backtrack']

        A visited state is one step: enter, reject, duplicate or solution. Depth-first
        strategies add a backtrack when they leave a state that they expanded.
        """
        return self._view(lambda: self._advance(self._step, stepping=True))

    def close(self) -> None:
        """Stop for good, and let go of any worker processes. Dropping a search does the same.

        >>> from lazytree import solutions
        >>> solutions("." * 81).close()

        If `next` is running in another thread, it raises `RuntimeError` there.
        """
        self._abandon(self._failure or GeneratorExit("the search was closed"))
        self._meter.interrupt()

    @property
    def _spec(self) -> Spec:
        if type(self._problem) is not Spec:  # most Sudoku are solved in less time than this takes
            self._problem = spec_of(self._problem)
        return self._problem

    def _view(self, advance: Callable[[], T]) -> Iterator[T]:
        """An iterator that calls `advance`, on a walk whose events have links."""
        if not self._traceable:
            raise TypeError("paths(), costs() and steps() are not for " + _WITHOUT_LINKS)
        if self._cursor and (cursor := self._cursor.traced(self._spec)) is not self._cursor:
            self._cursor, self._walk, self._show = cursor, cursor.run(), self._spec.show
        # Unlike a generator, a map can go on after an exception has passed through it.
        return map(call, repeat(advance))

    def _step(self, event: Event) -> Step[S]:
        assert event.kind is not PAUSE
        state = self._spec.state(event.node)
        if event.kind is SOLUTION:
            self.last = state
        return Step(event.kind, state, event.depth)

    def _path(self, event: Event) -> Path[S]:
        path: Path[S] = Path(*self._spec.path(event.link))
        self.last = path.states[-1]
        return path

    def _with_cost(self, event: Event) -> tuple[S, float]:
        assert event.link is not None
        cost = self._spec.cost_to(event.link)
        return self._solution(event), cost

    def _abandon(self, reason: BaseException) -> None:
        super()._abandon(reason)
        self._cursor = None
