"""Solutions in whatever order is quickest: the search turns to the variables that have failed."""

from itertools import compress, count
from operator import ne

from lazytree._core.cursors import NativeCursor
from lazytree._core.meter import Meter
from lazytree._core.walk import PAUSE, PAUSED, Walk
from lazytree._support.functions import identity
from lazytree.csp._propagators._base import Masks
from lazytree.csp._solver._engine import open_engine
from lazytree.csp._tree._assignment import Assignment, assignment
from lazytree.csp._tree._network import Network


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
    if not (engine := open_engine(network, masks, prefer=prefer)):
        yield from _in_python(network, masks, meter, limit, found, prefer or masks)
    elif found is None:
        yield from NativeCursor(engine, identity, meter, None).count(limit)
    else:
        for event in NativeCursor(engine, identity, meter, None).run():
            if event.kind is PAUSE:
                yield event
                continue
            found.append(event.node)
            meter.add_solutions()
            if meter.solutions >= limit:
                return


def _in_python(
    network: Network,
    masks: Masks,
    meter: Meter,
    limit: int,
    found: list[Assignment] | None,
    prefer: Masks,
) -> Walk:
    failures, state = [0.25] * len(masks), list(masks)
    # For each decision, what is left to try: its variable's other values, and the masks that have
    # changed since, as they were.
    stack: list[tuple[int, int, dict[int, int]]] = []
    changed, before = None, state.copy()
    while meter.solutions < limit:
        if not meter.fuel:
            yield PAUSED
        culprits = yield from network.for_solver.run(state, changed)
        meter.spend(1)
        for variable in compress(count(), map(ne, before, state)) if stack else ():
            stack[-1][2].setdefault(variable, before[variable])
        if culprits is not None:
            for variable in culprits:
                failures[variable] += 2 / len(culprits)
            if changed is not None:
                failures[changed] += 1
        elif urgency := {
            i: failures[i] / m.bit_count() ** 2 for i, m in enumerate(state) if m & m - 1
        }:
            changed, before = max(urgency, key=urgency.__getitem__), state.copy()
            choices = state[changed] & prefer[changed] or state[changed]
            state[changed] = choices & -choices
            stack.append((changed, before[changed] ^ state[changed], {}))
            continue
        else:
            meter.add_solutions()
            if found is not None:
                found.append(assignment(network, state))
        if not stack:
            return
        changed, others, trail = stack.pop()
        for variable, mask in trail.items():
            state[variable] = mask
        before = state.copy()
        state[changed] = others
