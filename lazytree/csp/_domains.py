"""Values as bits. Variables that must differ number their values alike."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice, takewhile
from numbers import Integral
from typing import Any

from lazytree.csp._constraints import in_order

MAX_VALUES = 65_536  # in a domain, or among variables that `AllDifferent` ties together


def bits(mask: int) -> Iterator[int]:
    """The numbers of the bits that are set, from the lowest."""
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


class Domain:
    """A variable's `own` values, as the `mask` of their bits in `values`, where integers come
    first, in rising order. Equal domains are one object, so that identity is a quick key."""

    def __init__(self, own: Sequence[Any], shared: Iterable[Any]) -> None:
        number = {value: bit for bit, value in enumerate(shared)}
        values = list(number)
        for value in own:  # 1, 1.0 and True share a bit, and each variable gets its own back
            values[number[value]] = value
        self.values, self.number = tuple(values), number
        self.bits = sorted({number[value] for value in own})
        self.own = tuple(values[bit] for bit in self.bits)
        self.mask = sum(1 << bit for bit in self.bits)
        self.integral = all(map(_is_integer, self.own))

    @cached_property
    def integers(self) -> tuple[int, ...]:
        return tuple(map(int, takewhile(_is_integer, self.number)))

    @cached_property
    def packed(self) -> tuple[tuple[Any, ...], bytes]:
        """For C: the values, and the integers unless they are too big for any sum there."""
        fit = all(abs(integer) < 2**60 for integer in self.integers)
        return self.values, array("q", self.integers if fit else ()).tobytes()


def listed(variable: object, values: Iterable[Any]) -> tuple[Any, ...]:
    """A user's values, checked."""
    try:
        given = in_order(values) if isinstance(values, set | frozenset) else values
        own = tuple(islice(given, MAX_VALUES + 1))
        hash(own)
    except TypeError as error:
        raise TypeError(f"variable {variable!r} needs a list of hashable values: {error}") from None
    if len(own) > MAX_VALUES:
        raise ValueError(f"variable {variable!r} has more than the limit of {MAX_VALUES:,} values")
    return own


def numbered(lists: Collection[tuple[Any, ...]]) -> list[Domain]:
    """The domains of variables that share a numbering."""
    everything = [*chain.from_iterable(lists)]
    shared = tuple(dict.fromkeys([*sorted(set(filter(_is_integer, everything))), *everything]))
    if len(shared) > MAX_VALUES:
        raise OverflowError
    small = len(shared) <= 64 and set(map(type, everything)) <= {int}
    return [(_small_domain if small else Domain)(own, shared) for own in lists]


_small_domain = lru_cache(256)(Domain)


def _is_integer(value: object) -> bool:
    return isinstance(value, (int, Integral))  # the first is the quicker test
