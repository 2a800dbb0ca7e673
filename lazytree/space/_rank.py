"""From a path's moves to its position in the tree."""

from collections.abc import Generator, Iterator, Sequence
from typing import Any

from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.walk import Event, Link, Position, lineage
from lazytree.space._pausing import visit


def position_of(
    spec: Spec, meter: Meter, moves: Sequence[Any]
) -> Generator[Event, None, Position | None]:
    """The first solution that these moves lead to. This only pauses.

    Siblings may have equal moves, and a forest's root has none, so this may have to backtrack.
    """
    stack: list[tuple[Link | None, Iterator[tuple[int, Any]]]] = []
    stack.append((None, enumerate(spec.root_edges())))
    while stack:
        parent, edges = stack[-1]
        for index, edge in edges:
            link = spec.link(edge, parent, index)
            yield from visit(spec, meter, link.node)
            if not _is_next(spec, link, moves):
                continue
            if link.depth == len(moves):
                if spec.goal(link.node):
                    indices = tuple(each.index for each in lineage(link))
                    return indices if spec.forest else indices[1:]
            elif spec.is_inner(link.node, link.depth):
                stack.append((link, enumerate(spec.edges(link.node))))
                break
        else:
            stack.pop()
    return None


def _is_next(spec: Spec, link: Link, moves: Sequence[Any]) -> bool:
    """Is this node valid, and reached by the move that is due at its depth?"""
    if spec.valid is not None and not spec.valid(link.node):
        return False
    if link.parent is None:
        return True
    move, wanted = link.edge[0] if spec.labelled else spec.state(link.node), moves[link.depth - 1]
    return move is wanted or bool(move == wanted)
