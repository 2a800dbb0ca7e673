"""The last resort: suppose a wrong candidate, and show what goes wrong."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice
from operator import or_
from typing import NamedTuple

from lazytree._core.meter import Meter
from lazytree._support.masks import bits
from lazytree.sudoku.explain._groups import Group, as_set
from lazytree.sudoku.explain._needed import check_time
from lazytree.sudoku.explain._notes import Deduction, Notes, Pattern
from lazytree.sudoku.explain._techniques import hidden_single, naked_single, rule
from lazytree.sudoku.explain._wording import Wording

_TRIED = 200  # candidates that are supposed, at most
_COMPARED = 20  # refutations, of which the shortest is given


class _Link(NamedTuple):
    """A consequence, in words for `Wording`, and the absent candidates that it rests on."""

    template: str
    arguments: tuple[object, ...]
    cells: list[int]
    premises: dict[int, int]


def trial(notes: Notes, solution: bytes, words: Wording, meter: Meter) -> Deduction:
    """Refute a candidate by a short chain of singles and rules, or else by the search that found
    the solution. Cells with few candidates come first, since a step there gains most."""
    masks = notes.masks
    cells = sorted(range(len(masks)), key=lambda cell: masks[cell].bit_count())
    wrong = [(c, 1 << bit) for c in cells for bit in bits(masks[c]) if bit + 1 != solution[c]]

    def refutations() -> Iterator[tuple[list[_Link], int, int]]:
        for cell, value in wrong[:_TRIED]:
            check_time(meter)
            if chain := _refutation(notes, cell, value):
                yield chain, cell, value

    found = islice(refutations(), _COMPARED)
    chain, cell, value = min(found, key=lambda each: len(each[0]), default=([], *wrong[0]))
    said = [words.format(link.template, *link.arguments) for link in chain]
    if said:
        then = f"Then {'; '.join(said)}. That is a contradiction"
    else:
        then = "No short chain refutes that, but a search of every case finds no solution"
    involved = as_set([cell, *(each for link in chain for each in link.cells)])
    reason = Pattern(involved, "suppose that {:cell} is {:value}. {}", (cell, value, then))
    return Deduction({cell: value}, reason)


def _refutation(start: Notes, cell: int, value: int) -> list[_Link]:
    """The consequences that lead to a contradiction, and that last; none if there is none."""
    notes = start.copy()
    notes.apply(Deduction({cell: value}, None, True))
    history: list[tuple[Deduction, list[int]]] = []  # each with the masks before it
    while not (fault := _contradiction(notes)):
        known = len(history)
        for technique in naked_single, hidden_single, rule:
            for deduction in technique(notes):
                history.append((deduction, notes.masks.copy()))
                notes.apply(deduction)
        if len(history) == known:
            return []
    # Going backwards, keep a step only if it removed a candidate that a later one needs gone.
    chain, needed, after = [fault], dict(fault.premises), notes.masks
    for deduction, before in reversed(history):
        if used := {c: m for c, mask in needed.items() if (m := mask & before[c] & ~after[c])}:
            chain.append(link := _link(deduction, before, used))
            for each, mask in link.premises.items():
                needed[each] = needed.get(each, 0) | mask
        after = before
    return chain[::-1]


def _link(deduction: Deduction, before: list[int], used: dict[int, int]) -> _Link:
    changes, basis, _ = deduction
    cell, value = next(iter(changes.items()))
    if basis is None:
        return _Link("{:cell}={:value}", (cell, value), [cell], {cell: ~value})
    if isinstance(basis, Group):
        template, premises = "{:cell}={:value} (its only place in {})", basis.cells
        return _Link(template, (cell, value, basis.name), [cell], dict.fromkeys(premises, value))
    assert not isinstance(basis, Pattern)
    template = " and ".join(["{:cell} is not {:/}"] * len(used)) + " (by {})"
    arguments = *(each for loss in sorted(used.items()) for each in loss), basis.name
    return _Link(template, arguments, [*used], _absent(basis.premises(before, used)))


def _contradiction(notes: Notes) -> _Link | None:
    masks, full = notes.masks, (1 << notes.layout.side) - 1
    if 0 in masks:
        cell = masks.index(0)
        return _Link("{:cell} has no candidate left", (cell,), [cell], {cell: full})
    for name, cells, _ in notes.layout.units:
        if missing := full ^ reduce(or_, map(masks.__getitem__, cells)):
            value = missing & -missing
            premises = dict.fromkeys(cells, value)
            return _Link("{} has no place for {:value}", (name, value), [], premises)
    for relation in notes.layout.relations:
        if relation.excludes(masks) is None:
            premises = relation.premises(masks, None)
            return _Link("{} cannot hold", (relation.name,), [*premises], _absent(premises))
    return None


def _absent(candidates: dict[int, int]) -> dict[int, int]:
    return {cell: ~mask for cell, mask in candidates.items()}
