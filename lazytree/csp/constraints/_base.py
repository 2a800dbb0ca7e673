"""`Constraint`: what a network asks of every constraint, and how users' own ones answer."""

import operator
import warnings
from collections.abc import Hashable, Iterable, Sequence
from reprlib import repr as brief
from typing import Any, ClassVar, TypeAlias

from lazytree.csp._domains import Domain, in_order
from lazytree.csp._pausing import Pausing
from lazytree.csp._propagators._base import Filter, Scope
from lazytree.csp._propagators._narrowing import Narrowing
from lazytree.csp.constraints._compiler import Compiler

Compiling: TypeAlias = Pausing[tuple[Scope, Filter]]

_SETS = set, frozenset


class Constraint:
    """The base of every constraint. For your own, set `variables` and write `narrow`.

    >>> from lazytree import solutions
    >>> from lazytree.csp import CSP
    >>> class Less(Constraint):
    ...     def __init__(self, x, y):
    ...         self.variables = (x, y)
    ...     def narrow(self, candidates):
    ...         xs, ys = candidates
    ...         if min(xs) >= max(ys):
    ...             return None
    ...         return [[x for x in xs if x < max(ys)], [y for y in ys if y > min(xs)]]
    >>> list(solutions(CSP({"a": [1, 2, 3], "b": [1, 2]}, [Less("a", "b")])))
    [{'a': 1, 'b': 2}]

    `narrow` is given a list with a tuple for each variable, of the values that are left. It
    returns such a list with fewer values, or None if the rule cannot hold, and is called until it
    removes nothing more. It must give None for a full assignment that breaks the rule, and given
    less it must never leave more. `lazytree.testing.check_tree` looks for both mistakes.
    """

    variables: tuple[Any, ...]  # A dataclass would take a value here for its field's default.

    # The private members are what a network asks of a constraint. Here they answer for a user's
    # own, and each built-in constraint overrides those that it needs to. As in `enum`, their names
    # also end in an underscore, which leaves a name such as `_check` free for a user's subclass.

    _all_differ_: ClassVar[bool] = False  # Must its variables all have different values?

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if hasattr(cls, "narrow") and cls._compile_ is not Constraint._compile_:
            warnings.warn(
                f"{cls.__name__} extends a built-in constraint, so its narrow is never called; "
                "for a rule of your own, subclass Constraint",
                stacklevel=2,
            )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(self._arguments_())})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(self.variables))

    @property
    def _title_(self) -> str:
        """A short name for messages, which needs nothing but the variables."""
        return f"{type(self).__name__}({brief(list(self.variables))})"

    def _arguments_(self) -> list[str]:
        """The text of the arguments that would make it again."""
        shown = [repr(list(self.variables))]
        if self._is_users_own_():
            fields = (name for name in vars(self) if name != "variables" and name[0] != "_")
            shown += (f"{name}={getattr(self, name)!r}" for name in fields)
        return shown

    def _is_users_own_(self) -> bool:
        return type(self)._compile_ is Constraint._compile_

    def _tied_(self, scope: Scope) -> Scope:
        """Those of its variables whose values it compares, and which so need one numbering."""
        return scope if self._all_differ_ else ()

    def _check_(self, domains: Sequence[Domain], scope: Scope) -> None:
        """Raise an error if it makes no sense in a problem with these domains."""

    def _compile_(self, scope: Scope, compiler: Compiler) -> Compiling:
        """Its filter, and the variables that the filter takes."""
        yield from ()
        narrow = self.narrow  # type: ignore[attr-defined]
        return scope, Narrowing(narrow, compiler.domains_of(scope), self._title_)

    def _calls_back_(self, domains: Sequence[Domain], scope: Scope) -> bool:
        """Does its filter call a user's code during the search?"""
        return self._is_users_own_()

    def _functions_(self) -> tuple[object, ...]:
        """What a user gave for its table or diagram to be made from."""
        return ()

    def _plain_totals_(self, domains: Sequence[Domain], scope: Scope) -> range | None:
        """If it is a sum with no weights, the totals that it allows, rising."""
        return None


def require_constraint(given: object) -> Constraint:
    if isinstance(given, Constraint) and not given._is_users_own_():
        return given
    if not isinstance(given, Constraint) or not callable(getattr(given, "narrow", None)):
        raise TypeError(
            "a constraint is one of those in lazytree.csp, or a subclass of Constraint with a "
            f"narrow method; got {brief(given)}"
        )
    if not hasattr(given, "variables"):
        raise TypeError(f"{type(given).__name__} must set self.variables")
    if not isinstance(given.variables, Sequence):
        raise TypeError(f"the variables of {type(given).__name__} must be a tuple")
    return given


def ordered_variables(variables: Iterable[Hashable]) -> tuple[Any, ...]:
    """The variables of a constraint to which their order matters."""
    if type(variables) is tuple:
        return variables
    if isinstance(variables, _SETS):
        raise TypeError("the order of these variables matters, so give a list and not a set")
    return unordered_variables(variables)


def unordered_variables(variables: Iterable[Hashable]) -> tuple[Any, ...]:
    """The variables of any other constraint, for which a set will do."""
    if not hasattr(variables, "__iter__"):
        raise TypeError(f"a constraint takes a list of variables first, got {brief(variables)}")
    return in_order(variables) if isinstance(variables, _SETS) else tuple(variables)


def once_each(scope: Scope) -> tuple[Scope, Scope]:
    """The scope without its repeats, and where in that each of the old scope is."""
    places = {variable: place for place, variable in enumerate(dict.fromkeys(scope))}
    return tuple(places), tuple(map(places.__getitem__, scope))


def checked_value(constraint: Constraint, value: Hashable) -> Hashable:
    try:
        hash(value)
    except TypeError:
        raise TypeError(
            f"{constraint._title_} needs one hashable value, got {brief(value)}"
        ) from None
    return value


def require_one_value(constraint: Constraint, value: Hashable, domains: Iterable[Domain]) -> None:
    """A range looks like "any of these", but would be taken for one value that no variable has."""
    if isinstance(value, range) and all(domain.integral for domain in domains):
        raise TypeError(f"{constraint._title_} takes one value, and not any in {value}")


def checked_sizes(constraint: Constraint, name: str, sizes: int | range) -> int | range:
    if isinstance(sizes, range):
        return sizes
    try:
        return operator.index(sizes)
    except TypeError:
        wrong = f"needs an integer or a range as {name}, got {brief(sizes)}"
        raise TypeError(f"{constraint._title_} {wrong}") from None


def having(value: Hashable, domains: Sequence[Domain]) -> tuple[list[int], list[int]]:
    """The places of those domains that have the value, and its mask in each of them."""
    masks = [domain.mask_for(value) for domain in domains]
    return [place for place, mask in enumerate(masks) if mask], [mask for mask in masks if mask]


def name_of(function: object) -> str:
    return str(getattr(function, "__name__", None) or function)
