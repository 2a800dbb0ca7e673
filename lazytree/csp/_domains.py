"""Values as bits. Variables that must differ number their values alike."""

from array import array
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice, pairwise, takewhile
from numbers import Integral
from reprlib import repr as brief
from typing import Any

MAX_VALUES = 65_536  # in a domain, or among variables that `AllDifferent` ties together


class Numbering:
    """The bit of each value. Integers come first, in rising order."""

    def __init__(self, values: tuple[Any, ...]) -> None:
        self.values, self.bit = values, {value: bit for bit, value in enumerate(values)}
        self.integers = tuple(map(int, takewhile(_is_integer, values)))
        fit = all(abs(end) < 2**60 for end in self.integers[:1] + self.integers[-1:])
        self.packed = array("q", self.integers if fit else ()).tobytes()


class Domain:
    """A variable's `own` values, as the `mask` of their `bits` in `values`. Equal domains are one
    object, so that identity is a quick key."""

    def __init__(self, own: Sequence[Any], numbering: Numbering) -> None:
        self.bit, self.integers, values = numbering.bit, numbering.integers, numbering.values
        # 1, 1.0 and True share a bit, and each variable gets its own back.
        by_bit = {self.bit[value]: value for value in reversed(own)}
        if any(type(value) is not type(values[bit]) for bit, value in by_bit.items()):
            values = tuple(map(by_bit.get, range(len(values)), values))
        self.values, self.bits = values, sorted(by_bit)
        self.own = tuple(map(values.__getitem__, self.bits))
        self.mask = sum(1 << bit for bit in self.bits)
        self.integral = all(map(_is_integer, self.own))
        self.packed = values, numbering.packed  # for C


def domains_of(given: Mapping[Any, Iterable[Any]], groups: Iterable[Sequence[int]]) -> list[Domain]:
    """Each variable's domain. Those in a group, by index, share a numbering."""
    lists: dict[Hashable, tuple[Any, ...]] = {}  # equal lists become one object
    read: dict[int | range, tuple[Any, ...]] = {}
    items, owns = list(given.items()), []
    for variable, values in items:
        if (source := values if isinstance(values, range) else id(values)) not in read:
            own = _listed(variable, values)
            read[source] = lists.setdefault((own, *map(type, own)), own)
        owns.append(read[source])
    domains: dict[int, Domain] = {}
    made: dict[tuple[int, ...], dict[int, Domain]] = {}
    for tied in _components(len(owns), groups) if len(lists) > 1 else [range(len(owns))]:
        distinct = {id(owns[variable]): owns[variable] for variable in tied}
        if (key := tuple(distinct)) not in made:
            shared = tuple(distinct.values())
            if (size := len(set().union(*shared))) > MAX_VALUES:
                raise ValueError(
                    f"the variables that AllDifferent ties to {items[tied[0]][0]!r} have more "
                    f"than the limit of {MAX_VALUES:,} values among them"
                )
            small = size <= 64 and set(map(type, chain(*shared))) <= {int}
            made[key] = dict(zip(key, (_remembered if small else _numbered)(shared), strict=True))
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


def _numbered(lists: tuple[tuple[Any, ...], ...]) -> list[Domain]:
    integers = sorted(set(filter(_is_integer, chain(*lists))))
    numbering = Numbering(tuple(dict.fromkeys(chain(integers, *lists))))
    return [Domain(own, numbering) for own in lists]


# Problems over the same small integers get the same domains, and so share what is compiled.
_remembered = lru_cache(256)(_numbered)


def _is_integer(value: object) -> bool:
    return isinstance(value, (int, Integral))  # the first is the quicker test


def in_order(things: Iterable[Any]) -> tuple[Any, ...]:
    """A tuple that is the same in every run, which the order of a set is not."""
    if isinstance(things, (set, frozenset)):
        return tuple(sorted(things, key=_name))
    return _sequence(things)


def _name(thing: object) -> str:
    if isinstance(thing, tuple | frozenset):
        return repr([*map(_name, in_order(thing))])
    return repr(thing)


def _sequence(variables: Iterable[Hashable]) -> tuple[Any, ...]:
    if isinstance(variables, (set, frozenset)):
        raise TypeError("the order of these variables matters, so give a list and not a set")
    if not hasattr(variables, "__iter__"):
        raise TypeError(f"a constraint takes a list of variables first, got {brief(variables)}")
    return tuple(variables)
