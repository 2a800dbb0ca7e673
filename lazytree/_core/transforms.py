"""A tree's transforms, each from one `Spec` to another. None of them evaluates anything."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import log
from operator import itemgetter
from typing import Any

from lazytree._core.spec import Spec
from lazytree._core.walk import Position
from lazytree._support.functions import Function, after, always, identity, negated
from lazytree._support.mix import mix


def pruned(bad: Function, spec: Spec) -> Spec:
    bad = spec.seeing(bad)
    valid = negated(bad) if spec.valid is None else partial(_spared, spec.valid, bad)
    return replace(spec, valid=valid)


def _spared(valid: Function, bad: Function, node: object) -> object:
    return valid(node) and not bad(node)


def mapped(view: Function, spec: Spec) -> Spec:
    show = after(view, spec.show)
    return replace(spec, view=show, show=show)


def limited(depth: int, spec: Spec) -> Spec:
    return replace(spec, limit=depth if spec.limit is None else min(depth, spec.limit))


def started(roots: tuple[Any, ...], spec: Spec) -> Spec:
    forest = len(roots) != 1
    return replace(spec, start=partial(identity, roots if forest else roots[0]), forest=forest)


def ordered(key: Function, spec: Spec) -> Spec:
    return replace(spec, edges=partial(_ordered_edges, spec, spec.seeing(key)))


def _ordered_edges(spec: Spec, key: Function, node: object) -> list[Any]:
    def rank(edge: object) -> tuple[Any, ...]:
        """Invalid children go first, as `()`, and are never shown to the key."""
        child = spec.node(edge)
        return (key(child),) if (spec.valid or always)(child) else ()

    return sorted(spec.edges(node), key=rank)


def subtrees(spec: Spec) -> Iterator[Spec]:
    """The tree under each valid child of the roots."""
    # A model's other trees do not have these nodes, so a saved file must not switch to one.
    spec = replace(spec, model=spec.model and spec.model._replace(trees={}, transforms=()))
    for root in map(spec.node, spec.root_edges()):
        if not spec.is_inner(root, 0):
            continue
        for node in map(spec.node, spec.edges(root)):
            if (spec.valid or always)(node):
                yield spec.then(partial(_under, node))


def _under(node: object, spec: Spec) -> Spec:
    limit = None if spec.limit is None else max(spec.limit - 1, 0)
    return replace(started((node,), spec), limit=limit)


def seeded(spec: Spec, salt: int) -> Spec:
    """Shuffle a model's oldest tree, so that a seed gives what it always gave."""
    oldest = min(spec.model.trees, default=0) if spec.model else 0
    return spec.branched(oldest).then(partial(_shuffled, salt))


def _shuffled(salt: int, spec: Spec) -> Spec:
    """A node of the new tree is `(node, salt, trail)`.

    The salt seeds the order of its children. The trail is its position before the shuffle, as a
    linked list: `(index, parent's trail)`.
    """
    inner = itemgetter(0)
    return replace(
        spec,
        start=partial(_shuffled_root, spec, salt),
        edges=partial(_shuffled_edges, spec),
        goal=after(spec.goal, inner),
        valid=spec.valid and after(spec.valid, inner),
        key=spec.key and after(spec.key, inner),
        prepare=spec.prepare and after(spec.prepare, inner),
        view=after(spec.view or identity, inner),
        show=after(spec.show or identity, inner),
    )


def unshuffled_position(node: tuple[Any, int, Any]) -> Position:
    """Where a node of a shuffled tree was before the shuffle."""
    _, _, trail = node
    indices = []
    while trail is not None:
        index, trail = trail
        indices.append(index)
    return tuple(reversed(indices))


def _shuffled_root(spec: Spec, salt: int) -> Any:
    if not spec.forest:
        return spec.start(), salt, None
    roots = [(root, mix(salt, index), (index, None)) for index, root in enumerate(spec.start())]
    return sorted(roots, key=itemgetter(1))


def _shuffled_edges(spec: Spec, node: tuple[Any, int, Any]) -> list[Any]:
    inner, salt, trail = node
    drawn = []
    for index, edge in enumerate(spec.edges(inner)):
        draw = mix(salt, index)
        child = spec.node(edge), draw, (index, trail)
        rank: float = draw
        if spec.weight:  # of exponential variates, each is the lowest in proportion to its rate
            rank = -log((draw + 1) / 2**64) / spec.weight(edge[0])
        new_edge = (edge[0], child, *edge[2:]) if spec.labelled else child
        drawn.append((rank, index, new_edge))
    return [edge for _, _, edge in sorted(drawn)]
