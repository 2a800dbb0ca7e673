"""Write down where a depth-first search is, and go on from there."""

import os
from typing import Any, TypeVar

from lazytree._core.meter import Meter
from lazytree._core.spec import spec_of
from lazytree.scale._format import dumps, evidence, fingerprint, loads
from lazytree.scale._spans import Ledger, Span, require_positions
from lazytree.search import Search
from lazytree.strategies._depth_first import search_at
from lazytree.tree import Problem

S = TypeVar("S")

_WITNESSED = 5000  # states; fewer than for a checkpoint, since a program may save at every turn
_UNSAVABLE = "only dfs(), and solutions() without workers or ordered=False, can be saved"


def save(search: Search[Any]) -> str:
    """Write down where a depth-first search is, as JSON.

    >>> from lazytree import Tree, dfs
    >>> tree = Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2)
    >>> search = dfs(tree)
    >>> next(search), next(search), list(resume(tree, save(search)))
    (1, 2, [4, 5, 3, 6, 7])

    If another thread is inside `next`, this waits for the search to pause, and lets it go on.
    """
    if not isinstance(search, Search):
        raise TypeError(_UNSAVABLE)
    with search._halted():
        cursor = search._cursor
        if search.status in ("closed", "broken"):
            raise ValueError(
                "this search was closed, or broken by an exception: its position is lost"
            )
        if cursor is None:
            raise TypeError(_UNSAVABLE)
        position, stats = cursor.position(), search.stats
    tree = require_positions(search._spec)
    pending = () if position is None else (Span(position),)
    ledger = Ledger(stats.solutions, stats.visited, pending)
    return dumps("search", fingerprint(tree), ledger, evidence(tree, ledger, _WITNESSED))


def resume(
    problem: Problem[S], text: str, *, max_nodes: int | None = None, timeout: float | None = None
) -> Search[S]:
    """Go on with a search from where it was saved.

    >>> from lazytree import Tree, dfs
    >>> tree = Tree(0, lambda n: [n + 1], lambda n: n == 3)
    >>> next(resume(tree, save(dfs(tree))))
    3

    Text that is damaged, or was saved from another problem or a changed one, raises `ValueError`.
    """
    tree = require_positions(spec_of(problem))
    if isinstance(text, os.PathLike) or (isinstance(text, str) and os.path.isfile(text)):
        raise ValueError(
            "resume() takes the text that save() gave, not a file's name; read it first"
        )
    tree, ledger = loads(text, "search", tree, "the saved search")
    meter = Meter()
    meter.restore(ledger.solutions, ledger.nodes)
    search = search_at(tree, meter, ledger.pending[0].start if ledger.pending else None)
    search.set_budget(max_nodes=max_nodes, timeout=timeout)
    return search
