"""Constraint problems for tests: random ones with a brute-force oracle, and well-known ones."""

from functools import partial
from itertools import combinations, product
from random import Random

from lazytree.csp import CSP, AllDifferent, Automaton, Predicate, Sum


def scrambled(salt, odds, *values):
    return hash((salt, *values)) % 101 < odds


def scrambled_step(salt, state, value):
    return hash((salt, state, value)) % 101 % 7 % 5 or None


def random_constraint(random, names, domains):
    size = random.choice([0, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6])
    repeats = random.random() < 0.15 or size > len(names)
    scope = random.choices(names, k=size) if repeats else random.sample(names, size)
    kind, salt = random.randrange(5), random.getrandbits(30)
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
    return [Sum(scope, total, weights), *different]


def random_problem(seed, variables=6):
    """Domains and constraints. Some have a spare variable that makes the masks many words wide."""
    random = Random(seed)
    names = list(range(random.randint(1, variables)))
    pool = random.choice([range(5), range(1, 7), range(-3, 3), [-7, 0, 1, 4, 5, 90]])
    sizes = [0, *[1, 2, 3, 4, 4, 5, 5] * 20]
    domains = {name: random.sample(pool, random.choice(sizes)) for name in names}
    groups = [random_constraint(random, names, domains) for _ in range(random.randint(0, 5))]
    constraints = [constraint for group in groups for constraint in group]
    if random.random() < 0.3:
        domains["wide"] = list(range(random.choice([-62, -126, -190]), 9))
        constraints += [AllDifferent(["wide", *names[:2]]), Sum(["wide"], -20)]
    return domains, constraints


def satisfied(constraint, solution):
    values = [solution[variable] for variable in constraint.variables]
    if isinstance(constraint, AllDifferent):
        return len(set(values)) == len(values)
    if isinstance(constraint, Predicate):
        return constraint.holds(*values)
    if isinstance(constraint, Sum):
        weights = constraint.weights or [1] * len(values)
        total = sum(w * v for w, v in zip(weights, values, strict=True))
        return total == constraint.total or (
            isinstance(constraint.total, range) and total in constraint.total
        )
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
