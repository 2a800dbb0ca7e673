"""`Combination`."""

from collections.abc import Hashable, Iterable

from lazytree.csp.constraints._base import Constraint


class Combination(Constraint):
    """The values differ and, in some order, are one of `sets`. Our own models use this."""

    def __init__(self, variables: Iterable[Hashable], sets: tuple[tuple[int, ...], ...]) -> None:
        self.variables, self.sets = tuple(variables), sets
