"""What strategies and models know of each other: a tree's `Spec`, and an engine's `Cursor`.

A tree is made of *nodes*. A node is the user's state, unless a model or a transform keeps more
beside it. An *edge* is a child node or, in a labelled tree, `(label, node[, cost])`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from random import Random
from typing import Any, NamedTuple, Protocol, TypeAlias

from lazytree._core.meter import Meter
from lazytree._core.walk import ENTER, SOLUTION, Link, Position, Walk, lineage
from lazytree._support.costs import exact
from lazytree._support.functions import Function, after

Transform: TypeAlias = Callable[["Spec"], "Spec"]


class Cursor(Protocol):
    """A depth-first engine, part of the way through a tree. It runs on its meter's fuel."""

    def run(self) -> Walk:
        """The walk over the solutions that are left."""

    def count(self, limit: int) -> Walk:
        """Instead, add them to `meter.solutions`, until that is `limit`. This only pauses."""

    def position(self) -> Position | None:
        """The first position that has not been visited; None proves that nothing is left."""

    def traced(self, spec: Spec) -> Cursor:
        """A cursor at the same position whose events have links, and include every step."""


class Model(NamedTuple):
    """What a saved position needs: the problem, and which of its trees was searched."""

    name: str
    data: Callable[[], list[Any]]  # plain data that identifies the problem
    trees: Mapping[int, Callable[[], Spec]]  # by branching number; none may ever change
    branching: int = 0  # by default the newest
    transforms: tuple[Transform, ...] = ()  # applied to that tree since
    needs_witnesses: bool = False  # it calls a user's code, which its data does not describe
    check: Callable[[int, Random], None] | None = None  # tests that code, on so many samples

    @property
    def known_by_data(self) -> bool:
        """Does its data say all that the tree is? If not, a saved file holds witnesses too."""
        return not (self.needs_witnesses or self.transforms)

    def spec(self) -> Spec:
        bare = self._replace(branching=self.branching or max(self.trees), transforms=())
        own = replace(self.trees[bare.branching](), model=bare)
        return reduce(Spec.then, self.transforms, own)


class Sharing(NamedTuple):
    """How a model may count its equal subproblems once. `lazytree.space` decides whether to."""

    attempt: Callable[[Spec, Meter], Any]  # makes an `Attempt`
    key: Function | None = None  # equal for nodes that have the same problem left, if there is one


def may_share(limit: int | None) -> bool:
    """A count that stops at a few solutions never tries to share, and so pays nothing for it."""
    return limit is None or limit > 1000


