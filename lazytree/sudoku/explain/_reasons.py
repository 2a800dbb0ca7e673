"""From a deduction to a sentence that can be checked on the grid, and the cells it rests on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from lazytree._support.masks import bits
from lazytree.sudoku.explain._groups import Group
from lazytree.sudoku.explain._notes import Deduction, Notes, Pattern
from lazytree.sudoku.explain._wording import Wording, listing

if TYPE_CHECKING:
    from lazytree.sudoku.explain._relations import Relation

Reason: TypeAlias = tuple[str, Sequence[int]]

_FEW = 6  # combinations that are worth listing


def reason_for(deduction: Deduction, notes: Notes, words: Wording) -> Reason:
    """`notes` are those before the deduction."""
    changes, basis, _ = deduction
    if basis is None or isinstance(basis, Group):
        [(cell, value)] = changes.items()
        if basis is None:
            text, cells = _naked(cell, notes, words)
        else:
            text, cells = _hidden(cell, value, basis, notes, words)
        return words.format("{}, so {:cell} is {:value}", text, cell, value), cells
    if isinstance(basis, Pattern):
        text, cells = words.format(f"{basis.template}, so", *basis.arguments), [*bits(basis.cells)]
    else:
        text, cells = _by_relation(basis, changes, notes, words)
    return f"{text} {words.losses(changes, notes.masks)}", cells


def _naked(cell: int, notes: Notes, words: Wording) -> Reason:
    masks, layout = notes.masks, notes.layout
    seen = {masks[peer]: peer for peer in layout.peers[cell] if notes.values[peer]}
    others = (1 << layout.side) - 1 ^ masks[cell]
    unmarked = others & ~layout.marks[cell]
    causes = {
        "is not marked {:or}": unmarked,
        "sees {:and}": sum(seen) & ~unmarked,
        "has lost {:and} in earlier steps": others & ~unmarked & ~sum(seen),
    }
    said = [words.format(cause, values) for cause, values in causes.items() if values]
    return words.format("{:cell} {}", cell, ", and ".join(said)), [*seen.values()]


def _hidden(cell: int, value: int, unit: Group, notes: Notes, words: Wording) -> Reason:
    peers, number = notes.layout.peers, value.bit_length()
    others = {each for each in unit.cells if not notes.values[each]} - {cell}
    holders = [each for each, held in enumerate(notes.values) if held == number]
    blockers = []
    while holders and others.intersection(
        peers[best := max(holders, key=lambda each: len(others.intersection(peers[each])))]
    ):
        blockers.append(best)
        others.difference_update(peers[best])
    causes = []
    if blockers:
        causes.append(words.format("see the {:value} in {:cells}", value, sorted(blockers)))
    if others:
        causes.append(words.format("it is no candidate in {:either}", sorted(others)))
    why = f" ({'; '.join(causes)})" if causes else ""
    return words.format("{:value} has no other place in {}{}", value, unit.name, why), blockers


def _by_relation(
    relation: Relation, removed: dict[int, int], notes: Notes, words: Wording
) -> Reason:
    premises = relation.premises(notes.masks, removed)
    text = f"given that {words.holdings(premises)}, " if premises else ""
    text += relation.name
    if 0 < len(sets := relation.fitting(premises)) <= _FEW:
        text += f" allows only {listing([words.format('{{{:,}}}', s) for s in sets], 'or')}, which"
    return f"{text} means that", relation.cells if relation.source is None else [relation.source]
