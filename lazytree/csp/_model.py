"""`CSP`: the model, and what identifies it in a checkpoint."""

from collections.abc import Iterable, Mapping
from functools import partial
from random import Random
from typing import Any

from lazytree._spec import Model
from lazytree.csp._assignment import Assignment
from lazytree.csp._constraints import Constraint
from lazytree.csp._filters import Call, Filter
from lazytree.csp._functions import described
from lazytree.csp._network import Network
from lazytree.csp._tree import csp_spec
from lazytree.tree import Tree

_SAMPLED = 200  # tuples on which a predicate with no table is tried, to tell it from another


class CSP:
    """Give each variable a value from its domain, so that every constraint holds.

    >>> from lazytree import solutions
    >>> from lazytree.csp import AllDifferent, Sum
    >>> digits = dict.fromkeys("xy", range(1, 10))
    >>> list(solutions(CSP(digits, [AllDifferent("xy"), Sum("xy", 16)])))
    [{'x': 7, 'y': 9}, {'x': 9, 'y': 7}]

    Variables and values are any hashables. Integers are tried in rising order, and other values
    in the order in which they first appear. An empty domain leaves no solution, and with no
    variables `{}` is the one solution.
    """

    def __init__(
        self, domains: Mapping[Any, Iterable[Any]], constraints: Iterable[Constraint] = ()
    ) -> None:
        if not isinstance(domains, Mapping):
            got = type(domains).__name__
            raise TypeError(f"domains must be a dict from each variable to its values, got {got}")
        if isinstance(constraints, Constraint):
            raise TypeError(f"constraints must be a list, such as [{constraints}]")
        self._network = Network(domains, constraints)

    def tree(self) -> Tree[Assignment]:
        """The search tree: a state is an `Assignment`, and a move is `(variable, value)`.

        >>> from lazytree.csp import AllDifferent
        >>> tree = CSP({"x": "abc", "y": "ab"}, [AllDifferent("xy")]).tree()
        >>> [child.root for child in tree.subtrees()]
        [{'y': 'a'}, {'y': 'b'}]

        A state branches on the variable with fewest values, and a child includes what it forces.
        """
        network = self._network
        trees = {1: partial(csp_spec, network, network.masks)}
        return Tree._of(Model("csp", partial(identity_of, network), trees).spec())


def identity_of(network: Network) -> list[Any]:
    """Plain data that tells this problem from any other: constraints are known by what they do."""
    domains = {domain: i for i, domain in enumerate(dict.fromkeys(network.domains))}
    filters = {f: i for i, f in enumerate(dict.fromkeys(f for _, f in network.propagators))}
    # Samples miss much of a predicate that is seldom true, so its code and data count too; but
    # not if calling it changes them, as it does a counter or a cache.
    functions = [each.holds for each in filters if isinstance(each, Call)]
    code, behaviour = described(functions), [*map(_behaviour, filters)]
    return [
        described(network.variables),
        [domains[domain] for domain in network.domains],
        [described((domain.own, domain.mask)) for domain in domains],
        [(scope, filters[each]) for scope, each in network.propagators],
        behaviour,
        code if code == described(functions) else None,
    ]


def _behaviour(propagator: Filter) -> object:
    if not isinstance(propagator, Call):
        return propagator.kind, [*map(hex, propagator.numbers())], [*map(hex, propagator.masks())]
    random, answers = Random(0), []
    for _ in range(_SAMPLED):
        values = [each.own[int(random.random() * len(each.own))] for each in propagator.domains]
        try:
            answers.append(str(bool(propagator.holds(*values))))
        except Exception as error:  # the search itself may never ask about these values
            answers.append(type(error).__name__)
    return answers
