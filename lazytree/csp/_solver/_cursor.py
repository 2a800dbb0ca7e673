"""The quickest walk of a problem's tree, which gives the same solutions in the same order."""

from collections.abc import Callable, Iterator
from itertools import chain
from operator import methodcaller

from lazytree._core.cursors import NativeCursor, PythonCursor
from lazytree._core.meter import Meter
from lazytree._core.spec import Cursor, Spec
from lazytree._core.walk import PAUSED, SOLUTION, Position, Walk
from lazytree._native import csp
from lazytree.csp._propagators._base import Masks, pack, unpack
from lazytree.csp._solver._engine import open_engine
from lazytree.csp._solver._formula import Formula
from lazytree.csp._solver._skipping import SkippingCursor
from lazytree.csp._solver._turns import Turns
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
        network, span = self._network, (self._start, self._stop)
        cursor: _EngineCursor | SkippingCursor
        if engine := open_engine(network, self._masks, span):
            cursor = _EngineCursor(engine, self._present, self._meter, self._stop, network.words)
        else:
            spec = tree_spec(network, self._masks, self._present)
            cursor = SkippingCursor(spec, self._meter, span, network, Node.masks)
        self._cursor = cursor
        formula = Formula(network, self._masks)
        ours, theirs = walk(cursor), _answering(formula, cursor)
        yield Turns(formula).take(ours, theirs, self._meter, lambda: cursor.doubt() is not None)


class _EngineCursor(NativeCursor):
    """The walk in C, with the `doubt` and `answer` of a `SkippingCursor`."""

    def __init__(
        self,
        engine: "csp.Engine",
        present: Present,
        meter: Meter,
        stop: Position | None,
        words: int,
    ) -> None:
        super().__init__(engine, present, meter, stop)
        self._walk, self._words = engine, words

    def doubt(self) -> Masks | None:
        packed = self._walk.doubt()
        return None if packed is None else unpack(packed, self._words)

    def answer(self, solution: Masks | None) -> None:
        self._walk.answer(None if solution is None else pack(solution, self._words))


def _answering(formula: Formula, cursor: _EngineCursor | SkippingCursor) -> Walk:
    """Have the SAT solver answer the walk's doubts, for ever. The walk may move at any pause."""
    while True:
        doubt = cursor.doubt()
        assert doubt is not None
        for event in formula.solutions(doubt):
            if event.kind is SOLUTION:
                cursor.answer(event.node)
                yield PAUSED
                break
            yield event
            if cursor.doubt() != doubt:
                break
        else:
            cursor.answer(None)
            yield PAUSED
