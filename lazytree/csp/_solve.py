"""Solutions in whatever order is quickest: the search turns to the variables that have failed."""

from lazytree._meter import Meter
from lazytree._support.functions import identity
from lazytree._walk import PAUSE, PAUSED, Walk
from lazytree.csp._assignment import Assignment, assignment
from lazytree.csp._engine import open_engine
from lazytree.csp._filters import Masks
from lazytree.csp._network import Network
from lazytree.strategies._engines import NativeCursor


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
            if event[0] is PAUSE:
                yield event
                continue
            found.append(event[1])
            meter.solutions += 1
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
    failures = [1.0] * len(masks)
    stack: list[tuple[list[int], int | None]] = [(list(masks), None)]
    while stack and meter.solutions < limit:
        if not meter.fuel:
            yield PAUSED
        meter.fuel -= 1
        state, changed = stack.pop()
        if (culprits := network.propagate(state, changed)) is not None:
            for variable in culprits if changed is None else (*culprits, changed):
                failures[variable] += 1
        elif urgency := {i: failures[i] / m.bit_count() for i, m in enumerate(state) if m & m - 1}:
            variable, other = max(urgency, key=urgency.__getitem__), state.copy()
            choices = state[variable] & prefer[variable] or state[variable]
            state[variable] = choices & -choices
            other[variable] ^= state[variable]
            stack += (other, variable), (state, variable)
        else:
            meter.solutions += 1
            if found is not None:
                found.append(assignment(network, state))
