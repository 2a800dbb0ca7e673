"""The arithmetic behind a sum of innies and outies, in words."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from typing import TYPE_CHECKING

from lazytree._support.masks import bits
from lazytree.sudoku._geometry import cell_name
from lazytree.sudoku.explain._groups import as_set
from lazytree.sudoku.explain._layout import Layout
from lazytree.sudoku.explain._wording import listing, name_of

if TYPE_CHECKING:
    from lazytree.csp import Sum
    from lazytree.sudoku._solving._implied import Implied, Known

_MOST_NAMED = 20  # cages; of more, those wholly inside the area are taken together


def arithmetic(implied: Implied, layout: Layout) -> str:
    """Such as: "the total of row 1 is 45, and that of the cages at r1c1 and r1c5 is 15 + 21 = 36.
    So r1c9 = 45 - 36 = 9"."""
    area, parts, remainder = implied
    house_total = layout.side * (layout.side + 1) // 2
    houses = area.bit_count() // layout.side
    whole = houses * house_total
    names, totals = _named(parts, area, layout)
    taken = sum(totals)

    whole_worked = f"{houses} * {house_total} = " if houses > 1 else ""
    taken_worked = f"{' + '.join(map(str, totals))} = " if len(totals) > 1 else ""
    difference = f"{whole} - {taken}" if remainder.total == whole - taken else f"{taken} - {whole}"
    return (
        f"the total of {_area_name(area, layout)} is {whole_worked}{whole}, "
        f"and that of {names} is {taken_worked}{taken}. "
        f"So {_terms(remainder)} = {difference} = {remainder.total}"
    )


def _named(parts: Sequence[Known], area: int, layout: Layout) -> tuple[str, list[int]]:
    """The parts in words, and their totals in the same order.

    A cage goes by its first cell, where its sum is written.
    """
    side = layout.side
    houses = {unit.members: unit.name for unit in layout.units}
    rules = {
        (as_set(r * side + c for r, c in known[0]), known[1]): rule
        for rule in layout.rules.listed
        if (known := rule._known_sum())
    }
    every_cage = {known for known, rule in rules.items() if rule.name == "cage"}
    cages = [part for part in parts if part in every_cage]
    cages.sort(key=lambda cage: next(bits(cage[0])))
    others = [part for part in parts if part not in cages]

    names, totals = [], []
    inside = {(cells, total) for cells, total in every_cage if not cells & ~area}
    if len(cages) > _MOST_NAMED and len(inside) > 1 and inside.issubset(cages):
        names.append(f"the {len(inside)} cages wholly inside")
        totals.append(sum(total for _, total in inside))
        cages = [cage for cage in cages if cage not in inside]
    if cages:
        corners = [name_of(side, next(bits(cells))) for cells, _ in cages]
        names.append(f"the {'cages' if len(cages) > 1 else 'cage'} at {listing(corners)}")
    names += [str(rules.get(part) or houses[part[0]]) for part in others]
    totals += [total for _, total in cages + others]
    return listing(names), totals


def _terms(equation: Sum) -> str:
    weighted = zip(equation.weights or repeat(1), equation.variables, strict=False)
    terms = [f"{'-' if weight < 0 else '+'} {cell_name(r, c)}" for weight, (r, c) in weighted]
    return " ".join(terms).removeprefix("+ ")


def _area_name(area: int, layout: Layout) -> str:
    side = layout.side
    for unit in layout.units:
        if unit.members == area:
            return unit.name
    first, *_, last = bits(area)
    (top, left), (bottom, right) = divmod(first, side), divmod(last, side)
    if right - left == side - 1:
        return f"rows {top + 1} to {bottom + 1}"
    if bottom - top == side - 1:
        return f"columns {left + 1} to {right + 1}"
    return f"the boxes from {name_of(side, first)} to {name_of(side, last)}"
