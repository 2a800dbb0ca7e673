"""Reasons as sentences, with cells from r1c1 on and the grid's own symbols."""

from collections.abc import Iterable, Mapping, Sequence
from string import Formatter
from typing import Any

from more_itertools import map_reduce

from lazytree._support.masks import bits
from lazytree.sudoku._geometry import cell_name


class Wording(Formatter):
    """Fills in a template, whose fields say what they hold.

    >>> Wording("ABCD").format("{:cells} must be {:or}", [0, 5], 0b1101)
    'r1c1 and r2c2 must be A, C or D'
    """

    def __init__(self, symbols: Sequence[str]) -> None:
        self._symbols, self._side = symbols, len(symbols)

    def format_field(self, value: Any, format_spec: str) -> str:
        match format_spec:
            case "value" | "and" | "or":
                return listing(self._written(value), format_spec)
            case "/" | ",":
                return format_spec.join(self._written(value))
            case "cell":
                return name_of(self._side, value)
            case "cells":
                return listing(self._names(value))
            case "either":
                return listing(self._names(value), "or")
            case "chain":
                return " - ".join(self._names(value))
            case "names":
                return listing([group.name for group in value])
        return str(value)

    def holdings(self, masks: Mapping[int, int]) -> str:
        """What cells can be; or, if that is most values, what they cannot."""
        said = []
        for mask, cells in map_reduce(masks, masks.__getitem__).items():
            if 2 * mask.bit_count() > self._side:
                verb, mask = "cannot be", (1 << self._side) - 1 ^ mask
            else:
                verb = "are" if cells[1:] else "is"
            said.append(self.format("{:cells} {} {:or}", cells, verb, mask))
        return ", and ".join(said)

    def losses(self, removed: Mapping[int, int], masks: Sequence[int]) -> str:
        """What cells cannot be; or, where several values go and fewer stay, what they must be."""

        def claim(cell: int) -> tuple[str, int]:
            left = masks[cell] & ~removed[cell]
            shorter = left.bit_count() < removed[cell].bit_count() > 2
            return ("must", left) if shorter else ("cannot", removed[cell])

        claims = map_reduce(sorted(removed), claim).items()
        return "; ".join(
            self.format("{:cells} {} be {:or}", cells, verb, values)
            for (verb, values), cells in claims
        )

    def _written(self, values: int) -> list[str]:
        return [self._symbols[bit] for bit in bits(values)]

    def _names(self, cells: int | Iterable[int]) -> list[str]:
        each = bits(cells) if isinstance(cells, int) else cells
        return [name_of(self._side, cell) for cell in each]


def name_of(side: int, cell: int) -> str:
    return cell_name(*divmod(cell, side))


def listing(words: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)
