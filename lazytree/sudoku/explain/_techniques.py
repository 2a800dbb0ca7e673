"""The techniques. Each yields what it can deduce from the notes, and changes nothing.

The caller may apply a deduction before it asks for the next: what a technique has seen so far is
then out of date, but still true of the solution. Each assumes that the simpler ones have nothing
left to give. Removing a candidate never blocks one, so the order of steps does not change which
techniques a puzzle needs.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, TypeAlias

from lazytree._support.masks import bits
from lazytree.sudoku.explain._groups import as_set
from lazytree.sudoku.explain._notes import Deduction, Notes

if TYPE_CHECKING:
    from lazytree.sudoku.explain._relations import Relation

Found: TypeAlias = Iterator[Deduction]
Technique: TypeAlias = Callable[[Notes], Found]


def naked_single(notes: Notes) -> Found:
    values = notes.values
    for cell, mask in enumerate(notes.masks):
        if not values[cell] and mask.bit_count() == 1:
            yield Deduction({cell: mask}, None, True)


def hidden_single(notes: Notes) -> Found:
    masks, values = notes.masks, notes.values
    for unit in notes.layout.units:
        once = twice = 0
        for cell in unit.cells:
            twice |= once & masks[cell]
            once |= masks[cell]
        for cell in unit.cells:
            if not values[cell] and (alone := masks[cell] & ~twice):
                yield Deduction({cell: alone & -alone}, unit, True)


def rule(notes: Notes) -> Found:
    """What one rule excludes by itself."""
    return _excluded(notes.layout.relations, notes)


def locked_candidates(notes: Notes) -> Found:
    """All the places for a value that is needed lie in one other group."""
    for name, value, places, others in _needs(notes):
        for group in notes.layout.groups_of[places.bit_length() - 1]:
            if not places & ~group.members and (targets := others & group.members):
                reason = "{} must have its {:value} in {:either}, which lie in {}"
                facts = name, value, places, group.name
                yield from notes.removing(value, targets, places, reason, *facts)


def innies_and_outies(notes: Notes) -> Found:
    """What a sum excludes that follows from the total of some houses."""
    return _excluded(notes.layout.implied_sums, notes)


def naked_subset(size: int, notes: Notes) -> Found:
    """Some cells of a group have only as many candidates between them."""
    for group in notes.layout.groups:
        if len(group.cells) > size:
            for cells, values in _tight(size, {1 << c: notes.masks[c] for c in group.cells}):
                reason = "{:cells} can only be {:or}, and use them up in {}"
                targets = group.members & ~cells
                yield from notes.removing(values, targets, cells, reason, cells, values, group.name)


def hidden_subset(size: int, notes: Notes) -> Found:
    """Some values have only as many places in a unit between them."""
    places = notes.places()
    for name, _, members in notes.layout.units:
        for values, cells in _tight(size, {v: where & members for v, where in places.items()}):
            reason = "the only places for {:and} in {} are {:cells}"
            yield from notes.removing(~values, cells, cells, reason, values, name, cells)


def rule_combinations(notes: Notes) -> Found:
    """What no way to fill one rule's cells has, given that cells that see each other differ."""
    return _excluded(notes.layout.combinations, notes)


def fish(size: int, notes: Notes) -> Found:
    """In some rows, a value's places lie in only as many columns; or the other way about."""
    rows, columns = notes.layout.rows, notes.layout.columns
    for value, places in notes.places().items():
        for lines, across in (rows, columns), (columns, rows):
            crossed = {
                1 << i: as_set(j for j, cell in enumerate(line.cells) if places >> cell & 1)
                for i, line in enumerate(lines)
            }
            for chosen, covering in _tight(size, crossed):
                base, cover = [lines[i] for i in bits(chosen)], [across[i] for i in bits(covering)]
                own = places & sum(line.members for line in base)
                targets = sum(line.members for line in cover) & ~own
                reason = "the places for {:value} in {:names} all lie in {:names}, and use those up"
                yield from notes.removing(value, targets, own, reason, value, base, cover)


def common_peer(notes: Notes) -> Found:
    """A cell sees all the places for a value that is needed, though not through one group."""
    for name, value, places, others in _needs(notes):
        targets = others & notes.layout.seeing(places)
        reason = "{} must have its {:value} in {:either}, which bars any cell that sees them all"
        yield from notes.removing(value, targets, places, reason, name, value, places)


