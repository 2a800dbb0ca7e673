"""The verbs. They take any problem, and read text or rows as a Sudoku."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar, overload

from lazytree._core.cursors import counting
from lazytree._core.meter import NO_LIMIT, Meter
from lazytree._core.spec import Spec, may_share, spec_of
from lazytree._support.functions import require_function
from lazytree.search import Search
from lazytree.strategies._depth_first import ordered_search, unordered_search
from lazytree.tree import Problem, Tree

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from os import PathLike

    from lazytree.space._index import Index
    from lazytree.space._space import Space
    from lazytree.sudoku._grid import Grid, Rows

__all__ = ["count_solutions", "indexed", "is_unique", "solutions"]

S = TypeVar("S")


@overload
def solutions(
    problem: Problem[S],
    *,
    ordered: bool = True,
    max_nodes: int | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Search[S]: ...
@overload
def solutions(
    problem: str | Rows,
    *,
    ordered: bool = True,
    max_nodes: int | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Search[Grid]: ...
def solutions(
    problem: Any,
    *,
    ordered: bool = True,
    max_nodes: int | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Search[Any]:
    """Lazily yield every solution, depth first.

    >>> print(next(solutions("1... ..2. .3.. ...4")))
    1243342143122134

    With `workers` or `executor`, other processes search ahead, and the order is the same.

    `ordered=False` yields every solution once, in whatever order is quickest, which may differ
    from run to run. A `CSP` then uses its solver, and workers hand over solutions as they find
    them. Such a search has no `paths()` or `steps()`, and cannot be saved.
    """
    if workers is not None or executor is not None:
        from lazytree.scale._parallel import in_parallel

        search = in_parallel(spec_of(_read(problem)), workers, executor, ordered)
    elif not ordered:
        search = unordered_search(spec_of(_read(problem)))
    elif type(problem) is str or _is_sudoku(problem):  # microseconds count with text
        search = _sudoku().search_grid(problem)
    else:
        search = ordered_search(spec_of(problem))
    if max_nodes is not None or timeout is not None:
        search.set_budget(max_nodes=max_nodes, timeout=timeout)
    return search


def count_solutions(
    problem: Problem[Any] | str | Rows,
    limit: int | None = None,
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    checkpoint: str | PathLike[str] | None = None,
    progress: bool = False,
) -> int:
    """Count the solutions, stopping at `limit`.

    >>> count_solutions("." * 16), count_solutions("." * 81, limit=1000)
    (288, 1000)

    `workers` or `executor` splits the count over processes. `checkpoint` names a file that is
    written about once a second, and from which the same call carries on. `progress` shows a
    bar on stderr. A `CSP` or an `ExactCover` counts its equal subproblems once where that pays,
    but not with workers or a checkpoint.
    """
    if limit is not None and operator.index(limit) < 0:
        raise ValueError(f"limit cannot be negative, got {limit}")
    if workers is not None or executor is not None or checkpoint is not None or progress:
        from lazytree.scale._count import Plan, count
        from lazytree.scale._progress import Progress

        problem, plan = (
            _read(problem),
            Plan(limit, max_nodes, timeout, workers, executor, checkpoint),
        )
        return count(problem, plan, Progress(problem, shown=progress, lasting=True, limit=limit))
    meter = Meter()
    if max_nodes is not None or timeout is not None:
        meter.set_budget(max_nodes, timeout)
    if _is_sudoku(problem):
        meter.finish(_sudoku().counting_grid(problem, meter, limit))
    elif (spec := spec_of(problem)).share and may_share(limit):
        from lazytree.space._race import Race

        meter.finish(Race(spec, meter).count(limit))
    else:
        meter.finish(counting(spec, meter, NO_LIMIT if limit is None else limit))
    return meter.solutions


def is_unique(
    problem: Problem[Any] | str | Rows,
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
) -> bool:
    """Is there exactly one solution? This stops at the second.

    >>> is_unique("1... ..2. .3.. ...4"), is_unique("." * 81)
    (True, False)
    """
    if type(problem) is str and max_nodes is None and timeout is None:
        unique: bool | None = _sudoku().plainly_unique(problem)
        if unique is not None:
            return unique
    return count_solutions(problem, 2, max_nodes=max_nodes, timeout=timeout) == 1


@overload
def indexed(
    problem: Problem[S],
    key: Callable[[S], Hashable] | None = None,
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
    progress: bool = False,
) -> Space[S]: ...
@overload
def indexed(
    problem: str | Rows,
    key: Callable[[Grid], Hashable] | None = None,
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
    progress: bool = False,
) -> Space[Grid]: ...
def indexed(
    problem: Any,
    key: Callable[[Any], Hashable] | None = None,
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
    progress: bool = False,
) -> Space[Any]:
    """Make a `Space` of the solutions, to count, index and sample without listing them.

    >>> stairs = Tree((), lambda s: ((*s, 1), (*s, 2)), lambda s: sum(s) >= 90)
    >>> space = indexed(stairs, key=sum)
    >>> space.size, space[10**18][:10]
    (7540113804746346429, (1, 1, 1, 1, 2, 2, 1, 1, 2, 2))

    States with equal keys must have the same future, which is counted once; each way to them
    still gives solutions of its own. `key` is by default the tree's. A cycle raises `ValueError`.
    `progress` shows a bar on stderr while a long count runs.
    """
    from lazytree.space._space import Space, index_of

    spec, meter = spec_of(_read(problem)), Meter()
    spec.refuse_in_place("indexed")
    if key is not None:
        require_function("key", key)
        spec = replace(spec, key=spec.seeing(key))
    meter.set_budget(max_nodes, timeout)
    watch = partial(_with_bar, spec, meter) if progress else nullcontext
    return Space(spec, meter, index_of(spec, meter), watch)


@contextmanager
def _with_bar(spec: Spec, meter: Meter, index: Index) -> Iterator[None]:
    from lazytree.scale._progress import Progress

    with Progress(spec, shown=True) as progress:
        meter.set_on_tick(lambda: progress.update(meter.visited, meter.solutions, index.shares))
        try:
            yield
        finally:
            meter.set_on_tick(None)


def _is_sudoku(problem: object) -> bool:
    if isinstance(problem, Search):
        raise TypeError("expected a problem, got a Search; iterate over it, or use ilen()")
    if isinstance(problem, Tree):
        return False
    # There can be no Grid before its package is loaded, and loading that takes a while.
    loaded = "lazytree.sudoku" in sys.modules
    return not hasattr(problem, "tree") or (loaded and isinstance(problem, _sudoku().Grid))


def _read(problem: Any) -> Any:
    return _sudoku().as_grid(problem) if _is_sudoku(problem) else problem


@cache
def _sudoku() -> Any:
    from lazytree.sudoku._solving import _solve

    return _solve
