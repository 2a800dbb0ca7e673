"""Reasons as sentences, with cells from r1c1 on and the grid's own symbols."""

from collections.abc import Iterable, Mapping, Sequence
from string import Formatter
from typing import Any

from more_itertools import map_reduce

from lazytree._support.masks import bits
from lazytree.sudoku._geometry import cell_name

NO_REPEAT = "(with no repeat among cells that see each other)"


class Wording(Formatter):
    """Fills in a template, whose fields say what they hold.

    >>> Wording("ABCD").format("{:cells} must be {:or}", [0, 5], 0b1101)
    'r1c1 and r2c2 must be A, C or D'

    A mask of values goes in a field "value", "and", "or", "/" or ",". Cells go in "cell", "cells",
    "either" or "chain", and a list of groups in "names".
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
                lacking = ((1 << self._side) - 1) & ~mask
                said.append(self.format("{:cells} cannot be {:or}", cells, lacking))
            else:
                verb = "are" if len(cells) > 1 else "is"
                said.append(self.format("{:cells} {} {:or}", cells, verb, mask))
        return ", and ".join(said)

    def losses(self, removed: Mapping[int, int], allowed: Mapping[int, int]) -> str:
        """What cells cannot be; or what they must be, where that is shorter to say.

        `allowed` has the values that the stated reason leaves each cell. They may include some
        that are no longer candidates.
        """

        def claim(cell: int) -> tuple[str, int]:
            gone, left = removed[cell].bit_count(), allowed[cell].bit_count()
            if left == 1 or left < gone:
                return "must", allowed[cell]
            return "cannot", removed[cell]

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


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the rest of the text alone."""
    return text[:1].upper() + text[1:]


def listing(words: Sequence[str], joint: str = "and") -> str:
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {joint} {words[-1]}"
