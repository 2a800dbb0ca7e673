"""A running search: it feeds a strategy's walk with fuel, and presents what the walk finds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import repeat
from time import perf_counter
from typing import Any, Generic, NamedTuple, TypeVar

from lazytree._core.meter import PLENTY, Meter, OutOfBudget, Stats
from lazytree._core.spec import Cursor, Spec, spec_of
from lazytree._core.walk import PAUSE, SOLUTION, Event, Kind, Link, Walk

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
        if cursor is None and type(problem) is Spec:
            walk = problem.prepared(walk)
        self.last: S | None = None  # the latest solution
        self._failure: BaseException | None = None
        self._show = problem.show if type(problem) is Spec else None  # of a node that has a link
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
        self._sums: dict[int, tuple[Link, Any]] = {}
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

    @property
    def _spec(self) -> Spec:
        if type(self._problem) is not Spec:  # most Sudoku are solved in less time than this takes
            self._problem = spec_of(self._problem)
        return self._problem

    def _view(self, present: Callable[[Event], T], stepping: bool = False) -> Iterator[T]:
        if not self._meter.traceable:
            raise TypeError("paths(), costs() and steps() are not for best_paths, or workers")
        if self._cursor and (cursor := self._cursor.traced(self._spec)) is not self._cursor:
            self._cursor, self._walk, self._show = cursor, cursor.run(), self._spec.show
        # Unlike a generator, a map outlives the exceptions that pass through it.
        advance: Callable[..., Any] = self.__next__
        return map(advance, repeat(present), repeat(stepping))

    def __next__(self, present: Callable[[Event], Any] | None = None, stepping: bool = False) -> S:
        """Views pass their own arguments: a method between would cost a call a solution."""
        meter, began, spent = self._meter, perf_counter(), None
        if self._failure is not None:
            raise RuntimeError(_STOPPED) from self._failure
        try:
            if stepping or began >= meter.deadline:
                meter.drain()
            if (
                (event := meter.event) is None
                or event[0] is not PAUSE
                or not (spent := meter.refuel(1 if stepping else PLENTY))
            ):
                for event in self._walk:
                    meter.event = event
                    if event[0] is SOLUTION:
                        meter.solutions += 1
                        if present is not None:
                            found: S = present(event)
                        elif self._show is None or event[2] is None:
                            self.last = found = event[1]
                        else:
                            self.last = found = self._show(event[1])
                    elif event[0] is PAUSE:
                        if (spent := meter.refuel(1 if stepping else PLENTY)) or self._failure:
                            break
                        continue
                    elif stepping and present is not None:
                        found = present(event)
                    elif self._failure is None:
                        continue
                    else:
                        break
                    meter.seconds += perf_counter() - began
                    return found
        except BaseException as error:
            self._failure, self._walk, self._cursor = error, iter(()), None
            if meter.on_stop:
                meter.on_stop()
            if isinstance(error, StopIteration):  # it must not pass for exhaustion
                raise RuntimeError("a function of the tree raised StopIteration") from error
            raise
        meter.seconds += perf_counter() - began
        if self._failure is not None:  # closed from another thread
            raise RuntimeError(_STOPPED) from self._failure
        if spent:
            spent.stats = meter.stats  # with its time
            raise spent
        self._exhausted, meter.frontier = True, ()
        if meter.event is not None and meter.event[0] is PAUSE:  # no fuel is wanted any more
            meter.event = None
        raise StopIteration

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
        if (cost := self._meter.cost) is None:
            cost = self._sum_to(event[2], event[3]) if self._spec.labelled else event[3]
        self.last = state = event[1] if self._show is None else self._show(event[1])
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
