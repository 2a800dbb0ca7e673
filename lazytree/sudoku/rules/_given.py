"""Rules as users give them: objects, their JSON form, or constraints of their own."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from lazytree._support.text import clipped
from lazytree.sudoku.rules._groups import Cage
from lazytree.sudoku.rules._rule import Board, Rule, from_json

MAX_RULES = 20_000


def checked(cages: Any, rules: Any, board: Board) -> tuple[tuple[Any, ...], tuple[Rule, ...]]:
    """The cages as (sum, numbered cells), and the other rules.

    Both are sorted and without repeats, so that the order in which they came changes nothing.
    """
    found: dict[Rule, None] = {}
    for title, rule in [*_cages(cages), *_rules(rules)]:
        if fault := rule._fault(board):
            raise ValueError(f"{title} {fault}")
        found[rule] = None
    numbered = [
        (rule.total, tuple([r * board.side + c for r, c in rule.cells]))
        for rule in found
        if isinstance(rule, Cage)
    ]
    extra = [rule for rule in found if not isinstance(rule, Cage)]
    numbered.sort(key=lambda cage: (cage[1], cage[0] or 0))
    extra.sort(key=lambda rule: (rule.name, *vars(rule).values()))
    return tuple(numbered), tuple(extra)


def _cages(cages: Any) -> Iterator[tuple[str, Rule]]:
    for number, given in _numbered(cages, "cages"):
        try:
            total, cells = given
            yield f"cage {number}", Cage(cells, total)
        except (TypeError, ValueError):
            raise ValueError(f"cage {number} is not (sum, [(row, column), ...])") from None


def _rules(rules: Any) -> Iterator[tuple[str, Rule]]:
    for number, given in _numbered(rules, "rules"):
        try:
            rule = _as_rule(given)
        except ValueError as error:
            raise ValueError(f"rule {number}: {error}") from None
        yield f"rule {number}: {rule.name}", rule


def _numbered(given: Any, what: str) -> Iterator[tuple[int, Any]]:
    if given is None:
        return
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise ValueError(f"{what} must be a list, got {clipped(repr(given))}")
    for number, each in enumerate(given):
        if number == MAX_RULES:
            raise ValueError(f"there are over {MAX_RULES:,} {what}, the limit")
        yield number, each


def _as_rule(given: Any) -> Rule:
    if isinstance(given, Rule):
        return given
    if isinstance(given, Mapping):
        return from_json(given)
    if isinstance(given, str):
        return from_json({"rule": given})
    raise ValueError(f"{clipped(repr(given))} is neither a rule, its JSON form nor a constraint")
