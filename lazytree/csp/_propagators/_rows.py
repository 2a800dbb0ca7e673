"""Arc consistency for a table, by reading every row."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import contains

from lazytree._support.masks import bits, mask_of
from lazytree.csp._cnf._literals import Clauses, Literal, Literals
from lazytree.csp._propagators._base import Filter, Masks, Scope


@dataclass(eq=False)
class Rows(Filter):
    """For wide domains, where a diagram would need a long mask on each of its edges."""

    kind = 8
    rows: Sequence[tuple[int, ...]]  # each has a bit for each variable, and no two are equal

    def narrow(self, masks: Masks) -> Masks | None:
        rows = self.rows
        for column, mask in enumerate(masks):
            left = set(bits(mask))
            rows = [row for row in rows if row[column] in left]
        return [mask_of(set(column)) for column in zip(*rows, strict=True)] if rows else None

    def clauses(self, literals: Literals, scope: Scope) -> Clauses:
        """A literal for each row implies its values, and each value needs one of its rows."""
        supports = [{bit: list[Literal]() for bit in bits(literals.masks[v])} for v in scope]
        for row in self.rows:
            if all(map(contains, supports, row)):
                chosen = literals.fresh()
                for variable, rows, bit in zip(scope, supports, row, strict=True):
                    rows[bit].append(chosen)
                    yield [-chosen, literals.within(variable, 1 << bit)]
        for variable, rows in zip(scope, supports, strict=True):
            yield from ([-literals.within(variable, 1 << bit), *each] for bit, each in rows.items())

    def clause_estimate(self, sizes: Sequence[int]) -> int:
        return len(self.rows) * len(sizes) + 4 * sum(sizes)

    def numbers(self) -> Iterable[int]:
        return chain([len(self.rows)], *self.rows)
