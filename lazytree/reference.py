"""The recursive generator: what every depth-first engine means, in Python or in C."""

from collections.abc import Iterator
from typing import TypeVar

from lazytree._core.spec import spec_of
from lazytree._core.visited import classifier
from lazytree._core.walk import Link
from lazytree.tree import Problem

__all__ = ["solutions"]

S = TypeVar("S")


def solutions(problem: Problem[S]) -> Iterator[S]:
    """Yield what `lazytree.solutions` yields, by plain recursion.

    >>> from lazytree import Tree
    >>> list(solutions(Tree("", lambda s: (s + "0", s + "1"), lambda s: len(s) == 2)))
    ['00', '01', '10', '11']

    It has no budget, and goes no deeper than Python's recursion limit.
    """
    tree = spec_of(problem)
    classify = classifier(tree)  # "reject", else "duplicate", else "solution", else "enter"

    def search(parent: Link | None) -> Iterator[S]:
        for edge in tree.edges_from(parent):  # when this runs dry, we have backtracked
            child = tree.link(edge, parent)
            kind = classify(child)
            if kind == "solution":
                yield tree.state(child.node)
            if tree.expands(kind, child.depth):
                yield from search(child)

    yield from search(None)
