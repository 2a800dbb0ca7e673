"""Evidence that a tree is the one that was searched: stretches of the search, to be run again.

Functions cannot be compared, and their code says too much: a comment or a cache changes no
count. So a file holds where some stretches begin, and a digest of what each of them met.
"""

from bisect import bisect
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from itertools import count, islice
from random import Random
from time import perf_counter
from typing import Any, NamedTuple

from more_itertools import interleave_longest, repeatfunc, unique_everseen

from lazytree._core.cursors import PythonCursor
from lazytree._core.meter import Meter
from lazytree._core.spec import Spec
from lazytree._core.walk import BACKTRACK, PAUSE, Position
from lazytree._support.functions import always
from lazytree.scale._describing import describe
from lazytree.scale._spans import Ledger, Span

_PACE = 2e-5  # seconds for each state asked for; a slower tree gets fewer, and is as quick to check
_HEAD = 400  # states at the start of a tree, which are witnessed even if nothing is counted
_DESCENTS = 100
_AFTER_MARK = 20  # states
_WIDE = 1000  # children that a descent chooses among
_DESCRIBED = 16  # a stretch describes this many states, and then one in so many


class Witness(NamedTuple):
    start: Position
    length: int  # states; one more than there were, if it ran to the end of the tree
    digest: str


class Evidence(NamedTuple):
    layers: int | None  # of mutable objects that descriptions go through; None: no descriptions
    marked: list[Witness]  # at the ledger's marks
    others: list[Witness]

    def fits(self, tree: Spec) -> bool:
        return all(
            _witness(tree, self.layers, each.start, each.length) == each
            for each in [*self.others, *self.marked]
        )


def gather(tree: Spec, ledger: Ledger, states: int) -> Evidence:
    """Witnesses of about so many states, spread over what the ledger has counted."""
    began, seconds = perf_counter(), states * _PACE
    layers = _steady_layers(tree, began + seconds / 10)
    counted = partial(_is_counted, sorted(ledger.pending, key=lambda span: span.start))

    def witness(start: Position, length: int, share: float, may: Any = counted) -> list[Witness]:
        until = perf_counter() + share * seconds
        try:
            return [
                _witness(tree, layers, start, length, lambda at: may(at) and perf_counter() < until)
            ]
        except Exception:  # the search itself will meet it, if it gets there
            return []

    marked, others = [], witness((), _HEAD, 0.1, always)
    if _HEAD < ledger.nodes <= states:
        others += witness((), states + 1, 0.6)
    whole = len(ledger.pending) < 2 and any(each.length >= ledger.nodes for each in others)
    # The way to where the search goes on matters most, and beside it lies its latest solution.
    next_up = [span.start[:end] for span in ledger.pending[:1] for end in (None, -1) if not whole]
    descend = partial(_descent, tree, Random(0), counted, began + seconds)
    descents = repeatfunc(descend, 0 if whole else _DESCENTS)
    for start in unique_everseen(interleave_longest([*next_up, *ledger.marks], descents)):
        if start in ledger.marks:
            marked += witness(start, _AFTER_MARK, 0.01)
        else:
            others += witness(start, min(states, ledger.nodes) // _DESCENTS + 1, 0.01)
        if perf_counter() > began + seconds:
            break
    return Evidence(layers, marked, others)


def _witness(
    tree: Spec,
    layers: int | None,
    start: Position,
    length: int,
    go_on: Callable[[Position], bool] | None = None,
) -> Witness:
    lines, at = [], start
    for n, (kind, node, link, depth) in enumerate(islice(_visits(tree, start), length)):
        # The root is the caller's own object, which a search may have changed.
        told = layers is not None and (n < _DESCRIBED or not n % _DESCRIBED)
        state = _described(tree, node, (layers or 0) * bool(depth), []) if told else ""
        lines.append(f"{kind} {depth} {link.index} {state}")
        if go_on:
            at = (*at[: level - 1], link.index) if (level := depth + tree.forest) else ()
            if not go_on(at):
                length = n + 1
                break
    digest = sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]
    return Witness(start, length, digest)


def _visits(tree: Spec, start: Position) -> Iterator[Any]:
    meter = Meter()
    meter.drain()
    for event in PythonCursor(tree, meter, start).run():
        if event.kind is PAUSE:
            meter.refuel(1)
        elif event.kind is not BACKTRACK:
            yield event


def _described(tree: Spec, node: Any, layers: int, met: list[Any]) -> str:
    try:
        return describe(tree.state(node), layers, met)
    except Exception:  # a view may be meant for solutions alone
        return ""


def _steady_layers(tree: Spec, until: float) -> int | None:
    """How far into its states two walks of a tree find equal things, yet not the same objects.

    What they share may be a cache that grows, and what differs may be a clock or a counter.
    """
    steady = {0, 1, 2, 3}
    with suppress(Exception):
        walks = zip(_visits(tree, ()), _visits(tree, ()), strict=False)
        for (_, a, _, depth), (_, b, _, _) in islice(walks, 4 * _DESCRIBED):
            steady = {layers for layers in steady if _agree(tree, a, b, layers * bool(depth))}
            if depth and perf_counter() > until:
                break
    return max(steady, default=None)


def _agree(tree: Spec, a: Any, b: Any, layers: int) -> bool:
    in_a: list[Any] = []
    in_b: list[Any] = []
    equal = _described(tree, a, layers, in_a) == _described(tree, b, layers, in_b)
    return equal and set(map(id, in_a)).isdisjoint(map(id, in_b))


def _is_counted(pending: list[Span], position: Position) -> bool:
    index = bisect(pending, position, key=lambda span: span.start)
    return not index or position >= (pending[index - 1].stop or (*position, 0))


def _descent(
    tree: Spec, random: Random, counted: Callable[[Position], bool], until: float
) -> Position:
    """Where a random way down through counted states ends."""
    position: Position = ()
    edges: Callable[[], Any] = tree.root_edges
    with suppress(Exception):
        for depth in count():
            inner = []
            for index, edge in enumerate(edges()):
                child = (*position, index) if depth or tree.forest else ()
                if counted(child) and tree.is_inner(tree.node(edge), depth):
                    inner.append((index, child))
                if index > _WIDE or perf_counter() > until:  # there may be no end to them
                    return random.choice(inner)[1] if inner else position
            if not inner:
                break
            index, position = random.choice(inner)
            edges = partial(tree.edges, tree.node(next(islice(edges(), index, None))))
    return position
