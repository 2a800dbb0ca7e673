"""Running the propagators to their fixpoint, at which none has anything left to exclude."""

from collections import deque
from collections.abc import Sequence
from typing import TypeAlias

from lazytree._core.walk import PAUSED
from lazytree.csp._pausing import Pacer, Pausing
from lazytree.csp._propagators._base import Arc, Propagator, Scope, SlowFilter

Trail: TypeAlias = list[tuple[int, int]]  # each variable that changed, and its mask before


class Propagation:
    def __init__(self, variables: int, propagators: Sequence[Propagator]) -> None:
        self._propagators = propagators
        self._arcs: list[list[tuple[int, Arc]]] = [[] for _ in range(variables)]
        self._watchers: list[list[int]] = [[] for _ in range(variables)]
        self._others = []
        self._restless = set()  # those that their own changes must wake again
        for number, (scope, each) in enumerate(propagators):
            if arcs := each.arcs():
                self._arcs[scope[0]].append((scope[1], arcs[0]))
                self._arcs[scope[1]].append((scope[0], arcs[1]))
                continue
            self._others.append(number)
            for variable in scope:
                self._watchers[variable].append(number)
            if not each.idempotent or len(set(scope)) < len(scope):
                self._restless.add(number)

    def run(self, masks: list[int], changed: int | None, trail: Trail) -> Pausing[Scope | None]:
        """Narrow the masks in place to their fixpoint, or return the scope of what failed.

        They were at a fixpoint before the variable `changed` did; with None, nothing is assumed.
        Every change is added to the trail, so that it can be undone.
        """
        propagators, arcs, watchers = self._propagators, self._arcs, self._watchers
        if changed is not None:
            variables, waiting = {changed}, deque[int]()
        elif all(masks):
            variables, waiting = set(range(len(masks))), deque(self._others)
        else:
            return ()
        # `asleep` is the propagator that made all the changes which are still to be followed.
        queued, asleep, pacer = set(waiting), -1, Pacer()
        while variables or waiting:
            if pacer.due():
                yield PAUSED
            if variables:
                variable = variables.pop()
                mask = masks[variable]
                # Binary tables are followed here, which saves a call for each.
                for other, supports in arcs[variable]:
                    if (left := masks[other] & supports[mask]) != masks[other]:
                        if not left:
                            return variable, other
                        trail.append((other, masks[other]))
                        masks[other], asleep = left, -1
                        variables.add(other)
                for watcher in watchers[variable]:
                    if watcher not in queued and watcher != asleep:
                        queued.add(watcher)
                        waiting.append(watcher)
                continue
            queued.remove(number := waiting.popleft())
            asleep = -1 if number in self._restless else number
            scope, each = propagators[number]
            before = [masks[variable] for variable in scope]
            if isinstance(each, SlowFilter):
                after = yield from each.narrowing(before)
            else:
                after = each.narrow(before)
            if after is None:
                return scope
            for variable, mask in zip(scope, after, strict=True) if after != before else ():
                if (left := masks[variable] & mask) != masks[variable]:
                    if not left:
                        return scope
                    trail.append((variable, masks[variable]))
                    masks[variable] = left
                    variables.add(variable)
        return None
