"""`calls_predicates`."""

from enum import Enum
from numbers import Number
from typing import Any

from lazytree.csp._domains import in_order
from lazytree.csp._tree._network import Network
from lazytree.csp.constraints._compiler import fits_table
from lazytree.csp.constraints._predicate import Predicate


def calls_predicates(network: Network) -> bool:
    """Is some predicate too big for a table, so that no data says what it does?"""
    return any(
        isinstance(each, Predicate) and not fits_table([network.domains[v] for v in set(scope)])
        for each, scope in zip(network.constraints, network.scopes, strict=True)
    )


def identity_of(network: Network) -> list[Any]:
    """Plain data that tells this problem from another, but for predicates that have no table."""
    domains = {domain: i for i, domain in enumerate(dict.fromkeys(network.domains))}
    filters = {f: i for i, f in enumerate(dict.fromkeys(f for _, f in network.propagators))}
    return [
        _plain(network.variables),
        [domains[domain] for domain in network.domains],
        [_plain((domain.own, domain.mask)) for domain in domains],
        [(scope, filters[each]) for scope, each in network.propagators],
        [(each.kind, _plain((*each.numbers(), *each.masks()))) for each in filters],
    ]


def _plain(thing: object) -> object:
    """As much of a variable or a value as is sure to look the same in every run."""
    if isinstance(thing, tuple | frozenset):
        return [*map(_plain, in_order(thing))]
    if isinstance(thing, int):
        return hex(thing)  # which, unlike decimal, has no limit
    return repr(thing) if isinstance(thing, Number | str | bytes | Enum) else type(thing).__name__
