"""The way into C, if it is there and the problem fits it."""

from array import array
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

from lazytree._core.walk import PAUSED, Position
from lazytree._native import csp
from lazytree.csp._pausing import Pausing
from lazytree.csp._propagators._base import Masks, pack, unpack
from lazytree.csp._tree._assignment import Assignment
from lazytree.csp._tree._network import Network

_MAX_WORDS = 2_000_000  # C gives each variable as many as the widest needs
_NO_SPAN = array("i"), array("i")


def open_engine(
    network: Network,
    masks: Masks,
    span: tuple[Position, Position | None] | None = None,
    prefer: Masks | None = None,
    failures: bytes = b"",
) -> "csp.Engine | None":
    """An engine that walks a span of the tree or, given none, solves in its own order."""
    words = network.words
    if not csp or len(masks) * words > _MAX_WORDS:
        return None
    if (problem := network.derived(native_problem)) is None:
        return None
    start, stop = map(_indices, span) if span else _NO_SPAN
    first = pack(prefer or (), words)
    return csp.Engine(problem, pack(masks, words), first, failures, span is not None, start, stop)


def fixpoint(network: Network, masks: Masks) -> Pausing[Masks | None]:
    """The masks as the root of the tree has them, or None if propagation fails there."""
    engine = open_engine(network, masks, ((), None))
    if engine is None:
        narrowed = list(masks)
        failed = yield from network.for_tree.run(narrowed, None, [])
        return narrowed if failed is None else None
    while True:
        fuel, found, depth, _ = engine.run(1, 1)
        if found:
            return masks_of(network, engine.solution())
        if depth < 0:
            return None
        if not fuel:  # the walk has visited the root, and all under that is in doubt
            doubt = engine.doubt()
            return masks if doubt is None else unpack(doubt, network.words)
        yield PAUSED


def masks_of(network: Network, solution: Assignment) -> list[int]:
    each = zip(network.domains, solution.values(), strict=True)
    return [1 << domain.bit[value] for domain, value in each]


def native_problem(network: Network) -> "csp.Problem | None":
    """The problem as C holds it. A sum that needs more than 64 bits is left to Python."""
    scopes, filters = network.compiled
    try:
        data = _packed(network.domains), tuple(scopes), _packed(filters)
    except OverflowError:
        return None
    return csp.Problem(network.words, network.variables, *data, Assignment)


def _packed(parts: Iterable[Any]) -> tuple[Any, ...]:
    return (*map(attrgetter("packed"), parts),)


def _indices(position: Sequence[int] | None) -> "array[int]":
    return array("i", [min(index, 2**30) for index in position or ()])
