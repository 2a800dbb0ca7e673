"""From f-puzzles JSON to a puzzle. Its cells are R1C1 and so on; outside clues are in R0 or C0."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import isqrt
from typing import Any

from more_itertools import collapse, map_reduce

from lazytree._support.text import clipped
from lazytree.sudoku._alphabets import numbers
from lazytree.sudoku._geometry import Cell
from lazytree.sudoku._ruleset import make_rules
from lazytree.sudoku.io._cells import Notes, Puzzle
from lazytree.sudoku.io._names import heading_in, is_rule

Json = dict[str, Any]

# Their names, and ours. The writer uses these tables too.
FLAGS = {"antiknight": "anti_knight", "antiking": "anti_king", "disjointgroups": "disjoint_groups"}
LINES = {
    "thermometer": "thermo",
    "palindrome": "palindrome",
    "betweenline": "between",
    "renban": "renban",
    "regionsumline": "region_sum",
    "whispers": "whisper",
    "slowthermometer": "slow_thermo",
    "zipperline": "zipper",
    "entropicline": "entropic",
    "modularline": "modular",
    "nabner": "nabner",
    "lockout": "lockout",
}
INDEXERS = {f"{house}indexer": f"{house}_indexer" for house in ("row", "column", "box")}
OUTSIDE = {
    "sandwichsum": ("sandwich", "total"),
    "xsum": ("x_sum", "total"),
    "skyscraper": ("skyscraper", "seen"),
    "littlekillersum": ("sum", "total"),
}
DOTS = {"difference": "white_dot", "ratio": "black_dot"}  # their name is our field
DIRECTIONS = {"UL": (-1, -1), "UR": (-1, 1), "DL": (1, -1), "DR": (1, 1)}
# In a larger grid, some solvers read a pill that holds 1 and 12 as 22, and others as 112.
LARGEST_WITH_PILLS = 9

_DRAWINGS = ["line", "cage", "text", "circle", "rectangle"]
# These keys hold no rule. Fog and its triggers hide a puzzle's clues, but do not change them.
_NOTES = ["grid", "size", "title", "author", "ruleset", "solution", "metadata"]
_NOTES += ["highlightConflicts", "disabledlogic", "truecandidatesoptions"]
_NOTES += ["fogofwar", "foglight", "triggereffect"]
_RULES_TEXT = ["rules", "ruleset"]  # its keys under "metadata"
_FIELDS = {  # of a mark; a line has `lines`, and any other has a `cell`
    "whispers": "lines value",
    "arrow": "lines cells",
    "littlekillersum": "cell cells direction value",
    "quadruple": "cells values",
    "clone": "cells cloneCells",
    "extraregion": "cells",
    "grid": "value given region c cArray highlight highlightArray candidates"
    " givenPencilMarks centerPencilMarks cornerPencilMarks",
}
_FIELDS |= dict.fromkeys(["sandwichsum", "xsum", "skyscraper"], "cell value")
_FIELDS |= dict.fromkeys(INDEXERS, "cells")
_FIELDS |= dict.fromkeys([*DOTS, "xv", "killercage"], "cells value")
_NEED_REGIONS = ["disjointgroups", "regionsumline", "boxindexer"]
_is_style = re.compile(r"\w+C|width|height|size|angle|from[A-Z]\w+|isNewConstraint").fullmatch


class _Unsupported(Exception):
    """The name of a rule that we do not have."""


class _Refused(Exception):
    """A rule that is well formed, but that we cannot be sure to read as its setter meant."""


def is_fpuzzles(value: dict[Any, Any]) -> bool:
    grid = value.get("grid")
    nested = isinstance(grid, list) and grid and isinstance(grid[0], list) and grid[0]
    return bool(nested) and "size" in value and isinstance(value["grid"][0][0], dict)


def default_regions(side: int) -> list[int]:
    """The squarest boxes that are at least as wide as tall; rows, if the side is prime."""
    return _boxes(side, max(n for n in range(1, isqrt(side) + 1) if not side % n))


def _boxes(side: int, rows: int) -> list[int]:
    return [r // rows * rows + c // (side // rows) for r in range(side) for c in range(side)]


def diagonals(side: int) -> dict[str, list[Cell]]:
    falling = [(i, i) for i in range(side)]
    return {"diagonal-": falling, "diagonal+": [(r, side - 1 - c) for r, c in falling]}


def ray(clue: Cell, step: Cell, side: int) -> list[Cell]:
    """The cells that an outside clue looks along."""
    cells = ((clue[0] + n * step[0], clue[1] + n * step[1]) for n in range(1, side + 1))
    return [(r, c) for r, c in cells if 0 <= r < side and 0 <= c < side]


def from_fpuzzles(data: Json, line: int) -> Puzzle:
    side = len(data["grid"])
    if not 4 <= side <= 36:
        raise ValueError(f"a grid's side is from 4 to 36, got {side}")
    try:
        cells = [cell for row in data["grid"] for _, cell in zip(range(side), row, strict=True)]
        tokens = [str(cell.get("value") or 0) if cell.get("given") else "0" for cell in cells]
        options: Json = {"values": numbers(side), "rules": [*_pencil_marks(cells, side)]}
        options["diagonal"] = _has_both_diagonals(data, side)
        labels = [*map(_region, cells, default_regions(side))]
    except (AttributeError, TypeError, ValueError):
        raise ValueError("this f-puzzles grid is not a square of cells in regions") from None
    _check_fields("grid", cells)
    if None in labels:
        options["rules"] += _partial_regions(labels, data)
        labels = [*map(str, _boxes(side, 1))]  # rows as regions ask nothing new
    options |= _regions(labels, side)
    for key, value in data.items():
        if value and key not in _NOTES and key not in _DRAWINGS:
            options["rules"] += _checked_rules(key, data, side)
    for key, value in _metadata(data).items():
        if key not in _RULES_TEXT and not data.get(key) and is_rule(str(key), value, options):
            raise ValueError(f"the f-puzzles metadata {clipped(str(key))!r} gives a rule")
    return Puzzle([line], tokens, options, _notes(data, cells, options))


def _checked_rules(key: str, data: Json, side: int) -> list[Json]:
    """Our rules for one of their keys, or a `ValueError` that names the key and the cause."""
    try:
        rules = [*_rules(key, data, side)]
    except _Unsupported as lacking:
        raise ValueError(f"the f-puzzles rule {clipped(str(lacking))!r} is not supported") from None
    except _Refused as cause:
        raise ValueError(f"the f-puzzles rule {key!r} {cause}") from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise ValueError(f"the f-puzzles rule {clipped(key)!r} is malformed") from None
    if isinstance(data[key], list):
        _check_fields(key, data[key])
    return rules


def _metadata(data: Json) -> Json:
    return data["metadata"] if isinstance(data.get("metadata"), dict) else {}


def _notes(data: Json, cells: list[Json], options: Json) -> Notes:
    fields = _metadata(data) | {key: value for key, value in data.items() if value}
    solution = fields["solution"] if isinstance(fields.get("solution"), list | str) else ()
    return Notes(
        heading_in(fields),
        solution=[str(value or 0) for value in _flat(solution)],
        played=[str(cell.get("value") or 0) for cell in cells],
        ignored=_remark(data, cells, options),
    )


def _flat(solution: Iterable[Any]) -> Iterator[Any]:
    """The cells of a solution, which is a string, a list of cells or a list of rows."""
    return collapse([*solution], levels=1)


def _check_fields(key: str, marks: list[Any]) -> None:
    """A field that we would not read might change the rule."""
    known = _FIELDS.get(key, "lines" if key in LINES else "cell").split()
    for mark in (mark for mark in marks if isinstance(mark, dict)):
        for field in map(str, filter(mark.get, mark)):
            if field not in known and not _is_style(field):
                raise ValueError(f"the f-puzzles {key!r} has an unknown field {clipped(field)!r}")


def _region(cell: Json, usual: int) -> str | None:
    """A cell with no such field is in its usual box, and one with null is in no region."""
    label = cell.get("region", usual)
    return None if label is None else str(label).removesuffix(".0")


def _partial_regions(labels: list[str | None], data: Json) -> Iterator[Json]:
    """Where some cells are in no region, the regions that there are become extra ones."""
    side = isqrt(len(labels))
    for key in filter(data.get, _NEED_REGIONS):
        raise ValueError(f"the f-puzzles rule {key!r} needs every cell to be in a region")
    regions = map_reduce(range(len(labels)), labels.__getitem__, lambda cell: divmod(cell, side))
    for label, cells in regions.items():
        if label is not None:
            if len(cells) != side:
                raise ValueError(f"region {label} has {len(cells)} cells, and needs {side}")
            yield {"rule": "different", "cells": cells}


def _regions(labels: Sequence[object], side: int) -> Json:
    """The option `box` if the regions are boxes that we know, and otherwise `regions`."""
    order = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    regions = [order[label] for label in labels]
    for rows, columns in product(range(2, 7), repeat=2):
        if rows * columns == side and regions == _boxes(side, rows):
            return {"box": (rows, columns)}
    return {"regions": regions}


def _pencil_marks(cells: list[Json], side: int) -> Iterator[Json]:
    for number, cell in enumerate(cells):
        if (marks := cell.get("givenPencilMarks")) and not cell.get("given"):
            yield {"rule": "only", "cells": [divmod(number, side)], "values": marks}


def _rules(key: str, data: Json, side: int) -> Iterator[Json]:
    """Our rules for all that they keep under one key."""
    value = data[key]
    if key in FLAGS:
        yield {"rule": FLAGS[key]}
    elif key in diagonals(side):
        if not _has_both_diagonals(data, side):
            yield {"rule": "different", "cells": diagonals(side)[key]}
    elif key == "nonconsecutive":
        if _gives_all_dots(data):
            yield {"rule": "all_dots"}
        elif any(map(data.get, DOTS)):  # there, a dot of either colour lifts the rule
            yield {"rule": "all_white_dots"}
        else:
            yield {"rule": "non_consecutive"}
    elif key == "negative":
        for unknown in set(value) - {"ratio", "xv", "foglight"}:
            raise _Unsupported(f"negative {unknown}")
        if "xv" in value:
            yield {"rule": "all_xv"}
        if "ratio" in value and not _gives_all_dots(data):
            yield from ({"rule": "all_black_dots", "ratio": ratio} for ratio in _ratios(data))
    elif key in ("minimum", "maximum"):
        yield {"rule": key, "cells": [_cell(each["cell"]) for each in value]}
    elif isinstance(value, list):
        for each in value:
            yield from _marked(key, each, side)
    elif is_rule(key, value, strict=True):
        raise _Unsupported(key)


def _has_both_diagonals(data: Json, side: int) -> bool:
    return all(map(data.get, diagonals(side)))


def _ratios(data: Json) -> set[int]:
    """What their negative ratio rules out: the ratios of the puzzle's own dots, or else 2."""
    return {int(dot.get("value") or 2) for dot in data.get("ratio") or ()} or {2}


