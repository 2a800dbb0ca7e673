"""The recursive generator: what every depth-first engine means, in Python or in C."""

from collections.abc import Iterator
from typing import Any, TypeVar

from lazytree._core.spec import spec_of
from lazytree._core.visited import classifier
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

    def search(edge: Any, depth: int) -> Iterator[S]:
        node = tree.node(edge)
        kind = classify(node, depth, None)
        if kind == "solution":
            yield tree.state(node)
        if tree.expands(kind, depth):
            for child in tree.edges(node):  # when this runs dry, we have backtracked
                yield from search(child, depth + 1)

    for root in tree.root_edges():
        yield from search(root, 0)
