"""`CSP`: the model, and what identifies it in a checkpoint."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import Enum
from functools import partial
from numbers import Number
from typing import Any

from lazytree._core.spec import Model, Spec
from lazytree._support.functions import identity
from lazytree.csp._assignment import Assignment
from lazytree.csp._compile import fits_table
from lazytree.csp._constraints import Constraint, Predicate, in_order
from lazytree.csp._network import Network
from lazytree.csp._tree import csp_spec
from lazytree.tree import Tree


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
        spec = Model("csp", partial(identity_of, network), trees).spec()
        return Tree._of(witnessed(spec) if calls_predicates(network) else spec)


def calls_predicates(network: Network) -> bool:
    """Is some predicate too big for a table, so that no data says what it does?"""
    return any(
        isinstance(each, Predicate) and not fits_table([network.domains[v] for v in set(scope)])
        for each, scope in zip(network.constraints, network.scopes, strict=True)
    )


def witnessed(spec: Spec) -> Spec:
    """A model's tree, which saved files know by what it does, as they do a transformed one."""
    assert spec.model
    return replace(spec, model=spec.model._replace(transforms=(identity,)))


def identity_of(network: Network) -> list[Any]:
    """Plain data that tells this problem from another, but for predicates that have no table."""
    domains = {domain: i for i, domain in enumerate(dict.fromkeys(network.domains))}
    filters = {f: i for i, f in enumerate(dict.fromkeys(f for _, f in network.propagators))}
    return [
        _plain(network.variables),
        [domains[domain] for domain in network.domains],
        [_plain((domain.own, domain.mask)) for domain in domains],
        [(scope, filters[each]) for scope, each in network.propagators],
        [(each.kind, _plain((*each.numbers(), *each.masks()))) for each in filters],
    ]


def _plain(thing: object) -> object:
    """As much of a variable or a value as is sure to look the same in every run."""
    if isinstance(thing, tuple | frozenset):
        return [*map(_plain, in_order(thing))]
    if isinstance(thing, int):
        return hex(thing)  # which, unlike decimal, has no limit
    return repr(thing) if isinstance(thing, Number | str | bytes | Enum) else type(thing).__name__
