"""Constraint problems for tests: random ones with a brute-force oracle, and well-known ones."""

from collections import Counter
from functools import partial
from itertools import chain, combinations, pairwise, product
from random import Random

import networkx

from lazytree.csp import (
    CSP,
    AllDifferent,
    Automaton,
    Connected,
    Constraint,
    Count,
    If,
    Loop,
    Predicate,
    Sum,
    Table,
)


def scrambled(salt, odds, *values):
    return hash((salt, *values)) % 101 < odds


def scrambled_step(salt, state, value):
    return hash((salt, state, value)) % 101 % 7 % 5 or None


class Rising(Constraint):
    """A user's own constraint. It removes little at a time, so it has to be called again."""

    def __init__(self, variables):
        self.variables = tuple(variables)

    def narrow(self, candidates):
        for i, (left, right) in enumerate(pairwise(candidates[:])):
            candidates[i] = [value for value in candidates[i] if value <= max(right)]
            candidates[i + 1] = [value for value in right if value >= min(left)]
        return candidates if all(candidates) else None


class DrawnLoop(Loop):
    """These two keep what they were given, for the oracle to read."""

    def __init__(self, edges):
        super().__init__(edges)
        self.given = edges


class DrawnConnected(Connected):
    def __init__(self, neighbours, value, size=None):
        super().__init__(neighbours, value, size)
        self.given = neighbours


def random_sizes(random, most):
    low = random.randint(0, most)
    return random.choice([low, low, range(low, most + 3), range(low + 1), range(most, -2, -2)])


