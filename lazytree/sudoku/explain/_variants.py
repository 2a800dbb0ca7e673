"""From a variant's rules to what the techniques work on: relations, and groups that differ."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, cycle
from operator import and_

from more_itertools import split_into, unique_everseen

from lazytree._core.meter import Meter
from lazytree._support.masks import bits
from lazytree.csp import AllDifferent, Constraint
from lazytree.csp._interface import Masks, Network, Propagator, Sets, all_differ, supported
from lazytree.sudoku._ruleset import Ruleset
from lazytree.sudoku._solving._lazy import constraints_of
from lazytree.sudoku.explain._groups import Group, as_set
from lazytree.sudoku.explain._relations import Relation
from lazytree.sudoku.explain._wording import NO_REPEAT, name_of
from lazytree.sudoku.rules import Only, Rule
from lazytree.sudoku.rules._base import OnCells
from lazytree.sudoku.rules._given import Own

_MOST_COMBINED = 10  # cells of a rule whose combinations a person might go through


def read_rules(rules: Ruleset, meter: Meter) -> tuple[list[int], list[Relation], list[Group]]:
    """What pencil marks allow, the relations from the smallest, and the groups that differ."""
    side = rules.side
    marks, listed = _without_pencil_marks(rules)
    constraints = [[*rule._constraints(rules)] for rule in listed]
    compiled = split_into(_compiled(rules, [*chain(*constraints)], meter), map(len, constraints))
    relations: list[Relation] = []
    groups: list[Group] = []
    for rule, own, propagators in zip(listed, constraints, compiled, strict=True):
        with_cells = [each for each in propagators if each.scope]
        relations += _pieces(rule, _name(rule, own, with_cells), side, with_cells)
        for constraint, (scope, _) in zip(own, propagators, strict=True):
            if all_differ(constraint) and scope:
                first = name_of(side, scope[0])
                name = str(rule) if _is_local(rule) else f"the group of {first} under {rule}"
                groups.append(Group(name, scope, as_set(scope)))
    relations.sort(key=lambda each: len(each.cells) if each.source is None else 0)
    return marks, relations, groups


def _without_pencil_marks(rules: Ruleset) -> tuple[list[int], list[Rule]]:
    """The candidates that a solver starts with, and the rules that are left.

    Both pencil marks and odd or even cells are `Only` rules. If all of those are odd or even, we
    take them for rules, which a hint must name.
    """
    side = rules.side
    odd, even = {*range(1, side + 1, 2)}, {*range(2, side + 1, 2)}
    if all({*rule.values} in (odd, even) for rule in rules.listed if isinstance(rule, Only)):
        return [(1 << side) - 1] * side**2, [*rules.listed]
    marks = constraints_of(rules).masks(bytes(side**2))
    return marks, [rule for rule in rules.listed if not isinstance(rule, Only)]


def implied_sums(rules: Ruleset, meter: Meter) -> list[Relation]:
    """Innies and outies, from the one with fewest cells."""
    implied = constraints_of(rules).implied
    compiled = _compiled(rules, [each.remainder for each in implied], meter)
    relations = []
    for each, propagator in zip(implied, compiled, strict=True):
        if propagator.scope:
            relation = _relation("innies and outies", None, rules.side, [propagator])
            relation.implied = each
            relations.append(relation)
    return sorted(relations, key=lambda each: len(each.cells))


def combinations(rules: Ruleset, groups: Sequence[Group], meter: Meter) -> list[Relation]:
    """Each rule on a few cells as a problem of its own, in which cells that share a group differ.

    A user's own constraint is left out, since it may prune nothing until its last cell.
    """
    side, relations = rules.side, []
    for rule in rules.listed:
        if not isinstance(rule, OnCells) or isinstance(rule, Only):
            continue
        constraints = [*rule._constraints(rules)]
        places = sorted({place for constraint in constraints for place in constraint.variables})
        if not 2 < len(places) <= _MOST_COMBINED:
            continue
        cells = [r * side + c for r, c in places]
        members = as_set(cells)
        for shared in {group.members & members for group in groups}:
            if shared.bit_count() > 1:
                constraints.append(AllDifferent([divmod(cell, side) for cell in bits(shared)]))
        network = Network(dict.fromkeys(places, range(1, side + 1)), constraints)
        name = f"{rule} {NO_REPEAT}"
        relations.append(Relation(name, rule, side, cells, partial(supported, network, meter)))
    return sorted(relations, key=lambda each: len(each.cells))


def _name(rule: Rule, constraints: list[Constraint], propagators: list[Propagator]) -> str:
    """The rule's name, with anything else that its propagators assume."""
    if isinstance(rule, Only):
        return f"{rule} (odd)" if 1 in rule.values else f"{rule} (even)"
    # A sum of cells that share a group is compiled to sets of different values.
    assumes_no_repeat = any(isinstance(each, Sets) for _, each in propagators)
    if assumes_no_repeat and not any(map(all_differ, constraints)):
        return f"{rule} {NO_REPEAT}"
    return str(rule)


