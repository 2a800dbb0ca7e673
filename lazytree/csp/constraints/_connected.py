"""`Connected`."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from reprlib import repr as brief
from typing import Any

from lazytree._support.ranges import clipped
from lazytree.csp._domains import Domain
from lazytree.csp._propagators._base import Scope
from lazytree.csp._propagators._bounds import NEVER
from lazytree.csp._propagators._graphs import Link
from lazytree.csp._propagators._piece import Piece
from lazytree.csp.constraints._base import (
    Compiling,
    Constraint,
    checked_sizes,
    checked_value,
    having,
    require_one_value,
)
from lazytree.csp.constraints._compiler import Compiler


class Connected(Constraint):
    """The variables that have the value are one piece, of a `size` if that is given.

    >>> from lazytree import solutions
    >>> from lazytree.csp import CSP
    >>> row = {i: [i - 1, i + 1] for i in range(4)}
    >>> problem = CSP(dict.fromkeys(row, "#."), [Connected(row, "#", size=2)])
    >>> ["".join(each.values()) for each in solutions(problem)]
    ['##..', '.##.', '..##']

    `neighbours` is `{variable: its neighbours}`, such as a networkx graph's `.adj`. A neighbour
    that is not a key is ignored, and a link in one direction counts for both. `size` is an integer
    or a range. No variable at all is one piece, of size 0.
    """

    def __init__(
        self,
        neighbours: Mapping[Any, Iterable[Hashable]],
        value: Hashable,
        size: int | range | None = None,
    ) -> None:
        if not isinstance(neighbours, Mapping):
            got = brief(neighbours)
            raise TypeError(
                f"Connected takes a dict from each variable to its neighbours, got {got}"
            )
        self.variables = tuple(neighbours)
        self.value = checked_value(self, value)
        self.size = None if size is None else checked_sizes(self, "size", size)
        place = {variable: i for i, variable in enumerate(self.variables)}
        adjacent: list[set[int]] = [set() for _ in place]
        for i, (variable, others) in enumerate(neighbours.items()):
            places = self.__places(variable, others, place) - {i}
            adjacent[i] |= places
            for j in places:
                adjacent[j].add(i)
        self.__adjacent = tuple(tuple(sorted(places)) for places in adjacent)

    def __places(
        self, variable: Hashable, others: Iterable[Hashable], place: Mapping[Any, int]
    ) -> set[int]:
        """The places of a variable's neighbours."""
        with suppress(TypeError):
            places = {place[other] for other in others if other in place}
            # One neighbour that is not in a list, such as (0, 1), reads as several unknown ones.
            if places or not (isinstance(others, str | tuple) and others and others in place):
                return places
        wrong = f"needs a list of variables as neighbours of {variable!r}"
        raise TypeError(f"{self._title_} {wrong}, got {brief(others)}")

    def _arguments_(self) -> list[str]:
        lists = ([self.variables[place] for place in places] for places in self.__adjacent)
        size = [] if self.size is None else [f"size={self.size}"]
        return [repr(dict(zip(self.variables, lists, strict=True))), repr(self.value), *size]

    def _check_(self, domains: Sequence[Domain], scope: Scope) -> None:
        require_one_value(self, self.value, (domains[variable] for variable in scope))

    def _compile_(self, scope: Scope, compiler: Compiler) -> Compiling:
        yield from ()
        places, wanted = having(self.value, compiler.domains_of(scope))
        sizes = range(len(places) + 1) if self.size is None else clipped(self.size, 0, len(places))
        links = {place: Link(vertex, vertex) for vertex, place in enumerate(places)}
        graph = [[links[j] for j in self.__adjacent[i] if j in links] for i in places]
        return tuple(scope[i] for i in places), Piece(wanted, sizes, graph) if sizes else NEVER