def random_loop(random, scope):
    points = range(random.randint(2, len(scope) // 2 + 2))
    return DrawnLoop({variable: random.sample(points, 2) for variable in scope})


def random_connected(random, scope, value):
    near = [*scope, "outside"]
    neighbours = {each: random.choices(near, k=random.choice([0, 1, 1, 2, 3])) for each in scope}
    size = random.choice([None, random_sizes(random, len(neighbours) // 2 + 1)])
    return DrawnConnected(neighbours, value, size)


def random_constraint(random, names, domains):
    size = random.choice([0, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6])
    repeats = random.random() < 0.15 or size > len(names)
    scope = random.choices(names, k=size) if repeats else random.sample(names, size)
    kind, salt = random.randrange(12), random.getrandbits(30)
    subject = random.choice(names)
    value = random.choice([*domains[subject] * 9, 99])
    if kind == 5:
        return [Count(scope, value, random_sizes(random, size // 2 + 1))]
    if kind == 6:
        choices = [[*domains[variable] * 5, 99] for variable in scope]
        rows = [[*map(random.choice, choices)] for _ in range(random.choice([0, 3, 20, 60, 60]))]
        return [Table(scope, rows)]
    if kind == 7:
        return [If(subject, value, random_loop(random, scope))] if salt % 2 else [Rising(scope)]
    if kind == 8:
        return [random_connected(random, scope, value) if salt % 4 else random_loop(random, scope)]
    if kind > 8:
        first, *others = random_constraint(random, names, domains)
        return [If(subject, value, first), *others]
    if kind == 0:
        return [AllDifferent(scope if random.random() < 0.1 else dict.fromkeys(scope))]
    if kind == 1:
        return [Predicate(scope, partial(scrambled, salt, random.choice([50, 80, 95])))]
    if kind == 2:
        accept = random.choice([None, partial(scrambled, salt, 80)])
        return [Automaton(scope, 1, partial(scrambled_step, salt), accept)]
    weights = random.choice([[1] * size, random.choices([-3, -1, -1, 0, 1, 1, 2], k=size)])
    near = sum(w * random.choice(domains[v] or [0]) for w, v in zip(weights, scope, strict=True))
    total = random.choice([near, near, range(near - 2, near + 3), range(near + 4, near - 5, -2)])
    different = [AllDifferent(dict.fromkeys(scope[: random.choice([3, 6])]))] * (kind == 3)
    bounds = random.choice([{}, {}, {}, {"at_least": near - 1}, {"at_most": near}])
    return [Sum(scope, None if bounds and salt % 3 else total, weights, **bounds), *different]


def random_graph_problem(seed, most=10):
    """Variables of two values, which loops and pieces need many of to have anything to decide."""
    random = Random(seed)
    names = list(range(random.randint(3, most)))
    domains = {name: random.choice([[0, 1]] * 12 + [[0], [1], [1], [1, 2]]) for name in names}
    constraints = [random_loop(random, names) if seed % 2 else random_connected(random, names, 1)]
    for _ in range(random.randint(0, 2)):
        constraints += random_constraint(random, names, domains)
    return domains, constraints


def random_problem(seed, variables=6):
    """Domains and constraints. Some have a spare variable that makes the masks many words wide."""
    random = Random(seed)
    names = list(range(random.randint(1, variables)))
    pool = random.choice([range(5), range(1, 7), range(-3, 3), [-7, 0, 1, 4, 5, 90]])
    sizes = [0, *[1, 2, 3, 4, 4, 5, 5] * 20]
    domains = {name: random.sample(pool, random.choice(sizes)) for name in names}
    groups = [random_constraint(random, names, domains) for _ in range(random.randint(0, 4))]
    constraints = [constraint for group in groups for constraint in group]
    if random.random() < 0.3:
        domains["wide"] = list(range(random.choice([-62, -126, -190]), 9))
        constraints += [AllDifferent(["wide", *names[:2]]), Sum(["wide"], -20)]
    return domains, constraints


def is_among(number, allowed):
    return allowed in (None, number) or (isinstance(allowed, range) and number in allowed)


def satisfied(constraint, solution):
    values = [solution[variable] for variable in constraint.variables]
    if isinstance(constraint, AllDifferent):
        return len(set(values)) == len(values)
    if isinstance(constraint, Predicate):
        return constraint.holds(*values)
    if isinstance(constraint, Sum):
        weights = constraint.weights or [1] * len(values)
        total = sum(w * v for w, v in zip(weights, values, strict=True))
        low = total if constraint.at_least is None else constraint.at_least
        high = total if constraint.at_most is None else constraint.at_most
        return low <= total <= high and is_among(total, constraint.total)
    if isinstance(constraint, Count):
        return is_among(values.count(constraint.value), constraint.times)
    if isinstance(constraint, Table):
        return values in map(list, constraint.rows)
    if isinstance(constraint, If):
        return values[0] != constraint.value or satisfied(constraint.constraint, solution)
    if isinstance(constraint, Rising):
        return values == sorted(values)
    if isinstance(constraint, Loop):
        used = [ends for variable, ends in constraint.given.items() if solution[variable] == 1]
        two_each = set(Counter(chain(*used)).values()) == {2}
        return two_each and networkx.is_connected(networkx.Graph(map(tuple, used)))
    if isinstance(constraint, Connected):
        members = [each for each in constraint.given if solution[each] == constraint.value]
        links = {each: [x for x in constraint.given[each] if x in members] for each in members}
        whole = not members or networkx.is_connected(networkx.Graph(links))
        return whole and is_among(len(members), constraint.size)
    state = constraint.start
    for value in values:
        if (state := constraint.step(state, value)) is None:
            return False
    return constraint.accept is None or constraint.accept(state)


def brute_force(domains, constraints):
    """Each solution's values, sorted."""
    domains = domains | ({"wide": [-20]} if "wide" in domains else {})
    tuples = (dict(zip(domains, each, strict=True)) for each in product(*domains.values()))
    return sorted((*s.values(),) for s in tuples if all(satisfied(c, s) for c in constraints))


def lattice(side):
    """The edges between the neighbouring points of a square, each named by its two ends."""
    return {edge: edge for edge in networkx.grid_2d_graph(side, side).edges}


def peaceful(apart, a, b):
    return abs(a - b) not in (0, apart)


def queens(n):
    pairs = combinations(range(n), 2)
    rules = [Predicate((i, j), partial(peaceful, j - i)) for i, j in pairs]
    return CSP(dict.fromkeys(range(n), range(n)), rules)


def lines(n):
    rows = [[(r, c) for c in range(n)] for r in range(n)]
    return [*rows, *zip(*rows, strict=True)]


def latin_squares(n):
    return CSP(dict.fromkeys(product(range(n), repeat=2), range(n)), map(AllDifferent, lines(n)))


def magic_squares(n):
    cells = list(product(range(n), repeat=2))
    diagonals = [[(i, i) for i in range(n)], [(i, n - 1 - i) for i in range(n)]]
    sums = [Sum(line, n * (n * n + 1) // 2) for line in lines(n) + diagonals]
    return CSP(dict.fromkeys(cells, range(1, n * n + 1)), [AllDifferent(cells), *sums])
