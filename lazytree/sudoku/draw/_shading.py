"""The colour of each cell's paper, such that two groups of cells never pass for one."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from math import cos, tau

from more_itertools import map_reduce

from lazytree.sudoku._geometry import Cell, flooded, is_whole, regions_of
from lazytree.sudoku._ruleset import Ruleset
from lazytree.sudoku.rules._marks import Mark, Outline


def papers_of(rules: Ruleset, by_rule: Iterable[Sequence[Mark]]) -> dict[Cell, str]:
    """The colour of each shaded cell.

    Groups of one colour get a hue each if they touch or are in pieces. So do regions in pieces.
    """
    regions = regions_of(rules.regions)
    papers: dict[Cell, str] = {}
    hued = [] if all(map(is_whole, regions)) else regions
    shaded = (outlines for marks in by_rule if (outlines := _filled(marks)))
    for fill, alike in map_reduce(shaded, lambda outlines: outlines[0].fill or "").items():
        groups = [[cell for outline in outlines for cell in outline.cells] for outlines in alike]
        cells = dict.fromkeys((cell for group in groups for cell in group), fill)
        if len(groups) == 1 or all(_island(group[0], cells) == {*group} for group in groups):
            papers |= cells
        else:
            hued += groups
    return _hues(hued) | papers


def overlapped(marks: Iterable[Mark]) -> Iterator[Outline]:
    """A cell has only one paper, so shaded groups that share one are also outlined."""
    shaded = _filled(marks)
    uses = Counter(cell for outline in shaded for cell in {*outline.cells})
    return (Outline(each.cells) for each in shaded if any(uses[cell] > 1 for cell in each.cells))


def _filled(marks: Iterable[Mark]) -> list[Outline]:
    return [mark for mark in marks if isinstance(mark, Outline) and mark.fill]


def _island(start: Cell, cells: Container[Cell]) -> set[Cell]:
    return flooded(start, lambda _, other: other in cells)


def _hues(groups: Sequence[Sequence[Cell]]) -> dict[Cell, str]:
    def hue(turn: float) -> str:
        """A pale colour, this far round the colour wheel."""
        channels = (round(225 + 30 * cos(tau * (turn + n / 3))) for n in range(3))
        return "#" + bytes(channels).hex()

    return {cell: hue(n / len(groups)) for n, cells in enumerate(groups) for cell in cells}
