"""Values as bits. Variables that must differ number their values alike."""

from array import array
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice, pairwise, takewhile
from numbers import Integral
from operator import attrgetter
from typing import Any

from lazytree._support.masks import mask_of

MAX_VALUES = 65_536  # in a domain, or among variables that `AllDifferent` ties together
_FEW = 64  # values. More are kept as a range if they are one, which costs no time or memory


class Numbering:
    """The bit of each value. Integers come first, in rising order."""

    def __init__(self, values: Sequence[Any]) -> None:
        self.values = values
        self.integers: Sequence[int] = values
        if not isinstance(values, range):
            self.integers = tuple(map(int, takewhile(_is_integer, values)))

    @cached_property
    def bit(self) -> dict[Any, int]:
        return {value: bit for bit, value in enumerate(self.values)}

    @cached_property
    def packed(self) -> bytes:
        return array(
            "q", self.integers if largest_magnitude(self.integers) < 2**60 else ()
        ).tobytes()


class Domain:
    """A variable's `own` values, as the `mask` of their `bits` in `values`.

    Equal domains are one object, so that identity is a quick key.
    """

    own: Sequence[Any]
    bits: Sequence[int]

    def __init__(self, given: Sequence[Any], numbering: Numbering) -> None:
        self._numbering = numbering
        self.integers, self.values = numbering.integers, numbering.values
        if isinstance(self.values, range):
            first = self.values.index(given[0])
            self.own, self.bits = given, range(first, first + len(given))
            self.mask = ((1 << len(given)) - 1) << first
            self.integral = True
            return
        # 1, 1.0 and True share a bit, and each variable gets its own back.
        by_bit = {numbering.bit[value]: value for value in reversed(given)}
        if any(type(value) is not type(self.values[bit]) for bit, value in by_bit.items()):
            self.values = tuple(map(by_bit.get, range(len(self.values)), self.values))
        self.bits = sorted(by_bit)
        self.own = tuple(map(self.values.__getitem__, self.bits))
        self.mask = mask_of(self.bits)
        self.integral = all(map(_is_integer, self.own))

    @cached_property
    def bit(self) -> dict[Any, int]:
        """The bit of each value in the numbering, whether this variable has it or not."""
        return self._numbering.bit

    @cached_property
    def packed(self) -> tuple[Sequence[Any], bytes]:
        """For C: the values, and the integers among them."""
        return self.values, self._numbering.packed

    @cached_property
    def binary(self) -> bool:
        """Are its values among the integers 0 and 1?"""
        return self.integral and len(self.own) <= 2 and set(self.own) <= {0, 1}

    def mask_for(self, value: Hashable) -> int:
        """The mask of one value; 0 if the variable does not have it."""
        bit = self.bit.get(value)
        return 0 if bit is None else self.mask & 1 << bit


def listed_domains(given: Mapping[Any, Iterable[Any]]) -> dict[Any, Sequence[Any]]:
    """Each variable's values, checked and in a form that cannot change."""
    items = list(given.items())  # this keeps alive the objects whose identities are keys below
    read: dict[int | range, Sequence[Any]] = {}
    listed = {}
    for variable, values in items:
        source = values if isinstance(values, range) else id(values)
        if source not in read:
            read[source] = _listed(variable, values)
        listed[variable] = read[source]
    return listed


def domains_of(
    listed: Mapping[Any, Sequence[Any]], groups: Iterable[Sequence[int]]
) -> list[Domain]:
    """Each variable's domain. A group lists, by index, variables that must share a numbering."""
    owns = _interned(listed.values())
    all_alike = len(set(map(id, owns))) <= 1
    components = [range(len(owns))] if all_alike else _components(len(owns), groups)
    domains: dict[int, Domain] = {}
    made: dict[tuple[int, ...], dict[int, Domain]] = {}  # by the identities of the lists
    for tied in components:
        lists = {id(owns[variable]): owns[variable] for variable in tied}
        keys = tuple(lists)
        if keys not in made:
            shared = _sharing_a_numbering(tuple(lists.values()))
            if shared is None:
                raise ValueError(
                    f"the variables that AllDifferent ties to {[*listed][tied[0]]!r} have more "
                    f"than the limit of {MAX_VALUES:,} values among them"
                )
            made[keys] = dict(zip(keys, shared, strict=True))
        domains |= {variable: made[keys][id(owns[variable])] for variable in tied}
    return [domains[variable] for variable in range(len(owns))]


