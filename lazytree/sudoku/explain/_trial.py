"""The last resort: suppose a wrong candidate, and show what goes wrong."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice
from operator import or_
from typing import NamedTuple

from lazytree._core.meter import Meter
from lazytree._support.masks import bits
from lazytree.sudoku.explain._groups import Group
from lazytree.sudoku.explain._needed import check_time
from lazytree.sudoku.explain._notes import Deduction, Notes, Pattern, lowest_bit
from lazytree.sudoku.explain._reasons import Consequence, Reason
from lazytree.sudoku.explain._techniques import hidden_single, naked_single, rule
from lazytree.sudoku.explain._wording import Wording

_MOST_SUPPOSED = 200  # candidates
_MOST_COMPARED = 20  # refutations, of which the shortest is given
_LONGEST_CHAIN = 560  # characters; a longer chain is summed up in the sentence


class _Link(NamedTuple):
    """A consequence that is not yet in words, since most are never shown."""

    template: str  # for `Wording`
    arguments: tuple[object, ...]
    cells: list[int]
    relies_on: dict[int, int]  # for some cells, the candidates that must be gone
    house: int = 0  # the cells of the unit that has no place for a value


class _Refutation(NamedTuple):
    cell: int
    value: int
    chain: list[_Link]  # it ends with the contradiction


class _Event(NamedTuple):
    deduction: Deduction
    before: list[int]  # the candidates


def trial(notes: Notes, solution: bytes, words: Wording, meter: Meter) -> tuple[Deduction, Reason]:
    """Refute a candidate by a short chain of singles and rules.

    If no chain is found, the search that found the solution is the only reason that we can give.
    """
    wrong = [*islice(_wrong_candidates(notes, solution), _MOST_SUPPOSED)]
    refutations = islice(_refutations(notes, wrong, meter), _MOST_COMPARED)
    by_search = _Refutation(*wrong[0], chain=[])
    cell, value, chain = min(refutations, key=lambda each: len(each.chain), default=by_search)

    steps = [
        Consequence(words.format(each.template, *each.arguments), each.cells) for each in chain
    ]
    template = "suppose that {0:cell} is {1:value}. {2}, so {0:cell} cannot be {1:value}"
    text = words.format(template, cell, value, _told(steps))
    involved = {cell, *(each for link in chain for each in link.cells)}
    house = chain[-1].house if chain else 0
    return Deduction({cell: value}, None), Reason(text, sorted(involved), house, steps)


def _told(steps: list[Consequence]) -> str:
    if not steps:
        return "No short chain refutes that, but a search of every case finds no solution"
    chain = "; ".join(f"({number}) {step.text}" for number, step in enumerate(steps, 1))
    if len(chain) > _LONGEST_CHAIN:
        chain = f"after {len(steps) - 1} steps of singles and rules, {steps[-1].text}"
    return f"Then {chain}. That is a contradiction"


def _wrong_candidates(notes: Notes, solution: bytes) -> Iterator[tuple[int, int]]:
    """Each as a cell and a value's bit. Cells with few come first, since they gain most."""
    masks = notes.masks
    for cell in sorted(range(len(masks)), key=lambda cell: masks[cell].bit_count()):
        for bit in bits(masks[cell]):
            if bit + 1 != solution[cell]:
                yield cell, 1 << bit


def _refutations(start: Notes, wrong: list[tuple[int, int]], meter: Meter) -> Iterator[_Refutation]:
    for cell, value in wrong:
        check_time(meter)
        notes = start.copy()
        notes.apply(Deduction({cell: value}, None, places=True))
        history, contradiction = _followed(notes)
        if contradiction:
            yield _Refutation(cell, value, _leading_to(contradiction, history, notes.masks))


def _followed(notes: Notes) -> tuple[list[_Event], _Link | None]:
    """Apply singles and rules until there is a contradiction, or nothing more follows."""
    history: list[_Event] = []
    while not (contradiction := _contradiction(notes)):
        known = len(history)
        for technique in naked_single, hidden_single, rule:
            for deduction in technique(notes):
                history.append(_Event(deduction, notes.masks.copy()))
                notes.apply(deduction)
        if len(history) == known:
            break
    return history, contradiction


def _leading_to(contradiction: _Link, history: list[_Event], after: list[int]) -> list[_Link]:
    """Going backwards, keep an event only if it removed a candidate that a later one relies on."""
    chain, relied_on = [contradiction], dict(contradiction.relies_on)
    for deduction, before in reversed(history):
        removed = {cell: mask & before[cell] & ~after[cell] for cell, mask in relied_on.items()}
        useful = {cell: mask for cell, mask in removed.items() if mask}
        if useful:
            link = _link(deduction, before, useful)
            chain.append(link)
            for cell, mask in link.relies_on.items():
                relied_on[cell] = relied_on.get(cell, 0) | mask
        after = before
    return chain[::-1]


def _link(deduction: Deduction, before: list[int], useful: dict[int, int]) -> _Link:
    changes, basis, _ = deduction
    cell, value = next(iter(changes.items()))
    if basis is None:
        return _Link("{:cell}={:value}", (cell, value), [cell], {cell: ~value})
    if isinstance(basis, Group):
        template = "{:cell}={:value} (its only place in {})"
        return _Link(template, (cell, value, basis), [cell], dict.fromkeys(basis.cells, value))
    assert not isinstance(basis, Pattern)
    template = " and ".join(["{:cell} is not {:/}"] * len(useful)) + " (by {})"
    losses = [each for loss in sorted(useful.items()) for each in loss]
    premises = basis.premises_of_removal(before, useful)
    return _Link(template, (*losses, basis.name), [*useful], _absent(premises))


def _contradiction(notes: Notes) -> _Link | None:
    masks, anything = notes.masks, notes.layout.anything
    if 0 in masks:
        cell = masks.index(0)
        return _Link("{:cell} has no candidate left", (cell,), [cell], {cell: anything})
    for unit in notes.layout.units:
        if missing := anything ^ reduce(or_, map(masks.__getitem__, unit.cells)):
            value = lowest_bit(missing)
            relies_on = dict.fromkeys(unit.cells, value)
            return _Link("{} has no place for {:value}", (unit, value), [], relies_on, unit.members)
    for relation in notes.layout.relations:
        if relation.excludes(masks) is None:
            premises = relation.premises_of_failure(masks)
            return _Link("{} cannot hold", (relation.name,), [*premises], _absent(premises))
    return None


def _absent(candidates: dict[int, int]) -> dict[int, int]:
    return {cell: ~mask for cell, mask in candidates.items()}
