"""`CSP`: the model, and what identifies it in a checkpoint."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import methodcaller
from typing import Any

from more_itertools import sliced

from lazytree._core.cursors import NativeCursor, PythonCursor
from lazytree._core.meter import Meter
from lazytree._core.spec import Cursor, Model, Spec, spec_of
from lazytree._core.walk import Position, Walk
from lazytree._support.functions import identity
from lazytree.csp._propagators._base import Masks
from lazytree.csp._solver._engine import open_engine
from lazytree.csp._solver._skipping import SkippingCursor
from lazytree.csp._solver._solve import solve
from lazytree.csp._tree._assignment import Assignment
from lazytree.csp._tree._identity import calls_predicates, identity_of
from lazytree.csp._tree._network import Network
from lazytree.csp._tree._nodes import _BLOCK, Present, _Block, _Node, _show
from lazytree.csp.constraints._base import Constraint
from lazytree.tree import Tree


class CSP:
    """Give each variable a value from its domain, so that every constraint holds.

    >>> from lazytree import solutions
    >>> from lazytree.csp import AllDifferent, Sum
    >>> digits = dict.fromkeys("xy", range(1, 10))
    >>> list(solutions(CSP(digits, [AllDifferent("xy"), Sum("xy", 16)])))
    [{'x': 7, 'y': 9}, {'x': 9, 'y': 7}]

    Variables and values are any hashables. Integers are tried in rising order, and other values
    in the order in which they first appear. An empty domain leaves no solution, and with no
    variables `{}` is the one solution.
    """

    def __init__(
        self, domains: Mapping[Any, Iterable[Any]], constraints: Iterable[Constraint] = ()
    ) -> None:
        if not isinstance(domains, Mapping):
            got = type(domains).__name__
            raise TypeError(f"domains must be a dict from each variable to its values, got {got}")
        if isinstance(constraints, Constraint):
            raise TypeError(f"constraints must be a list, such as [{constraints}]")
        self._network = Network(domains, constraints)

    def tree(self) -> Tree[Assignment]:
        """The search tree: a state is an `Assignment`, and a move is `(variable, value)`.

        >>> from lazytree.csp import AllDifferent
        >>> tree = CSP({"x": "abc", "y": "ab"}, [AllDifferent("xy")]).tree()
        >>> [child.root for child in tree.subtrees()]
        [{'y': 'a'}, {'y': 'b'}]

        A state branches on the variable with fewest values, and a child includes what it forces.
        """
        network = self._network
        trees = {1: partial(csp_spec, network, network.masks)}
        spec = Model("csp", partial(identity_of, network), trees).spec()
        return Tree._of(witnessed(spec) if calls_predicates(network) else spec)


def witnessed(spec: Spec) -> Spec:
    """A model's tree, which saved files know by what it does, as they do a transformed one."""
    assert spec.model
    return replace(spec, model=spec.model._replace(transforms=(identity,)))


def csp_spec(network: Network, masks: Masks, present: Present = identity) -> Spec:
    """The tree under these masks, whose states are `present(assignment)`."""
    blocks: list[_Block] = [([*block], None) for block in sliced(masks, _BLOCK)]
    root, show = partial(_Node, network, blocks, None), partial(_show, network, present)
    tree = Tree.from_nodes(root, _Node.moves, _Node.is_goal, show=show, is_valid=_Node.is_valid)
    return replace(
        spec_of(tree),
        prepare=_Node.prepare,
        native=partial(_Cursor, network, masks, present),
        counter=partial(solve, network, masks),
    )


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
            self._cursor = SkippingCursor(spec, self._meter, span, self._network, _Node.masks)
        yield walk(self._cursor)
