"""When two functions are the same: within a problem, and between problems."""

from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from types import FunctionType, MethodType
from typing import Any


class Pure(partial[Any]):
    """A `partial` that depends on its hashable arguments alone, and so is compiled once for all
    problems. Any other function may read something that changes from one problem to the next."""


def sameness(thing: Any, levels: int = 4) -> Hashable:
    """A key that two live objects share only if they behave alike, as lambdas from a loop may."""
    kind = type(thing)
    if kind is Pure:
        return thing.func, thing.args
    if kind is int or kind is str or thing is None:
        return thing  # type: ignore[no-any-return]
    if levels and kind is tuple:
        return "tuple", *[sameness(part, levels - 1) for part in thing]
    if levels and kind is FunctionType:
        return id(thing.__code__), id(thing.__globals__), sameness(_captured(thing), levels - 1)
    if levels and kind in (partial, MethodType):
        return kind.__name__, sameness(_bound(thing), levels - 1)
    return "object", id(thing)


def _captured(function: FunctionType) -> tuple[Any, ...]:
    captured = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    for cell in function.__closure__ or ():
        captured.append(cell)
        with suppress(ValueError):  # the cell is still empty
            captured[-1] = cell.cell_contents
    return tuple(captured)


def _bound(function: Any) -> tuple[Any, ...]:
    if isinstance(function, MethodType):
        return function.__func__, function.__self__
    return function.func, function.args, tuple(function.keywords), (*function.keywords.values(),)
