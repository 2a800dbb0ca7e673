"""What tells one problem from another in a checkpoint. Files depend on it, so it never changes."""

from collections.abc import Hashable
from enum import Enum
from functools import partial
from itertools import zip_longest
from numbers import Number
from types import FunctionType, MethodType
from typing import Any

from lazytree.csp._domains import in_order
from lazytree.csp._functions import Pure, contents_of
from lazytree.csp._propagators._base import Filter
from lazytree.csp._propagators._bounds import ALWAYS, NEVER
from lazytree.csp._tree._network import Network


def needs_witnesses(network: Network) -> bool:
    """Does the search call a user's code, so that no data says all that the problem means?"""
    return any(
        constraint._calls_back_(network.domains, scope)
        for constraint, scope in zip(network.constraints, network.scopes, strict=True)
    )


def identity_of(network: Network) -> list[Any]:
    """Plain data that tells this problem from another, but for the code that the search calls."""
    domains = {domain: i for i, domain in enumerate(dict.fromkeys(network.domains))}
    data = {each: _data(each) for each in set(network.compiled[1])}
    entries = [(each, data[network.compiled[1][i]]) for i, each in enumerate(_entries(network))]
    numbers = {entry: i for i, entry in enumerate(dict.fromkeys(entries))}
    return [
        _plain(network.variables),
        [domains[domain] for domain in network.domains],
        [_plain((tuple(domain.own), domain.mask)) for domain in domains],
        [(scope, numbers[each]) for scope, each in zip(network.compiled[0], entries, strict=True)],
        [(kind, parts.split()) for _, (kind, parts) in numbers],
    ]


def _data(each: Filter) -> tuple[int, str]:
    """Its kind and numbers. They are one string, because that is hashed only once."""
    return each.kind, " ".join(map(hex, [*each.numbers(), *each.masks()]))


def _entries(network: Network) -> list[Hashable]:
    """A key for each propagator. Those with equal keys and equal data are listed once."""
    keys: list[Hashable] = []
    each = zip_longest(network.constraints, network.scopes, network.propagators)
    for constraint, given, (scope, compiled) in each:
        functions = () if constraint is None else constraint._functions_()
        if not functions or compiled in (ALWAYS, NEVER):
            keys.append(compiled)
            continue
        repeats = tuple(map(scope.index, given)) if len(scope) < len(given) else ()
        domains = tuple(network.domains[variable] for variable in given)
        keys.append((*map(_likeness, functions), repeats, domains))
    return keys


def _likeness(thing: Any, levels: int = 4) -> Hashable:
    """A key for functions that look alike. It proves nothing, and only groups equal data."""
    kind = type(thing)
    if kind is Pure:
        return thing.func, thing.args
    if kind in (int, str, type(None)):
        return kind.__name__, thing
    if not levels or kind not in (tuple, FunctionType, partial, MethodType):
        return id(thing)
    if kind is tuple:
        return tuple, *[_likeness(part, levels - 1) for part in thing]
    code = (id(thing.__code__), id(thing.__globals__)) if kind is FunctionType else id(kind)
    return code, _likeness(_bound_values(thing), levels - 1) if levels > 1 else None


def _bound_values(function: Any) -> tuple[Any, ...]:
    if isinstance(function, MethodType):
        return function.__func__, function.__self__
    if isinstance(function, partial):
        keywords = function.keywords
        return function.func, function.args, tuple(keywords), tuple(keywords.values())
    defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    return *defaults, *map(contents_of, function.__closure__ or ())


def _plain(thing: object) -> object:
    """As much of a variable or a value as is sure to look the same in every run."""
    if isinstance(thing, tuple | frozenset):
        return [*map(_plain, in_order(thing))]
    if isinstance(thing, int):
        return hex(thing)  # which, unlike decimal, has no limit
    return repr(thing) if isinstance(thing, Number | str | bytes | Enum) else type(thing).__name__
