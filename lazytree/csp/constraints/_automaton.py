"""`Automaton`, which is unrolled into a decision diagram with a layer for each variable."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from lazytree._core.walk import PAUSED
from lazytree._support.functions import require_function
from lazytree.csp._domains import Domain
from lazytree.csp._functions import Pure, function_key, value_key
from lazytree.csp._pausing import Pacer, Pausing
from lazytree.csp._propagators._base import Filter, Scope
from lazytree.csp._propagators._bounds import ALWAYS, NEVER
from lazytree.csp._propagators._diagram import Diagram, Moves, merged_layer
from lazytree.csp.constraints._base import Compiling, Constraint, name_of, ordered_variables
from lazytree.csp.constraints._compiler import Compiler

MAX_STEPS = 1_000_000  # states times values, over all the variables


class Automaton(Constraint):
    """From `start`, `step(state, value)` reads the variables in order and never gives None.

    >>> from lazytree import count_solutions
    >>> from lazytree.csp import CSP
    >>> no_two_ones = Automaton(range(10), 0, lambda last, bit: None if last and bit else bit)
    >>> count_solutions(CSP(dict.fromkeys(range(10), [0, 1]), [no_two_ones]))
    144

    `accept(state)`, if given, must be true of the last state. States are hashable, and the
    fewer there are, the quicker the constraint is. Only None refuses: False and 0 are states.
    """

    def __init__(
        self,
        variables: Iterable[Hashable],
        start: Hashable,
        step: Callable[[Any, Any], Hashable | None],
        accept: Callable[[Any], object] | None = None,
    ) -> None:
        require_function("step", step)
        if accept is not None:
            require_function("accept", accept)
        self.variables = ordered_variables(variables)
        self.start, self.step, self.accept = start, step, accept
        try:
            hash(start)
        except TypeError:
            raise TypeError(
                f"{self._title_} needs hashable states, such as tuples, got {start!r}"
            ) from None

    def _arguments_(self) -> list[str]:
        functions = [self.step] if self.accept is None else [self.step, self.accept]
        return [*super()._arguments_(), repr(self.start), *map(name_of, functions)]

    def _functions_(self) -> tuple[object, ...]:
        return self.start, self.step, self.accept

    def _compile_(self, scope: Scope, compiler: Compiler) -> Compiling:
        pure = type(self.step) is Pure and (self.accept is None or type(self.accept) is Pure)
        start, domains = self.start if pure else value_key(self.start), compiler.domains_of(scope)
        key = start, function_key(self.step), function_key(self.accept), domains
        return scope, (
            yield from compiler.once(key, self.__unrolled(domains, compiler.pacer), pure)
        )

    def __unrolled(self, domains: Sequence[Domain], pacer: Pacer) -> Pausing[Filter]:
        """Forwards, find the states that can be reached. Backwards, merge them into nodes."""
        known: dict[Domain, dict[Hashable, Moves]] = {domain: {} for domain in domains}
        layers: list[dict[Hashable, Moves]] = []
        states, steps = [self.start], 0
        for domain in domains:
            steps += len(states) * len(domain.own)
            if steps > MAX_STEPS:
                raise ValueError(
                    f"{self._title_} takes more than the limit of {MAX_STEPS:,} steps to unroll: "
                    f"it has {len(states):,} states after {len(layers)} variables"
                )
            moves_of = known[domain]
            for state in states:
                if state not in moves_of:
                    moves_of[state] = yield from self.__moves(state, domain, pacer)
            layers.append({state: moves_of[state] for state in states})
            states = [*{after: None for moves in layers[-1].values() for after in moves}]
            yield PAUSED
        nodes = yield from self.__accepted(states, pacer)
        edges = []
        for layer in reversed(layers):
            nodes, merged = merged_layer(layer, nodes)
            edges.append(merged)
            yield PAUSED
        if not nodes:
            return NEVER
        return Diagram(edges[::-1]) if edges else ALWAYS

    def __moves(self, state: Hashable, domain: Domain, pacer: Pacer) -> Pausing[Moves]:
        moves: Moves = {}
        for value, bit in zip(domain.own, domain.bits, strict=True):
            if (after := self.step(state, value)) is not None:
                moves[after] = moves.get(after, 0) | 1 << bit
            if pacer.due():
                yield PAUSED
        return moves

    def __accepted(self, states: Iterable[Hashable], pacer: Pacer) -> Pausing[dict[Hashable, int]]:
        """The last layer: every state that is accepted becomes its one node."""
        nodes = {}
        for state in states:
            if self.accept is None or self.accept(state):
                nodes[state] = 0
            if pacer.due():
                yield PAUSED
        return nodes
