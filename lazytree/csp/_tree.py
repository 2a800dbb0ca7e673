"""The tree of a constraint problem, which Python and C must give alike.

Every state is propagated until it rests, the root too, and is invalid if that fails. A state
branches on its first open variable with fewest values, one child a value, from the lowest bit.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from lazytree._spec import Spec, spec_of
from lazytree._support.functions import identity
from lazytree.csp._assignment import Assignment, assignment
from lazytree.csp._domains import bits
from lazytree.csp._filters import Masks
from lazytree.csp._network import Network
from lazytree.csp._solve import solve
from lazytree.tree import Tree

Present: TypeAlias = Callable[[Assignment], Any]

# The masks, and the variable to branch on. An invalid node has the masks from before it failed.
_Node: TypeAlias = tuple[Masks, int]
_SOLVED, _FAILED = -1, -2


def csp_spec(network: Network, masks: Masks, present: Present = identity) -> Spec:
    """The tree under these masks, whose states are `present(assignment)`."""
    root, moves = partial(_node, network, masks, None), partial(_moves, network)
    show = partial(_show, network, present)
    tree = Tree.from_nodes(root, moves, _solved, show=show, is_valid=_alive)
    return replace(spec_of(tree), counter=partial(solve, network, masks))


def _node(network: Network, before: Masks, changed: int | None) -> _Node:
    masks = list(before)
    if network.propagate(masks, changed) is not None:
        return before, _FAILED
    sizes = [*map(int.bit_count, masks)]
    fewest = min(set(sizes) - {1}, default=0)
    return masks, sizes.index(fewest) if fewest else _SOLVED


def _moves(network: Network, node: _Node) -> Iterator[tuple[object, _Node]]:
    masks, variable = node
    name, values = network.variables[variable], network.domains[variable].values
    for bit in bits(masks[variable]):
        chosen = list(masks)
        chosen[variable] = 1 << bit
        yield (name, values[bit]), _node(network, chosen, variable)


def _alive(node: _Node) -> bool:
    return node[1] != _FAILED


def _solved(node: _Node) -> bool:
    return node[1] == _SOLVED


def _show(network: Network, present: Present, node: _Node) -> Any:
    return present(assignment(network, node[0]))
