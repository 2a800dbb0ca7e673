"""Running the propagators to their fixpoint, at which none has anything left to exclude."""

from collections import deque
from collections.abc import Sequence
from typing import TypeAlias

from lazytree._core.walk import PAUSED
from lazytree.csp._pausing import Pacer, Pausing
from lazytree.csp._propagators._base import Arc, Propagator, Scope, SlowFilter

Trail: TypeAlias = list[tuple[int, int]]  # each variable that changed, and its mask before


class Propagation:
    """The propagators, indexed by the variables that wake them, and a queue as in AC-3.

    A binary table is kept as two arcs, which are followed at once. Any other propagator watches
    its variables, and waits in the queue until no arc is left to follow.
    """

    def __init__(self, variables: int, propagators: Sequence[Propagator]) -> None:
        self._propagators = propagators
        self._arcs: list[list[tuple[int, Arc]]] = [[] for _ in range(variables)]
        self._watchers: list[list[int]] = [[] for _ in range(variables)]
        self._watching = []
        self._not_idempotent = set()  # Their own changes must wake these again.
        for number, (scope, each) in enumerate(propagators):
            if arcs := each.arcs():
                self._arcs[scope[0]].append((scope[1], arcs[0]))
                self._arcs[scope[1]].append((scope[0], arcs[1]))
                continue
            self._watching.append(number)
            for variable in scope:
                self._watchers[variable].append(number)
            if not each.idempotent or len(set(scope)) < len(scope):
                self._not_idempotent.add(number)

    def run(self, masks: list[int], changed: int | None, trail: Trail) -> Pausing[Scope | None]:
        """Narrow the masks in place to their fixpoint, and return None.

        On failure, return the scope of the propagator that failed, or () if a mask began empty.

        The masks were at a fixpoint until the variable `changed` lost values. If that is None,
        every propagator runs. Every change is added to the trail, so that it can be undone.
        """
        propagators, arcs, watchers = self._propagators, self._arcs, self._watchers
        if changed is not None:
            variables, waiting = {changed}, deque[int]()
        elif all(masks):
            variables, waiting = set(range(len(masks))), deque(self._watching)
        else:
            return ()
        # `asleep` is an idempotent propagator that made all the pending changes, or else -1.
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
            number = waiting.popleft()
            queued.remove(number)
            asleep = -1 if number in self._not_idempotent else number
            scope, each = propagators[number]
            before = [masks[variable] for variable in scope]
            if isinstance(each, SlowFilter):
                after = yield from each.narrowing(before)
            else:
                after = each.narrow(before)
            if after is None:
                return scope
            if after == before:
                continue
            for variable, mask in zip(scope, after, strict=True):
                if (left := masks[variable] & mask) != masks[variable]:
                    if not left:
                        return scope
                    trail.append((variable, masks[variable]))
                    masks[variable] = left
                    variables.add(variable)
        return None
