"""The techniques. Each yields what it can deduce from the notes, and changes nothing.

The caller may apply a deduction before it asks for the next. What a technique has seen so far is
then out of date, but still true of the solution.

Each technique assumes that the simpler ones have nothing left to give. Removing a candidate never
blocks a deduction, so the order of steps does not change which techniques a puzzle needs.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, TypeAlias

from lazytree._support.masks import bits
from lazytree.sudoku.explain._groups import Group, as_set
from lazytree.sudoku.explain._notes import Deduction, Need, Notes, Pattern, lowest_bit

if TYPE_CHECKING:
    from lazytree.sudoku.explain._relations import Relation

Found: TypeAlias = Iterator[Deduction]
Technique: TypeAlias = Callable[[Notes], Found]


def naked_single(notes: Notes) -> Found:
    """A cell has one candidate."""
    values = notes.values
    for cell, mask in enumerate(notes.masks):
        if not values[cell] and mask.bit_count() == 1:
            yield Deduction({cell: mask}, None, places=True)


def hidden_single(notes: Notes) -> Found:
    """A value has one place in a unit."""
    return _hidden_singles(notes.layout.units, notes)


def hidden_single_in_a_box(notes: Notes) -> Found:
    return _hidden_singles(notes.layout.boxes, notes)


def rule(notes: Notes) -> Found:
    """What one rule excludes by itself."""
    return _excluded(notes.layout.relations, notes)


def locked_candidates(notes: Notes) -> Found:
    """All the places for a value that is needed lie in one other group, or in one cell."""
    for need in _needs(notes):
        _, value, places, elsewhere = need
        last = places.bit_length() - 1
        if places.bit_count() == 1:
            yield Deduction({last: value}, Pattern(places, "", need=need), places=True)
            continue
        for group in notes.layout.groups_of[last]:
            targets = elsewhere & group.members
            if targets and not places & ~group.members:
                pattern = Pattern(places, ", which lie in {}", (group,), need)
                yield from notes.removing(value, targets, pattern)


def innies_and_outies(notes: Notes) -> Found:
    """What is excluded by a sum that follows from the total of some houses."""
    return _excluded(notes.layout.implied_sums, notes)


def naked_subset(size: int, notes: Notes) -> Found:
    """Some cells of a group have only as many candidates between them."""
    template = "{:cells} can only be {:or}, and use them up in {}"
    for group in notes.layout.groups:
        if len(group.cells) > size:
            candidates = {1 << cell: notes.masks[cell] for cell in group.cells}
            for cells, values in _hall_sets(size, candidates):
                pattern = Pattern(cells, template, (cells, values, group))
                yield from notes.removing(values, group.members & ~cells, pattern)


def hidden_subset(size: int, notes: Notes) -> Found:
    """Some values have only as many places in a unit between them."""
    template = "the only places for {:and} in {} are {:cells}"
    everywhere = notes.places()
    for unit in notes.layout.units:
        places = {value: cells & unit.members for value, cells in everywhere.items()}
        for values, cells in _hall_sets(size, places):
            pattern = Pattern(cells, template, (values, unit, cells))
            yield from notes.removing(~values, cells, pattern)


def rule_combinations(notes: Notes) -> Found:
    """A candidate is in no way to fill one rule's cells, since cells that see each other differ."""
    return _excluded(notes.layout.combinations, notes)


def fish(size: int, notes: Notes) -> Found:
    """In some rows, a value's places lie in only as many columns; or the other way about."""
    template = "the places for {:value} in {:names} all lie in {:names}, and use those up"
    rows, columns = notes.layout.rows, notes.layout.columns
    for value, places in notes.places().items():
        for lines, across in (rows, columns), (columns, rows):
            crossings = {
                1 << i: as_set(j for j, cell in enumerate(line.cells) if places >> cell & 1)
                for i, line in enumerate(lines)
            }
            for chosen, crossed in _hall_sets(size, crossings):
                base = [lines[i] for i in bits(chosen)]
                cover = [across[j] for j in bits(crossed)]
                corners = places & sum(line.members for line in base)
                targets = sum(line.members for line in cover) & ~corners
                pattern = Pattern(corners, template, (value, base, cover))
                yield from notes.removing(value, targets, pattern)


