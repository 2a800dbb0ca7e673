"""An order of the variables in which few groups are open at once: read in part, but not in full.

The best order is NP-hard to find, as pathwidth is. We grow a few greedily from a far corner, and
keep the one that promises the fewest states. The declared order is a candidate too.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from itertools import accumulate, chain, count
from math import ceil, log2
from typing import TypeAlias

from lazytree.csp._counting._memory import Group
from lazytree.csp._propagators._base import Masks, Scope
from lazytree.space._attempt import Work

_HUB = 3  # times the mean number of groups, from which a variable is tried first
_LEAST_WEIGHT = 0.25  # so that even a group that remembers next to nothing keeps together

_Incidence: TypeAlias = dict[int, list[int]]  # for each variable, the numbers of its scopes


def components(
    variables: Iterable[int], scopes: Sequence[Scope]
) -> Work[list[tuple[list[int], list[int]]]]:
    """The sets of variables that the scopes join, each with the numbers of its scopes.

    A set's variables are in breadth-first order, so that its last one is far from its first.
    """
    scopes_of, found = _incidence(variables, scopes), []
    seen, seen_scopes = set[int](), set[int]()
    for root in scopes_of:
        if root in seen:
            continue
        seen.add(root)
        reached, numbers = [root], []
        for variable in reached:
            fresh = [number for number in scopes_of[variable] if number not in seen_scopes]
            seen_scopes.update(fresh)
            numbers += fresh
            for number in fresh:
                reached += [other for other in scopes[number] if other not in seen]
                seen.update(scopes[number])
            yield 2 + len(fresh)
        found.append((reached, numbers))
    return found


def good_order(variables: Sequence[int], groups: Iterable[Group], masks: Masks) -> Work[list[int]]:
    """Members of a group that are not among the variables are left out of it."""
    own, telling = set(variables), []
    for group in groups:
        members = tuple(dict.fromkeys(member for member in group.members if member in own))
        if 1 < len(members) < len(own):  # a group of them all is open throughout, in any order
            telling.append(group._replace(members=members))
        yield 2 + len(members) // 8
    order = []
    for reached, numbers in (yield from components(sorted(own), _scopes(telling))):
        order += yield from _best(reached, [telling[number] for number in numbers], masks)
    return order


def _best(reached: list[int], groups: list[Group], masks: Masks) -> Work[list[int]]:
    candidates = [sorted(reached)]
    if len(groups) <= 1:
        return candidates[0]
    # The far end of a second search is a pseudo-peripheral vertex, such as a corner of a grid.
    [(reached, _)] = yield from components(reversed(reached), _scopes(groups))
    for recency, direction in (1, 1), (-1, 1), (-1, -1):
        candidates.append((yield from _greedy(reached[-1], reached, groups, recency, direction)))
    # A greedy order puts off a variable with many groups, though its one value is all they need.
    degrees = Counter(chain.from_iterable(_scopes(groups)))
    mean = degrees.total() / len(degrees)
    if hubs := {variable for variable in reached if degrees[variable] > _HUB * mean}:
        rest = [variable for variable in reached if variable not in hubs]
        candidates.append(sorted(hubs) + (yield from good_order(rest, groups, masks)))
    costs = []
    for order in candidates:
        costs.append(_cost(order, groups, masks))
        yield 2 * len(order) + 3 * len(groups)
    best = candidates[costs.index(min(costs))]
    if _is_backwards(best, groups) and _cost(best[::-1], groups, masks) <= min(costs) + 1:
        return best[::-1]
    return best


def _greedy(
    start: int, variables: Sequence[int], groups: Sequence[Group], recency: int, direction: int
) -> Work[list[int]]:
    """Take next, from the open groups, the variable that opens least and closes most.

    A tie goes to the variable whose groups were opened earliest if `recency` is 1, which sweeps
    along diagonals, or latest if it is -1, which snakes along rows. `direction` is 1 or -1 too,
    and says in which order a variable opens its groups, and so which way the first row runs.
    """
    groups_of = _incidence(variables, _scopes(groups))
    # A long group has to be open for long in any order, so its weight is spread over its members.
    # A sequence is as one long group, since closing each of its links opens the next.
    price = [ceil(1000 * _weight(g) / (g.sequence or len(g.members))) for g in groups]
    score = {
        variable: sum(price[number] for number in groups_of[variable]) for variable in variables
    }
    unread = [set(group.members) for group in groups]
    order: dict[int, None] = {}
    heap, ticks = [(score[start], 0, start)], count()
    while heap:
        *_, variable = heappop(heap)
        if variable in order:  # this is an older entry, with a higher score
            continue
        order[variable] = None
        for number in groups_of[variable][::direction]:
            time = recency * next(ticks)
            others = unread[number]
            opens = len(others) == len(groups[number].members)
            others.remove(variable)
            # The others no longer open this group, and the last of them will close it.
            if saving := price[number] * (opens + (len(others) == 1)):
                for other in others:
                    score[other] -= saving
                    heappush(heap, (score[other], time, other))
            yield 2 + opens * len(others)
    return list(order)


def _cost(order: Sequence[int], groups: Iterable[Group], masks: Masks) -> float:
    """The logarithm of a rough number of states in all the layers.

    A layer holds no more than its open groups remember, nor more than the values of the variables
    that those have read.
    """
    position = _positions(order)
    by_groups, by_values = [0.0] * len(order), [0.0] * len(order)  # how each changes at a layer
    needed_until = dict(position)
    for group in groups:
        positions = [position[variable] for variable in group.members]
        last = max(positions)
        by_groups[min(positions)] += _weight(group)
        by_groups[last] -= _weight(group)
        for variable in group.members:
            needed_until[variable] = max(needed_until[variable], last)
    for variable, last in needed_until.items():
        by_values[position[variable]] += log2(masks[variable].bit_count())
        by_values[last] -= log2(masks[variable].bit_count())
    weights = list(map(min, accumulate(by_groups), accumulate(by_values)))
    peak = max(weights)
    return round(peak + log2(sum(2 ** (weight - peak) for weight in weights)), 6)


def _is_backwards(order: list[int], groups: Iterable[Group]) -> bool:
    """Does it read most of the sequences from their ends?"""
    position, votes = _positions(order), 0.0
    for group in groups:
        if group.sequence:
            is_forwards = position[group.members[0]] < position[group.members[-1]]
            votes += _weight(group) if is_forwards else -_weight(group)
    return votes < 0


def _weight(group: Group) -> float:
    return max(group.weight, _LEAST_WEIGHT)


def _positions(order: Sequence[int]) -> dict[int, int]:
    return {variable: position for position, variable in enumerate(order)}


def _scopes(groups: Iterable[Group]) -> list[Scope]:
    return [group.members for group in groups]


def _incidence(variables: Iterable[int], scopes: Sequence[Scope]) -> _Incidence:
    scopes_of: _Incidence = {variable: [] for variable in variables}
    for number, scope in enumerate(scopes):
        for variable in scope:
            scopes_of[variable].append(number)
    return scopes_of
