"""A piece of a depth-first search: run it for a while, and split what remains."""

from collections.abc import Callable
from itertools import chain, pairwise, repeat
from time import perf_counter
from typing import Any, NamedTuple

from more_itertools import locate

from lazytree._native import twins
from lazytree._walk import ENTER, PAUSE, REJECT, SOLUTION, Kind, Meter, Place, make_judge
from lazytree.search import OutOfBudget
from lazytree.strategies._depth_first import descend, fastest, place_of
from lazytree.tree import Tree

BATCH = 4096  # solutions that one run hands back, at most


class Piece(NamedTuple):
    """The places from `start` up to `stop`, whose parent is an ancestor of `start`."""

    start: Place = ()
    stop: Place | None = None  # None: to the end of the tree


class Outcome(NamedTuple):
    solutions: int
    nodes: int
    max_depth: int
    place: Place | None  # where the run stopped short; None if the piece is finished
    found: list[tuple[int, Any]]  # unless counting: each solution, after how many nodes
    error: Exception | None


def require_places(tree: Tree[Any]) -> Tree[Any]:
    if tree._key is not None:
        raise ValueError(
            "a tree with key= cannot be estimated, split or saved: "
            "what counts as a duplicate depends on all that went before"
        )
    return tree


def run(
    tree: Tree[Any], piece: Piece, seconds: float, quota: int | None, max_nodes: int | None
) -> Outcome:
    """Count up to `quota` solutions, or without one gather a batch of them."""
    if twins and tree._bulk and quota is not None and max_nodes is None:
        return _in_bulk(tree, tree._bulk, piece, seconds, quota)
    search = fastest(tree, *piece, quota)
    search._max_dose = max(search._max_dose, 1024)  # a late slice costs less than a busy clock
    found: list[tuple[int, Any]] = []
    error = None
    began = perf_counter()
    try:
        try:  # find the start, which in a deep tree may take longer than a slice
            search.set_budget(max_nodes=0)
            search._count(None)
        except OutOfBudget:
            seconds = max(seconds, 5 * (perf_counter() - began))
            search.set_budget(max_nodes=max_nodes, timeout=seconds)
        if quota is not None:
            search._count(quota)
        while quota is None and len(found) < BATCH:
            solution = next(search)
            found.append((search._visited(), solution))
    except Exception as raised:
        if search._failure is not None:
            error = raised
    stats = search.stats
    place = None if error else search._place()
    return Outcome(stats.solutions, stats.visited, stats.max_depth, place, found, error)


def _in_bulk(
    tree: Tree[Any], bulk: Callable[[Any], Any], piece: Piece, seconds: float, quota: int
) -> Outcome:
    """Walk the top of the tree in Python, and have each subtree that is small enough counted."""
    meter, plain, deadline = Meter(), make_judge(tree), perf_counter() + seconds
    solutions = nodes = 0

    def judge(node: Any, depth: int, edge: Any) -> Kind:
        nonlocal solutions, nodes
        kind = plain(node, depth, edge)
        counted = bulk(node) if kind is ENTER else None
        found, visited = counted or (kind is SOLUTION, 1)
        solutions, nodes = solutions + found, nodes + visited
        return REJECT if counted else kind

    place = None
    for kind, link, _ in descend(tree, meter, judge, *piece):
        if kind is PAUSE:
            if nodes and (solutions >= quota or perf_counter() >= deadline):
                place = place_of(link)
                break
            meter.fuel = 1
    return Outcome(solutions, nodes, meter.max_depth, place, [], None)


def split(piece: Piece, place: Place, wanted: int) -> list[Piece]:
    """Cut what remains of a piece, from `place` on, into pieces in their serial order."""
    floor = len(piece.stop) - 1 if piece.stop else 0
    # The run got through whole subtrees from this level down, so those are not worth a cut.
    gains = [
        now - before for now, before in zip(place, chain(piece.start, repeat(0)), strict=False)
    ]
    small = next(locate(gains), len(place))
    levels = {floor + offset for offset in [0, *(2**i for i in range(len(place).bit_length()))]}
    cuts = {(*place[:level], place[level] + 1) for level in levels if level < small} - {piece.stop}
    if not cuts and small < len(place):  # their siblings go in strides of as many as it got through
        cuts = {(*place[:small], place[small] + 1 + gains[small] * n) for n in range(wanted)}
    inside = sorted(cut for cut in cuts if piece.stop is None or cut < piece.stop)
    ends: list[Any] = [place, *inside, piece.stop]
    return [Piece(*pair) for pair in pairwise(ends)]
