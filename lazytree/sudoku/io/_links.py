"""Links to f-puzzles and SudokuPad, which hold f-puzzles JSON compressed with lz-string."""

import re
from typing import Any

from more_itertools import peekable

from lazytree.sudoku.io._lzstring import TooLong, compress, decompress

MAX_LINK = 20_000  # characters of compressed data
MAX_INFLATED = 1_000_000  # characters of the JSON in it

# Compressed, an object's opening brace and quote are N4I.
holds_puzzle = re.compile(
    r"(?:f-puzzles\.com/?\?(?:[^\s?]*&)?load=|\bfpuz(?:zles)?(?=N4I)|^\s*(?=N4I\S{30}))([\w+/=%$-]*)"
).search
any_link = re.compile(
    r"\b(?:f-puzzles\.com|sudokupad\.app|app\.crackingthecryptic\.com|sudokumaker\.app"
    r"|tinyurl\.com|bit\.ly)/\S"
).search
# These links do hold their puzzle, but in a format that we do not read.
_OTHER_FORMATS = {
    r"sudokumaker\.app/\S*puzzle=": "SudokuMaker's own format",
    r"[/=](?:scl|ctc)\S{30}": "SudokuPad's own format, scl",
    r"[/=]scf\S{12}": "SudokuPad's own format, scf",
}


def unpacked(text: str) -> Any:
    """The JSON in a link."""
    from urllib.parse import unquote

    from lazytree.sudoku.io._literals import literal

    if not (link := holds_puzzle(text)):
        for pattern, name in _OTHER_FORMATS.items():
            if re.search(pattern, text):
                raise ValueError(f"this link is in {name}; only f-puzzles data is read")
        raise ValueError("a short link holds no puzzle; open it, and export the full link")
    if len(data := unquote(link[1]).replace("-", "/")) > MAX_LINK:
        raise ValueError(f"a link longer than the limit of {MAX_LINK:,} characters; give its JSON")
    try:
        json = decompress(data, MAX_INFLATED)
    except TooLong:
        limit = f"the limit of {MAX_INFLATED:,} characters"
        raise ValueError(f"this link inflates past {limit}; give its JSON") from None
    except ValueError:
        json = ""
    if not json.startswith("{"):
        raise ValueError("this link is damaged or cut short")
    return literal(json, peekable([]))


def packed(json: str) -> str:
    """A link that holds this JSON, and that `unpacked` reads back."""
    if len(json) > MAX_INFLATED:
        raise ValueError(f"the link would inflate past the limit of {MAX_INFLATED:,} characters")
    data = compress(json)
    if len(data) > MAX_LINK:
        raise ValueError(f"the link would pass the limit of {MAX_LINK:,} characters")
    return f"https://www.f-puzzles.com/?load={data}"
