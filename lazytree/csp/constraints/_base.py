"""The constraints as users write them. Each checks its own arguments, and computes nothing."""

from reprlib import repr as brief
from typing import Any


class Constraint:
    """What the constraints have in common: a tuple of `variables`.

    >>> from lazytree.csp import AllDifferent
    >>> AllDifferent("xy").variables
    ('x', 'y')
    """

    variables: tuple[Any, ...] = ()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({brief(list(self.variables))})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(self.variables)
