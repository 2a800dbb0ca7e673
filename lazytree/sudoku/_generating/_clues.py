"""Choosing clues: take them away while the puzzle stays unique, and put some back for its grade."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from more_itertools import take

from lazytree.search import OutOfBudget
from lazytree.sudoku._generating._bounded import bounded_search
from lazytree.sudoku._generating._target import Fit, Orbit, Target
from lazytree.sudoku._grid import Grid
from lazytree.sudoku._ruleset import Ruleset
from lazytree.sudoku._solving._legal import candidates
from lazytree.sudoku._solving._nine import quick_count
from lazytree.sudoku._solving._solve import count_grid
from lazytree.sudoku.explain._grade import Difficulty

NODE_BUDGET = 200  # to decide whether one clue can go, above 9×9


def without_clues(
    cells: bytes, orbits: Iterable[Orbit], is_enough: Callable[[bytes, Orbit], bool]
) -> bytes:
    """Empty each orbit in turn, if `is_enough(the cells that are left, that orbit)`.

    This is the deletion filter of `shrunk`, one suspect at a time. Through `shrunk` a classic 9×9
    takes nearly three times as long. And above 9×9 the test may give up, so emptying several
    orbits at once could change what a seed gives.
    """
    for orbit in orbits:
        fewer = bytearray(cells)
        for cell in orbit:
            fewer[cell] = 0
        if is_enough(left := bytes(fewer), orbit):
            cells = left
    return cells


def is_still_unique(template: Grid, cells: bytes, emptied: Orbit) -> bool:
    """Is a puzzle under the template's rules unique, as it was before these cells were emptied?

    Above 9×9 a proof can take hours, so the answer is no unless a short proof is found.
    """
    rules = template._rules
    found, _, _ = quick_count(cells, rules)
    if found >= 0:
        return found == 1
    if all(candidates(rules, cells, cell).bit_count() == 1 for cell in emptied):
        return True
    if rules.side <= 9:
        return count_grid(template._with(cells), 2) == 1
    return _has_short_proof(rules, cells)


def is_still_wanted(template: Grid, target: Target | None, cells: bytes, emptied: Orbit) -> bool:
    """Is the puzzle still unique, and of the target's grade if there is one?"""
    if not is_still_unique(template, cells, emptied):
        return False
    return target is None or target.is_still_right(cells, emptied)


def _has_short_proof(rules: Ruleset, cells: bytes) -> bool:
    """Either the houses alone allow one solution, or techniques that never guess reach it."""
    with suppress(OutOfBudget):
        if len(take(2, bounded_search(rules, cells, NODE_BUDGET))) == 1:
            return True
    if rules.only_units:
        return False
    return Target(rules, Difficulty.EXPERT).is_too_easy(cells)


def eased(cells: bytes, solution: bytes, orbits: Sequence[Orbit], target: Target) -> bytes | None:
    """Put clues back until the puzzle is as easy as wanted, but no easier; None if that fails."""
    attempt, clues = target.attempt(cells), bytearray(cells)
    giveaways: list[Orbit] = []
    for orbit in reversed(orbits):
        if attempt.fit is not Fit.TOO_HARD:
            break
        helped = target.with_clues(attempt, {cell: solution[cell] for cell in orbit}, giveaways)
        if helped.fit is Fit.TOO_EASY:
            giveaways.append(orbit)
        else:
            attempt = helped
            for cell in orbit:
                clues[cell] = solution[cell]
    return bytes(clues) if attempt.fit is Fit.RIGHT else None
