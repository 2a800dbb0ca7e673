"""A grid's rules as a constraint problem.

The variables are the cells, in reading order. In a mask here, as in `lazytree.csp`, bit v - 1 is
the value v.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import chain, product, takewhile
from random import Random
from typing import Any

from more_itertools import all_unique

from lazytree._core.meter import NO_LIMIT, Meter
from lazytree._core.spec import Spec, may_share
from lazytree._core.walk import Walk
from lazytree._native import csp as native
from lazytree.csp import AllDifferent, Assignment
from lazytree.csp._interface import (
    Network,
    Propagator,
    check_constraints,
    csp_spec,
    identity_of,
    needs_witnesses,
    solve,
)
from lazytree.sudoku._geometry import Cell
from lazytree.sudoku._ruleset import Box, Ruleset
from lazytree.sudoku._solving._implied import Implied, implied_sums, leftovers
from lazytree.sudoku.rules import Different, Only, Rule
from lazytree.sudoku.rules._base import Everywhere
from lazytree.sudoku.rules._given import Own
from lazytree.sudoku.rules._groups import Diagonal, Region

_FIRST_TRY = 64  # nodes that C searches without the implied sums


def parts_of(rules: Ruleset) -> list[Rule]:
    """All that a grid asks beyond its rows, columns and boxes."""
    side = rules.side
    if rules.box and not rules.diagonal:
        return [*rules.listed]
    units = [[divmod(cell, side) for cell in unit] for unit in rules.units[2 * side :]]
    regions = [] if rules.box else units[:side]
    return [*map(Region, regions), *map(Diagonal, units[side:]), *rules.listed]


class Constraints:
    """Rows, columns, boxes, and some `parts` of the rules.

    A part keeps the meaning that it has in the whole puzzle. So "all dots are given" still
    exempts the edge of a dot that is left out.
    """

    def __init__(self, rules: Ruleset, parts: Sequence[Rule]) -> None:
        self._rules, self.parts = rules, parts

    def keeping(self, parts: Sequence[Rule]) -> Constraints:
        """With only these of its parts."""
        return self if len(parts) == len(self.parts) else Constraints(self._rules, parts)

    def needs_witnesses(self) -> bool:
        """Does the search call the code of a user's own rule, which no data describes?"""
        return any(isinstance(part, Own) for part in self.parts) and needs_witnesses(self._direct)

    def check(self, samples: int, random: Random) -> None:
        check_constraints(self._direct, samples, random)

    @cached_property
    def network(self) -> Network:
        """The network that is searched, with implied constraints. `Only` is left to `masks`."""
        regions = [self._numbered(part.cells) for part in self.parts if isinstance(part, Region)]
        implied = [
            *(each.remainder for each in self.implied),
            *leftovers(self._rules.side, regions),
        ]
        return self._direct.extended(implied) if implied else self._direct

    @cached_property
    def _direct(self) -> Network:
        """The same, without what is implied."""
        rules, parts = self._rules, self.parts
        shared = tuple([part for part in parts if isinstance(part, Everywhere)])
        own = (p._constraints(rules) for p in parts if not isinstance(p, (Everywhere, Only)))
        base = _base(rules.side, rules.box, rules.regions, shared)
        return base.extended(chain(*own))

    @cached_property
    def implied(self) -> list[Implied]:
        """The sums that follow from the parts."""
        side = self._rules.side
        known = filter(None, (part._known_sum() for part in self.parts))
        sums = [(self._numbered(cells), total) for cells, total in known if all_unique(cells)]
        units = [
            self._numbered(part.cells)
            for part in self.parts
            if isinstance(part, Different) and len(part.cells) == side
        ]
        return [*implied_sums(side, self._rules.box, sums, units)]

    def spec(self, cells: bytes, wrap: Callable[[bytes], Any]) -> Spec:
        """The tree, whose states are `wrap(cells)` and whose moves are (row, column, value)."""
        spec = csp_spec(self.network, self.masks(cells), partial(_present, self._rules.side, wrap))
        return replace(spec, edges=partial(_relabelled, spec.edges))

    def identity(self) -> list[Any]:
        """Plain data that tells the extra rules from any others."""
        rules = self._rules
        own = [rule.constraint for rule in rules.extra if isinstance(rule, Own)]
        named = [rule.to_json() for rule in rules.extra if not isinstance(rule, Own)]
        return [named, identity_of(self._units.extended(own)) if own else None]

    def masks(self, cells: bytes) -> list[int]:
        """Where a search of `network` starts."""
        side, masks = self._rules.side, self._filled(cells)
        for part in self.parts:
            if isinstance(part, Only):
                allowed = sum({1 << value - 1 for value in part.values})
                for r, c in part.cells:
                    masks[r * side + c] &= allowed
        return masks

    def solutions(self, masks: Sequence[int], limit: int, meter: Meter) -> list[bytes]:
        """Up to `limit` solutions within the masks, in no set order, on the meter's budget."""
        found: list[Assignment] = []
        meter.set_solutions(0)
        meter.finish(solve(self.network, masks, meter, limit, found))
        return [bytes(solution.values()) for solution in found]

    def solvable(self, cells: bytes, meter: Meter) -> bool:
        """Is there a solution?"""
        meter.set_solutions(0)
        meter.finish(self.finding_one(cells, meter))
        return meter.solutions > 0

    def finding_one(self, cells: bytes, meter: Meter) -> Walk:
        """Count up to one solution. Where values can be renamed freely, one row is given."""
        masks, side = self.masks(cells), self._rules.side
        if not any(cells) and all(isinstance(part, Different) for part in self.parts):
            middle = side // 2 * side
            masks[middle : middle + side] = _masks_by_value(side)[1:]
        return solve(self.network, masks, meter, 1)

    def count(self, cells: bytes, meter: Meter, limit: int | None) -> Walk:
        """Count into the meter.

        C finishes most puzzles sooner than Python could find their implied sums, so it first has
        a few nodes without them.
        """
        masks, most = self.masks(cells), NO_LIMIT if limit is None else limit
        may_imply = any(part._known_sum() or isinstance(part, Different) for part in self.parts)
        if native and may_imply:
            first_try = Meter()
            first_try.refuel(_FIRST_TRY)
            walk = solve(self._direct, masks, first_try, most)
            yield from takewhile(lambda _: first_try.fuel, walk)
            yield from meter.charge(first_try.visited)
            if first_try.fuel:
                meter.set_solutions(first_try.solutions)
                return
        network = self.network if may_imply else self._direct
        if may_share(limit):
            from lazytree.space._race import Race

            yield from Race(csp_spec(network, masks), meter).count(limit)
        else:
            yield from solve(network, masks, meter, most)

    def hold(self, cells: bytes) -> bool:
        """Can each constraint, taken alone, still hold?"""
        masks = self._filled(cells)
        return all(
            each.narrow([masks[cell] for cell in scope]) is not None
            for scope, each in self._stated.propagators
        )

    def around(self, cells: bytes, cell: int) -> Iterator[tuple[int, int]]:
        """Pairs of a cell and its allowed values, from each part's constraints on this cell."""
        by_value = _masks_by_value(self._rules.side)
        for scope, each in self._on_cell[cell]:
            left = each.narrow([by_value[cells[other]] for other in scope])
            yield from [(cell, 0)] if left is None else zip(scope, left, strict=True)

    @cached_property
    def _units(self) -> Network:
        return _base(self._rules.side, self._rules.box, self._rules.regions, ())

    @cached_property
    def _stated(self) -> Network:
        """The units and every part, `Only` too, with nothing implied."""
        return self._units.extended(chain(*(p._constraints(self._rules) for p in self.parts)))

    @cached_property
    def _on_cell(self) -> list[list[Propagator]]:
        on: list[list[Propagator]] = [[] for _ in self._rules.regions]
        for propagator in self._stated.propagators[len(self._units.constraints) :]:
            scope, _ = propagator
            for cell in {*scope} or range(len(on)):  # one with no cells always holds, or never
                on[cell].append(propagator)
        return on

    def _filled(self, cells: bytes) -> list[int]:
        return [*map(_masks_by_value(self._rules.side).__getitem__, cells)]

    def _numbered(self, cells: Iterable[Cell]) -> int:
        side = self._rules.side
        return sum({1 << r * side + c for r, c in cells})


def _present(side: int, wrap: Callable[[bytes], Any], decided: Assignment) -> Any:
    if len(decided) == side * side:
        return wrap(bytes(decided.values()))
    return wrap(bytes(decided.get(cell, 0) for cell in product(range(side), repeat=2)))


def _relabelled(edges: Callable[[Any], Any], node: Any) -> Iterator[tuple[Any, Any]]:
    return (((*cell, value), child) for (cell, value), child in edges(node))


@lru_cache
def _masks_by_value(side: int) -> list[int]:
    return [(1 << side) - 1, *(1 << bit for bit in range(side))]


@lru_cache(maxsize=32)
def _base(
    side: int, box: Box | None, regions: tuple[int, ...], shared: tuple[Rule, ...]
) -> Network:
    """What puzzles of one kind have in common, compiled once."""
    rules = Ruleset(side, box, regions, False)
    cells = [*product(range(side), repeat=2)]
    units = rules.units if box else rules.units[: 2 * side]
    different = (AllDifferent(map(cells.__getitem__, unit)) for unit in units)
    constraints = chain(different, *(rule._constraints(rules) for rule in shared))
    return Network(dict.fromkeys(cells, range(1, side + 1)), constraints)
