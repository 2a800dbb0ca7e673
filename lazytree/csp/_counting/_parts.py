"""A problem's independent parts. No constraint joins two of them, so their counts multiply."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from lazytree.csp._counting._kinds import memory_of
from lazytree.csp._counting._memory import Group, Memory, Renamed
from lazytree.csp._counting._order import components, good_order
from lazytree.csp._propagators._balance import Balance
from lazytree.csp._propagators._base import Masks, Propagator, Scope
from lazytree.csp.constraints._base import once_each
from lazytree.space._attempt import Work


class Rule(NamedTuple):
    """A constraint that has undecided variables."""

    scope: Scope  # with no repeats
    memory: Memory
    undecided: Scope


class Part(NamedTuple):
    order: list[int]  # its variables, which are all undecided, as they are to be read
    rules: list[Rule]


def parts_of(propagators: Iterable[Propagator], masks: Masks) -> Work[list[Part]]:
    """The masks must be at a fixpoint. A variable that no constraint has is in no part."""
    rules = []
    for scope, rule in propagators:
        undecided = tuple(dict.fromkeys(v for v in scope if masks[v].bit_count() > 1))
        # A balance follows from the sums, and would only tie all their variables together.
        if undecided and not isinstance(rule, Balance):
            memory = memory_of(rule, [masks[variable] for variable in scope])
            distinct, places = once_each(scope)
            if distinct != scope:
                memory = Renamed(memory, places, [masks[variable] for variable in distinct])
            rules.append(Rule(distinct, memory, undecided))
        yield 8 + 2 * len(scope)
    scopes = [rule.undecided for rule in rules]
    parts = []
    for variables, numbers in (yield from components(sorted(set().union(*scopes)), scopes)):
        own = [rules[number] for number in numbers]
        groups = chain.from_iterable(map(_groups, own))
        parts.append(Part((yield from good_order(variables, groups, masks)), own))
    return parts


def _groups(rule: Rule) -> Iterator[Group]:
    """Its memory's groups, with variables in place of places."""
    for group in rule.memory.groups():
        yield group._replace(members=tuple(rule.scope[place] for place in group.members))
