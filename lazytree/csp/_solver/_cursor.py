"""The quickest walk of a problem's tree, which gives the same solutions in the same order."""

from collections.abc import Callable, Iterator
from itertools import chain
from operator import methodcaller

from lazytree._core.cursors import NativeCursor, PythonCursor
from lazytree._core.meter import Meter
from lazytree._core.spec import Cursor, Spec
from lazytree._core.walk import Position, Walk
from lazytree.csp._propagators._base import Masks
from lazytree.csp._solver._engine import open_engine
from lazytree.csp._solver._skipping import SkippingCursor
from lazytree.csp._tree._network import Network
from lazytree.csp._tree._nodes import Node, Present, tree_spec


class TreeCursor:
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
            spec = tree_spec(self._network, self._masks, self._present)
            self._cursor = SkippingCursor(spec, self._meter, span, self._network, Node.masks)
        yield walk(self._cursor)
