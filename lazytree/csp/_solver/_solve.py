"""Solutions in whatever order is quickest: the search turns to the variables that have failed."""

from collections.abc import Sequence
from itertools import chain, islice

from lazytree._core.cursors import NativeCursor
from lazytree._core.meter import Meter
from lazytree._core.walk import PAUSE, PAUSED, SOLUTION, Event, Walk
from lazytree._support.functions import identity
from lazytree.csp._propagators._base import Masks
from lazytree.csp._solver._engine import open_engine
from lazytree.csp._solver._groups import strong_propagation
from lazytree.csp._tree._assignment import Assignment, assignment
from lazytree.csp._tree._network import Network
from lazytree.csp._tree._nodes import Present
from lazytree.csp._tree._propagation import Trail

_LARGE = 2048  # variables, past which a decision may not look at them all
_WINDOW = 64  # open variables that it then looks at


def solve(
    network: Network,
    masks: Masks,
    meter: Meter,
    limit: int,
    found: list[Assignment] | None = None,
    prefer: Masks | None = None,
) -> Walk:
    """Add the solutions within these masks to `meter.solutions`, until that is `limit`, and to
    `found`. This only pauses. Which come first depends on the engine, which leans to `prefer`."""
    if meter.solutions >= limit:
        return
    yield from network.compile()
    engine = open_engine(network, masks, prefer=prefer)
    if engine and found is None:
        yield from NativeCursor(engine, identity, meter, None).count(limit)
        return
    if engine:
        walk = NativeCursor(engine, identity, meter, None).run()
    else:
        walk = _in_python(network, masks, identity, meter, prefer or masks)
    for event in walk:
        if event.kind is PAUSE:
            yield event
            continue
        if found is not None:
            found.append(event.node)
        meter.add_solutions()
        if meter.solutions >= limit:
            return


def in_any_order(network: Network, masks: Masks, present: Present, meter: Meter) -> Walk:
    yield from network.compile()
    if engine := open_engine(network, masks):
        yield from NativeCursor(engine, present, meter, None).run()
    else:
        yield from _in_python(network, masks, present, meter, masks)


def _in_python(
    network: Network, masks: Masks, present: Present, meter: Meter, prefer: Masks
) -> Walk:
    propagation = network.derived(strong_propagation)
    failures, state = [0.25] * len(masks), list(masks)
    trail: Trail = []
    stack: list[tuple[int, int, int]] = []  # a variable, its other values, and the trail's length
    changed = window = None
    while True:
        if not meter.fuel:
            yield PAUSED
        culprits = yield from propagation.run(state, changed, trail)
        meter.spend(1)
        if culprits is not None:
            for variable in culprits:
                failures[variable] += 2 / len(culprits)
            if changed is not None:
                failures[changed] += 1
        elif (chosen := _most_urgent(state, failures, window)) is not None:
            changed = window = chosen
            choices = state[chosen] & prefer[chosen] or state[chosen]
            value = choices & -choices
            stack.append((chosen, state[chosen] ^ value, len(trail)))
            trail.append((chosen, state[chosen]))
            state[chosen] = value
            continue
        else:
            yield Event(SOLUTION, present(assignment(network, state)))
        if not stack:
            return
        changed, others, length = stack.pop()
        while len(trail) > length:
            variable, state[variable] = trail.pop()
        trail.append((changed, state[changed]))
        state[changed], window = others, None


def _most_urgent(state: Masks, failures: Sequence[float], window: int | None) -> int | None:
    """The open variable with most failures for the square of its size, as in dom/wdeg.

    While a large problem meets no failure, the choice is among the next few from `window` on, so
    that it takes linear time.
    """
    start, wanted = (window, _WINDOW) if window is not None and len(state) > _LARGE else (0, None)
    variables = chain(range(start, len(state)), range(start))
    undecided = islice((i for i in variables if state[i] & state[i] - 1), wanted)
    return max(undecided, key=lambda i: failures[i] / state[i].bit_count() ** 2, default=None)
