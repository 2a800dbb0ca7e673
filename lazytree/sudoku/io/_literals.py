"""JSON, and the lists and objects of Python, NumPy, JavaScript, Java and C.

Source code is translated into JSON, a token at a time, so that one parser reads them all.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from more_itertools import stagger

from lazytree._support.text import MAX_LINE
from lazytree.sudoku.io._cells import Lines
from lazytree.sudoku.io._names import is_rule

MAX_NESTING = 20
MAX_BRACKETS = 1_000_000  # pairs, in one value
MAX_TOKENS = 500_000  # in a value that is not JSON; a run of whole numbers counts as one

# Where a value starts, after any declaration. What follows its first bracket tells it from a title
# in brackets.
opening = re.compile(
    r"""
    \s*
    (?: [A-Za-z_] [\w.:<>\[\]*,;&\ ]{0,100}             # int grid[9][9]
        (?: = | :(?=\s*\[\[) | (?<![:\ ])(?=\{\s*$) | (?=\{\s*\{) ) \s*
      | export\ default\ +
    )?
    (?: new\ \w*(?:\[[\d,]*\])+\s* | [\w.]*(?:array|matrix|DataFrame)\( | vec! )?
    (?= \{ \s* (?: \} | [A-Za-z_]\w*\s*:\s*[\[{"'`\d] | new\b )     # {}, or a bare key
      | [\[({] \s* (?: [\[({"'] | $ | // | /\* | \#\s | vec! )      # a bracket, string or comment
      | [\[({] \s* (?: -?\d+(?:\.0*)? | null | None ) \s* ,         # a cell and a comma
      | \{ \d+ :                                                    # a number for a key
      | \[ (?: \s* -?\d\d?\.? ){4}                                  # cells, as NumPy prints them
    )
    """,
    re.VERBOSE,
).match

_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|`[^`\n]*+`"""
_COMMENT = r"(?:#|//).*|/\*.*?(?:\*/|$)"
_CONSTRUCTOR = r"\bnew \w*(?:\[[\d,]*\])+|\bvec!"
_RUN_OF_NUMBERS = r"\d++(?:,\s*+\d++(?![\w.+-]))++"
# A match is everything up to the next bracket that is outside strings and comments.
_TO_A_BRACKET = re.compile(
    rf"""(?:[^\[\](){{}}"'`#/]++|{_STRING}|{_COMMENT}|[`/])*+([\[\](){{}}])"""
)
_TOKEN = re.compile(rf"{_COMMENT}|{_CONSTRUCTOR}|({_STRING}|{_RUN_OF_NUMBERS}|[\w.+-]+|\S)")
_ANOTHER_VALUE = re.compile(r"[\[{]|\d{9}|(?:[\d.*_?x-][ ,]?){16}")  # or a puzzle
_LEADING_ZEROS = re.compile(r"(?<![\w.])0+(?=\d)")
_is_one_number = re.compile(r"[+-]?[\d.][\w.+-]*").fullmatch
_WORDS = dict.fromkeys(["null", "none", "undefined", "nan"], "null")
_WORDS |= {"true": "true", "false": "false", "(": "[", ")": "]"}


def literal(line: str, lines: Lines) -> Any:
    """The value that starts on this line, taking more lines until its brackets close."""
    parts: list[str] = []
    depth = opened = size = 0
    while (size := size + len(line)) <= MAX_LINE:
        end = 0
        while match := _TO_A_BRACKET.match(line, end):
            end = match.end()
            if match[1] in "[({":
                depth, opened = depth + 1, opened + 1
                if depth > MAX_NESTING:
                    raise ValueError(f"nested deeper than the limit of {MAX_NESTING}")
                if opened > MAX_BRACKETS:
                    raise ValueError(f"over the limit of {MAX_BRACKETS:,} lists and objects in one")
            elif not (depth := depth - 1):
                if _ANOTHER_VALUE.search(re.sub(_COMMENT, "", line[end:])):
                    raise ValueError("more follows the list on its last line; start a new line")
                return parsed("".join([*parts, line[:end]]))
        if not lines:
            raise ValueError("a bracket opens here and never closes")
        parts.append(line)
        _, line = next(lines)
    raise ValueError(f"a list longer than the limit of {MAX_LINE:,} characters")


def parsed(text: str) -> Any:
    """The value of JSON, or of a literal in source code."""
    try:
        return _decode(text)
    except json.JSONDecodeError as error:
        cause = f"neither JSON nor a literal ({error})"
    tokens = [match[1] for match in islice(_TOKEN.finditer(text), MAX_TOKENS + 1)]
    if len(tokens) > MAX_TOKENS:
        raise ValueError(f"{cause}, or a literal over the limit of {MAX_TOKENS:,} tokens")
    try:
        return _decode("".join(_as_json([*filter(None, tokens)])))
    except (json.JSONDecodeError, IndexError):
        raise ValueError(cause) from None


def unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The fields, unless a later one would replace a puzzle or a rule."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        for key, value in pairs:
            replaced = value is not fields[key] and value != fields[key]
            if replaced and (len(str(value)) >= 16 or is_rule(key, value, strict=True)):
                raise ValueError(f"the key {key!r} is there twice")
    return fields


def _number(text: str) -> int | float:
    """1.0 is 1. A large float stays one, since it may be a grid that a spreadsheet has rounded."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 1e9 else number


_decode = json.JSONDecoder(object_pairs_hook=unrepeated, parse_float=_number, strict=False).decode


def _as_json(tokens: list[str]) -> Iterator[str]:
    """The JSON for each token."""
    closers = []  # what each open brace must end with
    has_commas = any("," in token and not _is_string(token) for token in tokens)
    windows = stagger(tokens, offsets=(-1, 0, 1, 2), longest=True, fillvalue=" ")
    for before, token, after, second_after in islice(windows, len(tokens)):
        if not has_commas and before not in " [({:" and token not in "])}:":
            yield "" if _is_string(token) else ","  # NumPy prints none
        if token == "{":  # in C and Java, it opens a list
            opener, closer = "{}" if after == "}" or second_after == ":" else "[]"
            closers.append(closer)
            yield opener
        elif token == "}":
            yield closers.pop()
        elif token == ",":
            yield "" if after in "])}" and before not in "[({" else ","
        elif _is_string(token):
            # Python joins strings that stand side by side, so the quotes between them go.
            yield "" if _is_string(before) else '"'
            yield json.dumps(_unquoted(token))[1:-1]
            yield "" if _is_string(after) else '"'
        elif after == ":":
            yield json.dumps(token)
        else:  # the space keeps two numbers apart
            yield " " + _unquoted_as_json(token)


def _unquoted_as_json(token: str) -> str:
    if _is_one_number(token):
        with suppress(ValueError):  # such as 0xA, +1, 1_000, .5, and NumPy's 1.
            return json.dumps(float(token) if "." in token else int(token, 0))
    return _WORDS.get(token.lower()) or _LEADING_ZEROS.sub("", token)


def _is_string(token: str) -> bool:
    return token[0] in "\"'`"


def _unquoted(string: str) -> str:
    if "\\" not in string:
        return string[1:-1]
    escapes = {"n": "\n", "r": "\r", "t": "\t"}

    def unescaped(match: re.Match[str]) -> str:
        return chr(int(match[1][1:], 16)) if len(match[1]) > 1 else escapes.get(match[1], match[1])

    return re.sub(r"\\(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)", unescaped, string[1:-1])
