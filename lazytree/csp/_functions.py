"""When two functions are the same: within a problem, between problems, and between runs."""

from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from hashlib import sha256
from itertools import chain
from numbers import Number
from types import CodeType, FunctionType, MethodType
from typing import Any

from lazytree.csp._constraints import in_order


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


def described(thing: Any, known: dict[int, tuple[Any, str]] | None = None, levels: int = 12) -> str:
    """A digest of as much of an object as is sure to look the same in every run."""
    if isinstance(thing, Number | str | bytes | range | None):
        return hex(thing) if isinstance(thing, int) else repr(thing)
    known = {} if known is None else known
    if id(thing) not in known:
        known[id(thing)] = thing, "itself"
        parts = [described(part, known, levels - 1) for part in _parts(thing) if levels]
        known[id(thing)] = thing, sha256(ascii([type(thing).__name__, parts]).encode()).hexdigest()
    return known[id(thing)][1]


def _parts(thing: Any) -> Iterable[Any]:
    if isinstance(thing, Mapping):
        return [(key, thing[key]) for key in in_order(frozenset(thing))]
    if isinstance(thing, tuple | list | set | frozenset):
        return in_order(thing)
    if isinstance(thing, FunctionType):
        used = map(thing.__globals__.get, _names(thing.__code__))
        return thing.__code__, *_captured(thing), *used
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_consts, thing.co_names
    return _bound(thing) if isinstance(thing, partial | MethodType) else ()


def _names(code: CodeType) -> list[str]:
    inner = (_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return [*chain(code.co_names, *inner)]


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
