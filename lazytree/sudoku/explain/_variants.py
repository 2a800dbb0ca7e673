"""From a variant's rules to what the techniques work on: relations, and groups that differ."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, repeat
from operator import itemgetter

from more_itertools import map_reduce, split_into

from lazytree._core.meter import Meter
from lazytree._support.masks import bits
from lazytree.csp import AllDifferent, Constraint
from lazytree.csp._interface import Masks, Network, Propagator, Sets, all_differ, supported
from lazytree.sudoku._geometry import cell_name
from lazytree.sudoku._ruleset import Ruleset
from lazytree.sudoku._solving._lazy import constraints_of
from lazytree.sudoku.explain._groups import Group, as_set
from lazytree.sudoku.explain._relations import Relation
from lazytree.sudoku.explain._wording import name_of
from lazytree.sudoku.rules import Only, Rule
from lazytree.sudoku.rules._base import OnCells
from lazytree.sudoku.rules._given import Own

_MOST_COMBINED = 10  # cells of a rule whose combinations a person might go through


def read_rules(rules: Ruleset, meter: Meter) -> tuple[list[int], list[Relation], list[Group]]:
    """The candidates that pencil marks allow, the relations from the smallest, and the groups of
    cells that the rules keep apart."""
    side, listed = rules.side, [*rules.listed]
    marks = [(1 << side) - 1] * side**2
    # Pencil marks are where a solver starts. Odd and even cells alone are rules like any other.
    parities = [{*range(first, side + 1, 2)} for first in (1, 2)]
    if any(isinstance(rule, Only) and {*rule.values} not in parities for rule in listed):
        marks = constraints_of(rules).masks(bytes(side**2))
        listed = [rule for rule in listed if not isinstance(rule, Only)]
    constraints = [[*rule._constraints(rules)] for rule in listed]
    compiled = split_into(_compiled(rules, [*chain(*constraints)], meter), map(len, constraints))
    relations: list[Relation] = []
    groups: list[Group] = []
    for rule, own, propagators in zip(listed, constraints, compiled, strict=True):
        relations += _pieces(rule, side, [each for each in propagators if each[0]])
        for constraint, (scope, _) in zip(own, propagators, strict=True):
            if all_differ(constraint) and scope:
                first = name_of(side, scope[0])
                name = str(rule) if _is_local(rule) else f"the group of {first} under {rule}"
                groups.append(Group(name, scope, as_set(scope)))
    relations.sort(key=lambda each: len(each.cells) if each.source is None else 0)
    return marks, relations, groups


def implied_sums(rules: Ruleset, units: Sequence[Group], meter: Meter) -> list[Relation]:
    """Innies and outies, from the one with fewest cells."""
    side, implied = rules.side, constraints_of(rules).implied
    relations = []
    compiled = _compiled(rules, [each for _, each in implied], meter)
    for (area, each), propagator in zip(implied, compiled, strict=True):
        terms = zip(each.weights or repeat(1), each.variables, strict=False)
        signed = (f"{'-' if w < 0 else '+'} {cell_name(r, c)}" for w, (r, c) in terms)
        name = (
            f"{' '.join(signed).removeprefix('+ ')} = {each.total} (compare the total of "
            f"{_area_name(area, side, units)} with the sums there)"
        )
        if propagator[0]:
            relations.append(_relation(name, None, side, [propagator]))
    return sorted(relations, key=lambda each: len(each.cells))


def combinations(rules: Ruleset, groups: Sequence[Group], meter: Meter) -> list[Relation]:
    """Each rule on a few cells as a problem of its own, in which cells that share a group differ.
    A user's own constraint is left out, since it may prune nothing until its last cell."""
    side, relations = rules.side, []
    for rule in rules.listed:
        own = [*rule._constraints(rules)] if isinstance(rule, OnCells) else []
        places = sorted({place for constraint in own for place in constraint.variables})
        if 2 < len(places) <= _MOST_COMBINED and not isinstance(rule, Only):
            members = as_set(cells := [r * side + c for r, c in places])
            for shared in {group.members & members for group in groups}:
                if shared.bit_count() > 1:
                    own.append(AllDifferent([divmod(cell, side) for cell in bits(shared)]))
            network = Network(dict.fromkeys(places, range(1, side + 1)), own)
            name = f"{rule} (with no repeat among cells that see each other)"
            relations.append(Relation(name, rule, side, cells, partial(supported, network, meter)))
    return sorted(relations, key=lambda each: len(each.cells))


def _pieces(rule: Rule, side: int, propagators: list[Propagator]) -> Iterator[Relation]:
    """A rule on some cells is one piece. One on the whole grid is used a cell at a time."""
    parity = f" ({'odd' if 1 in rule.values else 'even'})" if isinstance(rule, Only) else ""
    relation = partial(_relation, f"{rule}{parity}", rule, side)
    if _is_local(rule) and propagators:
        yield relation(propagators)
    elif any(len(scope) != 2 for scope, _ in propagators):
        yield from (relation([each]) for each in propagators)
    else:
        ends = ((cell, each) for each in propagators for cell in each[0])
        around = map_reduce(ends, itemgetter(0), itemgetter(1))
        yield from (relation(around[cell], cell) for cell in sorted(around))


def _relation(
    name: str, rule: Rule | None, side: int, parts: list[Propagator], source: int | None = None
) -> Relation:
    cells = dict.fromkeys(chain.from_iterable(scope for scope, _ in parts))

    def narrow(given: Masks) -> Masks | None:
        masks, before = dict(zip(cells, given, strict=True)), None
        while masks != before:
            before = masks.copy()
            for scope, each in parts:
                own = [masks[cell] for cell in scope]
                if not all(own) or (left := each.narrow(own)) is None:
                    return None
                for cell, mask in zip(scope, left, strict=True):
                    if cell != source:
                        masks[cell] &= mask
        return [*masks.values()]

    relation = Relation(name, rule, side, [*cells], narrow)
    relation.source, (scope, first) = source, parts[0]
    if isinstance(first, Sets) and len(scope) == len(cells):
        relation.sets = first.sets
    return relation


def _is_local(rule: Rule) -> bool:
    return isinstance(rule, OnCells | Own)


def _compiled(rules: Ruleset, constraints: Sequence[Constraint], meter: Meter) -> list[Propagator]:
    network = constraints_of(rules).network.extended(constraints)
    meter.finish(network.compile())
    return network.propagators[len(constraints_of(rules).network.constraints) :]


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
    return f"the boxes from {name_of(side, first)} to {name_of(side, last)}"
