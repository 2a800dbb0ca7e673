"""The tree of a constraint problem, which Python and C must give alike.

Every state is propagated until it rests, the root too, and is invalid if that fails. A state
branches on its first open variable with fewest values, one child a value, from the lowest bit.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import chain
from operator import iadd, methodcaller
from typing import Any, TypeAlias

from lazytree._meter import Meter
from lazytree._spec import Cursor, Spec, spec_of
from lazytree._support.functions import identity
from lazytree._walk import Position, Walk
from lazytree.csp._assignment import Assignment, assignment
from lazytree.csp._domains import bits
from lazytree.csp._engine import open_engine
from lazytree.csp._filters import Masks
from lazytree.csp._network import Network
from lazytree.csp._solve import solve
from lazytree.strategies._depth_first import PythonCursor
from lazytree.strategies._engines import NativeCursor
from lazytree.tree import Tree

Present: TypeAlias = Callable[[Assignment], Any]

# The masks, and the variable to branch on. An invalid node has the masks from before it failed.
# They are in blocks, and a node shares with its parent those that are equal: otherwise a path
# through thousands of variables would take memory for the square of their number.
_Node: TypeAlias = tuple[list[list[int]], int]
_BLOCK = 128
_SOLVED, _FAILED = -1, -2


def csp_spec(network: Network, masks: Masks, present: Present = identity) -> Spec:
    """The tree under these masks, whose states are `present(assignment)`."""
    root, moves = partial(_root, network, masks), partial(_moves, network)
    show = partial(_show, network, present)
    tree = Tree.from_nodes(root, moves, _solved, show=show, is_valid=_alive)
    native, counter = partial(_Cursor, network, masks, present), partial(solve, network, masks)
    return replace(spec_of(tree), prepare=network.compile, native=native, counter=counter)


class _Cursor:
    """Compiles, and then walks the tree in C if it can. A worker may lack what its parent has."""

    def __init__(
        self,
        network: Network,
        masks: Masks,
        present: Present,
        meter: Meter,
        start: Position,
        stop: Position | None,
    ) -> None:
        self._network, self._masks, self._present = network, masks, present
        self._meter, self._start, self._stop = meter, start, stop
        self._cursor: Cursor | None = None

    def run(self) -> Walk:
        return chain.from_iterable(self._stages(methodcaller("run")))

    def count(self, limit: int) -> Walk:
        return chain.from_iterable(self._stages(methodcaller("count", limit)))

    def position(self) -> Position | None:
        return self._cursor.position() if self._cursor else self._start

    def traced(self, spec: Spec) -> Cursor:
        return PythonCursor(spec, self._meter, self.position(), self._stop)

    def _stages(self, walk: Callable[[Cursor], Walk]) -> Iterator[Walk]:
        yield self._network.compile()
        span = self._start, self._stop
        if engine := open_engine(self._network, self._masks, span):
            self._cursor = NativeCursor(engine, self._present, self._meter, self._stop)
        else:
            spec = csp_spec(self._network, self._masks, self._present)
            self._cursor = PythonCursor(spec, self._meter, *span)
        yield walk(self._cursor)


def _root(network: Network, masks: Masks) -> _Node:
    return _node(network, _in_blocks(list(masks)), None)


def _moves(network: Network, node: _Node) -> Iterator[tuple[object, _Node]]:
    blocks, variable = node
    name, values = network.variables[variable], network.domains[variable].values
    block, place = divmod(variable, _BLOCK)
    for bit in bits(blocks[block][place]):
        chosen = blocks.copy()
        chosen[block] = blocks[block].copy()
        chosen[block][place] = 1 << bit
        yield (name, values[bit]), _node(network, chosen, variable)


def _node(network: Network, before: list[list[int]], changed: int | None) -> _Node:
    masks = _joined(before)
    if network.propagate(masks, changed) is not None:
        return before, _FAILED
    sizes = [*map(int.bit_count, masks)]
    fewest = min(set(sizes) - {1}, default=0)
    pairs = zip(before, _in_blocks(masks), strict=True)
    blocks = [old if old == new else new for old, new in pairs]
    return blocks, sizes.index(fewest) if fewest else _SOLVED


def _in_blocks(masks: list[int]) -> list[list[int]]:
    return [masks[start : start + _BLOCK] for start in range(0, len(masks), _BLOCK)]


def _joined(blocks: list[list[int]]) -> list[int]:
    return reduce(iadd, blocks, [])


def _alive(node: _Node) -> bool:
    return node[1] != _FAILED


def _solved(node: _Node) -> bool:
    return node[1] == _SOLVED


def _show(network: Network, present: Present, node: _Node) -> Any:
    return present(assignment(network, _joined(node[0])))
