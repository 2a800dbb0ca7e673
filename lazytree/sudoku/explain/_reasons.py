"""From a deduction to its reason in words, and the cells that it rests on.

The conclusion of a reason must follow from what the reason itself states. It may not lean on a
candidate that an earlier step removed, unless it says that the candidate is gone.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from more_itertools import collapse

from lazytree._support.masks import bits
from lazytree.sudoku.explain._groups import Group, as_set
from lazytree.sudoku.explain._innies import arithmetic
from lazytree.sudoku.explain._notes import Deduction, Need, Notes, Pattern
from lazytree.sudoku.explain._wording import NO_REPEAT, Wording, capitalized, listing

if TYPE_CHECKING:
    from lazytree.sudoku.explain._relations import Premises, Relation

_FEW_SETS = 6  # combinations of a cage that are worth listing


class Consequence(NamedTuple):
    """One numbered step of a trial."""

    text: str
    cells: Sequence[int]  # those that it changes, or where it finds the contradiction


class Reason(NamedTuple):
    text: str
    cells: Sequence[int]  # those that it rests on
    houses: int = 0  # the set of cells in the houses that it speaks of
    consequences: Sequence[Consequence] = ()


def reason_for(deduction: Deduction, notes: Notes, words: Wording) -> Reason:
    """`notes` are those before the deduction."""
    changes, basis, _ = deduction
    if basis is None:
        [cell] = changes
        return _naked_single(cell, notes, words)
    if isinstance(basis, Group):
        [(cell, value)] = changes.items()
        return _hidden_single(cell, value, basis, notes, words)
    if isinstance(basis, Pattern):
        return _by_pattern(basis, deduction, notes, words)
    return _by_relation(basis, changes, notes, words)


def _naked_single(cell: int, notes: Notes, words: Wording) -> Reason:
    masks, layout = notes.masks, notes.layout
    filled_peers = {masks[peer]: peer for peer in layout.peers[cell] if notes.values[peer]}
    unmarked = layout.anything & ~layout.marks[cell]
    seen = sum(filled_peers) & ~unmarked
    lost = layout.anything & ~(masks[cell] | unmarked | seen)
    causes = {
        "is not marked {:or}": unmarked,
        "sees {:and}": seen,
        "has lost {:and} in earlier steps": lost,
    }
    said = ", and ".join(words.format(cause, values) for cause, values in causes.items() if values)
    text = words.format("{0:cell} {1}, so {0:cell} is {2:value}", cell, said, masks[cell])
    return Reason(text, [*filled_peers.values()])


def _hidden_single(cell: int, value: int, unit: Group, notes: Notes, words: Wording) -> Reason:
    rivals = {each for each in unit.cells if not notes.values[each]} - {cell}
    blockers, unblocked = _blockers(value, rivals, notes)
    causes = []
    if blockers:
        causes.append(words.format("see the {:value} in {:cells}", value, blockers))
    if unblocked:
        causes.append(words.format("it is no candidate in {:either}", unblocked))
    why = f" ({'; '.join(causes)})" if causes else ""
    template = "{0:value} has no other place in {1}{2}, so {3:cell} is {0:value}"
    return Reason(words.format(template, value, unit, why, cell), blockers, unit.members)


def _blockers(value: int, cells: set[int], notes: Notes) -> tuple[list[int], list[int]]:
    """A few cells that hold the value and see these cells; and the cells that none of them sees."""
    peers = notes.layout.peers
    holders = [cell for cell, held in enumerate(notes.values) if held == value.bit_length()]
    blockers, unblocked = [], cells.copy()
    while any(unblocked.intersection(peers[holder]) for holder in holders):
        best = max(holders, key=lambda holder: len(unblocked.intersection(peers[holder])))
        blockers.append(best)
        unblocked.difference_update(peers[best])
    return sorted(blockers), sorted(unblocked)


def _by_pattern(pattern: Pattern, deduction: Deduction, notes: Notes, words: Wording) -> Reason:
    text = words.format(pattern.template, *pattern.arguments)
    mentioned = [*collapse(pattern.arguments, base_type=Group)]
    if pattern.need:
        text = _need(pattern.need, notes, words) + text
        mentioned.append(pattern.need.owner)
    if deduction.places:
        [(cell, value)] = deduction.changes.items()
        conclusion = words.format("{:cell} is {:value}", cell, value)
    else:
        allowed = dict.fromkeys(deduction.changes, notes.layout.anything & ~pattern.excluded)
        conclusion = words.losses(deduction.changes, allowed)
    houses = as_set(cell for unit in notes.layout.units if unit in mentioned for cell in unit.cells)
    return Reason(f"{text}, so {conclusion}", [*bits(pattern.cells)], houses)


def _need(need: Need, notes: Notes, words: Wording) -> str:
    owner, value, places, _ = need
    if isinstance(owner, Group):
        return words.format("{} must have its {:value} in {:either}", owner, value, places)
    given = _given(owner.premises_of_need(notes.masks, value), words)
    template = "{}{} must hold the value {:value}. Its only {} {:cells}"
    noun = "place there is" if places.bit_count() == 1 else "places there are"
    return words.format(template, given, owner.name, value, noun, places)


def _by_relation(
    relation: Relation, removed: dict[int, int], notes: Notes, words: Wording
) -> Reason:
    premises = relation.premises_of_removal(notes.masks, removed)
    given = _given(premises, words)
    conclusion = words.losses(removed, relation.allowed_by(premises))
    subject = relation.name
    if relation.implied:
        subject = f"that sum {NO_REPEAT}" if relation.sets else "that sum"
    sets = [words.format("{{{:,}}}", each) for each in relation.sets_allowed_by(premises)]
    if 0 < len(sets) <= _FEW_SETS:
        subject += f" allows only {listing(sets, 'or')}, which"
    text = f"{given}{subject} means that {conclusion}"
    if relation.implied:
        working = arithmetic(relation.implied, notes.layout)
        return Reason(f"{working}. {capitalized(text)}", relation.cells, relation.implied.area)
    return Reason(text, relation.cells if relation.source is None else [relation.source])


def _given(premises: Premises, words: Wording) -> str:
    return f"given that {words.holdings(premises)}, " if premises else ""
