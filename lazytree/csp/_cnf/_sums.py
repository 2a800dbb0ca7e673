"""Clauses for a sum, in the order encoding. Many terms are added up in pairs, as in a totalizer."""

from __future__ import annotations

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from math import prod
from typing import NamedTuple

from lazytree.csp._cnf._literals import FALSE, TRUE, Clause, Incomplete, Literal, Literals

_MAX_TERMS, _MAX_DIRECT = 8, 32  # terms, and combinations of values, that need no adding in pairs
_MAX_COMBINATIONS = 40_000  # of values, in one addition


class Term(NamedTuple):
    """An integer: the values that it can have, rising, and a literal for "at least" each."""

    values: Sequence[int]
    at_least: Sequence[Literal]  # the first is TRUE

    def __neg__(self) -> Term:
        at_most = [-literal for literal in self.at_least[:0:-1]]
        return Term([-value for value in reversed(self.values)], [TRUE, *at_most])


def term(literals: Literals, variable: int, weight: int, integers: Sequence[int]) -> Term:
    """A variable times its weight. `integers` has its value for each bit."""
    if (mask := literals.masks[variable]).bit_count() == 1:
        return Term([weight * integers[mask.bit_length() - 1]], [TRUE])
    bits, at_least = literals.at_least(variable)
    scaled = Term([abs(weight) * integers[bit] for bit in bits], at_least)
    return scaled if weight > 0 else -scaled


def indicator(literal: Literal) -> Term:
    """One if the literal is true, and zero if not."""
    if literal in (TRUE, FALSE):
        return Term([int(literal == TRUE)], [TRUE])
    return Term([0, 1], [TRUE, literal])


def sum_within(literals: Literals, terms: Iterable[Term], totals: range) -> Iterator[Clause]:
    """The terms add up to one of the totals, which rise."""
    terms = [*terms]
    if len(terms) > _MAX_TERMS or prod(len(each.values) for each in terms) > _MAX_DIRECT:
        return _sum_within(literals, terms, totals)
    # Puzzles have hundreds of small sums that differ only in their literals.
    own = [0, TRUE, *chain.from_iterable(each.at_least[1:] for each in terms)]
    own += [-literal for literal in own[:0:-1]]  # so that a negative index gives the negation
    pattern = _pattern(tuple(tuple(each.values) for each in terms), totals)
    if pattern is None:
        return _sum_within(literals, terms, totals)
    return ([own[literal] for literal in clause] for clause in pattern)


@lru_cache(1024)
def _pattern(values: tuple[tuple[int, ...], ...], totals: range) -> list[Clause] | None:
    """The clauses for terms whose literals are numbered in order; None if they need more."""
    literals = Literals(())
    terms = [Term(each, [TRUE, *(literals.fresh() for _ in each[1:])]) for each in values]
    given = literals.count
    clauses = [*_sum_within(literals, terms, totals)]
    return clauses if literals.count == given else None


def _sum_within(literals: Literals, terms: Sequence[Term], totals: range) -> Iterator[Clause]:
    fixed = sum(each.values[0] for each in terms if len(each.values) == 1)
    waiting = deque(each for each in terms if len(each.values) > 1)
    low, high = totals[0] - fixed, totals[-1] - fixed
    least, most = _ends(waiting)
    if totals.step > 1 and low < high:
        yield from _with_gaps(literals, waiting, range(low, high + 1, totals.step))
    elif least < low and most > high:
        yield from _between(literals, waiting, low, high)
    elif most > high:
        yield from _between(literals, waiting, None, high)
    elif least < low:
        yield from _between(literals, deque(-each for each in waiting), None, -low)


def _between(
    literals: Literals, terms: deque[Term], low: int | None, high: int
) -> Iterator[Clause]:
    while len(terms) > 3 and (len(terms) > _MAX_TERMS or _combinations(terms) > _MAX_DIRECT):
        yield from _add_two(literals, terms, low, high)
    # The term with most values comes last, where its number of values costs nothing.
    last = sorted(terms, key=lambda each: len(each.values))
    if len(last) > 2 and _combinations(last) > _MAX_COMBINATIONS:
        raise Incomplete
    yield from _at_most(last, high)
    if low is not None:
        yield from _at_most([-each for each in last], -low)


def _with_gaps(literals: Literals, terms: deque[Term], totals: range) -> Iterator[Clause]:
    while len(terms) > 1:
        yield from _add_two(literals, terms, totals[0], totals[-1])
    total = terms[0] if terms else Term([0], [TRUE])
    for value, (this, higher) in zip(total.values, pairwise([*total.at_least, FALSE]), strict=True):
        if value not in totals:
            yield [-this, higher]


def _add_two(
    literals: Literals, terms: deque[Term], low: int | None, high: int
) -> Iterator[Clause]:
    """Replace the first two terms by their sum. With no lower bound, it need only be no less."""
    first, second = terms.popleft(), terms.popleft()
    if len(first.values) * len(second.values) > _MAX_COMBINATIONS:
        raise Incomplete
    least, most = _ends(terms)
    sums = {a + b for a in first.values for b in second.values}
    if low is None:  # all sums that are small enough whatever the other terms are, are alike
        values = sorted({max(each, high - most) for each in sums if each + least <= high})
    else:
        values = sorted(each for each in sums if low - most <= each <= high - least)
    values = values or [min(sums)]  # the sum cannot hold, which the last step will say
    total = Term(values, [TRUE, *(literals.fresh() for _ in values[1:])])
    terms.append(total)
    yield from ([lower, -higher] for lower, higher in pairwise(total.at_least[1:]))
    yield from _at_most([first, second, -total], 0)
    if low is not None:
        yield from _at_most([-first, -second, total], 0)


def _at_most(terms: Sequence[Term], bound: int) -> Iterator[Clause]:
    """For each way in which all but the last term can be high, a clause keeps the last one low."""
    if not terms:
        yield from [[]] * (bound < 0)
        return
    partial: list[tuple[Clause, int]] = [((), bound)]  # the start of a clause, and what is left
    for index, (values, at_least) in enumerate(terms[:-1], 1):
        least, most = _ends(terms[index:])
        starts, partial = partial, []
        for start, left in starts:
            for i in range(bisect_right(values, left - most), len(values)):
                clause = (*start, -at_least[i]) if i else start
                if values[i] + least > left:
                    yield clause
                    break
                partial.append((clause, left - values[i]))
    values, at_least = terms[-1]
    for start, left in partial:
        if (i := bisect_right(values, left)) < len(values):
            yield (*start, -at_least[i])


def _ends(terms: Iterable[Term]) -> tuple[int, int]:
    least = most = 0
    for values, _ in terms:
        least += values[0]
        most += values[-1]
    return least, most


def _combinations(terms: Iterable[Term]) -> int:
    """Of the values of all terms but the one with most."""
    return prod(sorted(len(each.values) for each in terms)[:-1])
