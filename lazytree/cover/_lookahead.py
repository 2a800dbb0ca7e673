"""Stronger inference and a better choice of branch, for large Sudoku and killers.

Inference runs to a fixpoint, which does not depend on the order of its steps:

- Locked candidates: if all of an item's options share a second item, its other options go.
- Probing (failed literals): each option of a two-option item is tried, and goes if that fails.

The branch is the two-option item whose probes have the largest product of impacts. Its
likelier option, by belief propagation, comes first. C must get the same floats, so
sums are plain loops in a fixed order: `sum` rounds differently from Python 3.12 on.
"""

from itertools import chain
from math import prod, sqrt

from lazytree.cover._counts import CLOSED, Counts, State

LOCKED_MOST = 6  # options of an item that is checked for locking: a box is at most this wide
BELIEF_ROUNDS = 10
_IMPACT = {2: 8, 3: 2}  # of taking an option from an item, by how many it keeps; otherwise 1


class Lookahead(Counts):
    def infer(self) -> tuple[bool, int | None]:
        while self.propagate() and self.lock():
            before = len(self.trail)
            impacts: dict[int, int] = {}
            for item, size in enumerate(self.sizes):
                for option in self.live(item) if size == 2 else ():
                    if self.alive[option] and option not in impacts:
                        impacts[option] = self.probe(option)
                        if not impacts[option]:
                            self.discard([option])
                            if not self.propagate():
                                return False, None
            if len(self.trail) == before:
                return True, self.best_pair(impacts)
        return False, None

    def best_pair(self, impacts: dict[int, int]) -> int | None:
        """The two-option item whose probes had the largest product of impacts, if there is one."""
        pairs = (item for item in range(self.matrix.branchable) if self.sizes[item] == 2)
        return max(pairs, key=lambda item: prod(impacts[o] for o in self.live(item)), default=None)

    def lock(self) -> bool:
        """Apply locked candidates until nothing changes. False if an item has no option left."""
        before = None
        while before != len(self.trail):
            before = len(self.trail)
            for item, size in enumerate(self.sizes):
                if size > LOCKED_MOST:
                    continue
                first, *others = (self.options[option] for option in self.live(item))
                for wider in set(first).intersection(*others):
                    if self.sizes[wider] > size:
                        self.discard([o for o in self.live(wider) if item not in self.options[o]])
                if not self.propagate():
                    return False
        return True

    def probe(self, option: int) -> int:
        """The impact of choosing an option, or 0 if that fails."""
        trail, picked, sizes = len(self.trail), len(self.picked), self.sizes
        self.choose(option)
        impact = 0
        if self.propagate():
            discarded = (change for change in self.trail[trail:] if change >= 0)
            hit = chain.from_iterable(self.options[each] for each in discarded)
            impact = 1 + sum(_IMPACT.get(sizes[i], 1) for i in hit if sizes[i] < CLOSED)
        self.rewind(trail, picked)
        return impact

    def branches(self, state: State) -> list[int]:
        if state.pair is None:
            return super().branches(state)
        self.checkout(state.version)
        first, second = self.live(state.pair)
        chance = self.chances(first, second)
        return [second, first] if chance[1] > chance[0] else [first, second]

    def chances(self, *options: int) -> list[float]:
        """How likely each of these options is to be in a solution."""
        # An option tells each of its items how well it fits its other items.
        messages = {o: [1.0] * len(items) for o, items in enumerate(self.options) if self.alive[o]}
        for _ in range(BELIEF_ROUNDS):
            totals = self.totals(messages)
            for option, told in messages.items():
                pairs = zip(self.options[option], told, strict=True)
                rivals = [totals[item] - message + 1e-12 for item, message in pairs]
                product = prod(rivals) + 1e-200
                told[:] = [sqrt(r / product * m) for r, m in zip(rivals, told, strict=True)]
        totals = self.totals(messages)
        chances = []
        for option in options:
            share = 0.0
            for item, message in zip(self.options[option], messages[option], strict=True):
                share += message / (totals[item] + 1e-200)
            chances.append(share / len(self.options[option]))
        return chances

    def totals(self, messages: dict[int, list[float]]) -> list[float]:
        totals = [0.0] * self.matrix.items
        for option, told in messages.items():
            for item, message in zip(self.options[option], told, strict=True):
                totals[item] += message
        return totals
