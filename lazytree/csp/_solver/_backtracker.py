"""Our own solver, which backtracks and turns to the variables that have failed most.

It restarts, ever more rarely, until it has a solution. The one in C, csp_solver.h, records nogoods,
and so can restart after that too.
"""

from collections.abc import Sequence
from itertools import chain, islice
from math import inf
from typing import Any, NamedTuple

from lazytree._core.cursors import NativeCursor
from lazytree._core.meter import Meter
from lazytree._core.walk import PAUSE, PAUSED, SOLUTION, Event, Walk
from lazytree._support.functions import identity
from lazytree.csp._pausing import Pacer
from lazytree.csp._propagators._base import Masks, Scope
from lazytree.csp._solver._engine import open_engine
from lazytree.csp._solver._groups import grouped
from lazytree.csp._solver._matching import Matcher
from lazytree.csp._solver._tuples import with_early_calls
from lazytree.csp._tree._assignment import assignment
from lazytree.csp._tree._network import Network
from lazytree.csp._tree._propagation import Propagation, Trail

_FIRST_RUN, _GROWTH = 32.0, 1.5  # failures before the first restart, and of each run over the last
_LARGE = 2048  # words in all the masks, past which a decision may not look at every variable
_WINDOW = 64  # open variables that it then looks at


class Backtracker:
    """Searches compiled networks over the same variables, and remembers which of those failed."""

    _engine: Any = None  # of the latest search in C
    _failures: list[float] | None = None  # of the searches in Python

    def solutions(
        self, network: Network, masks: Masks, meter: Meter, prefer: Masks | None = None
    ) -> Walk:
        """Every solution within the masks. The values in `prefer` are tried first."""
        if cursor := self._cursor(network, masks, meter, prefer):
            return cursor.run()
        return self._in_python(network, masks, meter, prefer or masks)

    def count(self, network: Network, masks: Masks, meter: Meter, limit: int) -> Walk:
        """Instead, add them to `meter.solutions`, until that is `limit`. This only pauses."""
        if cursor := self._cursor(network, masks, meter, None):
            return cursor.count(limit)
        return counted(self._in_python(network, masks, meter, masks), meter, limit)

    def _cursor(
        self, network: Network, masks: Masks, meter: Meter, prefer: Masks | None
    ) -> NativeCursor | None:
        failures = self._engine.failures() if self._engine else b""
        self._engine = open_engine(network, masks, prefer=prefer, failures=failures)
        return NativeCursor(self._engine, identity, meter, None) if self._engine else None

    def _in_python(self, network: Network, masks: Masks, meter: Meter, prefer: Masks) -> Walk:
        self._failures = self._failures or [0.25] * len(masks)
        return _PythonSearch(network, masks, self._failures).run(meter, prefer)


class _Decision(NamedTuple):
    variable: int
    before: int  # the values that it had
    value: int
    mark: int  # the length of the trail before it


class _PythonSearch:
    """It gives a variable a value and, when that has been searched, takes the value away."""

    def __init__(self, network: Network, masks: Masks, failures: list[float]) -> None:
        self._network, self._masks, self._failures = network, list(masks), failures
        self._propagation = network.derived(_strong_propagation)
        self._matcher = Matcher(network, self._propagation)
        self._trail: Trail = []
        self._path: list[_Decision] = []
        self._changed: int | None = None  # the variable whose change is still to be propagated
        self._window: int | None = None  # where a large problem's next choice begins
        self._patience = self._run_length = _FIRST_RUN  # in failures

    def run(self, meter: Meter, prefer: Masks) -> Walk:
        masks, pacer = self._masks, Pacer()
        while True:
            if pacer.due() or not meter.fuel:
                yield PAUSED
            culprits = yield from self._propagation.run(masks, self._changed, self._trail)
            if culprits is None:
                culprits = yield from self._matcher.run(masks, self._trail)
            meter.spend(1)
            meter.reach(len(self._path))
            if culprits is not None:
                self._blame(culprits)
            elif (variable := _most_urgent(masks, self._failures, self._window)) is not None:
                self._decide(variable, masks[variable] & prefer[variable] or masks[variable])
                continue
            else:
                self._patience = inf  # After a restart, this solution would be found again.
                yield Event(SOLUTION, assignment(self._network, masks))
            if not self._path:
                return
            self._backtrack()

    def _blame(self, culprits: Scope) -> None:
        for variable in culprits:
            self._failures[variable] += 2 / len(culprits)
        if self._changed is not None:
            self._failures[self._changed] += 1
        self._patience -= 1
        self._matcher.note_failure()

    def _decide(self, variable: int, choices: int) -> None:
        value = choices & -choices
        self._path.append(_Decision(variable, self._masks[variable], value, len(self._trail)))
        self._change(variable, value)
        if len(self._masks) * self._network.words > _LARGE:
            self._window = variable

    def _backtrack(self) -> None:
        """Take the latest decision's value away or, if it is time to restart, undo them all."""
        if self._patience < 0 and len(self._path) > 1:
            self._patience = self._run_length = self._run_length * _GROWTH
            decision, refuted = self._path[0], 0
            self._path.clear()
        else:
            decision = self._path.pop()
            refuted = decision.value
        while len(self._trail) > decision.mark:
            variable, self._masks[variable] = self._trail.pop()
        self._change(decision.variable, decision.before & ~refuted)
        self._window = None

    def _change(self, variable: int, mask: int) -> None:
        self._trail.append((variable, self._masks[variable]))
        self._masks[variable], self._changed = mask, variable


def counted(walk: Walk, meter: Meter, limit: int, found: list[Any] | None = None) -> Walk:
    """Add a walk's solutions to `meter.solutions`, until that is `limit`, and to `found`."""
    while meter.solutions < limit and (event := next(walk, None)):
        if event.kind is PAUSE:
            yield event
            continue
        meter.add_solutions()
        if found is not None:
            found.append(event.node)


def _strong_propagation(network: Network) -> Propagation:
    """The tree's propagators, and those of the solver alone."""
    plain = network.propagators
    return Propagation(len(network.variables), [*with_early_calls(plain), *grouped(plain)])


def _most_urgent(state: Masks, failures: Sequence[float], window: int | None) -> int | None:
    """The open variable with most failures for the square of its size, as in dom/wdeg.

    While a large problem meets no failure, the choice is among the next few from `window` on, so
    that it takes linear time.
    """
    start, wanted = (0, None) if window is None else (window, _WINDOW)
    variables = chain(range(start, len(state)), range(start))
    undecided = islice((i for i in variables if state[i] & state[i] - 1), wanted)
    return max(undecided, key=lambda i: failures[i] / state[i].bit_count() ** 2, default=None)
