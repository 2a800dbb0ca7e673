"""A variant as text: walls round its regions and cages, under a list of its other rules."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

from lazytree._support.text import printable
from lazytree.sudoku._geometry import Cell, cell_name, is_whole, regions_of
from lazytree.sudoku._ruleset import Ruleset
from lazytree.sudoku.draw._pens import ASCII, Pen, Piece

OPEN, CAGE, REGION, CROSSED = range(4)  # as in a `Pen`
WALLS, NOT_DRAWN, NO_SUM = "Walls:", "Not drawn:", "?"


def walled(
    written: Sequence[str], rules: Ruleset, widths: Sequence[int], pen: Pen, brief: bool
) -> Iterator[Piece]:
    side = rules.side
    cage_of, sums, listed = _drawn_cages(rules)
    region_of = {divmod(cell, side): region for cell, region in enumerate(rules.regions)}
    # A sum stands in the wall above its cage, and leaves some of that wall to be seen.
    widths = [max([width + 2, *(len(total) + 1 for total in sums.values())]) for width in widths]

    def wall(one: Cell, other: Cell) -> int:
        cages = cage_of.get(one), cage_of.get(other)
        if region_of.get(one) == region_of.get(other):
            return CAGE if cages[0] != cages[1] else OPEN
        return CROSSED if cages[0] == cages[1] is not None else REGION

    def corner(r: int, c: int) -> str:
        """The character where four walls meet, at the top left of this cell."""
        clockwise = [(r - 1, c - 1), (r - 1, c), (r, c), (r, c - 1), (r - 1, c - 1)]
        up, right, down, left = (min(wall(*cells), REGION) for cells in pairwise(clockwise))
        if pen is not ASCII:
            return junctions().get((up, right, down, left), " ")
        if (up, right) == (down, left) and not (up and right):  # one straight wall, or none
            return pen.upright[up] if up else pen.level[right]
        return "+"

    def line_above(r: int) -> str:
        text = ""
        for c, width in enumerate(widths):
            stroke = pen.level[wall((r - 1, c), (r, c))]
            text += corner(r, c) + sums.get((r, c), "").ljust(width, stroke)
        return text + corner(r, side)

    for line in _heading(rules, bool(sums), listed, pen, brief):
        yield line + "\n", None
    for r in range(side):
        yield line_above(r) + "\n", None
        for c, width in enumerate(widths):
            text = written[r * side + c]
            yield pen.upright[wall((r, c - 1), (r, c))] + " " * (width - len(text) - 1), None
            yield text, r * side + c
            yield " ", None
        yield pen.upright[REGION] + "\n", None
    yield line_above(side), None


def _drawn_cages(rules: Ruleset) -> tuple[dict[Cell, Cell], dict[Cell, str], list[Any]]:
    """Each cell's cage by its first cell, the sums, and the rules that walls cannot show."""
    cage_of: dict[Cell, Cell] = {}
    sums, listed = {}, []
    rule: Any
    for rule in rules.listed:
        if rule.name == "cage" and cage_of.keys().isdisjoint(rule.cells) and is_whole(rule.cells):
            cage_of |= dict.fromkeys(rule.cells, rule.cells[0])
            sums[rule.cells[0]] = str(rule.total or NO_SUM)
        else:
            listed.append(rule)
    return cage_of, sums, listed


def _heading(
    rules: Ruleset, caged: bool, listed: Iterable[Any], pen: Pen, brief: bool
) -> Iterator[str]:
    _, cage, region, crossed = list(pen.upright)
    if caged:
        yield f"{WALLS} {region} region, {cage} cage, {crossed} a region's wall within a cage"
    elif not rules.box:
        yield f"{WALLS} {region} region"
    items = []
    if not all(map(is_whole, regions_of(rules.regions))):
        items.append("regions: " + " ".join(str(region + 1) for region in rules.regions))
    if rules.diagonal:
        items.append("diagonal")
    items += map(_in_full, listed)
    if brief and items:
        names = dict.fromkeys(item.partition(":")[0] for item in items)
        yield f"{NOT_DRAWN} {', '.join(names)}"
    elif items:
        yield from [NOT_DRAWN, *(f"- {item}" for item in items)]


def _in_full(rule: Any) -> str:
    """A rule's JSON, for people: "whisper: r1c1 r1c2; gap 5"."""

    def spelled(value: Any) -> str:
        values = value if isinstance(value, list) else [value]
        return " ".join(cell_name(*v) if isinstance(v, list) else str(v) for v in values)

    if not isinstance(data := rule._as_given(), dict):  # a user's own constraint
        return printable(str(rule))
    fields = [f"{key} {spelled(data[key])}".removeprefix("cells ") for key in data if key != "rule"]
    return f"{rule.name}: {'; '.join(fields)}" if fields else str(rule.name)


@cache
def junctions() -> dict[tuple[int, ...], str]:
    """The box-drawing characters by their arms up, right, down and left: 1 is light, 2 heavy.

    Unicode names them so: "DOWN LIGHT AND RIGHT HEAVY", or "LIGHT VERTICAL AND RIGHT".
    """
    ways = [
        {"UP", "VERTICAL"},
        {"RIGHT", "HORIZONTAL"},
        {"DOWN", "VERTICAL"},
        {"LEFT", "HORIZONTAL"},
    ]
    found = {}
    straight, meeting, halves = range(0x2500, 0x2504), range(0x250C, 0x254C), range(0x2574, 0x2580)
    for char in map(chr, [*straight, *meeting, *halves]):
        arms, weight = [0] * 4, 0
        for words in (set(part.split()) for part in unicodedata.name(char).split(" AND ")):
            if "LIGHT" in words:
                weight = 1
            elif "HEAVY" in words:
                weight = 2
            arms = [weight if way & words else arm for way, arm in zip(ways, arms, strict=True)]
        found[tuple(arms)] = char
    return found
