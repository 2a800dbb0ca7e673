"""When two functions are proved to be the same: within a problem, and between problems."""

from collections.abc import Hashable
from functools import partial
from types import CellType, FunctionType, MethodType
from typing import Any

_MAX_NESTING = 3  # of tuples that are compared by value


class Pure(partial[Any]):
    """A `partial` that depends on its hashable arguments alone, and so is compiled once for all
    problems. Any other function may read something that changes from one problem to the next."""


class _Identical:
    """A key for one very object. It keeps that alive, so that no other can take its `id`."""

    __slots__ = ("thing",)

    def __init__(self, thing: object) -> None:
        self.thing = thing

    def __hash__(self) -> int:
        return id(self.thing)

    def __eq__(self, other: object) -> bool:
        return type(other) is _Identical and other.thing is self.thing


def function_key(function: Any) -> Hashable:
    """A key that two functions share only if they run the same code on the same values.

    Lambdas that a loop has made may well do so. A function that another has captured counts as a
    value like any other, since the code may look at it as well as call it.
    """
    kind = type(function)
    if kind is Pure:
        return Pure, function.func, function.args
    if kind is FunctionType:
        return (
            _Identical(function.__code__),
            _Identical(function.__globals__),
            tuple(map(value_key, function.__defaults__ or ())),
            _keywords_key(function.__kwdefaults__ or {}),
            tuple(value_key(contents_of(cell)) for cell in function.__closure__ or ()),
        )
    if kind is partial:
        arguments = tuple(map(value_key, function.args))
        return partial, function_key(function.func), arguments, _keywords_key(function.keywords)
    if kind is MethodType:
        return MethodType, function_key(function.__func__), value_key(function.__self__)
    return _Identical(function)


def value_key(thing: Any, nesting: int = _MAX_NESTING) -> Hashable:
    """Integers, strings and tuples are the same if they are equal; other things, if identical."""
    kind = type(thing)
    if kind is int or kind is str:
        return kind.__name__, thing
    if kind is tuple and nesting:
        return tuple, *[value_key(part, nesting - 1) for part in thing]
    return _Identical(thing)


def contents_of(cell: CellType) -> object:
    """What a closure has captured, or the cell itself if that is still empty."""
    try:
        return cell.cell_contents
    except ValueError:
        return cell


def _keywords_key(keywords: dict[str, Any]) -> Hashable:
    return tuple((name, value_key(value)) for name, value in keywords.items())
