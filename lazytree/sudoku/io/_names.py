"""What the name of a column, a key, an element or a section says of its contents."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from lazytree.sudoku._heading import Heading

# The surest come first: beside a "puzzle", a "grid" is a game in play.
_PUZZLES = "puzzle quiz quizze question given problem mission unsolved initial start starting"
_PUZZLES += " original clue grid board sudoku input"
_RANKS = {
    name + ending: rank
    for rank, name in enumerate(_PUZZLES.split())
    for noun in ("board", "grid", "puzzle", "state", "string", "values")
    for ending in ("", "s", noun, f"_{noun}", f" {noun}")
}

is_solution = re.compile(r"(?<!un)solved|solution|answer|^output|^target", re.IGNORECASE).search
_NOTE = re.compile(
    "sol[uv]|answer|meta|stats|unique|minimal|valid|symmetr|techniques|^(authors|ratings?"
    "|difficulty|source|success|ok|links|index|columns|schema|size|info|notes?|details)$"
).search
_ABOUT = re.compile("meta|^(info|details)$").search  # notes in which a rule may be named
_RULE = re.compile(
    r"anti|diag\w*|regions?|cage\w*|symb\w*|jigs\w*|kill\w*|irregular|knights?|kings?|thermo\w*"
    r"|arrows?|consec\w*|kropki\w*|dots?|xv|sandwich\w*|whispers?|renbans?|palindrom\w*|odd"
    r"|even|disjoint\w*|windoku|hyper\w*|skyscrapers?|quad\w*|clones?|fortress|between\w*|samurai"
    r"|greater|inequalit\w*|parity|entrop\w*|zipper\w*|xsums?|littlekiller\w*|extraregions?"
    r"|asterisk|girandola|argyle|lockout|modular|sudokux|xsudoku|isx"
).fullmatch
_RULE_UNLESS_A_NUMBER = {"minimum", "maximum", "different", "sum", "sums"}
_RULE_AS_NUMBERS = {"sum", "sums", "total", "totals", "odds", "evens", "clues", "cells", "line"}
_VARIANT = re.compile(
    r"(sudoku|puzzle|game|extra|additional|special|custom)?(variant|rule|ruleset|constraint)s?"
    r"(names?|types?|text|description)?"
).fullmatch
_KIND = re.compile(
    r"(sudoku|puzzle|game|grid)?(type|kind|mode|style|categor(y|ies)|genre|tags?|keywords)"
).fullmatch
_ORDINARY = re.compile(
    r"classic|standard|normal|regular|plain|vanilla|sudoku|rules|apply|puzzle|daily|mini|none|no"
    r"|false|very|easy|simple|beginner|medium|moderate|intermediate|hard|expert|evil|\d+(x\d+)?"
    r"|fill|place|the|grid|so|that|each|every|in|and|with|to|from|must|contains?|exactly|once"
    r"|(row|column|digit|number)s?|box(es)?|cannot|repeat|or"
).fullmatch
_SIZE_OR_TECHNIQUE = re.compile(
    r"\b\d+ x \d+|x.?(wing|chain|cycle)|(naked|hidden).?quad|(anti.?)?diagonal.symmetr", re.I
)
_OTHER_NAMES = {  # of our options and rules, by their first four letters
    "diag": "x sudokux xsudoku",
    "regi": "jigsaw irregular",
    "cage": "killer",
    "dot": "kropki dots",
    "only": "odd even parity",
    "diff": "windoku hyper extra regions disjoint",
    "sum": "little killer xsum",
    "x": "xv",
    "v": "xv",
}


_HEADING_NAMES = [  # for each field of a heading, the surest name first
    ["title", "name"],
    ["author", "setter"],
    ["grade", "difficulty", "level", "rating"],
]


def heading_in(fields: dict[str, Any]) -> Heading:
    """The title, author and grade among these fields, whose names are in lower case."""

    def text_under(names: list[str]) -> str:
        values = (fields[name] for name in names if type(fields.get(name)) in (str, int, float))
        return next(filter(None, (str(value).strip() for value in values)), "")

    return Heading(*map(text_under, _HEADING_NAMES))


def puzzle_names(names: Iterable[str]) -> list[str]:
    """Those that promise a puzzle, the surest first."""
    return sorted(filter(_RANKS.__contains__, names), key=_RANKS.__getitem__)


def puzzle_fields(fields: dict[str, Any], held: dict[str, float]) -> list[str]:
    """Which fields are the puzzles. Those in `held` have grids, with so large a share of blanks.

    A game in play has fewer blanks than its givens. A grid that is empty or damaged has a share of
    1, and is chosen only if it has the surest name.
    """
    named, grids = puzzle_names(fields), [name for name in held if not is_solution(name)]
    unfilled = [name for name in grids if held[name]]
    empty = [name for name in named if fields[name] in ("", None, [])]
    if unfilled:
        ranked = [name for i, name in enumerate(puzzle_names(unfilled)) if held[name] < 1 or not i]
        barest = sorted(ranked, key=held.__getitem__, reverse=True)
        return barest[:1] or (empty[:1] if empty and _RANKS[empty[0]] < 3 else unfilled)
    long = [name for name in named if len(str(fields[name])) > 15]  # in symbols of its own
    return empty[:1] or puzzle_names(grids)[:1] or grids or long[:1] or named[:1]


def is_rule(
    name: str, value: Any, stated: dict[str, Any] | None = None, strict: bool = False
) -> bool:
    """Would ignoring this field solve another puzzle? `stated` are the options beside it.

    If `strict`, a flag, a list or a kind of puzzle is taken for a rule unless we know better.
    """
    if not value or is_solution(name) or str(value).lower() in ("0", "false", "no", "none"):
        return False
    joined, stated = "".join(_words(name)), stated or {}
    if _VARIANT(joined) or _KIND(joined):
        met, text = _met(stated), _SIZE_OR_TECHNIQUE.sub("", str(value))
        # A word that we do not know may be another name for what is stated. A sentence is not.
        wary = _VARIANT(joined) or (strict and joined.endswith(("type", "kind")))
        for words in map(_words, re.split(r"[.;\n]", text)):
            unmet = [word for word in words if word[:4] not in met and not _ORDINARY(word)]
            sentence = _VARIANT(joined) and len(words) > 2
            explained = met and (not sentence or any(word[:4] in met for word in words))
            if "x" in unmet or any(map(_RULE, unmet)) or (wary and unmet and not explained):
                return True
        return False
    note = _NOTE(name.lower())
    inside = value.items() if isinstance(value, dict) and (not note or _ABOUT(joined)) else ()
    if any(is_rule(str(key), field, stated) for key, field in inside if key != "region"):
        return True
    number = re.fullmatch(r"[\d.]+|True", str(value))
    rules = [*filter(_RULE, [*_words(name), joined])]
    if rules and number and {word[:4] for word in rules} <= _met(stated):
        rules = []
    shaped = strict and isinstance(value, bool | list | tuple | dict)
    if is_list_of_numbers(value) and _RULE_AS_NUMBERS.isdisjoint(_words(name)):
        shaped = False
    return not note and bool(shaped or rules or (joined in _RULE_UNLESS_A_NUMBER and not number))


def is_list_of_numbers(value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and {*map(type, value)} <= {int, float}


def is_note(name: str) -> bool:
    """Is this field known to say nothing about the rules?"""
    return bool(_NOTE(name) or is_solution(name))


def is_game_in_play(name: str) -> bool:
    return name in _RANKS or bool(re.search("state|current|progress|play|user|entries", name))


def _met(stated: dict[str, Any]) -> set[str]:
    """The first four letters of each word for the rules that these options give."""
    names = [name for name in ("diagonal", "regions", "cages") if stated.get(name)]
    rules = stated["rules"] if isinstance(stated.get("rules"), list | tuple) else ()
    names += {str(rule.get("rule") if isinstance(rule, dict) else rule) for rule in rules}
    stems = {word[:4] for name in names for word in _words(name)} - {"all"}
    return stems | {word[:4] for stem in stems for word in _OTHER_NAMES.get(stem, "").split()}


@lru_cache
def _words(text: str) -> list[str]:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", text).lower()
    return re.findall(r"anti(?=[kqdc])|non(?=consec)|[^\W_]+", spaced)
