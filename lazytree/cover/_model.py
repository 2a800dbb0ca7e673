"""`ExactCover`: users' items and options, checked and turned into numbers."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from numbers import Number
from typing import Any

from lazytree._core.meter import Meter
from lazytree._core.spec import Model, Sharing, Spec
from lazytree.cover._matrix import Matrix
from lazytree.cover._tables import column_numbers, ones_of
from lazytree.cover._tree import cover_spec, items_left
from lazytree.tree import Tree


@dataclass(frozen=True)
class Colored:
    """A secondary item in a colour. Options may share the item if they agree on the colour.

    >>> from lazytree import solutions
    >>> options = [["a", Colored("x", 1)], ["b", Colored("x", 2)], ["b", Colored("x", 1)]]
    >>> list(solutions(ExactCover(options, secondary=["x"])))
    [(0, 2)]
    """

    item: Hashable
    color: Hashable


class ExactCover:
    """Choose options that cover each primary item once, and each secondary item at most once.

    >>> from lazytree import solutions
    >>> list(solutions(ExactCover([["a", "b"], ["c"], ["a"], ["b", "c"]])))
    [(0, 1), (2, 3)]

    A solution is a sorted tuple of option indices. By default every item that is not secondary
    is primary. An option with no primary item is never chosen, as in Knuth's algorithms, and
    a repeated option gives solutions of its own. With no items, `()` is the one solution.
    """

    def __init__(
        self,
        options: Iterable[Iterable[Hashable]],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] = (),
    ) -> None:
        if isinstance(options, Mapping):
            raise TypeError("options are known by their index, so pass the mapping's .values()")
        for declared in (primary, secondary):
            _refuse_multiplicities(declared)
        optional = dict.fromkeys(secondary)
        required = dict.fromkeys(() if primary is None else primary)
        for item in required.keys() & optional.keys():
            raise ValueError(f"item {item!r} is both primary and secondary")
        uses = _Uses(optional, required if primary is not None else None)
        for option in options:
            uses.add(option)
        if isinstance(secondary, str) and len(secondary) > 1 and secondary in uses.options_of:
            raise TypeError(f"secondary takes a collection of items, such as [{secondary!r}]")
        self._matrix = uses.matrix(
            in_given_order=primary is not None and not isinstance(primary, set | frozenset)
        )

    @classmethod
    def from_matrix(cls, matrix: Any, *, secondary: Iterable[Hashable] = ()) -> ExactCover:
        """Make a problem of a 0/1 matrix: rows are options, and column numbers are items.

        >>> from lazytree import solutions
        >>> list(solutions(ExactCover.from_matrix([[1, 0, 1], [1, 1, 0], [0, 1, 0]])))
        [(0, 2)]

        It takes rows of numbers, a NumPy array or matrix, a SciPy sparse matrix, or a DataFrame,
        whose `secondary` columns may be given by name.
        """
        options, width = ones_of(matrix)
        columns, optional = range(width), column_numbers(matrix, secondary)
        for column in optional.difference(columns):
            raise ValueError(f"there is no column {column!r} to make secondary")
        return cls(options, primary=[c for c in columns if c not in optional], secondary=optional)

    def tree(self) -> Tree[tuple[int, ...]]:
        """The search tree: a state is the options chosen so far, a move is an option's index.

        >>> [child.root for child in ExactCover(["ab", "a", "bc", "c"]).tree().subtrees()]
        [(0, 3), (1, 2)]

        A state branches on the item with fewest options, and a child includes what it forces.
        """
        trees = {1: partial(cover_spec, self._matrix, (), tuple, int)}
        spec = Model("exact cover", self._data, trees).spec()
        return Tree._of(replace(spec, share=Sharing(_attempt, items_left)))

    def _data(self) -> list[Any]:
        return [self._matrix.primary, self._matrix.options, sorted(self._matrix.colors.items())]


class _Uses:
    """Which options use each item, and in what colour. `primary` is None if none were declared."""

    def __init__(
        self, secondary: Collection[Hashable], primary: Collection[Hashable] | None
    ) -> None:
        self._secondary, self._primary = secondary, primary
        self.options_of: dict[Hashable, list[int]] = {item: [] for item in primary or ()}
        self._colors: dict[tuple[int, Hashable], Hashable] = {}  # by option and item
        self._options = 0

    def add(self, option: Iterable[Hashable]) -> None:
        index = self._options
        for entry in option:
            item = entry.item if isinstance(entry, Colored) else entry
            if item not in self._secondary:
                if self._primary is not None and item not in self._primary:
                    raise ValueError(f"option {index} has an undeclared item, {item!r}")
                if item is not entry:
                    raise ValueError(f"option {index} colours {item!r}, which is not secondary")
            users = self.options_of.setdefault(item, [])
            if users and users[-1] == index:
                raise ValueError(f"option {index} has item {item!r} twice")
            users.append(index)
            if isinstance(entry, Colored):
                self._colors[index, item] = entry.color
        self._options += 1

    def matrix(self, in_given_order: bool) -> Matrix:
        """Items with no order of their own are numbered by their options, since the order of a set
        varies between runs."""
        by_options = self.options_of.__getitem__
        primary = [item for item in self.options_of if item not in self._secondary]
        if not in_given_order:
            primary.sort(key=by_options)
        secondary = [item for item in self.options_of if item in self._secondary]
        items = primary + sorted(secondary, key=by_options)
        rows: list[list[int]] = [[] for _ in range(self._options)]
        colors = {}
        for number, item in enumerate(items):
            palette: dict[Hashable, int] = {}
            for index in self.options_of[item]:
                rows[index].append(number)
                if (index, item) in self._colors:
                    color = self._colors[index, item]
                    colors[index, number] = palette.setdefault(color, len(palette) + 1)
        return Matrix([*map(tuple, rows)], len(items), len(primary), len(primary), colors)


def _refuse_multiplicities(items: object) -> None:
    """A mapping stands for its keys, unless its values may say how often to cover them."""
    for item, value in items.items() if isinstance(items, Mapping) else ():
        bounds = value if isinstance(value, tuple | list) and len(value) == 2 else [value]
        are_numbers = all(isinstance(bound, Number) for bound in bounds)
        if isinstance(value, range | slice) or (are_numbers and set(bounds) != {1}):
            raise ValueError(
                f"item {item!r} is given {value!r}, but multiplicities are not supported; "
                "if the values mean something else, pass the mapping's .keys()"
            )


def _attempt(spec: Spec, meter: Meter) -> object:
    from lazytree.space._by_key import ByKey  # few programs need this import

    return ByKey(spec, meter)
