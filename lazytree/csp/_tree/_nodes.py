"""The tree of a constraint problem, which Python and C must give alike.

Every state is propagated to a fixpoint, the root too, and is invalid if that fails. A state
branches on its first open variable with fewest values, one child a value, from the lowest bit.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import count
from math import inf
from operator import attrgetter, iadd
from typing import Any, NamedTuple, TypeAlias

from more_itertools import consume, sliced

from lazytree._core.spec import Spec
from lazytree._core.walk import Walk
from lazytree._support.masks import bits
from lazytree.csp._propagators._base import Masks
from lazytree.csp._tree._assignment import Assignment, assignment
from lazytree.csp._tree._network import Network

Present: TypeAlias = Callable[[Assignment], Any]

_BLOCK = 128  # masks in a block
_SOLVED, _FAILED = -1, -2  # in place of the variable that a node branches on


class _Choice(NamedTuple):
    """An open variable. The least choice is the one to branch on."""

    values: float  # how many it has left
    variable: int


_NONE_OPEN = _Choice(inf, _SOLVED)


class _Block(NamedTuple):
    masks: list[int]
    choice: _Choice | None = None  # the least among these masks, once that is known


def _least_choice(masks: list[int], start: int) -> _Choice:
    sizes = list(map(int.bit_count, masks))
    fewest = min(set(sizes) - {1}, default=0)
    return _Choice(fewest, start + sizes.index(fewest)) if fewest else _NONE_OPEN


class Node:
    """A state of the search: a mask for each variable, of the values that it has left.

    The masks are kept in blocks, and a node shares with its parent the blocks that are equal.
    Otherwise a path through thousands of variables would take memory for the square of that.
    """

    __slots__ = ("_blocks", "_branch", "_changed", "_network")

    def __init__(self, network: Network, blocks: list[_Block], changed: int | None) -> None:
        self._network, self._blocks, self._changed = network, blocks, changed
        self._branch: int | None = None  # the variable to branch on, once it has been propagated

    def prepare(self) -> Walk:
        if self._branch is not None:
            return
        yield from self._network.compile()
        masks = _joined(self._blocks)
        conflict = yield from self._network.for_tree.run(masks, self._changed, [])
        if conflict is not None:
            self._branch = _FAILED  # A failed node shows the masks that it began with.
            return
        blocks = []
        for start, block in zip(count(0, _BLOCK), self._blocks):
            narrowed = masks[start : start + _BLOCK]
            if narrowed != block.masks or block.choice is None:
                block = _Block(narrowed, _least_choice(narrowed, start))
            blocks.append(block)
        choices = (block.choice for block in blocks if block.choice)
        self._blocks, self._branch = blocks, min(choices, default=_NONE_OPEN).variable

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
        masks = self._blocks[block].masks
        for bit in bits(masks[place]):
            chosen = self._blocks.copy()
            chosen[block] = _Block([*masks[:place], 1 << bit, *masks[place + 1 :]])
            yield (name, values[bit]), Node(network, chosen, variable)


def tree_spec(network: Network, masks: Masks, present: Present, **engines: Any) -> Spec:
    """The tree under these masks, whose states are `present(assignment)`.

    `engines` are further fields of the spec, which are slower to add afterwards.
    """
    blocks = [_Block(list(block)) for block in sliced(masks, _BLOCK)]
    show = partial(_show, network, present)
    return Spec(
        start=partial(Node, network, blocks, None),
        edges=Node.moves,
        goal=Node.is_goal,
        valid=Node.is_valid,
        labelled=True,
        view=show,
        show=show,
        prepare=Node.prepare,
        **engines,
    )


def _joined(blocks: list[_Block]) -> list[int]:
    return reduce(iadd, map(attrgetter("masks"), blocks), [])


def _show(network: Network, present: Present, node: Node) -> Any:
    return present(assignment(network, node.masks()))
