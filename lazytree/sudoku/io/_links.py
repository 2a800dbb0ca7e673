"""Links to f-puzzles and SudokuPad, which hold f-puzzles JSON compressed with lz-string."""

import re
from typing import Any

from more_itertools import peekable

from lazytree._support.text import MAX_LINE

# lz-string has no limit of its own, and n codes inflate to n²/2 characters at most.
# So this one also bounds the memory that a link can take, at about 50 million characters.
MAX_LINK = 20_000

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

    from lzstring import LZString

    from lazytree.sudoku.io._literals import literal

    if not (link := holds_puzzle(text)):
        for pattern, name in _OTHER_FORMATS.items():
            if re.search(pattern, text):
                raise ValueError(f"this link is in {name}; only f-puzzles data is read")
        raise ValueError("a short link holds no puzzle; open it, and export the full link")
    if len(data := unquote(link[1]).replace("-", "/")) > MAX_LINK:
        raise ValueError(f"a link longer than the limit of {MAX_LINK:,} characters; give its JSON")
    try:
        json = LZString.decompressFromBase64(data) or ""
    except (LookupError, TypeError, ValueError, NameError):  # it does not check its input
        json = ""
    if len(json) > MAX_LINE:
        raise ValueError(f"this link inflates past the limit of {MAX_LINE:,} characters")
    if not json.startswith("{"):
        raise ValueError("this link is damaged or cut short")
    return literal(json, peekable([]))


def packed(json: str) -> str:
    from lzstring import LZString

    if len(data := LZString.compressToBase64(json)) > MAX_LINK:
        raise ValueError(f"the link would pass the limit of {MAX_LINK:,} characters")
    return f"https://www.f-puzzles.com/?load={data}"
