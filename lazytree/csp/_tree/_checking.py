"""For `check_tree`: look for the two mistakes that a user's own `narrow` can make."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from reprlib import repr as brief

from lazytree._support.masks import bits, mask_of
from lazytree.csp._domains import Domain
from lazytree.csp._pausing import result_of
from lazytree.csp._propagators._base import Masks, Propagator
from lazytree.csp._tree._network import Network
from lazytree.csp._tree._propagation import Propagation
from lazytree.csp.constraints._base import once_each


def check_constraints(network: Network, samples: int, random: Random) -> None:
    """Take values away at random, and see that none comes back which `narrow` had excluded.

    Nothing but `narrow` says what the rule is. So a full assignment is known to break the rule if
    `narrow` excluded it while there were more values.
    """
    each = zip(network.constraints, network.scopes, network.propagators, strict=False)
    for constraint, given, (scope, compiled) in each:
        if constraint._calls_back_(network.domains, given):
            variables, places = once_each(scope)
            domains = [network.domains[variable] for variable in variables]
            if mistake := _mistake(Propagator(places, compiled), domains, samples, random):
                raise AssertionError(f"narrow of {constraint._title_} {mistake}")


def _mistake(
    propagator: Propagator, domains: Sequence[Domain], samples: int, random: Random
) -> str | None:
    propagation = Propagation(len(domains), [propagator])

    def fixpoint(masks: Masks) -> Masks | None:
        narrowed = list(masks)
        failed = result_of(propagation.run(narrowed, None, [])) is not None
        return None if failed else narrowed

    def shown(masks: Masks | None) -> str:
        pairs = zip(domains, masks or (), strict=False)
        return brief(masks and [[d.values[bit] for bit in bits(mask)] for d, mask in pairs])

    for _ in range(samples):
        states = _descent([domain.mask for domain in domains], random)
        for (more, from_more), (less, from_less) in pairwise((s, fixpoint(s)) for s in states):
            if from_less is None or _within(from_less, from_more):
                continue
            before = f"given {shown(more)}, it left {shown(from_more)}"
            if all(mask.bit_count() == 1 for mask in less):
                return f"must give None for the full assignment {shown(less)}, since {before}"
            return f"leaves more when given less: {before}; given {shown(less)}, {shown(from_less)}"
    return None


def _within(masks: Masks, others: Masks | None) -> bool:
    return others is not None and not any(a & ~b for a, b in zip(masks, others, strict=True))


def _descent(masks: Masks, random: Random) -> Iterator[Masks]:
    """Ever fewer values, down to a full assignment, in a few steps however many there are."""
    yield masks
    while undecided := [i for i, mask in enumerate(masks) if mask & mask - 1]:
        masks = list(masks)
        for i in random.sample(undecided, random.randint(1, (len(undecided) + 1) // 2)):
            values = [*bits(masks[i])]
            masks[i] = mask_of(random.sample(values, random.randrange(1, len(values))))
        yield masks
