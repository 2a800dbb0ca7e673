"""Our own solver, which backtracks and turns to the variables that have failed most.

It restarts, ever more rarely, until it has a solution. The one in C, csp_solver.h, records nogoods,
and so can restart after that too.
"""

from collections.abc import Sequence
from itertools import chain, islice
from math import inf
from typing import Any

from lazytree._core.cursors import NativeCursor
from lazytree._core.meter import Meter
from lazytree._core.walk import PAUSE, PAUSED, SOLUTION, Event, Walk
from lazytree._support.functions import identity
from lazytree.csp._pausing import Pacer
from lazytree.csp._propagators._base import Masks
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
        propagation, state, pacer = network.derived(_strong_propagation), list(masks), Pacer()
        failures = self._failures = self._failures or [0.25] * len(masks)
        matcher = Matcher(network, propagation)
        is_large = len(masks) * network.words > _LARGE
        trail: Trail = []
        stack: list[tuple[int, int, int]] = []  # a variable, its other values, and a trail length
        changed = window = None
        patience = run_length = _FIRST_RUN  # failures until the next restart, and from the last
        while True:
            if pacer.due() or not meter.fuel:
                yield PAUSED
            culprits = yield from propagation.run(state, changed, trail)
            if culprits is None:
                culprits = yield from matcher.run(state, trail)
            meter.spend(1)
            meter.reach(len(stack))
            if culprits is not None:
                matcher.note_failure()
                patience -= 1
                for variable in culprits:
                    failures[variable] += 2 / len(culprits)
                if changed is not None:
                    failures[changed] += 1
            elif (chosen := _most_urgent(state, failures, window)) is not None:
                changed, window = chosen, chosen if is_large else None
                choices = state[chosen] & prefer[chosen] or state[chosen]
                value = choices & -choices
                stack.append((chosen, state[chosen] ^ value, len(trail)))
                trail.append((chosen, state[chosen]))
                state[chosen] = value
                continue
            else:
                patience = inf  # after a restart, this solution would be found again
                yield Event(SOLUTION, assignment(network, state))
            if not stack:
                return
            changed, others, length = stack.pop()
            if patience < 0 and stack:
                patience = run_length = run_length * _GROWTH
                changed, _, length = stack[0]
                others = trail[length][1]  # all the values that it had
                stack.clear()
            while len(trail) > length:
                variable, state[variable] = trail.pop()
            trail.append((changed, state[changed]))
            state[changed], window = others, None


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
