"""`Predicate`."""

from collections.abc import Callable, Hashable, Iterable
from types import FunctionType

from lazytree._support.functions import require_function
from lazytree.csp._domains import _sequence
from lazytree.csp.constraints._base import Constraint

_STAR_ARGS = 4  # inspect.CO_VARARGS, without that slow import


class Predicate(Constraint):
    """`holds(*values)` is true of the variables' values.

    >>> from lazytree import solutions
    >>> from lazytree.csp import CSP
    >>> square = Predicate("xy", lambda x, y: x * x == y)
    >>> list(solutions(CSP({"x": range(9), "y": range(5, 15)}, [square])))
    [{'x': 3, 'y': 9}]

    `holds` may be called on any values of the domains, even ones that other constraints forbid.
    """

    def __init__(self, variables: Iterable[Hashable], holds: Callable[..., object]) -> None:
        require_function("holds", holds)
        self.variables, self.holds = _sequence(variables), holds
        if type(holds) is FunctionType and not holds.__code__.co_flags & _STAR_ARGS:
            most = holds.__code__.co_argcount
            if not most - len(holds.__defaults__ or ()) <= len(self.variables) <= most:
                takes = f"{most} argument{'s' * (most != 1)}"
                raise TypeError(f"{self} passes a value a variable, and its function takes {takes}")
