"""Arc consistency for a table, by reading every row."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from lazytree._support.masks import bits, mask_of
from lazytree.csp._propagators._base import Filter, Masks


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

    def numbers(self) -> Iterable[int]:
        return chain([len(self.rows)], *self.rows)
