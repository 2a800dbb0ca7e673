"""`Loop`."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import chain
from reprlib import repr as brief
from typing import Any

from lazytree.csp._domains import in_order
from lazytree.csp._propagators._base import Scope
from lazytree.csp._propagators._bounds import NEVER
from lazytree.csp._propagators._cycle import Cycle
from lazytree.csp.constraints._base import (
    Compiling,
    Constraint,
    having,
)
from lazytree.csp.constraints._compiler import Compiler


class Loop(Constraint):
    """The edges whose variable is 1 form exactly one cycle. `edges` is `{variable: (u, v)}`.

    >>> from itertools import combinations
    >>> from lazytree import count_solutions
    >>> from lazytree.csp import CSP
    >>> edges = {u + v: (u, v) for u, v in combinations("abcd", 2)}
    >>> count_solutions(CSP(dict.fromkeys(edges, [0, 1]), [Loop(edges)]))
    7

    The points are any hashables, and the cycle need not visit them all. An edge has no direction.
    No edge at all is no cycle, and two edges between the same two points are one.
    """

    def __init__(self, edges: Mapping[Any, Iterable[Hashable]]) -> None:
        if not isinstance(edges, Mapping):
            raise TypeError(
                f"Loop takes a dict from each variable to two points, got {brief(edges)}"
            )
        self.variables = tuple(edges)
        self.__ends = tuple(self.__pair(variable, ends) for variable, ends in edges.items())

    def __pair(self, variable: Hashable, ends: Iterable[Hashable]) -> tuple[Hashable, Hashable]:
        try:
            u, v = in_order(ends)
            hash((u, v))
        except (TypeError, ValueError) as error:
            wrong = f"needs two hashable points for {variable!r}, got {brief(ends)}"
            raise type(error)(f"{self._title_} {wrong}") from None
        if u == v:
            raise ValueError(f"{self._title_} has an edge from a point to itself: {variable!r}")
        return u, v

    def _arguments_(self) -> list[str]:
        return [repr(dict(zip(self.variables, self.__ends, strict=True)))]

    def _compile_(self, scope: Scope, compiler: Compiler) -> Compiling:
        yield from ()
        places, wanted = having(1, compiler.domains_of(scope))
        edges = [self.__ends[place] for place in places]
        number = {point: i for i, point in enumerate(dict.fromkeys(chain.from_iterable(edges)))}
        ends = [(number[u], number[v]) for u, v in edges]
        return tuple(scope[place] for place in places), Cycle(wanted, ends) if ends else NEVER
