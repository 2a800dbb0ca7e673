"""The three verbs. They take any problem, and read text or rows as a Sudoku."""

from __future__ import annotations

import operator
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar, overload

from lazytree._native import twins
from lazytree.search import Search
from lazytree.strategies._depth_first import DepthFirst, fastest
from lazytree.tree import Problem, Tree, _as_tree

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from os import PathLike

    from lazytree.sudoku._grid import Grid, Rows

__all__ = ["count_solutions", "is_unique", "solutions"]

S = TypeVar("S")


@overload
def solutions(
    problem: Problem[S],
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Search[S]: ...
@overload
def solutions(
    problem: str | Rows,
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Search[Grid]: ...
def solutions(
    problem: Any,
    *,
    max_nodes: int | None = None,
    timeout: float | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
) -> Search[Any]:
    """Lazily yield every solution, depth first.

    >>> print(next(solutions("1... ..2. .3.. ...4")))
    1243342143122134

    With `workers` or `executor`, other processes search ahead, and the order is the same.
    """
    if workers is not None or executor is not None:
        from lazytree.scale._parallel import in_parallel

        search = in_parallel(_quickest(problem, None)._searched(), workers, executor)
    else:
        search = _quickest(problem, None)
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
    bar on stderr.
    """
    if limit is not None and operator.index(limit) < 0:
        raise ValueError(f"limit cannot be negative, got {limit}")
    search = _quickest(problem, _ALL if limit is None else limit)
    if max_nodes is not None or timeout is not None:
        search.set_budget(max_nodes=max_nodes, timeout=timeout)
    if workers is None and executor is None and checkpoint is None and not progress:
        return search._count(limit)
    from lazytree.scale._count import Plan, count
    from lazytree.scale._progress import Progress

    plan = Plan(limit, max_nodes, timeout, workers, executor, checkpoint)
    return count(search, plan, Progress(search, shown=progress, lasting=True, limit=limit))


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
    if twins and max_nodes is None and timeout is None:
        unique = twins.unique(problem)
        if unique is not None:
            return unique
    return count_solutions(problem, 2, max_nodes=max_nodes, timeout=timeout) == 1


_ALL = 2**200  # a quota that no count reaches


def _quickest(problem: Any, quota: int | None) -> DepthFirst[Any]:
    if type(problem) is not str:  # text skips the checks: microseconds count there
        if isinstance(problem, Search):
            raise TypeError(
                "expected a problem, got a Search; iterate over it, or count it with ilen()"
            )
        if isinstance(problem, Tree) or (
            hasattr(problem, "tree") and not isinstance(problem, _sudoku().Grid)
        ):
            return fastest(_as_tree(problem), quota=quota)
    search: DepthFirst[Any] = _sudoku().search_grid(problem, quota)
    return search


@cache
def _sudoku() -> Any:
    from lazytree.sudoku import _solve

    return _solve
