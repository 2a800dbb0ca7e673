"""Values as bits. Variables that must differ number their values alike."""

from array import array
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice, pairwise, takewhile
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


def domains_of(given: Mapping[Any, Iterable[Any]], groups: Iterable[Sequence[int]]) -> list[Domain]:
    """Each variable's domain. Those in a group, by index, share a numbering."""
    lists: dict[Hashable, tuple[Any, ...]] = {}  # equal lists become one object
    read: dict[int, tuple[object, tuple[Any, ...]]] = {}
    for variable, values in (items := list(given.items())):
        if id(values) not in read:
            own = _listed(variable, values)
            read[id(values)] = values, lists.setdefault((own, *map(type, own)), own)
    owns = [read[id(values)][1] for _, values in items]
    domains: dict[int, Domain] = {}
    made: dict[tuple[int, ...], dict[int, Domain]] = {}
    for tied in _components(len(owns), groups) if len(lists) > 1 else [range(len(owns))]:
        distinct = {id(owns[variable]): owns[variable] for variable in tied}
        if (key := tuple(distinct)) not in made:
            if len(set().union(*distinct.values())) > MAX_VALUES:
                raise ValueError(
                    f"the variables that AllDifferent ties to {items[tied[0]][0]!r} have more "
                    f"than the limit of {MAX_VALUES:,} values among them"
                )
            made[key] = dict(zip(key, _numbered(distinct.values()), strict=True))
        domains |= {variable: made[key][id(owns[variable])] for variable in tied}
    return [domains[variable] for variable in range(len(owns))]


def _listed(variable: object, values: Iterable[Any]) -> tuple[Any, ...]:
    try:
        given = in_order(values) if isinstance(values, set | frozenset) else values
        own = tuple(islice(given, MAX_VALUES + 1))
        hash(own)
    except TypeError as error:
        raise TypeError(f"variable {variable!r} needs a list of hashable values: {error}") from None
    if len(own) > MAX_VALUES:
        raise ValueError(f"variable {variable!r} has more than the limit of {MAX_VALUES:,} values")
    return own


def _components(size: int, groups: Iterable[Sequence[int]]) -> list[Sequence[int]]:
    """The variables that groups tie together, at any remove."""
    component = [[variable] for variable in range(size)]
    for group in groups:
        for pair in pairwise(group):
            small, large = sorted(map(component.__getitem__, pair), key=len)
            if small is not large:
                large += small
                for variable in small:
                    component[variable] = large
    return [sorted(each) for each in {id(each): each for each in component}.values()]


def _numbered(lists: Collection[tuple[Any, ...]]) -> list[Domain]:
    everything = [*chain.from_iterable(lists)]
    shared = tuple(dict.fromkeys([*sorted(set(filter(_is_integer, everything))), *everything]))
    small = len(shared) <= 64 and set(map(type, everything)) <= {int}
    return [(_small_domain if small else Domain)(own, shared) for own in lists]


_small_domain = lru_cache(256)(Domain)


def _is_integer(value: object) -> bool:
    return isinstance(value, (int, Integral))  # the first is the quicker test
