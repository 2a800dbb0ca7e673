"""What the name of a column, a key, an element or a section says of its contents."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from lazytree.sudoku._heading import Heading

MAX_RULES_TEXT = 100_000  # characters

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
# The names of fields that say nothing about the rules.
_NOTE = re.compile(
    "sol[uv]|answer|meta|stats|unique|minimal|valid|symmetr|techniques"
    "|^(_?id|authors?|setter|ratings?|difficulty|source|success|ok|links|index|columns|schema"
    "|size|info|notes?|details)$"
).search
_ABOUT = re.compile("meta|^(info|details)$").search  # notes in which a rule may be named
# Words that name a rule.
_RULE = re.compile(
    r"anti|diag\w*|regions?|cage\w*|symb\w*|jigs\w*|kill\w*|irregular|knights?|kings?|thermo\w*"
    r"|arrows?|consec\w*|kropki\w*|dots?|xv|sandwich\w*|whispers?|renbans?|palindrom\w*|odd"
    r"|even|disjoint\w*|windoku|hyper\w*|skyscrapers?|quad\w*|clones?|fortress|between\w*|samurai"
    r"|greater|inequalit\w*|parity|entrop\w*|zipper\w*|xsums?|littlekiller\w*|extraregions?"
    r"|asterisk|girandola|argyle|lockout|modular|nabner|indexers?|toroidal"
    r"|sudokux|xsudoku|isx"
).fullmatch
_RULE_UNLESS_A_NUMBER = {"minimum", "maximum", "different", "sum", "sums"}
_RULE_AS_NUMBERS = {"sum", "sums", "total", "totals", "odds", "evens", "clues", "cells", "line"}
# The names of fields whose text states rules, and of those whose text may mention one.
_VARIANT = re.compile(
    r"(sudoku|puzzle|game|extra|additional|special|custom)?(variant|rule|ruleset|constraint)s?"
    r"(names?|types?|text|description)?"
).fullmatch
_KIND = re.compile(
    r"(sudoku|puzzle|game|grid)?(type|kind|mode|style|categor(y|ies)|genre|tags?|keywords)"
).fullmatch
# Words in such a text that add nothing to a classic Sudoku.
_ORDINARY = re.compile(
    r"classic|standard|normal|regular|plain|vanilla|sudoku|rules|apply|puzzle|daily|mini|none|no"
    r"|false|very|easy|simple|beginner|medium|moderate|intermediate|hard|expert|evil|\d+(x\d+)?"
    r"|fill|place|the|grid|so|that|each|every|in|and|with|to|from|must|contains?|exactly|once"
    r"|(row|column|digit|number)s?|box(es)?|cannot|repeat|or"
).fullmatch
_SIZE_OR_TECHNIQUE = re.compile(
    r"\b\d+ x \d+|x.?(wing|chain|cycle)|(naked|hidden).?quad|(anti.?)?diagonal.symmetr", re.I
)
_OTHER_NAMES = {  # of our options and rules, by their stems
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


def puzzle_fields(fields: dict[str, Any], blank_shares: dict[str, float]) -> list[str]:
    """The names of the fields that are the puzzles.

    `blank_shares` has each field that holds a grid, with the share of its cells that are blank. A
    game in play has fewer blanks than its puzzle. A grid that is empty or damaged has a share of 1,
    and is chosen only if it has the surest name.
    """
    named = puzzle_names(fields)
    empty = [name for name in named if fields[name] in ("", None, [])]
    grids = [name for name in blank_shares if not is_solution(name)]
    unfilled = [name for name in grids if blank_shares[name]]
    if named_unfilled := puzzle_names(unfilled):
        surest, *others = named_unfilled
        candidates = [surest, *(name for name in others if blank_shares[name] < 1)]
        return [max(candidates, key=blank_shares.__getitem__)]
    if unfilled:
        # If the puzzle's own field is empty, another grid must not be read in its place.
        is_missing = empty and _RANKS[empty[0]] <= _RANKS["quizze"]
        return empty[:1] if is_missing else unfilled
    in_own_symbols = [name for name in named if len(str(fields[name])) > 15]
    return empty[:1] or puzzle_names(grids)[:1] or grids or in_own_symbols[:1] or named[:1]


def is_rule(
    name: str, value: Any, stated: dict[str, Any] | None = None, strict: bool = False
) -> bool:
    """Would ignoring this field solve another puzzle? `stated` are the options beside it.

    If `strict`, a flag, a list or a kind of puzzle is taken for a rule unless we know better.
    """
    if not value or is_solution(name):
        return False
    text = str(value)
    if text.lower() in ("0", "false", "no", "none"):
        return False
    words, stated = _words(name), stated or {}
    joined = "".join(words)
    if _VARIANT(joined) or _KIND(joined):
        if len(text) > MAX_RULES_TEXT:
            raise ValueError(f"{name!r} is longer than the limit of {MAX_RULES_TEXT:,} characters")
        return _describes_a_rule(joined, text, _stems_of(stated), strict)
    if isinstance(value, dict) and (_ABOUT(joined) or not _NOTE(name.lower())):
        # In metadata, a region is a part of the world.
        inside = [(str(key), field) for key, field in value.items() if key != "region"]
        if any(is_rule(key, field, stated) for key, field in inside):
            return True
    if _NOTE(name.lower()):
        return False
    if strict and _is_shaped_like_a_rule(words, value):
        return True
    rule_words = [*filter(_RULE, [*words, joined])]
    if re.fullmatch(r"[\d.]+|True", text):  # it may count or flag a rule that is stated
        return bool(rule_words) and not {*map(_stem, rule_words)} <= _stems_of(stated)
    return bool(rule_words) or joined in _RULE_UNLESS_A_NUMBER


def _describes_a_rule(name: str, text: str, stated: set[str], strict: bool) -> bool:
    """Does a variant's name, a tag or a text of rules go beyond the stems that are `stated`?"""
    distrusts_unknown_words = _VARIANT(name) or (strict and name.endswith(("type", "kind")))
    for sentence in re.split(r"[.;\n]", _SIZE_OR_TECHNIQUE.sub("", text)):
        words = _words(sentence)
        unknown = [word for word in words if _stem(word) not in stated and not _ORDINARY(word)]
        if "x" in unknown or any(map(_RULE, unknown)):
            return True
        # A word or two may be another name for a stated rule. A sentence must mention one.
        is_sentence = _VARIANT(name) and len(words) > 2
        is_explained = stated and (not is_sentence or any(_stem(word) in stated for word in words))
        if unknown and distrusts_unknown_words and not is_explained:
            return True
    return False