def _interned(lists: Collection[Sequence[Any]]) -> list[Sequence[Any]]:
    """The same lists, where those with equal values of equal types have become one object."""
    distinct: dict[Hashable, Sequence[Any]] = {}
    by_identity: dict[int, Sequence[Any]] = {}
    for values in lists:
        if id(values) not in by_identity:
            own = _compact(values)
            types = () if isinstance(own, range) else tuple(map(type, own))
            by_identity[id(values)] = distinct.setdefault((own, types), own)
    return [by_identity[id(values)] for values in lists]


def largest_magnitude(integers: Sequence[int]) -> int:
    """Of some integers in rising order."""
    return max(abs(integers[0]), abs(integers[-1])) if integers else 0


def in_order(things: Iterable[Any]) -> tuple[Any, ...]:
    """A tuple that is the same in every run, which the order of a set is not."""
    return tuple(sorted(things, key=_name) if isinstance(things, set | frozenset) else things)


def _name(thing: object) -> str:
    if isinstance(thing, tuple | frozenset):
        return repr([*map(_name, in_order(thing))])
    return repr(thing)


def _listed(variable: object, values: Iterable[Any]) -> Sequence[Any]:
    own: Sequence[Any]
    try:
        if isinstance(values, range | str):
            own = values
        else:
            given = in_order(values) if isinstance(values, set | frozenset) else values
            own = tuple(islice(given, MAX_VALUES + 1))
        hash(own)
    except TypeError as error:
        raise TypeError(f"variable {variable!r} needs a list of hashable values: {error}") from None
    if own[MAX_VALUES:]:
        raise ValueError(f"variable {variable!r} has more than the limit of {MAX_VALUES:,} values")
    return own


def _compact(values: Sequence[Any]) -> Sequence[Any]:
    """Many integers that rise by equal steps as a range, however they came; else a tuple."""
    if len(values) > _FEW and (isinstance(values, range) or set(map(type, values)) == {int}):
        steps = range(values[0], values[-1] + 1, max(values[1] - values[0], 1))
        if steps == values or tuple(steps[: len(values) + 1]) == values:
            return steps
    return tuple(values)


def _components(size: int, groups: Iterable[Sequence[int]]) -> list[Sequence[int]]:
    """The variables that groups tie together, directly or through others."""
    component = [[variable] for variable in range(size)]
    for group in groups:
        for first, second in pairwise(group):
            large, small = component[first], component[second]
            if len(large) < len(small):
                large, small = small, large
            if small is not large:
                large += small
                for variable in small:
                    component[variable] = large
    return [sorted(each) for each in {id(each): each for each in component}.values()]


def _sharing_a_numbering(lists: tuple[Sequence[Any], ...]) -> list[Domain] | None:
    """A domain for each list; None if they have too many values between them."""
    span = _one_range(lists)
    size = len(span or set().union(*lists))
    if size > MAX_VALUES:
        return None
    if span:
        numbering = Numbering(span)
        return [Domain(own, numbering) for own in lists]
    small = size <= _FEW and set(map(type, chain(*lists))) <= {int}
    return (_remembered if small else _numbered)(lists)


def _one_range(lists: Sequence[Sequence[Any]]) -> range | None:
    """The range that these make up, if they are all slices of it and leave no gap."""
    ranges = sorted((each for each in lists if isinstance(each, range)), key=attrgetter("start"))
    if not ranges or len(ranges) < len(lists):
        return None
    union, step = ranges[0], ranges[0].step
    for each in ranges[1:]:
        if each.step != step or (each[0] not in union and each[0] != union[-1] + step):
            return None
        union = range(union[0], max(union[-1], each[-1]) + 1, step)
    return union


def _numbered(lists: tuple[Sequence[Any], ...]) -> list[Domain]:
    integers = sorted(set(filter(_is_integer, chain(*lists))))
    numbering = Numbering(tuple(dict.fromkeys(chain(integers, *lists))))
    return [Domain(own, numbering) for own in lists]


# Problems over the same small integers get the same domains, and so share what is compiled.
_remembered = lru_cache(256)(_numbered)


def _is_integer(value: object) -> bool:
    return isinstance(value, (int, Integral))  # the first is the quicker test
