"""The tree of a constraint problem, which Python and C must give alike.

Every state is propagated to a fixpoint, the root too, and is invalid if that fails. A state
branches on its first open variable with fewest values, one child a value, from the lowest bit.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import count
from math import inf
from operator import iadd, itemgetter
from typing import Any, TypeAlias

from more_itertools import consume, sliced

from lazytree._core.spec import Spec, spec_of
from lazytree._core.walk import Walk
from lazytree._support.masks import bits
from lazytree.csp._propagators._base import Masks
from lazytree.csp._tree._assignment import Assignment, assignment
from lazytree.csp._tree._network import Network
from lazytree.tree import Tree

Present: TypeAlias = Callable[[Assignment], Any]

_BLOCK = 128  # masks
_SOLVED, _FAILED = -1, -2
_NONE_OPEN = inf, _SOLVED

# Some masks and, if it is known, the size and number of their first open variable of fewest values.
_Block: TypeAlias = tuple[list[int], tuple[float, int] | None]


class Node:
    """Its masks are in blocks, and it shares with its parent those that are equal: otherwise a
    path through thousands of variables would take memory for the square of their number."""

    __slots__ = ("_blocks", "_branch", "_changed", "_network")

    def __init__(self, network: Network, blocks: list[_Block], changed: int | None) -> None:
        self._network, self._blocks, self._changed = network, blocks, changed
        self._branch: int | None = None  # the variable, once it has been propagated

    def prepare(self) -> Walk:
        if self._branch is not None:
            return
        yield from self._network.compile()
        masks = _joined(self._blocks)
        if (yield from self._network.for_tree.run(masks, self._changed, [])) is not None:
            self._branch = _FAILED  # and it shows the masks from before
            return
        blocks, best = list[_Block](), _NONE_OPEN
        for start, (old, choice) in zip(count(0, _BLOCK), self._blocks):
            if (new := masks[start : start + _BLOCK]) != old or choice is None:
                sizes = [*map(int.bit_count, new)]
                fewest = min(set(sizes) - {1}, default=0)
                old, choice = new, (fewest, start + sizes.index(fewest)) if fewest else _NONE_OPEN
            blocks.append((old, choice))
            best = min(best, choice)
        self._blocks, self._branch = blocks, best[1]

    def branch(self) -> int:
        if self._branch is None:
            consume(self.prepare())
        assert self._branch is not None
        return self._branch

    def is_valid(self) -> bool:
        return self.branch() != _FAILED

    def is_goal(self) -> bool:
        return self.branch() == _SOLVED

    def masks(self) -> Masks:
        self.branch()
        return _joined(self._blocks)

    def moves(self) -> Iterator[tuple[object, Node]]:
        network, variable = self._network, self.branch()
        name, values = network.variables[variable], network.domains[variable].values
        block, place = divmod(variable, _BLOCK)
        masks = self._blocks[block][0]
        for bit in bits(masks[place]):
            chosen = self._blocks.copy()
            chosen[block] = [*masks[:place], 1 << bit, *masks[place + 1 :]], None
            yield (name, values[bit]), Node(network, chosen, variable)


def tree_spec(network: Network, masks: Masks, present: Present) -> Spec:
    """The tree under these masks, whose states are `present(assignment)`."""
    blocks: list[_Block] = [([*block], None) for block in sliced(masks, _BLOCK)]
    root, show = partial(Node, network, blocks, None), partial(_show, network, present)
    tree = Tree.from_nodes(root, Node.moves, Node.is_goal, show=show, is_valid=Node.is_valid)
    return replace(spec_of(tree), prepare=Node.prepare)


def _joined(blocks: list[_Block]) -> list[int]:
    return reduce(iadd, map(itemgetter(0), blocks), [])


def _show(network: Network, present: Present, node: Node) -> Any:
    return present(assignment(network, node.masks()))
