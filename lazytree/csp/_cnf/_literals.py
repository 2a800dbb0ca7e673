"""Literals that say which values a variable has.

A literal is a non-zero integer, and its negation is the opposite, as in the DIMACS format.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Final, TypeAlias

from lazytree._support.masks import bits

Literal: TypeAlias = int
Clause: TypeAlias = Sequence[Literal]
Clauses: TypeAlias = Iterable[Clause]

TRUE: Final = 1
FALSE: Final = -1
BREAK: Final = (TRUE,)  # a clause that says nothing, and only lets its reader pause

_MAX_PAIRWISE = 16  # literals among which "at most one" is said of every pair


class Incomplete(Exception):
    """A propagator's clauses so far do not say all of it, so its `cuts` must check each answer."""


class Literals:
    """Makes literals when they are first asked for, and keeps the clauses that define them.

    A variable with few values has a literal for each (the direct encoding). One with many has a
    literal for "at least this value" (the order encoding). Any other set is defined from those.
    """

    def __init__(self, masks: Sequence[int]) -> None:
        self.masks = masks  # the values that each variable can have at all
        self.definitions: list[Clause] = [[TRUE]]  # which the solver takes from here
        self.count = 1
        self._known: dict[tuple[int, int], Literal] = {}
        self._lists: dict[tuple[tuple[int, ...], tuple[int, ...]], list[Literal]] = {}
        self._direct: dict[int, list[tuple[Literal, int]]] = {}  # each value's literal and mask
        self._ordered: dict[int, tuple[list[int], list[Literal]]] = {}  # bits, and "at least" each

    def fresh(self) -> Literal:
        self.count += 1
        return self.count

    def within(self, variable: int, mask: int) -> Literal:
        """The literal which says that the variable has one of these values."""
        if literal := self._known.get((variable, mask)):
            return literal
        possible = self.masks[variable]
        mask &= possible
        if mask == possible or not mask:
            return TRUE if mask else FALSE
        if variable not in self._direct and variable not in self._ordered:
            self._introduce(variable)
        if (variable, mask) not in self._known:
            define = self._from_direct if variable in self._direct else self._from_order
            self._name(variable, mask, define(variable, mask))
        return self._known[variable, mask]

    def each_within(self, variables: tuple[int, ...], masks: tuple[int, ...]) -> list[Literal]:
        """The same for several variables. Cuts ask for one long list again and again."""
        if (variables, masks) not in self._lists:
            self._lists[variables, masks] = [*map(self.within, variables, masks)]
        return self._lists[variables, masks]

    def any_of(self, variable: int, mask: int) -> list[Literal]:
        """The same as part of a clause, which seldom needs a new literal."""
        mask &= self.masks[variable]
        others = self.masks[variable] ^ mask
        if others.bit_count() <= 1 or mask.bit_count() > _MAX_PAIRWISE:
            return [self.within(variable, mask)]
        return [self.within(variable, 1 << bit) for bit in bits(mask)]

    def at_least(self, variable: int) -> tuple[list[int], list[Literal]]:
        """The bits of a variable's values, and for each a literal: it has this one or a later."""
        if variable not in self._direct and variable not in self._ordered:
            self._introduce(variable)
        if variable not in self._ordered:
            own = [*bits(self.masks[variable])]
            return own, [self.within(variable, -1 << bit) for bit in own]
        return self._ordered[variable]

    def at_most_one(self, literals: Sequence[Literal]) -> Iterator[Clause]:
        """Clauses for pairs or, among many literals, a sequential counter."""
        if len(literals) <= _MAX_PAIRWISE:
            yield from combinations([-each for each in literals], 2)
            return
        earlier = literals[0]
        for literal in literals[1:]:
            so_far = self.fresh()
            yield from ([-earlier, -literal], [-earlier, so_far], [-literal, so_far])
            earlier = so_far

    def decode(self, model: list[Literal]) -> list[int]:
        """Each variable's value, as a mask. Literal n is true if `model[n - 1]` is positive."""
        model = [0, *model, *[FALSE] * (self.count - len(model))]
        is_false = [literal < 0 for literal in model].__getitem__
        masks = [mask & -mask for mask in self.masks]
        for variable, choices in self._direct.items():
            for literal, mask in choices:
                if model[literal] > 0:
                    masks[variable] = mask
        for variable, (own, at_least) in self._ordered.items():
            masks[variable] = 1 << own[bisect_left(at_least, True, 1, key=is_false) - 1]
        return masks

    def _introduce(self, variable: int) -> None:
        own = [*bits(self.masks[variable])]
        if len(own) == 2:  # here the two encodings are the same
            literal = self.fresh()
            self._ordered[variable] = own, [TRUE, literal]
            self._name(variable, 1 << own[1], literal)
        elif len(own) > _MAX_PAIRWISE:
            at_least = [TRUE, *(self.fresh() for _ in own[1:])]
            self.definitions += ([lower, -higher] for lower, higher in pairwise(at_least))
            self._ordered[variable] = own, at_least
        else:
            literals = [self.fresh() for _ in own]
            self.definitions += [literals, *self.at_most_one(literals)]
            self._direct[variable] = [*zip(literals, (1 << bit for bit in own), strict=True)]
            for literal, mask in self._direct[variable]:
                self._name(variable, mask, literal)

    def _name(self, variable: int, mask: int, literal: Literal) -> None:
        self._known[variable, mask] = literal
        self._known[variable, self.masks[variable] ^ mask] = -literal

    def _from_direct(self, variable: int, mask: int) -> Literal:
        literal, choices = self.fresh(), self._direct[variable]
        inside = [each for each, value in choices if value & mask]
        outside = [each for each, value in choices if not value & mask]
        self.definitions += [[-literal, *inside], [literal, *outside]]
        self.definitions += ([-each, literal] for each in inside)
        self.definitions += ([-each, -literal] for each in outside)
        return literal

    def _from_order(self, variable: int, mask: int) -> Literal:
        """The values fall into runs that are in turn inside the mask and outside it."""
        own, at_least = self._ordered[variable]
        runs, rest = [], self.masks[variable]
        while rest:
            first = rest & -rest
            inside = bool(first & mask)
            runs.append((at_least[bisect_left(own, first.bit_length() - 1)], inside))
            others = rest & (~mask if inside else mask)
            rest &= -(others & -others)
        if len(runs) == 2:
            return runs[1][0] if runs[1][1] else -runs[1][0]
        literal = self.fresh()
        for (start, inside), (end, _) in pairwise([*runs, (FALSE, False)]):
            self.definitions.append([-start, end, literal if inside else -literal])
        return literal
