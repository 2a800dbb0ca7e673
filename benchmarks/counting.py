"""Counting a CSP with sharing, against the model counter Ganak, Graphillion and plain Python.

Our times include making the model. Ganak's do not include making its clauses.
"""

import multiprocessing
from collections import Counter
from functools import partial
from itertools import combinations, count, pairwise, product
from math import comb
from operator import ne
from random import Random
from time import perf_counter
from unittest.mock import patch

from constraints import latin_squares, magic_squares, queens
from measure import megabytes, package, peak_bytes, race, remark, row

from lazytree import count_solutions, indexed
from lazytree.csp import CSP, Loop, Predicate, Sum

CAP = 20  # seconds that Ganak gets for one count


def grid_edges(side):
    points = list(product(range(side), repeat=2))
    return [((r, c), x) for r, c in points for x in [(r, c + 1), (r + 1, c)] if max(x) < side]


def colourings(side=10):
    domains = dict.fromkeys(product(range(side), repeat=2), range(3))
    return domains, [Predicate(edge, ne) for edge in grid_edges(side)]


def margins(rows, columns, in_a_row, in_a_column):
    sums = [Sum([(r, c) for c in range(columns)], in_a_row) for r in range(rows)]
    sums += [Sum([(r, c) for r in range(rows)], in_a_column) for c in range(columns)]
    return dict.fromkeys(product(range(rows), range(columns)), (0, 1)), sums


def eight_bytes():
    return dict.fromkeys(range(8), range(256)), [Sum(range(8), 100)]


def cycles(side=9):
    edges = {edge: edge for edge in grid_edges(side)}
    return dict.fromkeys(edges, (0, 1)), [Loop(edges)]


def colouring_clauses(domains, constraints):
    """A literal for each cell and colour."""
    literal = dict(zip(product(domains, range(3)), count(1)))
    for cell in domains:
        own = [literal[cell, colour] for colour in range(3)]
        yield own
        yield from ([-a, -b] for a, b in combinations(own, 2))
    for each, colour in product(constraints, range(3)):
        yield [-literal[cell, colour] for cell in each.variables]


def margin_clauses(domains, constraints):
    """A clause for each set of variables that is too large to be all ones, or all zeros."""
    literal = dict(zip(domains, count(1)))
    for each in constraints:
        own = [literal[variable] for variable in each.variables]
        totals = each.total if isinstance(each.total, range) else [each.total]
        yield from ([-x for x in ones] for ones in combinations(own, totals[-1] + 1))
        yield from map(list, combinations(own, len(own) - totals[0] + 1))


def adder_clauses(domains, constraints):
    """A literal for each bit, and ripple-carry adders that may not overflow."""
    fresh = count(1)
    zero = next(fresh)
    yield [-zero]
    total = [next(fresh) for _ in range(8)]
    for _ in range(len(domains) - 1):
        carry = zero
        for place in range(8):
            inputs = total[place], next(fresh), carry
            total[place], carry = next(fresh), next(fresh)
            for bits in product((0, 1), repeat=3):
                unless = [-x if bit else x for x, bit in zip(inputs, bits, strict=True)]
                yield [*unless, total[place] if sum(bits) % 2 else -total[place]]
                yield [*unless, carry if sum(bits) > 1 else -carry]
        yield [-carry]
    yield from ([x if constraints[0].total >> i & 1 else -x] for i, x in enumerate(total))


MODELS = {
    "3-colourings of a 10×10 grid": (colourings, 508_279_521_493_590_763_140, colouring_clauses),
    "rosters of 6 people for 14 days": (
        partial(margins, 6, 14, range(4, 6), 2),
        306_407_299_538_340,
        margin_clauses,
    ),
    "8×8 matrices with four ones a line": (
        partial(margins, 8, 8, 4, 4),
        116_963_796_250,
        margin_clauses,
    ),
    "eight bytes that add up to 100": (eight_bytes, comb(107, 7), adder_clauses),
    "cycles of a 9×9 lattice": (cycles, 2_318_527_339_461_265, None),
}


def counted(model):
    return count_solutions(CSP(*model()))


def by_ganak(clauses):
    began, counter = perf_counter(), package("pyganak").Counter()
    counter.add_clauses(clauses)
    return counter.count(), perf_counter() - began


def csp_ganak(args):
    package("pyganak")
    for name, (model, size, encode) in MODELS.items():
        if encode is None:
            continue
        (ours,) = race(partial(counted, model), rounds=3)
        # Ganak cannot be interrupted, so it runs in a process that can be ended.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            try:
                answer, theirs = pool.apply_async(by_ganak, [list(encode(*model()))]).get(CAP)
                peer = "Ganak"
            except multiprocessing.TimeoutError:
                answer, theirs, peer = size, CAP, "Ganak, which was stopped"
        assert counted(model) == answer == size
        yield row(name, ours, peer, theirs)


def colourings_by_hand(side=10):
    """A cell at a time, remembering the colours of the last `side` cells."""
    ways = {(None,) * side: 1}
    for _, column in product(range(side), repeat=2):
        before, ways = ways, Counter()
        for last, number in before.items():
            for colour in range(3):
                if colour != last[0] and (not column or colour != last[-1]):
                    ways[(*last[1:], colour)] += number
    return sum(ways.values())


def csp_by_hand(args):
    ours, theirs = race(partial(counted, colourings), colourings_by_hand)
    yield row("3-colourings of a 10×10 grid", ours, "a dynamic programme by hand", theirs)


def csp_graphillion(args):
    graph_set = package("graphillion").GraphSet

    def by_graphillion(traversal):
        graph_set.set_universe(grid_edges(9), traversal=traversal)
        return graph_set.cycles().len()

    peers = [partial(by_graphillion, traversal) for traversal in ["greedy", "bfs", "as-is"]]
    ours, *theirs = race(partial(counted, cycles), *peers, rounds=3)
    yield row("cycles of a 9×9 lattice", ours, "Graphillion, in its best order", min(theirs))


def csp_members(args):
    """Shuffled variables make the tree's order unlike the diagram's, which costs most."""
    for (name, (model, size, _)), is_shuffled in product(MODELS.items(), [False, True]):
        domains, constraints = model()
        if is_shuffled:
            domains = dict(Random(0).sample(list(domains.items()), len(domains)))
            name += ", shuffled"
        space, times = indexed(CSP(domains, constraints)), [perf_counter()]
        for ask in (lambda s: s.size), (lambda s: s[2 * s.size // 3]), lambda s: next(s.samples(0)):
            ask(space)
            times.append(perf_counter())
        assert space.size == size
        counting, first, later = (end - start for start, end in pairwise(times))
        yield row(f"a far member of the {name}", first, "the count", counting)
        yield row("a sample after that", later, "the far member", first)


def csp_no_gain_from_sharing(args):
    models = {
        "12 queens": partial(queens, 12),
        "5×5 Latin squares": latin_squares,
        "4×4 magic squares": magic_squares,
    }
    for name, model in models.items():

        def plainly(model=model):
            with patch("lazytree.api.may_share", return_value=False):
                return counted(model)

        ours, theirs = race(partial(counted, model), plainly)
        yield row(f"counting {name}", ours, "the same with no attempt at sharing", theirs)
        yield remark("its memory", megabytes(peak_bytes(partial(counted, model))))


BENCHMARKS = [csp_ganak, csp_by_hand, csp_graphillion, csp_members, csp_no_gain_from_sharing]
