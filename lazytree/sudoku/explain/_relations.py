"""A variant's rules, in pieces that a person would use one at a time."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain

from more_itertools import map_reduce, split_into

from lazytree.csp import AllDifferent
from lazytree.csp._compile import Propagator
from lazytree.csp._constraints import Combination, Constraint
from lazytree.csp._domains import bits
from lazytree.csp._filters import DIFFERENT, Masks, Sets
from lazytree.sudoku._rules import Rules
from lazytree.sudoku.explain._layout import Group
from lazytree.sudoku.explain._notes import as_set
from lazytree.sudoku.explain._wording import cell_name
from lazytree.sudoku.rules import Only, Rule
from lazytree.sudoku.rules._given import Own
from lazytree.sudoku.rules._rule import OnCells


class Relation:
    """Some constraints that are read together. With a `source`, each is on that cell and one more,
    and only what the source excludes from the others counts."""

    def __init__(
        self,
        name: str,
        rule: Rule | None,
        side: int,
        propagators: Sequence[Propagator],
        source: int | None = None,
    ) -> None:
        self.name, self.rule, self.source, self._full = name, rule, source, (1 << side) - 1
        self.cells = [*dict.fromkeys(chain.from_iterable(scope for scope, _ in propagators))]
        self.members = as_set(self.cells)
        place = {cell: i for i, cell in enumerate(self.cells)}
        self._parts = [([*map(place.__getitem__, scope)], each) for scope, each in propagators]
        # Most of a grid is as it was a step ago, or before a trial.
        self._narrowed = lru_cache(maxsize=256)(self._narrow)

    def excludes(self, masks: Masks) -> dict[int, int] | None:
        """The candidates that each cell loses; None if the relation cannot hold."""
        return self._narrowed(*map(masks.__getitem__, self.cells))

    def needs(self, masks: Masks) -> Iterator[int]:
        """The bit of each value that one of its cells must take, and that none has yet."""
        own = [masks[cell] for cell in self.cells]
        for bit in range(self._full.bit_length()) if self.source is None else ():
            value = 1 << bit
            if value not in own and self._narrowed(*[mask & ~value for mask in own]) is None:
                yield value

    def premises(self, masks: Masks, removed: Mapping[int, int] | None) -> dict[int, int]:
        """A minimal set of cells whose candidates give these removals, or with None, a failure."""
        kept = {cell: masks[cell] for cell in self.cells if masks[cell] != self._full}
        for cell in sorted(kept, key=lambda cell: -masks[cell].bit_count()):
            del kept[cell]
            lost = self._narrowed(*[kept.get(each, self._full) for each in self.cells])
            if lost is not None and (
                removed is None or any(mask & ~lost.get(at, 0) for at, mask in removed.items())
            ):
                kept[cell] = masks[cell]
        return dict(sorted(kept.items()))

    def combinations(self, premises: Mapping[int, int]) -> list[int]:
        """The sets of values that still fit, if that is how it works."""
        scope, first = self._parts[0]
        if not isinstance(first, Sets) or len(scope) < len(self.cells):
            return []
        masks = [premises.get(cell, self._full) for cell in self.cells]
        return [each for each in first.sets if DIFFERENT.narrow([mask & each for mask in masks])]

    def _narrow(self, *given: int) -> dict[int, int] | None:
        masks, before = list(given), None
        while masks != before:
            before = masks.copy()
            for scope, each in self._parts:
                own = [masks[i] for i in scope]
                if not all(own) or (left := each.narrow(own)) is None:
                    return None
                for i, mask in zip(scope, left, strict=True):
                    if self.cells[i] != self.source:
                        masks[i] &= mask
        changes = zip(self.cells, given, masks, strict=True)
        return {cell: old ^ new for cell, old, new in changes if old != new}


def read_rules(rules: Rules) -> tuple[list[int], list[Relation], list[Group]]:
    """The candidates that pencil marks allow, the relations from the smallest, and the groups of
    cells that the rules keep apart."""
    side, listed = rules.side, [*rules.listed]
    marks = [(1 << side) - 1] * side**2
    # Pencil marks are where a solver starts. Odd and even cells alone are rules like any other.
    parities = [{*range(first, side + 1, 2)} for first in (1, 2)]
    if any(isinstance(rule, Only) and {*rule.values} not in parities for rule in listed):
        marks = rules.constraints.masks(bytes(side**2))
        listed = [rule for rule in listed if not isinstance(rule, Only)]
    constraints = [[*rule._constraints(rules)] for rule in listed]
    compiled = split_into(_compiled(rules, [*chain(*constraints)]), map(len, constraints))
    relations: list[Relation] = []
    groups: list[Group] = []
    for rule, own, propagators in zip(listed, constraints, compiled, strict=True):
        relations += _pieces(rule, side, [each for each in propagators if each[0]])
        for constraint, (scope, _) in zip(own, propagators, strict=True):
            if isinstance(constraint, AllDifferent | Combination) and scope:
                whose = (
                    "" if _is_local(rule) else f"the group of {cell_name(side, scope[0])} under "
                )
                groups.append(Group(f"{whose}{rule}", scope, as_set(scope)))
    relations.sort(key=lambda each: len(each.cells) if each.source is None else 0)
    return marks, relations, groups


def implied_sums(rules: Rules, units: Sequence[Group]) -> list[Relation]:
    """Innies and outies, from the one with fewest cells."""
    side, implied = rules.side, rules.constraints.implied
    relations = []
    compiled = _compiled(rules, [each for _, each in implied])
    for (area, each), propagator in zip(implied, compiled, strict=True):
        terms = zip(each.weights or (), each.variables, strict=True)
        signed = (f"{'-' if w < 0 else '+'} {cell_name(side, r * side + c)}" for w, (r, c) in terms)
        name = (
            f"{' '.join(signed).removeprefix('+ ')} = {each.total} (the total of "
            f"{_area_name(area, side, units)}, less the sums that lie there)"
        )
        if propagator[0]:
            relations.append(Relation(name, None, side, [propagator]))
    return sorted(relations, key=lambda each: len(each.cells))


def _area_name(area: int, side: int, units: Sequence[Group]) -> str:
    for unit in units:
        if unit.members == area:
            return unit.name
    first, *_, last = bits(area)
    (top, left), (bottom, right) = divmod(first, side), divmod(last, side)
    if right - left == side - 1:
        return f"rows {top + 1} to {bottom + 1}"
    if bottom - top == side - 1:
        return f"columns {left + 1} to {right + 1}"
    return f"the boxes from {cell_name(side, first)} to {cell_name(side, last)}"


def _pieces(rule: Rule, side: int, propagators: list[Propagator]) -> list[Relation]:
    """A rule on some cells is one piece. One on the whole grid is used a cell at a time."""
    name = str(rule)
    if _is_local(rule):
        return [Relation(name, rule, side, propagators)] if propagators else []
    if any(len(scope) != 2 for scope, _ in propagators):
        return [Relation(name, rule, side, [each]) for each in propagators]
    ends = ((cell, each) for each in propagators for cell in each[0])
    around = map_reduce(ends, lambda end: end[0], lambda end: end[1])
    return [Relation(name, rule, side, around[cell], cell) for cell in sorted(around)]


def _is_local(rule: Rule) -> bool:
    return isinstance(rule, OnCells | Own)


def _compiled(rules: Rules, constraints: Sequence[Constraint]) -> list[Propagator]:
    network = rules.constraints.network
    return network.extended(constraints).propagators[len(network.constraints) :]
