"""Noticing that a jigsaw has no solution.

Exact cover is quick on a jigsaw that can be filled, but it cannot see that a layout of regions is
impossible. The constraint solver can, by the law of leftovers, but it is slow to set up. So the
cover goes first, and the solver is asked only if the cover goes a long way without a solution.
"""

from dataclasses import replace
from functools import partial

from lazytree._core.cursors import cursor_at, tree_cursor
from lazytree._core.meter import Meter
from lazytree._core.spec import Cursor, Spec
from lazytree._core.walk import SOLUTION, Position, Walk
from lazytree.sudoku._ruleset import Ruleset
from lazytree.sudoku._solving._lazy import constraints_of

_HEAD_START = 10_000  # nodes of the cover
_MAX_SIDE = 16  # above this, the cover is the stronger of the two


def serves(rules: Ruleset) -> bool:
    return rules.only_units and not rules.box and rules.side <= _MAX_SIDE


def with_refutation(cover: Spec, cells: bytes, rules: Ruleset) -> Spec:
    """The same tree, whose walk ends early if the solver shows that it has no solution."""
    return replace(cover, native=partial(_open_cursor, cover, cells, rules))


def _open_cursor(
    cover: Spec, cells: bytes, rules: Ruleset, meter: Meter, start: Position, stop: Position | None
) -> Cursor:
    cursor = cursor_at(cover, meter, start, stop)
    if start or stop is not None:  # a part of the tree may well be empty
        return cursor
    return _JigsawCursor(cursor, cells, rules, meter)


class _JigsawCursor:
    """The `Cursor` of the cover, unless the jigsaw is refuted."""

    def __init__(self, cover: Cursor, cells: bytes, rules: Ruleset, meter: Meter) -> None:
        self._cover, self._cells, self._rules, self._meter = cover, cells, rules, meter
        self._refuted = False

    def run(self) -> Walk:
        return self._watched(self._cover.run())

    def count(self, limit: int) -> Walk:
        return self._watched(self._cover.count(limit))

    def position(self) -> Position | None:
        return None if self._refuted else self._cover.position()

    def traced(self, spec: Spec) -> Cursor:
        return tree_cursor(spec, self._meter, None) if self._refuted else self._cover.traced(spec)

    def _watched(self, walk: Walk) -> Walk:
        meter = self._meter
        end = meter.visited + _HEAD_START
        while meter.visited < end:
            meter.ration(end - meter.visited)
            event = next(walk, None)
            if event is None:
                return
            yield event
            if event.kind is SOLUTION or meter.solutions:
                break
        else:
            yield from self._ask_the_solver()
        if not self._refuted:
            yield from walk

    def _ask_the_solver(self) -> Walk:
        meter, dose = self._meter, self._meter.max_dose
        yield from constraints_of(self._rules).finding_one(self._cells, meter)
        self._refuted = not meter.solutions
        meter.set_solutions(0)  # the cover will come to that solution in its own order
        meter.set_max_dose(dose)