def _gives_all_dots(data: Json) -> bool:
    """Do two of their rules together make the usual negative Kropki rule?"""
    negative = data.get("negative") or ()
    return bool(data.get("nonconsecutive")) and "ratio" in negative and _ratios(data) == {2}


def _marked(key: str, mark: Json, side: int) -> Iterator[Json]:
    """The rules of one mark on the grid. A clue with no value says nothing."""
    if not isinstance(mark, dict):
        raise _Unsupported(key)
    value = "" if mark.get("value") is None else str(mark["value"]).strip()
    cells = [*map(_cell, mark.get("cells") or ())]
    lines = [[*map(_cell, line)] for line in mark.get("lines") or () if len(line) > 1]
    if key in LINES:
        gap = {"gap": value or (side + 1) // 2} if key == "whispers" else {}
        yield from ({"rule": LINES[key], "cells": line, **gap} for line in lines)
    elif key == "arrow":
        yield from _arrows(mark, sorted(cells), lines, side)
    elif key in OUTSIDE:
        yield from _outside_clue(key, mark, value, side)
    elif key in INDEXERS:
        if cells:
            yield {"rule": INDEXERS[key], "cells": {*cells}}
    elif key in DOTS:
        if value and not int(value):  # it could mean 0, or no value
            raise ValueError
        yield {"rule": DOTS[key], "cells": cells, key: value or None}
    elif key == "xv":
        if value:
            yield {"rule": {"X": "x", "V": "v"}[value.upper()], "cells": cells}
    elif key in ("odd", "even"):
        values = range(1 if key == "odd" else 2, side + 1, 2)
        yield {"rule": "only", "cells": [_cell(mark["cell"])], "values": values}
    elif key == "killercage":
        yield {"rule": "cage", "cells": cells, "total": None if value in ("", "0") else value}
    elif key == "extraregion":
        yield {"rule": "different", "cells": cells}
    elif key == "quadruple":
        if mark["values"]:
            yield {"rule": "quad", "cells": cells, "values": mark["values"]}
    elif key == "clone":
        yield {"rule": key, "cells": cells, "copy": [*map(_cell, mark["cloneCells"])]}
    else:
        raise _Unsupported(key)


def _arrows(mark: Json, circle: list[Cell], lines: list[list[Cell]], side: int) -> Iterator[Json]:
    """One arrow for each line. Each line starts in the circle, which is a pill if it is long."""
    if any(_cell(line[0]) not in circle for line in mark["lines"] if line):
        raise ValueError
    if lines and len(circle) > 1 and side > LARGEST_WITH_PILLS:
        raise _Refused("has a pill, and above 9×9 solvers disagree on the number in one")
    for line in lines:
        yield {"rule": "arrow", "cells": circle + line[1:], "digits": len(circle)}


def _outside_clue(key: str, mark: Json, value: str, side: int) -> Iterator[Json]:
    name, field = OUTSIDE[key]
    r, c = _cell(mark["cell"])
    if key == "littlekillersum":
        step = DIRECTIONS[mark["direction"]]
        if value == "0":  # no diagonal adds up to 0, so there it means no clue
            return
    else:
        inwards = {-1: 1, side: -1}
        step = inwards.get(r, 0), inwards.get(c, 0)
    if value:
        yield {"rule": name, "cells": ray((r, c), step, side), field: value}


def _cell(name: str) -> Cell:
    [(r, c)] = re.findall(r"^R(\d\d?)C(\d\d?)$", name, re.IGNORECASE)
    return int(r) - 1, int(c) - 1


def _remark(data: Json, cells: list[Json], options: Json) -> str:
    """What we ignored that may hold a rule, which only a person could read.

    That leaves out the drawings that an editor made from the rules themselves.
    """
    drawn = [each for key in _DRAWINGS if isinstance(data.get(key), list) for each in data[key]]
    own = {"fromConstraint", "isNewConstraint"}
    written = [data.get("ruleset"), *map(_metadata(data).get, _RULES_TEXT)]
    texts = [str(text) for text in written if text]
    ignored = {
        "drawn marks": any(isinstance(each, dict) and own.isdisjoint(each) for each in drawn),
        "coloured cells": any(cell.get("c") or cell.get("cArray") for cell in cells),
        "digits that are not given": any(c.get("value") and not c.get("given") for c in cells),
        "rules text": any(_may_say_more(text, len(data["grid"]), options) for text in texts),
    }
    return ", ".join(name for name in ignored if ignored[name])


def _may_say_more(text: str, side: int, options: Json) -> bool:
    """Might this rules text hold a rule that we did not read? One that we would write does not."""
    from lazytree.sudoku.rules._sentences import OPENING, sentences  # it imports every rule

    if not text.startswith(OPENING):
        return bool(text.strip())
    try:
        rules = make_rules(side, **{key: options[key] for key in options.keys() - {"values"}})
    except ValueError:  # this is reported when the grid is built
        return True
    return not {*text.split("\n\n")} <= {*sentences(rules, numbers(side))}
