"""Solutions in whatever order is quickest: the search turns to the variables that have failed."""

from lazytree._meter import Meter
from lazytree._walk import PAUSED, Walk
from lazytree.csp._assignment import Assignment, assignment
from lazytree.csp._filters import Masks
from lazytree.csp._network import Network


def solve(
    network: Network, masks: Masks, meter: Meter, limit: int, found: list[Assignment] | None = None
) -> Walk:
    """Add the solutions within these masks to `meter.solutions`, until that is `limit`, and to
    `found`. This only pauses. Which solutions come first depends on the engine."""
    if meter.solutions >= limit:
        return
    yield from network.compile()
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
            state[variable] &= -state[variable]
            other[variable] ^= state[variable]
            stack += (other, variable), (state, variable)
        else:
            meter.solutions += 1
            if found is not None:
                found.append(assignment(network, state))
