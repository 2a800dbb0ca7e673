"""What the name of a column, a key, an element or a section says of its contents."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

# The surest come first: beside a "puzzle", a "grid" is a game in play.
_PUZZLES = "puzzle quiz quizze question given problem mission grid board sudoku clue input"
_RANKS = {name + s: rank for rank, name in enumerate(_PUZZLES.split()) for s in ("", "s")}
_RANKS |= dict.fromkeys(["unsolved", "initial", "start", "original"], len(_RANKS))

is_solution = re.compile(r"(?<!un)solved|solution|answer|^output|^target", re.IGNORECASE).search
_NOTE = re.compile(
    "sol[uv]|answer|tags|meta|stats|unique|minimal|valid|symmetric|techniques|^(authors|ratings?"
    "|difficulty|source|success|ok|links|index|columns|schema|size)$"
).search
_RULE = re.compile(
    r"anti\w*|diag\w*|regions?|cage\w*|symb\w*|jigs\w*|kill\w*|irregular|knights?|kings?|thermo\w*"
    r"|arrows?|(non)?consec\w*|kropki\w*|dots?|xv|sandwich\w*|whispers?|renbans?|palindrom\w*|odd"
    r"|even|disjoint\w*|windoku|hyper\w*|skyscrapers?|quad\w*|clones?|fortress|between\w*|samurai"
    r"|greater|inequalit\w*|parity|entrop\w*|zipper\w*|xsums?|littlekiller\w*|extraregions?"
).fullmatch
_KIND = re.compile(r"(sudoku|puzzle|game)?[_ ]?(variants?|type|kind|rules?|ruleset|constraints?)")
_ORDINARY = re.compile(
    r"classic|standard|normal|regular|plain|vanilla|sudoku|rules|apply|puzzle|daily|mini|none|no"
    r"|false|very|easy|simple|beginner|medium|moderate|intermediate|hard|expert|evil|\d+(x\d+)?"
).fullmatch
_STATED_BY = {
    "diagonal": {"diagonal", "diagonals", "x"},
    "regions": {"jigsaw", "irregular", "region", "regions"},
    "cages": {"killer", "cage", "cages"},
}


def puzzle_names(names: Iterable[str]) -> list[str]:
    """Those that promise a puzzle, the surest first."""
    return sorted(filter(_RANKS.__contains__, names), key=_RANKS.__getitem__)


def chosen(fields: dict[str, Any], held: dict[str, bool]) -> list[str]:
    """Which fields are the puzzles. Those in `held` have grids, with blanks or damage if true."""
    named, grids = puzzle_names(fields), [name for name in held if not is_solution(name)]
    unfilled = [name for name in grids if held[name]]
    empty = [name for name in named if fields[name] in ("", None, [])]
    if unfilled:
        return puzzle_names(unfilled)[:1] or (
            empty[:1] if empty and _RANKS[empty[0]] < 3 else unfilled
        )
    return empty[:1] or puzzle_names(grids)[:1] or grids or named[:1]


def is_rule(name: str, value: Any, stated: Iterable[str] = (), strict: bool = False) -> bool:
    """Would ignoring this field solve another puzzle? `stated` are the options beside it.

    If `strict`, a flag, a list or a kind of puzzle is taken for a rule unless we know better.
    """
    if not value or is_solution(name) or str(value).lower() in ("0", "false", "no", "none"):
        return False
    if _KIND.fullmatch(name.lower()):
        stated = set(stated) - {"box", "symbols"}
        met = {word for option in stated for word in _STATED_BY.get(option, ())}
        words = [word for word in _words(str(value)) if word not in met and not _ORDINARY(word)]
        vague = strict and not stated and bool(words)
        return vague or ("rules" not in stated and any(map(_RULE, words)))
    shaped = strict and isinstance(value, bool | list | tuple | dict)
    return not _NOTE(name.lower()) and (shaped or any(map(_RULE, _words(name))))


@lru_cache
def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", text).lower())
