"""Our own drawing of a variant, read back with its walls and its list of rules."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Any

from lazytree.sudoku._geometry import flooded
from lazytree.sudoku._ruleset import make_rules
from lazytree.sudoku.draw._pens import ASCII, UNICODE, Pen
from lazytree.sudoku.draw._text import pieces
from lazytree.sudoku.draw._walls import CAGE, CROSSED, NO_SUM, OPEN

OPENS_WALLED = re.compile(r"\s*(Walls: [#┃] region|Not drawn:\s*$)")
_DAMAGED = "this drawing of a variant is damaged; the JSON format is the one to edit"


def walled_puzzle(first: str, lines: Iterator[tuple[int, str]]) -> tuple[list[str], dict[str, Any]]:
    """Take the drawing that `first` opens from the lines, and give its cells and options."""
    heading, drawing = [first.strip()], list[str]()
    texts = (text.strip() for _, text in lines)
    for text in texts:
        if not text.startswith(("- ", "Not drawn:")):
            drawing = [text, *islice(texts, 1)]
            break
        heading.append(text)
    if len(drawing) < 2:
        raise ValueError(_DAMAGED)
    side = len(re.findall(r"[^\s|#:│┃╏]+", drawing[1]))
    drawing += islice(takewhile(bool, texts), max(0, 2 * min(side, 36) - 1))
    return _read(heading, drawing, side)


def _read(heading: list[str], drawing: list[str], side: int) -> tuple[list[str], dict[str, Any]]:
    pen = ASCII if drawing[0].startswith("+") else UNICODE
    pitch = len(drawing[0]) // (side or 1)  # the characters from one cell to the next
    if pitch < 4 or [*map(len, drawing)] != [side * pitch + 1] * (2 * side + 1):
        raise ValueError(_DAMAGED)
    cells = [divmod(cell, side) for cell in range(side**2)]

    def text(line: int, c: int) -> str:
        return drawing[line][c * pitch + 1 : (c + 1) * pitch]

    def within(start: tuple[int, int], *walls: int) -> list[tuple[int, int]]:
        return sorted(flooded(start, lambda *pair: _wall(drawing, pen, pitch, *pair) in walls))

    tokens = [text(2 * r + 1, c).strip() for r, c in cells]
    sums = {(r, c): found[0] for r, c in cells if (found := re.match(r"\d+|\?", text(2 * r, c)))}
    region_of: dict[tuple[int, int], Any] = {}
    for cell in cells:
        if cell not in region_of:
            region_of |= dict.fromkeys(within(cell, OPEN, CAGE), len(region_of))
    options: dict[str, Any] = {
        "regions": [region_of[cell] for cell in cells],
        "cages": [
            (None if n == NO_SUM else n, within(at, OPEN, CROSSED)) for at, n in sums.items()
        ],
        "rules": [],
    }
    _add_listed_rules(options, heading)
    rules = make_rules(side, **options)
    if box := _box_of(rules.regions, side):
        options |= {"box": box, "regions": None}
    # Whatever was misunderstood, or changed by hand, shows when we draw it again.
    again = "".join(text for text, _ in pieces(tokens, rules, pen)).splitlines()
    if again[-len(drawing) :] != drawing:
        raise ValueError(_DAMAGED)
    return tokens, {name: value for name, value in options.items() if value}


def _add_listed_rules(options: dict[str, Any], heading: list[str]) -> None:
    """Add the rules that are listed above the drawing, such as "- thermo: r1c1 r1c2"."""
    for item in (line[2:] for line in heading if line.startswith("- ")):
        name, _, text = item.partition(": ")
        if name in ("diagonal", "regions"):
            options[name] = text or True
        elif " " in name:
            raise ValueError("this drawing lists a constraint that cannot be read back")
        else:
            fields = dict(_field(part) for part in text.split("; ") if part)
            options["rules"].append({"rule": name, **fields})


def _box_of(regions: tuple[int, ...], side: int) -> tuple[int, int] | None:
    """The shape of the boxes, if that is what the regions are."""
    columns = regions[:side].count(0)
    rows, rest = divmod(side, columns)
    if rest or not (2 <= rows <= 6 and 2 <= columns <= 6):
        return None
    return (rows, columns) if make_rules(side, (rows, columns)).regions == regions else None


def _wall(
    drawing: list[str], pen: Pen, pitch: int, one: tuple[int, int], other: tuple[int, int]
) -> int | None:
    """The kind of wall between two neighbours, or None if one is outside the grid."""
    (r0, c0), (r, c) = sorted([one, other])
    if min(r0, c0) < 0 or max(r, c) >= len(drawing) // 2:
        return None
    if r == r0:
        return pen.upright.find(drawing[2 * r + 1][c * pitch])
    return pen.level.find(drawing[2 * r][(c + 1) * pitch - 1])


def _field(text: str) -> tuple[str, Any]:
    name, *words = text.split() or [""]
    cells = [(int(r) - 1, int(c) - 1) for r, c in re.findall(r"\br(\d\d?)c(\d\d?)\b", text)]
    if cells and len(cells) == len(words) + 1:
        return "cells", cells
    if cells and len(cells) == len(words):
        return name, cells
    return name, words if name == "values" else " ".join(words)