def _is_shaped_like_a_rule(words: list[str], value: Any) -> bool:
    if is_list_of_numbers(value):
        return not _RULE_AS_NUMBERS.isdisjoint(words)
    return isinstance(value, bool | list | tuple | dict)


def is_list_of_numbers(value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and {*map(type, value)} <= {int, float}


def is_note(name: str) -> bool:
    """Is this field known to say nothing about the rules?"""
    return bool(_NOTE(name) or is_solution(name))


def is_game_in_play(name: str, is_filled: bool) -> bool:
    """Under a name such as "board", a filled grid beside the puzzle may well be its solution."""
    if name in _RANKS:
        return not is_filled
    return bool(re.search("state|current|progress|play|user|entries", name))


def _stems_of(stated: dict[str, Any]) -> set[str]:
    """The stems of the words for the rules that these options give."""
    names = [name for name in ("diagonal", "regions", "cages") if stated.get(name)]
    rules = stated["rules"] if isinstance(stated.get("rules"), list | tuple) else ()
    names += {str(rule.get("rule") if isinstance(rule, dict) else rule) for rule in rules}
    stems = {_stem(word) for name in names for word in _words(name)} - {"all"}
    return stems | {_stem(word) for stem in stems for word in _OTHER_NAMES.get(stem, "").split()}


def _stem(word: str) -> str:
    return word[:4]


@lru_cache
def _words(text: str) -> list[str]:
    """The words of a name in any style, such as antiKnight, anti_knight or antiknight."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", text).lower()
    return re.findall(r"anti(?=[kqdc])|non(?=consec)|[^\W_]+", spaced)
