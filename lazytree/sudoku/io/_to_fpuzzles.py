"""From a grid to an f-puzzles link. A rule that their editors cannot hold is refused."""

import json
from collections import defaultdict
from collections.abc import Iterator
from math import dist
from typing import Any

from more_itertools import chunked

from lazytree.sudoku._geometry import Cell, cell_name
from lazytree.sudoku._grid import Grid
from lazytree.sudoku.io._fpuzzles import (
    DIRECTIONS,
    DOTS,
    FLAGS,
    LINES,
    OUTSIDE,
    Json,
    default_regions,
    diagonals,
    ray,
)
from lazytree.sudoku.io._links import packed

_KEYS = {ours: key for key, ours in (FLAGS | LINES | DOTS).items()}
_KEYS |= {ours: key for key, (ours, _) in OUTSIDE.items()}
# These rules come from an add-on, without which the editors show only what is drawn for them.
_LINE_COLOURS = {
    "renban": ("Renban", "#C060C0"),
    "whisper": ("German Whispers", "#67F067"),
    "region_sum": ("Region Sum Line", "#2ECBFF"),
}
_CLUES = {"x_sum": "X Sum", "skyscraper": "Skyscraper"}


def as_link(grid: Grid) -> str:
    side, regions = len(grid), grid._rules.regions
    cells: list[Json] = [{"value": value, "given": True} if value else {} for value in grid._cells]
    for cell, region, usual in zip(cells, regions, default_regions(side), strict=True):
        cell |= {"region": region} if region != usual else {}
    data: Json = defaultdict(list, size=side, grid=[*chunked(cells, side)])
    data |= dict.fromkeys(diagonals(side) if grid._rules.diagonal else (), True)
    for rule in grid.rules:
        if not (entries := [*_entries(rule, grid)]):
            raise ValueError(f"f-puzzles cannot hold {rule}; use JSON")
        for key, entry in entries:
            if key == "givenPencilMarks":
                cell = data["grid"][entry[0]][entry[1]]
                cell[key] = sorted(set(vars(rule)["values"]).intersection(cell.get(key, range(37))))
                if not cell[key] or cell.get("value", cell[key][0]) not in cell[key]:
                    raise ValueError(f"f-puzzles cannot hold {rule}, which leaves a cell no value")
            elif entry is True:
                data[key] = True
            else:
                data[key].append(entry)
    return packed(json.dumps(data, separators=(",", ":")))


def _entries(rule: Any, grid: Grid) -> Iterator[tuple[str, Any]]:
    """What goes under which of their keys; nothing, if they have no way to say it."""
    name, side, cells = rule.name, len(grid), list(getattr(rule, "cells", ()))
    key, names = _KEYS.get(name, name), [*map(_name, cells)]
    if (key in DOTS or name == "cage") and getattr(rule, key if key in DOTS else "total") == 0:
        return  # there, 0 is no value
    if key in FLAGS:
        yield key, True
    elif key in LINES:
        yield key, {"lines": [names]} | ({"value": str(rule.gap)} if name == "whisper" else {})
        if name in _LINE_COLOURS:
            source, colour = _LINE_COLOURS[name]
            yield (
                "line",
                {"lines": [names], "outlineC": colour, "width": 0.3, "fromConstraint": source},
            )
    elif key in OUTSIDE:
        yield from _outside(key, cells, str(getattr(rule, OUTSIDE[key][1])), side)
    elif key in DOTS:
        value = rule.to_json().get(key)
        yield key, {"cells": names} | ({"value": str(value)} if value else {})
    elif name == "arrow" and cells[: rule.digits] == sorted(cells[: rule.digits]):
        start = min(cells[: rule.digits], key=lambda cell: dist(cell, cells[rule.digits]))
        yield (
            name,
            {"lines": [[_name(start), *names[rule.digits :]]], "cells": names[: rule.digits]},
        )
    elif name in ("x", "v"):
        yield "xv", {"cells": names, "value": name.upper()}
    elif name == "only":
        parity = {(*range(1, side + 1, 2),): "odd", (*range(2, side + 1, 2),): "even"}.get(
            rule.values
        )
        for cell in cells:
            yield (parity, {"cell": _name(cell)}) if parity else ("givenPencilMarks", cell)
    elif name == "different" and len(cells) == side:
        along = [key for key, diagonal in diagonals(side).items() if diagonal == sorted(cells)]
        yield (along[0], True) if along else ("extraregion", {"cells": names})
    elif name in ("cage", "different"):
        total = getattr(rule, "total", None)
        yield "killercage", {"cells": names} | ({"value": str(total)} if total else {})
    elif name == "quad":
        yield "quadruple", {"cells": names, "values": rule.values}
    elif name == "clone":
        yield name, {"cells": names, "cloneCells": [*map(_name, rule.copy)]}
    elif name in ("minimum", "maximum"):  # they keep all in one set, which exempts neighbours
        others = [c for r in grid.rules if r.name == name and r != rule for c in vars(r)["cells"]]
        if all(dist(cell, other) != 1 for cell in cells for other in others):
            yield from ((name, {"cell": cell}) for cell in names)
    else:
        yield from _negative(rule, grid)


def _outside(key: str, cells: list[Cell], value: str, side: int) -> Iterator[tuple[str, Any]]:
    """A clue must look along a whole row, column or diagonal."""
    name = OUTSIDE[key][0]
    straight = {"": (0, 1), "L": (0, -1), "D": (1, 0), "U": (-1, 0)}
    for direction, (down, right) in (DIRECTIONS if name == "sum" else straight).items():
        for line in [cells, sorted(cells)] if name == "sum" else [cells]:
            r, c = clue = line[0][0] - down, line[0][1] - right
            if not (0 <= r < side and 0 <= c < side) and ray(clue, (down, right), side) == line:
                extra = (
                    {"cells": [*map(_name, line)], "direction": direction} if name == "sum" else {}
                )
                yield key, {"cell": _name(clue), "value": value} | extra
                if name in _CLUES:
                    text = {"cells": [_name(clue)], "value": value, "fontC": "#000000", "size": 0.7}
                    yield "text", text | {"fromConstraint": _CLUES[name]}
                return


def _negative(rule: Any, grid: Grid) -> Iterator[tuple[str, Any]]:
    """There, a dot lifts these, and the ratios that are ruled out are those of the black dots."""
    rules: dict[str, list[Any]] = defaultdict(list)
    for each in grid.rules:
        rules[each.name].append(each)
    name, ratios = rule.name, {dot.ratio for dot in rules["black_dot"]} or {2}
    banned = {each.ratio for each in rules["all_black_dots"]} | (
        {2} if rules["all_dots"] else set()
    )
    if name in ("all_dots", "all_black_dots") and banned == ratios:
        yield "negative", "ratio"
        yield from [("nonconsecutive", True)] * (name == "all_dots")
    elif (name == "all_white_dots" and rule.difference == 1) or (
        name == "non_consecutive" and not (rules["white_dot"] or rules["black_dot"])
    ):
        yield "nonconsecutive", True
    elif name == "all_xv" or (name in ("all_x", "all_v") and rules["all_x"] and rules["all_v"]):
        yield "negative", "xv"


def _name(cell: Cell) -> str:
    return cell_name(*cell).upper()