def xy_wing(notes: Notes) -> Found:
    """A cell that is x or y sees one that is x or z, and one that is y or z."""
    sees = notes.layout.sees
    pairs = {cell: mask for cell, mask in enumerate(notes.masks) if mask.bit_count() == 2}
    paired = as_set(pairs)
    for pivot, xy in pairs.items():
        for a, b in combinations(bits(sees[pivot] & paired), 2):
            if pairs[a] ^ pairs[b] == xy and (z := pairs[a] & pairs[b]):
                reason = (
                    "if {0:cell} is {1:value} then {2:cell} is {5:value}, and if it is {3:value} "
                    "then {4:cell} is {5:value}. That bars any cell that sees both"
                )
                cells, facts = as_set([pivot, a, b]), (pivot, pairs[a] ^ z, a, pairs[b] ^ z, b, z)
                yield from notes.removing(z, sees[a] & sees[b], cells, reason, *facts)


def simple_colouring(notes: Notes) -> Found:
    """Link a value's only two places in a unit. An end of a chain with an odd number of links has
    the value. That also covers a colour that sees itself, one cell at a time."""
    for value, places in notes.places().items():
        links = defaultdict(list)
        for unit in notes.layout.units:
            if (pair := places & unit.members).bit_count() == 2:
                a, b = bits(pair)
                links[a].append(b)
                links[b].append(a)
        chains, joined = [[cell] for cell in links], {(cell, cell) for cell in links}
        for chain in chains:  # breadth first, so the shortest comes first
            for end in links[chain[-1]]:
                if (chain[0], end) not in joined:
                    joined.add((chain[0], end))
                    chains.append([*chain, end])
            if not len(chain) % 2:
                targets = places & notes.layout.seeing(1 << chain[0] | 1 << chain[-1])
                reason = (
                    "each link of {0:chain} joins the only two places for {1:value} in a house, and"
                    " every second cell has it. One end does, which bars any cell that sees both"
                )
                yield from notes.removing(value, targets, as_set(chain), reason, chain, value)


def _excluded(relations: Iterable[Relation], notes: Notes) -> Found:
    for relation in relations:
        if removed := relation.excludes(notes.masks):
            yield Deduction(removed, relation)


def _needs(notes: Notes) -> Iterator[tuple[str, int, int, int]]:
    """Each unit or rule that still needs a value: its name, the value, its places for that value,
    and the value's other places."""
    everywhere = notes.places()
    for name, _, members in notes.layout.units:
        for value, places in everywhere.items():
            if own := places & members:
                yield name, value, own, places ^ own
    for relation in notes.layout.relations:
        for value in relation.needs(notes.masks):
            if own := everywhere[value] & relation.members:
                yield relation.name, value, own, everywhere[value] ^ own


def _tight(size: int, masks: dict[int, int]) -> list[tuple[int, int]]:
    """Each `size` keys whose masks have only as many bits between them: both, joined by `or`."""
    found = [(0, 0)]
    for key, mask in masks.items():
        if 1 < mask.bit_count() <= size:
            found += [
                (keys | key, union | mask)
                for keys, union in found
                if (union | mask).bit_count() <= size
            ]
    return [(keys, union) for keys, union in found if keys.bit_count() == size]


# From the simplest. With none of these left, a hint resorts to trial.
TECHNIQUES: dict[str, Technique] = {
    "naked single": naked_single,
    "hidden single": hidden_single,
    "rule": rule,
    "locked candidates": locked_candidates,
    "innies and outies": innies_and_outies,
    "naked pair": partial(naked_subset, 2),
    "hidden pair": partial(hidden_subset, 2),
    "naked triple": partial(naked_subset, 3),
    "hidden triple": partial(hidden_subset, 3),
    "combinations": rule_combinations,
    "naked quad": partial(naked_subset, 4),
    "hidden quad": partial(hidden_subset, 4),
    "common peer": common_peer,
    "X-wing": partial(fish, 2),
    "swordfish": partial(fish, 3),
    "XY-wing": xy_wing,
    "simple colouring": simple_colouring,
}
TRIAL = "trial"
