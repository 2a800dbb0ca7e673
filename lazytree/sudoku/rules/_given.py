"""Rules as users give them: objects, their JSON form, or constraints of their own."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import starmap
from typing import Any, ClassVar

from more_itertools import take

from lazytree._support.text import clipped
from lazytree.csp import Constraint
from lazytree.sudoku.rules._base import NAMED, Board, Rule, from_json, named_cells
from lazytree.sudoku.rules._fields import ANYTHING
from lazytree.sudoku.rules._groups import Cage

MAX_RULES = 20_000
_CAGE_FORMS = '(sum, [(row, column), ...]) or {"sum": ..., "cells": ...}'


@dataclass(frozen=True)
class Own(Rule):
    """A user's own constraint."""

    constraint: Constraint

    name = "own"
    _readers: ClassVar = {"constraint": ANYTHING}

    def to_json(self) -> dict[str, Any]:
        raise ValueError(f"{self} has no JSON form")

    def __str__(self) -> str:
        return f"the {self._described()}"

    def _sentences(self, board: Board, clear: bool) -> Iterator[str]:
        yield f"The {self._described()} holds."

    def _described(self) -> str:
        kind, cells = type(self.constraint).__name__, self.constraint.variables
        return f"{kind} constraint {named_cells(cells)}".rstrip()

    def _as_given(self) -> Any:
        return self.constraint

    def _fault(self, board: Board) -> str | None:
        values = range(board.side)
        for cell in self.constraint.variables:
            if not (isinstance(cell, tuple) and len(cell) == 2 and all(i in values for i in cell)):
                return f"{self.constraint} has {cell!r}, which is no (row, column) of the grid"
        return None

    def _constraints(self, board: Board) -> Iterable[Constraint]:
        return [self.constraint]


del NAMED[Own.name]  # JSON cannot ask for one


def checked(cages: Any, rules: Any, board: Board) -> tuple[list[Cage], tuple[Rule, ...]]:
    """The cages, and the other rules.

    Both are sorted and without repeats, so that the order in which they came changes nothing.
    """
    given_cages = [*starmap(_cage, _numbered(cages, "cages"))]
    given_rules = [*starmap(_rule, _numbered(rules, "rules"))]
    for number, cage in enumerate(given_cages):
        if fault := cage._fault(board):
            raise ValueError(f"cage {number} {fault}")
    for number, rule in enumerate(given_rules):
        if fault := rule._fault(board):
            raise ValueError(f"rule {number}: {rule.name} {fault}")
    found = dict.fromkeys([*given_cages, *given_rules])
    caged = [rule for rule in found if isinstance(rule, Cage)]
    extra = [rule for rule in found if not isinstance(rule, Cage)]
    caged.sort(key=lambda cage: (cage.cells, cage.total or 0))
    return caged, tuple(sorted(extra, key=_order))


def _order(rule: Rule) -> tuple[Any, ...]:
    if isinstance(rule, Own):
        return rule.name, rule.constraint.variables
    return rule.name, *vars(rule).values()


def _cage(number: int, given: Any) -> Cage:
    try:
        total, cells = _sum_and_cells(given) if isinstance(given, Mapping) else given
        return Cage(cells, total)
    except (TypeError, ValueError):
        raise ValueError(f"cage {number} is not {_CAGE_FORMS}") from None


def _sum_and_cells(cage: Mapping[str, Any]) -> tuple[Any, Any]:
    fields = cage.keys() - {"id"}
    if fields not in ({"sum", "cells"}, {"total", "cells"}, {"cells"}):
        raise ValueError  # another field might change the rule
    return cage.get("sum", cage.get("total")), cage["cells"]


def _rule(number: int, given: Any) -> Rule:
    try:
        return _as_rule(given)
    except ValueError as error:
        raise ValueError(f"rule {number}: {error}") from None


def _numbered(given: Any, what: str) -> Iterable[tuple[int, Any]]:
    if given is None:
        return ()
    if isinstance(given, (str, Mapping)) or not isinstance(given, Iterable):
        raise ValueError(f"{what} must be a list, got {clipped(repr(given))}")
    listed = take(MAX_RULES + 1, given)
    if len(listed) > MAX_RULES:
        raise ValueError(f"there are over {MAX_RULES:,} {what}, the limit")
    return enumerate(listed)


def _as_rule(given: Any) -> Rule:
    if isinstance(given, (dict, Mapping)):  # the first is the quicker test
        return from_json(given)
    if isinstance(given, Rule) and hasattr(given, "name"):
        return given
    if isinstance(given, Constraint):
        return Own(given)
    if isinstance(given, str):
        return from_json({"rule": given})
    raise ValueError(f"{clipped(repr(given))} is neither a rule, its JSON form nor a constraint")
