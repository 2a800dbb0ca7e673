"""The way into C, if it is there and the problem fits it."""

from array import array
from collections.abc import Sequence
from contextlib import suppress

from lazytree._native import csp
from lazytree._walk import Position
from lazytree.csp._assignment import Assignment
from lazytree.csp._filters import Masks, pack
from lazytree.csp._network import Network


def open_engine(
    network: Network,
    masks: Masks,
    span: tuple[Position, Position | None] | None = None,
    prefer: Masks | None = None,
) -> "csp.Engine | None":
    """An engine that walks a span of the tree or, given none, solves in its own order."""
    if not csp:
        return None
    words = network.words
    if network.native is None:
        with suppress(OverflowError):  # a sum that needs more than 64 bits is left to Python
            scopes = tuple([scope for scope, _ in network.propagators])
            filters = tuple([each.packed for _, each in network.propagators])
            domains = tuple([domain.packed for domain in network.domains])
            names = network.variables
            network.native = csp.Problem(words, names, domains, scopes, filters, Assignment)
    if network.native is None:
        return None
    start, stop = map(_indices, span or ((), ()))
    first = pack(prefer or (), words)
    return csp.Engine(network.native, pack(masks, words), first, span is not None, start, stop)


def _indices(position: Sequence[int] | None) -> "array[int]":
    return array("i", [min(index, 2**30) for index in position or ()])