@dataclass(frozen=True)
class Spec:
    """All that a strategy may know of a tree. Its functions take nodes."""

    start: Callable[[], Any]  # makes the root, once for each search
    edges: Function
    goal: Function
    valid: Function | None = None
    key: Function | None = None
    expand_goals: bool = False
    labelled: bool = False
    limit: int | None = None  # the depth at which nothing is expanded
    view: Function | None = None  # gives the state that predicates and scores see
    show: Function | None = None  # gives the state that is handed out
    in_place: bool = False
    forest: bool = False  # `start` makes a list of roots, and positions begin with a root's index
    weight: Function | None = None  # gives a label's odds of coming first under `shuffled`
    height: int = 0  # nodes that a search may need even if it never goes wrong
    model: Model | None = None
    # Does the slow work that `valid` would do at a node, as a walk that only pauses, so that
    # budgets reach it. Every walk calls it before `valid`. It must be quick when repeated.
    prepare: Callable[[Any], Walk] | None = None
    share: Sharing | None = None

    # A model sets these if it has engines of its own. They know only the model's own tree.
    # Opens a cursor over the positions from a start up to a stop:
    native: Callable[[Meter, Position, Position | None], Cursor] | None = None
    # As `Cursor.count` over the whole tree, by any inference, and so with no position:
    counter: Callable[[Meter, int], Walk] | None = None
    # As `Cursor.run` over the whole tree, in any order:
    any_order: Callable[[Meter], Walk] | None = None

    def then(self, transform: Transform) -> Spec:
        """Transform the tree. A model notes the transform, to repeat it on its older trees."""
        model = self.model and self.model._replace(transforms=(*self.model.transforms, transform))
        plain = replace(transform(self), share=None, native=None, counter=None, any_order=None)
        return replace(plain, model=model)

    def branched(self, branching: int) -> Spec:
        """This tree as another of its model's branching numbers has it, if there is that one."""
        model = self.model
        if model is None or branching == model.branching or branching not in model.trees:
            return self
        return model._replace(branching=branching).spec()

    def root_edges(self) -> list[Any]:
        roots = self.start() if self.forest else [self.start()]
        return [(None, root, 0) if self.labelled else root for root in roots]

    def edges_from(self, parent: Link | None) -> Iterable[Any]:
        """The edges out of a node, of which there are none at the depth limit; or to the roots."""
        if parent is None:
            return self.root_edges()
        return () if parent.depth == self.limit else self.edges(parent.node)

    def link(self, edge: Any, parent: Link | None, index: int = 0) -> Link:
        """The link to the node at the end of an edge."""
        node = edge[1] if self.labelled else edge
        return Link(edge, node, parent, 0 if parent is None else parent.depth + 1, index)

    def position(self, link: Link) -> Position:
        """Where a node is, given a link from a walk that counts its edges."""
        indices = tuple(each.index for each in lineage(link))
        return indices if self.forest else indices[1:]

    def node(self, edge: Any) -> Any:
        return edge[1] if self.labelled else edge

    def cost(self, edge: Any) -> Any:
        return exact(edge[2]) if self.labelled and len(edge) > 2 else 1

    def state(self, node: Any) -> Any:
        return node if self.show is None else self.show(node)

    def cost_to(self, link: Link) -> Any:
        """The cost of the path to a link. It is kept, so that no edge is added up twice."""
        unknown, known = [], link
        while known.cost is None and known.parent is not None:
            unknown.append(known)
            known = known.parent
        cost = 0 if known.cost is None else known.cost
        for each in reversed(unknown):
            each.cost = cost = cost + self.cost(each.edge)
        return cost

    def path(self, link: Link | None) -> tuple[tuple[Any, ...], tuple[Any, ...], Any]:
        """The states, moves and cost of the way to a link."""
        links = lineage(link)
        edges = [each.edge for each in links[1:]]
        if self.in_place:
            states = self._replayed(links[0].node, edges)
        else:
            states = [self.state(each.node) for each in links]
        moves = [label for label, *_ in edges] if self.labelled else states[1:]
        # From Python 3.12, `sum` rounds floats otherwise than a search does as it adds them up.
        cost = reduce(add, map(self.cost, edges), 0)
        return tuple(states), tuple(moves), cost

    def _replayed(self, state: Any, edges: list[Any]) -> list[Any]:
        """Snapshots of an in-place state, which is taken back to the root and forward again."""
        for _, _, _, unstep in reversed(edges):
            unstep(state)
        snapshots = [self.state(state)]
        for step, _, _, _ in edges:
            step(state)
            snapshots.append(self.state(state))
        return snapshots

    def seeing(self, function: Function) -> Function:
        """A function of a state, as a function of a node."""
        return after(function, self.view)

    def expands(self, kind: str, depth: int) -> bool:
        """Are the children of a node of this kind part of the tree?"""
        return depth != self.limit and (kind is ENTER or (kind is SOLUTION and self.expand_goals))

    def is_inner(self, node: Any, depth: int) -> bool:
        """Are this node's children part of the tree? This tests the node, but not its key."""
        if depth == self.limit or (self.valid and not self.valid(node)):
            return False
        return self.expand_goals or not self.goal(node)

    def refuse_in_place(self, what: str) -> None:
        if self.in_place:
            raise TypeError(f"{what} holds several states at once, and an in-place tree has one")


def spec_of(problem: Any) -> Spec:
    """The spec of a `Tree`, or of a model's tree."""
    tree = problem.tree() if hasattr(problem, "tree") else problem
    spec = tree._spec if hasattr(tree, "subtrees") else tree
    if not isinstance(spec, Spec):
        hint = "; Grid.parse() makes one of a Sudoku" if isinstance(tree, str | list) else ""
        raise TypeError(
            f"expected a Tree or a model with a .tree() method, got {type(tree).__name__}{hint}"
        )
    return spec
