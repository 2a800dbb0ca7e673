"""The constraints as users write them. Each checks its own arguments, and computes nothing."""

import operator
from collections.abc import Callable, Hashable, Iterable, Mapping
from reprlib import repr as brief
from types import FunctionType
from typing import Any

from lazytree._support.functions import require_function

_STAR_ARGS = 4  # inspect.CO_VARARGS, without that slow import


class Constraint:
    """What the constraints have in common: a tuple of `variables`.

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


class AllDifferent(Constraint):
    """No two of the variables have the same value.

    >>> from lazytree import solutions
    >>> from lazytree.csp import CSP
    >>> list(solutions(CSP({"x": [1, 2], "y": [1]}, [AllDifferent("xy")])))
    [{'x': 2, 'y': 1}]

    A variable that is given twice cannot differ from itself, so there is no solution.
    """

    def __init__(self, variables: Iterable[Hashable]) -> None:
        self.variables = in_order(variables)


class Sum(Constraint):
    """The values, each times its weight, add up to `total`: an integer, or any in a range.

    >>> from lazytree import solutions
    >>> from lazytree.csp import CSP
    >>> coins = CSP({"twos": range(9), "fives": range(9)}, [Sum(["twos", "fives"], 13, [2, 5])])
    >>> list(solutions(coins))
    [{'twos': 4, 'fives': 1}]

    Values and weights are integers, of either sign or zero. By default each weight is 1.
    """

    def __init__(
        self,
        variables: Iterable[Hashable],
        total: int | range,
        weights: Iterable[int] | None = None,
    ) -> None:
        self.variables = in_order(variables) if weights is None else _sequence(variables)
        if isinstance(weights, Mapping | set | frozenset):
            raise TypeError(f"{self} takes its weights as a list, in the order of its variables")
        try:
            self.total = total if isinstance(total, range) else operator.index(total)
        except TypeError:
            raise TypeError(f"{self} needs an integer or a range as total, got {total!r}") from None
        try:
            self.weights = None if weights is None else tuple(map(operator.index, weights))
        except TypeError:
            raise TypeError(f"{self} needs integers as weights, got {brief(weights)}") from None
        if self.weights is not None and len(self.weights) != len(self.variables):
            sizes = f"{len(self.weights)} weights for {len(self.variables)} variables"
            raise ValueError(f"{self} has {sizes}")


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


class Automaton(Constraint):
    """From `start`, `step(state, value)` reads the variables in order and never gives None.

    >>> from lazytree import count_solutions
    >>> from lazytree.csp import CSP
    >>> no_two_ones = Automaton(range(10), 0, lambda last, bit: None if last and bit else bit)
    >>> count_solutions(CSP(dict.fromkeys(range(10), [0, 1]), [no_two_ones]))
    144

    `accept(state)`, if given, must be true of the last state. States are hashable, and the
    fewer there are, the quicker the constraint is. Only None refuses: False and 0 are states.
    """

    def __init__(
        self,
        variables: Iterable[Hashable],
        start: Hashable,
        step: Callable[[Any, Any], Hashable | None],
        accept: Callable[[Any], object] | None = None,
    ) -> None:
        require_function("step", step)
        if accept is not None:
            require_function("accept", accept)
        self.variables = _sequence(variables)
        self.start, self.step, self.accept = start, step, accept
        try:
            hash(start)
        except TypeError:
            raise TypeError(
                f"{self} needs hashable states, such as tuples, got {start!r}"
            ) from None


class Combination(Constraint):
    """The values differ and, in some order, are one of `sets`. Our own models use this."""

    def __init__(self, variables: Iterable[Hashable], sets: tuple[tuple[int, ...], ...]) -> None:
        self.variables, self.sets = tuple(variables), sets


def in_order(things: Iterable[Any]) -> tuple[Any, ...]:
    """A tuple that is the same in every run, which the order of a set is not."""
    if isinstance(things, (set, frozenset)):
        return tuple(sorted(things, key=_name))
    return _sequence(things)


def _name(thing: object) -> str:
    if isinstance(thing, tuple | frozenset):
        return repr([*map(_name, in_order(thing))])
    return repr(thing)


def _sequence(variables: Iterable[Hashable]) -> tuple[Any, ...]:
    if isinstance(variables, (set, frozenset)):
        raise TypeError("the order of these variables matters, so give a list and not a set")
    if not hasattr(variables, "__iter__"):
        raise TypeError(f"a constraint takes a list of variables first, got {brief(variables)}")
    return tuple(variables)
