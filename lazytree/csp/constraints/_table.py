"""`Table`, which compiles to a decision diagram unless its domains are wide."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain, count, islice
from operator import itemgetter
from reprlib import repr as brief
from typing import Any, TypeAlias

from more_itertools import chunked

from lazytree._core.walk import PAUSED
from lazytree._support.masks import bits
from lazytree.csp._domains import Domain
from lazytree.csp._pausing import Pausing
from lazytree.csp._propagators._base import Filter, Scope
from lazytree.csp._propagators._binary import binary_table
from lazytree.csp._propagators._bounds import ALWAYS, NEVER
from lazytree.csp._propagators._diagram import Diagram, Edge
from lazytree.csp._propagators._rows import Rows
from lazytree.csp.constraints._base import (
    Compiling,
    Constraint,
    once_each,
    ordered_variables,
)
from lazytree.csp.constraints._compiler import Compiler

_Rows: TypeAlias = tuple[Sequence[Hashable], ...]
_Fan: TypeAlias = tuple[int, ...]  # the arcs that leave one node

_BATCH = 4096  # rows or nodes between two pauses
_MAX_VALUES = 256  # of a variable or a column, up to which each edge can have a mask


class Table(Constraint):
    """The variables' values, in order, are one of the rows.

    >>> from lazytree import solutions
    >>> from lazytree.csp import CSP
    >>> words = ["on", "no", "so"]
    >>> problem = CSP(dict.fromkeys("xyz", "nos"), [Table("xy", words), Table("yz", words)])
    >>> ["".join(each.values()) for each in solutions(problem)]
    ['ono', 'non', 'son']

    A string is a row of its characters. A row with a value that its variable does not have is
    never used. Tables with equal rows are compiled once.
    """

    def __init__(self, variables: Iterable[Hashable], rows: Iterable[Iterable[Hashable]]) -> None:
        self.variables = ordered_variables(variables)
        self.rows = self.__listed(rows)
        if set(map(len, self.rows)) - {len(self.variables)}:
            row = next(row for row in self.rows if len(row) != len(self.variables))
            sizes = f"{len(row)} values for {len(self.variables)} variables"
            raise ValueError(f"{self._title_} has a row of {sizes}: {brief(row)}")

    def __listed(self, rows: Iterable[Any]) -> _Rows:
        """The rows, which are copied only if they could change: many tables may share them."""
        if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
            raise TypeError(f"{self._title_} needs a list of rows, got {brief(rows)}")
        if hasattr(rows, "columns") and hasattr(rows, "shape"):
            raise TypeError(
                f"{self._title_} would read a DataFrame by columns; pass a list of rows"
            )
        listed = tuple(rows)
        kinds = set(map(type, listed))
        if any(issubclass(kind, set | frozenset | Mapping) for kind in kinds):
            raise TypeError(f"{self._title_} needs each row in the order of its variables")
        try:
            listed = listed if kinds <= {str, tuple} else tuple(map(tuple, listed))
            hash(listed)
        except TypeError as error:
            raise TypeError(f"{self._title_} needs rows of hashable values: {error}") from None
        return listed

    def _arguments_(self) -> list[str]:
        return [*super()._arguments_(), repr(list(self.rows))]

    def _compile_(self, scope: Scope, compiler: Compiler) -> Compiling:
        rows = self.rows
        if len(set(scope)) < len(scope):
            scope, places = once_each(scope)
            rows = yield from _without_repeats(rows, places)
        if not rows or not scope:
            return (), ALWAYS if rows else NEVER
        columns = yield from compiler.once((Table, rows), _Columns.of(rows))
        domains = compiler.domains_of(scope)
        work = _filter(columns, domains, compiler)
        return scope, (yield from compiler.once((columns, domains), work))


def _without_repeats(rows: _Rows, places: Scope) -> Pausing[_Rows]:
    """The rows that agree wherever a variable is repeated, with a column for each variable."""
    firsts = [places.index(place) for place in places]
    kept: list[Sequence[Hashable]] = []
    for batch in chunked(rows, _BATCH):
        agreeing = (row for row in batch if all(row[i] == row[j] for i, j in enumerate(firsts)))
        kept += (tuple(row[i] for i in dict.fromkeys(firsts)) for row in agreeing)
        yield PAUSED
    return tuple(kept)


class _Columns:
    """Rows that depend on no domain: each value is its index in its column's `values`."""

    def __init__(self, values: list[list[Hashable]], rows: list[tuple[int, ...]]) -> None:
        self.values, self.rows = values, rows

    @classmethod
    def of(cls, rows: _Rows) -> Pausing["_Columns"]:
        values, indices = [], []
        for place in range(len(rows[0])):
            column = [*map(itemgetter(place), rows)]
            index = dict(zip(dict.fromkeys(column), count()))
            values.append([*index])
            indices.append([*map(index.__getitem__, column)])
            yield PAUSED
        distinct: dict[tuple[int, ...], None] = {}
        for batch in chunked(zip(*indices, strict=True), _BATCH):
            distinct |= dict.fromkeys(batch)
            yield PAUSED
        return cls(values, [*distinct])


