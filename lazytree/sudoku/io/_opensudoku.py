"""The cells of a game that OpenSudoku has saved."""

import re

from more_itertools import chunked

from lazytree._support.text import clipped

# A cell's value comes first, and whether it is editable last. Between are its notes and colour.
_FIELDS_BY_VERSION = {"1": 3, "2": 3, "3": 3, "4": 4, "5": 5}


def opensudoku_cells(data: str) -> str:
    """The puzzle as a line, with + before each digit that the player has entered."""
    saved = re.fullmatch(r"\s*version: *(\S*)\s*(.*)", data.rstrip(), re.DOTALL)
    if not saved:  # a game that has not been played is a line already
        return data
    version, body = saved.groups()
    if version not in _FIELDS_BY_VERSION:
        raise ValueError(f"OpenSudoku version {clipped(version)!r} is not read; 1 to 5 are")
    # Version 2 may double a bar. OpenSudoku itself skips the empty field.
    fields = [field for field in body.split("|") if field]
    per_cell = _FIELDS_BY_VERSION[version]
    if len(fields) != 81 * per_cell:
        raise ValueError(
            f"{len(fields)} fields, and OpenSudoku version {version} has {81 * per_cell}"
        )
    return "".join(_cell(value, editable) for value, *_, editable in chunked(fields, per_cell))


def _cell(value: str, editable: str) -> str:
    if not re.fullmatch("[0-9]", value) or editable not in ("0", "1"):
        found = f"value {clipped(value)!r} and editable {clipped(editable)!r}"
        raise ValueError(f"an OpenSudoku cell has {found}; the fields are out of step")
    return f"+{value}" if editable == "1" and value != "0" else value
