"""A problem as clauses in the SAT solver, which keeps what it learns from question to question.

Each propagator gives its own clauses. One that cannot give them all checks each answer instead,
and adds cuts against one that is wrong.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from lazytree._core.walk import PAUSED, SOLUTION, Event, Walk
from lazytree.csp._cnf._literals import TRUE, Clause, Incomplete, Literal, Literals
from lazytree.csp._pausing import Pacer, Pausing
from lazytree.csp._propagators._base import Masks, Propagator
from lazytree.csp._solver._cadical import Cadical
from lazytree.csp._solver._engine import fixpoint
from lazytree.csp._tree._network import Network

_BATCH = 32  # clauses between looks at the clock. One on a wide domain may take milliseconds
_LITERALS_PER_CLAUSE = 32  # that take as much memory as a clause itself does


class Size(NamedTuple):
    clauses: int  # roughly
    occurrences: int  # of a variable in a constraint: the sum of the arities


class Formula:
    """Nothing is encoded until the first question, which may be dropped at any of its pauses."""

    def __init__(self, network: Network, masks: Masks) -> None:
        self._network, self._masks = network, masks
        self._selectors: dict[Propagator, Literal] = {}  # which switch on the extra propagators
        self._unsent: dict[Literal, Iterator[Clause]] = {}  # by selector; the network's is TRUE
        self._checked: list[tuple[Literal, Propagator]] = []  # those whose clauses are incomplete
        self.clauses = 0  # that have been added, as a measure of the memory that it takes

    def size(self, extra: Sequence[Propagator] = ()) -> Size:
        """An estimate, which takes far less time than encoding does."""
        values = [*map(int.bit_count, self._masks)]
        clauses, occurrences = sum(values) - len(values), 0
        for scope, each in chain(zip(*self._network.compiled, strict=True), extra):
            clauses += each.clause_estimate([values[variable] for variable in scope])
            occurrences += len(scope)
        return Size(clauses, occurrences)

    def solutions(self, within: Masks, extra: Sequence[Propagator] = ()) -> Walk:
        """Every solution within these masks that meets the extra propagators too, as masks."""
        for pause in self._opening:  # noqa: UP028 - `yield from` would close it with this walk
            yield pause
        literals, selectors = self._literals, [TRUE, *map(self._selector, extra)]
        for selector in selectors:
            yield from self._send(selector)
        is_new = literals.fresh()  # switches on the clauses against the solutions found here
        assumed = {*selectors, is_new, *map(literals.within, range(len(within)), within)}
        while solution := (yield from self._solve(assumed)):
            yield solution
            self._add([[-literals.within(*each) for each in enumerate(solution.node)]], is_new)
            self.clauses += len(within) // _LITERALS_PER_CLAUSE
            yield PAUSED  # a count passes on only pauses, and an easy formula would make none

    @cached_property
    def _opening(self) -> Walk:
        """The work before the first question. Propagation often leaves far less to encode."""
        masks = yield from fixpoint(self._network, self._masks)
        self._sat, self._literals = Cadical(), Literals(masks or self._masks)
        stated = (self._stated(each, TRUE) for each in self._network.propagators)
        self._unsent[TRUE] = iter([[]]) if masks is None else chain.from_iterable(stated)

    def _selector(self, propagator: Propagator) -> Literal:
        if propagator not in self._selectors:
            selector = self._selectors[propagator] = self._literals.fresh()
            self._unsent[selector] = self._stated(propagator, selector)
        return self._selectors[propagator]

    def _stated(self, propagator: Propagator, selector: Literal) -> Iterator[Clause]:
        try:
            yield from propagator.filter.clauses(self._literals, propagator.scope)
        except Incomplete:
            self._checked.append((selector, propagator))

    def _send(self, selector: Literal) -> Walk:
        pacer = Pacer()
        while batch := [*islice(self._unsent[selector], _BATCH)]:
            self._add(batch, selector)
            if pacer.due():
                yield PAUSED

    def _add(self, clauses: Sequence[Clause], selector: Literal = TRUE) -> None:
        """Add clauses that hold if the selector does, and the definitions of any new literals."""
        self.clauses += len(clauses) + len(self._literals.definitions)
        self._sat.add(clauses if selector == TRUE else ([-selector, *each] for each in clauses))
        self._sat.add(self._literals.definitions)
        self._literals.definitions.clear()

    def _solve(self, assumed: set[Literal]) -> Pausing[Event | None]:
        self._add([])
        assumptions = sorted(assumed, key=abs)
        while (satisfiable := self._sat.solve(assumptions)) is not False:
            if satisfiable:
                masks = self._literals.decode(self._sat.model())
                if not (yield from self._cut(masks, assumed)):
                    return Event(SOLUTION, masks)
            yield PAUSED
        return None

    def _cut(self, masks: Masks, assumed: set[Literal]) -> Pausing[bool]:
        """Add the cuts against a full assignment, and say whether there were any."""
        is_wrong, pacer = False, Pacer()
        for selector, (scope, each) in self._checked:
            if selector in assumed:
                for cut in each.cuts(self._literals, scope, [masks[v] for v in scope]):
                    is_wrong = True
                    self._add([cut], selector)
                    if pacer.due():
                        yield PAUSED
            if pacer.due():
                yield PAUSED
        return is_wrong