def _pieces(rule: Rule, name: str, side: int, propagators: list[Propagator]) -> Iterator[Relation]:
    """A rule on some cells is one relation. A rule on the whole grid is cut into many."""
    if _is_local(rule) and propagators:
        yield _relation(name, rule, side, propagators)
    elif any(len(scope) != 2 for scope, _ in propagators):
        yield from (_relation(name, rule, side, [each]) for each in propagators)
    else:
        around = defaultdict(list)
        for each in propagators:
            for cell in each.scope:
                around[cell].append(each)
        yield from (_one_way(name, rule, side, around[cell], cell) for cell in sorted(around))


def _relation(name: str, rule: Rule | None, side: int, parts: list[Propagator]) -> Relation:
    cells = _cells_of(parts)
    relation = Relation(name, rule, side, cells, partial(_fixpoint, parts, cells))
    scope, first = parts[0]
    if isinstance(first, Sets) and len(scope) == len(cells):
        relation.sets = first.sets
    return relation


def _fixpoint(parts: list[Propagator], cells: list[int], given: Masks) -> Masks | None:
    """Run the propagators until they remove nothing more."""
    masks = dict(zip(cells, given, strict=True))
    finished = 0  # how many of the latest propagators would remove nothing if they ran again
    for scope, propagator in cycle(parts):
        own = [masks[cell] for cell in scope]
        left = propagator.narrow(own) if all(own) else None
        if left is None:
            return None
        for cell, mask in zip(scope, left, strict=True):
            masks[cell] &= mask
        if [*left] == own:
            finished += 1
        else:
            finished = 1 if propagator.idempotent else 0
        if finished == len(parts):
            break
    return [*masks.values()]


def _one_way(name: str, rule: Rule, side: int, pairs: list[Propagator], source: int) -> Relation:
    """A rule about pairs, such as anti-knight, argues from one cell to those around it."""
    cells, anything = _cells_of(pairs), (1 << side) - 1
    position = cells.index(source)

    @lru_cache(maxsize=512)
    def allowed_around(candidates: int) -> list[int]:
        allowed = dict.fromkeys(cells, anything)
        for scope, propagator in pairs:
            left = propagator.narrow([candidates if cell == source else anything for cell in scope])
            for cell, mask in zip(scope, left or (0, 0), strict=True):
                if cell != source:
                    allowed[cell] &= mask
        return [*allowed.values()]

    def narrow(masks: Masks) -> Masks:
        return [*map(and_, masks, allowed_around(masks[position]))]

    relation = Relation(name, rule, side, cells, narrow)
    relation.source = source
    return relation


def _cells_of(parts: list[Propagator]) -> list[int]:
    return [*unique_everseen(cell for scope, _ in parts for cell in scope)]


def _is_local(rule: Rule) -> bool:
    return isinstance(rule, OnCells | Own)


def _compiled(rules: Ruleset, constraints: Sequence[Constraint], meter: Meter) -> list[Propagator]:
    network = constraints_of(rules).network.extended(constraints)
    meter.finish(network.compile())
    return network.propagators[len(constraints_of(rules).network.constraints) :]