def common_peer(notes: Notes) -> Found:
    """A cell sees all the places for a value that is needed, though not through one group."""
    for need in _needs(notes):
        if targets := need.elsewhere & notes.layout.seeing(need.places):
            pattern = Pattern(need.places, ", which bars any cell that sees them all", need=need)
            yield from notes.removing(need.value, targets, pattern)


def xy_wing(notes: Notes) -> Found:
    """A cell that is x or y sees one that is x or z, and one that is y or z."""
    template = (
        "{0:cell} is {1:value} or {3:value}. If it is {1:value} then {2:cell} is {5:value}, "
        "and if it is {3:value} then {4:cell} is {5:value}. That bars any cell that sees both"
    )
    sees = notes.layout.sees
    pairs = {cell: mask for cell, mask in enumerate(notes.masks) if mask.bit_count() == 2}
    paired = as_set(pairs)
    for pivot, xy in pairs.items():
        for one, other in combinations(bits(sees[pivot] & paired), 2):
            z = pairs[one] & pairs[other]
            x, y = pairs[one] ^ z, pairs[other] ^ z
            if z and x | y == xy:
                cells = as_set([pivot, one, other])
                pattern = Pattern(cells, template, (pivot, x, one, y, other, z))
                yield from notes.removing(z, sees[one] & sees[other], pattern)


def simple_colouring(notes: Notes) -> Found:
    """A chain with an odd number of strong links has its value at one end.

    That also covers a colour that sees itself, one cell at a time.
    """
    template = (
        "each link of {0:chain} joins the only two places for {1:value} in a house, "
        "and every second cell has it. One end does, which bars any cell that sees both"
    )
    for value, places in notes.places().items():
        for chain in _strong_chains(places, notes.layout.units):
            if len(chain) % 2 == 0:
                targets = places & notes.layout.seeing(as_set([chain[0], chain[-1]]))
                pattern = Pattern(as_set(chain), template, (chain, value))
                yield from notes.removing(value, targets, pattern)


def _strong_chains(places: int, units: Iterable[Group]) -> Iterator[list[int]]:
    """A shortest chain between any two places that are joined, breadth first.

    A strong link joins a value's only two places in a unit.
    """
    links = defaultdict(list)
    for unit in units:
        pair = places & unit.members
        if pair.bit_count() == 2:
            one, other = bits(pair)
            links[one].append(other)
            links[other].append(one)
    queue = deque([cell] for cell in links)
    joined = {(cell, cell) for cell in links}
    while queue:
        chain = queue.popleft()
        yield chain
        for end in links[chain[-1]]:
            if (chain[0], end) not in joined:
                joined.add((chain[0], end))
                queue.append([*chain, end])


def _hidden_singles(units: Iterable[Group], notes: Notes) -> Found:
    masks, values = notes.masks, notes.values
    for unit in units:
        once = twice = 0  # the values that have at least so many places
        for cell in unit.cells:
            twice |= once & masks[cell]
            once |= masks[cell]
        for cell in unit.cells:
            if not values[cell] and (alone := masks[cell] & ~twice):
                yield Deduction({cell: lowest_bit(alone)}, unit, places=True)


def _excluded(relations: Iterable[Relation], notes: Notes) -> Found:
    for relation in relations:
        if removed := relation.excludes(notes.masks):
            yield Deduction(removed, relation)


def _needs(notes: Notes) -> Iterator[Need]:
    """The needs that are of use: the value has one place, or its places have a common peer."""
    layout, everywhere = notes.layout, notes.places()
    owners: list[Group | Relation] = [*layout.units]
    owners += (relation for relation in layout.relations if relation.source is None)
    for owner in owners:
        for value, cells in everywhere.items():
            places = cells & owner.members
            is_useful = places and (places.bit_count() == 1 or cells & layout.seeing(places))
            if is_useful and (isinstance(owner, Group) or owner.needs(notes.masks, value)):
                yield Need(owner, value, places, cells ^ places)


def _hall_sets(size: int, masks: dict[int, int]) -> list[tuple[int, int]]:
    """Each choice of `size` keys whose masks have only `size` bits between them.

    A key is a single bit. A choice is given as the union of its keys, and that of their masks.
    """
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
