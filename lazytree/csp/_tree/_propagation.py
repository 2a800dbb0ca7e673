"""Running the propagators until none has anything left to exclude."""

from collections import deque
from collections.abc import Sequence

from lazytree._core.walk import PAUSED
from lazytree.csp._propagators._base import Pausing, Propagator, Scope
from lazytree.csp._propagators._binary import Supports, Table
from lazytree.csp._propagators._call import Call
from lazytree.csp._propagators._diagram import Diagram

_BETWEEN_PAUSES = 4000  # masks that are looked at: a millisecond or two


class Propagation:
    def __init__(self, variables: int, propagators: Sequence[Propagator]) -> None:
        self._propagators = propagators
        self._arcs: list[list[tuple[int, Supports]]] = [[] for _ in range(variables)]
        self._watchers: list[list[int]] = [[] for _ in range(variables)]
        self._others = []
        for number, (scope, propagator) in enumerate(propagators):
            if isinstance(propagator, Table):
                self._arcs[scope[0]].append((scope[1], propagator.forward))
                self._arcs[scope[1]].append((scope[0], propagator.backward))
            else:
                self._others.append(number)
                for variable in scope:
                    self._watchers[variable].append(number)

    def run(self, masks: list[int], changed: int | None) -> Pausing[Scope | None]:
        """Narrow the masks in place, until they rest; or return the scope of what failed.

        They were at rest before the variable `changed` did; with None, nothing is assumed.
        """
        propagators, arcs, watchers = self._propagators, self._arcs, self._watchers
        if changed is not None:
            variables, waiting = {changed}, deque[int]()
        elif all(masks):
            variables, waiting = set(range(len(masks))), deque(self._others)
        else:
            return ()
        queued, running, work = set(waiting), -1, 0
        while variables or waiting:
            if work > _BETWEEN_PAUSES:
                yield PAUSED
                work = 0
            if variables:
                variable = variables.pop()
                mask = masks[variable]
                work += len(arcs[variable])
                # Tables are followed here, without the cost of a call.
                for other, supports in arcs[variable]:
                    if (left := masks[other] & supports[mask]) != masks[other]:
                        if not left:
                            return variable, other
                        masks[other], running = left, -1
                        variables.add(other)
                for watcher in watchers[variable]:
                    if watcher not in queued and watcher != running:
                        queued.add(watcher)
                        waiting.append(watcher)
                continue
            queued.remove(running := waiting.popleft())
            scope, propagator = propagators[running]
            before = [masks[variable] for variable in scope]
            if (after := propagator.narrow(before)) is None:
                return scope
            work += len(scope) if after is before or type(propagator) is not Call else 1000
            if after != before:
                for variable, old, new in zip(scope, before, after, strict=True):
                    if new != old:
                        masks[variable] &= new
                        if not masks[variable]:
                            return scope
                        variables.add(variable)
                if type(propagator) is Diagram and len(set(scope)) < len(scope):
                    running = -1  # it reads a variable twice, and so has not come to rest
        return None