def _filter(columns: _Columns, domains: Sequence[Domain], compiler: Compiler) -> Pausing[Filter]:
    """The three filters exclude the same values."""
    sizes = chain(map(len, columns.values), (len(domain.values) for domain in domains))
    if max(sizes) > _MAX_VALUES:
        return (yield from _rows(columns, domains))
    masks = [
        [*map(domain.mask_for, values)]
        for domain, values in zip(domains, columns.values, strict=True)
    ]
    if len(domains) == 2:
        partners = {1 << bit: 0 for bit in domains[0].bits}
        for first, second in columns.rows:
            if masks[0][first]:
                partners[masks[0][first]] |= masks[1][second]
        return binary_table([*partners.values()], *domains)
    shared = yield from compiler.once(columns, _layers(columns))
    layers = []
    for layer, own in zip(shared, masks, strict=True):
        # An edge whose values the variable lacks stays, with an empty mask.
        renamed = {each: sum(own[i] for i in bits(each)) for each in {edge[1] for edge in layer}}
        layers.append([(source, renamed[each], target) for source, each, target in layer])
        yield PAUSED
    return Diagram(layers)


def _layers(columns: _Columns) -> Pausing[list[list[Edge]]]:
    """The smallest diagram of the rows, whose masks are of indices in `columns.values`.

    It is the trie of the rows, reduced from the last layer up: prefixes with the same arcs become
    one node. For speed, a prefix is an integer with a byte for each value, and an arc is an
    integer too: its target node, and then a byte for its value.
    """
    layers: list[list[Edge]] = []
    prefixes = sorted(map(int.from_bytes, columns.rows))
    nodes = [0] * len(prefixes)
    for _ in columns.values:
        yield PAUSED
        arcs = (node << 8 | prefix & 255 for prefix, node in zip(prefixes, nodes, strict=True))
        children = Counter(prefix >> 8 for prefix in prefixes)
        node_of = defaultdict[_Fan, int](count().__next__)
        above: list[int] = []
        for sizes in chunked(children.values(), _BATCH):
            above += [node_of[tuple(islice(arcs, size))] for size in sizes]
            yield PAUSED
        prefixes, nodes = list(children), above
        layers.append([])
        for fans in chunked(node_of.items(), _BATCH):
            layers[-1] += _edges(fans)
            yield PAUSED
    return layers[::-1]


def _edges(fans: Iterable[tuple[_Fan, int]]) -> list[Edge]:
    """The arcs of some nodes as edges: one for each pair of nodes, with a mask of its values."""
    edges = []
    for fan, source in fans:
        masks: dict[int, int] = {}
        for arc in fan:
            masks[arc >> 8] = masks.get(arc >> 8, 0) | 1 << (arc & 255)
        for target, mask in masks.items():
            edges.append((source, mask, target))
    return edges


def _rows(columns: _Columns, domains: Sequence[Domain]) -> Pausing[Filter]:
    renamed = []
    for place, (domain, values) in enumerate(zip(domains, columns.values, strict=True)):
        own = dict(zip(domain.own, domain.bits, strict=True))
        by_index = [*map(own.get, values)]
        renamed.append([by_index[row[place]] for row in columns.rows])
        yield PAUSED
    rows: list[Any] = [row for row in zip(*renamed, strict=True) if None not in row]
    return Rows(rows) if rows else NEVER
