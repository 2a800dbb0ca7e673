"""`CSP`: the model, which joins a tree to its solver."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any, cast

from lazytree._core.meter import Meter
from lazytree._core.spec import Model, Sharing, Spec
from lazytree._support.functions import identity
from lazytree.csp._propagators._base import Masks
from lazytree.csp._solver._cursor import TreeCursor
from lazytree.csp._solver._solve import in_any_order, solve
from lazytree.csp._tree._assignment import Assignment
from lazytree.csp._tree._checking import check_constraints
from lazytree.csp._tree._identity import identity_of, needs_witnesses
from lazytree.csp._tree._network import Network
from lazytree.csp._tree._nodes import Present, tree_spec
from lazytree.csp.constraints._base import Constraint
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
            raise TypeError(f"constraints must be a list, such as [{constraints._title_}]")
        self._network = Network(domains, constraints)

    @property
    def domains(self) -> Mapping[Any, Sequence[Any]]:
        """Each variable's values, in the order given. A range or a string stays one, and any
        other collection is a tuple.

        >>> problem = CSP({"x": [2, 1], "y": range(3)})
        >>> dict(problem.domains), problem.constraints
        ({'x': (2, 1), 'y': range(0, 3)}, ())
        """
        if "domains" in vars(self):
            return cast("Mapping[Any, Sequence[Any]]", vars(self)["domains"])
        return MappingProxyType(self._network.listed)

    @domains.setter
    def domains(self, value: Any) -> None:
        self._set_in_subclass("domains", value)

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        """The constraints, in the order given."""
        if "constraints" in vars(self):
            return cast("tuple[Constraint, ...]", vars(self)["constraints"])
        return tuple(self._network.constraints)

    @constraints.setter
    def constraints(self, value: Any) -> None:
        self._set_in_subclass("constraints", value)

    def _set_in_subclass(self, name: str, value: object) -> None:
        """A subclass may keep its own data under these names, which changes no search."""
        if type(self) is CSP:
            raise AttributeError(f"the {name} of a CSP are read-only; make a new CSP")
        vars(self)[name] = value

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
        model = Model(
            "csp",
            partial(identity_of, network),
            trees,
            needs_witnesses=needs_witnesses(network),
            check=partial(check_constraints, network),
        )
        return Tree._of(model.spec())


def csp_spec(network: Network, masks: Masks, present: Present = identity) -> Spec:
    """The tree under these masks, whose states are `present(assignment)`, with its engines."""
    return tree_spec(
        network,
        masks,
        present,
        native=partial(TreeCursor, network, masks, present),
        counter=partial(solve, network, masks),
        any_order=partial(in_any_order, network, masks, present),
        share=Sharing(partial(_attempt, network)),
    )


def _attempt(network: Network, spec: Spec, meter: Meter) -> object:
    from lazytree.csp._counting._attempt import ByDiagrams  # few programs need this import

    return ByDiagrams(network, spec, meter)
