"""`Space`: all of a problem's solutions, as a sequence that is never built."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain, islice, repeat
from math import log2
from random import Random
from reprlib import repr as brief
from typing import Any, Generic, TypeAlias, TypeVar

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.walk import Walk
from lazytree.search import Path, Search, Stats
from lazytree.space._index import Index
from lazytree.space._plain import Plain
from lazytree.space._race import Race
from lazytree.space._rank import position_of
from lazytree.space._shared import Shared
from lazytree.space._states import live_states

S = TypeVar("S")

Watch: TypeAlias = Callable[[Index], AbstractContextManager[object]]  # surrounds each count


def index_of(spec: Spec, meter: Meter) -> Index:
    return (Shared if spec.key else Race if spec.share else Plain)(spec, meter)


class Space(Generic[S]):
    """The solutions of a problem in depth-first order, as `indexed` and `cheapest` return them.

    >>> from lazytree import Tree, indexed
    >>> bits = Tree("", lambda s: (s + "0", s + "1"), lambda s: len(s) == 64)
    >>> space = indexed(bits, key=len)
    >>> space.size, space[5][-8:], space[-2][-8:]
    (18446744073709551616, '00000101', '11111110')

    There is no `len()`, since sizes pass what it allows. Work is done when it is first needed.
    After `OutOfBudget`, call `set_budget` and ask again.
    """

    def __init__(self, spec: Spec, meter: Meter, index: Index, watch: Watch = nullcontext) -> None:
        self._spec, self._meter, self._index, self._watch = spec, meter, index, watch
        # The latest request of each kind, if the budget cut it short, and its unfinished search.
        self._unanswered: dict[str, tuple[object, Search[S]]] = {}

    @property
    def size(self) -> int:
        """The exact number of solutions."""
        if self._index.size is None:
            self._after(None, traced=False)
        assert self._index.size is not None
        return self._index.size

    def __getitem__(self, n: int) -> S:
        solution: S = self._nth(n, traced=False)
        return solution

    def path(self, n: int) -> Path[S]:
        """The way to solution `n`.

        >>> from lazytree import Tree, indexed
        >>> stairs = Tree(0, lambda n: (n + 1, n + 2), lambda n: n >= 4, key=int)
        >>> indexed(stairs).path(3).states
        (0, 1, 3, 4)
        """
        path: Path[S] = self._nth(n, traced=True)
        return path

    def rank(self, moves: Iterable[Any]) -> int:
        """The index of the solution that these moves lead to, so that this undoes `path`.

        >>> from lazytree import Tree, indexed
        >>> bits = Tree.from_moves(0, lambda n: [("0", n + 1), ("1", n + 1)], lambda n: n == 8)
        >>> indexed(bits, key=int).rank("00101010")
        42

        If several paths have these moves, it is the first. If none does, it raises `ValueError`.
        """
        moves = tuple(moves)
        if found := self._first("rank", moves, partial(self._ranking, moves), traced=False):
            return operator.index(found[0])
        raise ValueError(f"no solution of the space has the moves {brief(moves)}")

    def __bool__(self) -> bool:
        return bool(self._after(0, traced=False))

    def __iter__(self) -> Iterator[S]:
        # The chain hides the `Search`, whose `paths()` would not work on a walk with no links.
        return chain(self._search(self._index.walk(0, False)))

    def paths(self) -> Iterator[Path[S]]:
        """Lazily yield the way to each solution.

        >>> from lazytree import Tree, indexed
        >>> stairs = Tree(0, lambda n: (n + 1, n + 2), lambda n: n >= 2, key=int)
        >>> [path.states for path in indexed(stairs).paths()]
        [(0, 1, 2), (0, 1, 3), (0, 2)]
        """
        return self._search(self._index.walk(0, True)).paths()

    def samples(self, seed: int | None = None) -> Iterator[S]:
        """Endlessly yield solutions, each drawn independently and exactly uniformly.

        >>> from lazytree import indexed
        >>> print(next(indexed("." * 16).samples(seed=1)))
        1423324143122134

        A seed of None picks a fresh one. An empty space yields nothing.
        """
        random, drawn = Random(seed), list[int]()

        def sample(_: None) -> S:
            if not self.size:
                raise StopIteration
            # If the budget ran out on an index, we keep it: to draw again would be unfair.
            if not drawn:
                drawn.append(random.randrange(self.size))
            solution = self[drawn[0]]
            drawn.clear()
            return solution

        return map(sample, repeat(None))  # unlike a generator, this outlives OutOfBudget

    def states(self) -> Iterator[S]:
        """Lazily yield each state that is on the way to some solution, once for each key.

        >>> from lazytree import Tree, indexed
        >>> tree = Tree(0, lambda n: (n + 2, n + 5), lambda n: n == 7, is_valid=lambda n: n < 8)
        >>> list(indexed(tree, key=int).states())
        [0, 2, 7, 5]
        """
        return self._search(live_states(self._spec, self._meter))

    def set_budget(self, *, max_nodes: int | None = None, timeout: float | None = None) -> None:
        """Replace both limits, counted from now. What has been counted is kept.

        >>> from lazytree import indexed
        >>> space = indexed("." * 16, max_nodes=0)
        >>> space.set_budget(timeout=10)
        >>> space.size
        288
        """
        self._meter.set_budget(max_nodes, timeout)

    @property
    def stats(self) -> Stats:
        """The work done so far. Its `solutions` are those that the latest request has passed."""
        return self._meter.stats

    def __repr__(self) -> str:
        size = self._index.size
        if size is None:
            return "<Space, not counted yet>"
        return f"<Space of {size:,}>" if size < 10**100 else f"<Space of 2**{log2(size):.1f}>"

    def _nth(self, n: int, traced: bool) -> Any:
        n = operator.index(n)
        n += self.size if n < 0 else 0
        size = self._index.size
        if n >= 0 and (size is None or n < size) and (found := self._after(n, traced)):
            return found[0]
        raise IndexError("the space has no solution with that index")

    def _after(self, skip: int | None, traced: bool) -> list[Any]:
        """The solution or path that follows so many, in a list that is empty if none does."""
        kind = "size" if skip is None else "member"
        return self._first(kind, (skip, traced), partial(self._index.walk, skip, traced), traced)

    def _ranking(self, moves: tuple[Any, ...]) -> Walk:
        position = yield from position_of(self._spec, self._meter, moves)
        if position is not None:
            yield from self._index.rank(position)

    def _first(
        self, kind: str, request: object, walk: Callable[[], Walk], traced: bool
    ) -> list[Any]:
        """What a walk finds first, if anything. A repeated request goes on where it stopped."""
        asked, search = self._unanswered.get(kind, (None, None))
        if search is None or asked != request or search.status != "open":
            search = self._search(walk())
        self._unanswered[kind] = request, search
        with self._watch(self._index):
            found = list(islice(search.paths() if traced else search, 1))
        del self._unanswered[kind]
        return found

    def _search(self, walk: Walk) -> Search[S]:
        return Search(self._spec, self._meter, walk)
