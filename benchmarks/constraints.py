"""Constraint problems against other solvers. Every time includes making the model."""

from itertools import combinations, product

from measure import package, race, remark, row, rows_under
from more_itertools import ilen

from lazytree import count_solutions, solutions
from lazytree.csp import CSP, AllDifferent, Predicate, Sum

# Each model is its domains and a list of constraints, which the peers are given too.


def queens(n=10):
    pairs = combinations(range(n), 2)
    apart = [Predicate((i, j), lambda a, b, d=j - i: a != b and abs(a - b) != d) for i, j in pairs]
    return dict.fromkeys(range(n), range(n)), apart


def lines(n):
    rows = [[n * r + c for c in range(n)] for r in range(n)]
    return [*rows, *map(list, zip(*rows, strict=True))]


def latin_squares(n=5):
    return dict.fromkeys(range(n * n), range(n)), [*map(AllDifferent, lines(n))]


def magic_squares(n=4):
    cells, diagonals = range(n * n), [range(0, n * n, n + 1), range(n - 1, n * n - 1, n - 1)]
    sums = [Sum(line, n * (n * n + 1) // 2) for line in lines(n) + diagonals]
    return dict.fromkeys(cells, range(1, n * n + 1)), [AllDifferent(cells), *sums]


def zebra():
    kinds = [
        ["red", "green", "ivory", "yellow", "blue"],
        ["English", "Spanish", "Ukrainian", "Norwegian", "Japanese"],
        ["dog", "snails", "fox", "horse", "zebra"],
        ["coffee", "tea", "milk", "juice", "water"],
        ["OldGold", "Kools", "Chesterfield", "Lucky", "Parliament"],
    ]
    houses = {name: range(1, 6) for kind in kinds for name in kind} | {
        "milk": [3],
        "Norwegian": [1],
    }
    together = "English red, Spanish dog, coffee green, Ukrainian tea, OldGold snails, "
    together += "Kools yellow, Lucky juice, Japanese Parliament"
    beside = "Chesterfield fox, Kools horse, Norwegian blue"
    return houses, [
        *map(AllDifferent, kinds),
        *(Predicate(pair.split(), lambda a, b: a == b) for pair in together.split(",")),
        *(Predicate(pair.split(), lambda a, b: abs(a - b) == 1) for pair in beside.split(",")),
        Predicate(["green", "ivory"], lambda a, b: a == b + 1),
    ]


def send_more():
    digits = dict.fromkeys("SENDMORY", range(10)) | dict.fromkeys("SM", range(1, 10))
    weights = [1000, 91, -90, 1, -9000, -900, 10, -1]
    return digits, [AllDifferent("SENDMORY"), Sum("SENDMORY", 0, weights)]


def roster():
    people, days = range(6), range(14)
    return dict.fromkeys(product(people, days), range(2)), [
        *(Sum([(person, day) for person in people], 2) for day in days),
        *(Sum([(person, day) for day in days], range(4, 6)) for person in people),
    ]


def by_python_constraint(domains, constraints):
    peer = package("constraint")
    problem = peer.Problem()
    for variable, values in domains.items():
        problem.addVariable(variable, list(values))
    for each in constraints:
        if isinstance(each, AllDifferent):
            rule = peer.AllDifferentConstraint()
        elif isinstance(each, Predicate):
            rule = each.holds
        else:
            rule = peer.ExactSumConstraint(each.total, each.weights)
        problem.addConstraint(rule, list(each.variables))
    return len(problem.getSolutions())


def by_cp_sat(domains, constraints, every):
    peer = package("ortools.sat.python.cp_model")
    model, solver = peer.CpModel(), peer.CpSolver()
    own = {v: model.new_int_var(values[0], values[-1], "") for v, values in domains.items()}
    for each in constraints:
        variables = [own[variable] for variable in each.variables]
        if isinstance(each, AllDifferent):
            model.add_all_different(variables)
        else:
            totals = each.total if isinstance(each.total, range) else [each.total]
            model.add_linear_constraint(sum(variables), totals[0], totals[-1])

    class Counter(peer.CpSolverSolutionCallback):
        found = 0

        def on_solution_callback(self):
            self.found += 1

    solver.parameters.num_workers, solver.parameters.enumerate_all_solutions = 1, every
    solver.parameters.max_time_in_seconds = 20
    solver.solve(model, counter := Counter())
    return counter.found


def against_python_constraint(models):
    for name, model, rounds in models:
        ours, theirs = race(
            lambda model=model: ilen(solutions(CSP(*model()))),
            lambda model=model: by_python_constraint(*model()),
            rounds=rounds,
        )
        yield row(name, ours, "python-constraint2", theirs)


def csp_python_constraint(args):
    yield from against_python_constraint(
        [
            ("10 queens, a Predicate a pair", queens, 5),
            ("the Latin squares of order 5", latin_squares, 1),
            ("the zebra puzzle", zebra, 25),
            ("SEND+MORE", send_more, 25),
        ]
    )
    yield from rows_under({"LAZYTREE_PURE": "1"}, _without_c, args)


def _without_c(args):
    return against_python_constraint(
        [("10 queens, without C", queens, 5), ("the zebra puzzle, without C", zebra, 25)]
    )


def csp_cp_sat(args):
    found = []
    ours, theirs = race(
        lambda: found.append(count_solutions(CSP(*magic_squares()))),
        lambda: found.append(by_cp_sat(*magic_squares(), every=True)),
        rounds=1,
    )
    assert found[0] == 7040
    yield row("count the magic squares of order 4", ours, "CP-SAT, one worker", theirs)
    if found[1] < found[0]:
        yield remark("", f"CP-SAT was stopped there, with {found[1]:,} of {found[0]:,}")
    ours, theirs = race(
        lambda: len(next(solutions(CSP(*roster())))) // 84,
        lambda: by_cp_sat(*roster(), every=False),
        rounds=15,
    )
    yield row("a roster, first solution", ours, "CP-SAT, one worker", theirs)


def by_facile(size, n, groups):
    peer = package("facile")
    variables = [peer.variable(0, n - 1) for _ in range(size)]
    for group, offsets in groups:
        terms = (
            variables[i] + k if k else variables[i] for i, k in zip(group, offsets, strict=True)
        )
        peer.constraint(peer.alldifferent(list(terms)))
    return len(peer.solve_all(variables)) - 1  # the last is only its statistics


def by_nucs(size, n, groups):
    problem = package("nucs.problems.problem").Problem([(0, n - 1)] * size)
    different = package("nucs.propagators.propagators").ALG_ALLDIFFERENT
    for group, offsets in groups:
        problem.add_propagator(different, group, offsets if any(offsets) else [])
    solver = package("nucs.solvers.backtrack_solver").BacktrackSolver(problem, log_level="ERROR")
    return ilen(solver.solve())


def against_compiled(name, count):
    """These peers take no Python function, so their queens are three all-different constraints."""
    slopes = [(range(10), [slope * i for i in range(10)]) for slope in (0, 1, -1)]
    assert count(2, 2, [(range(2), [0, 0])]) == 2  # NuCS compiles itself on first use
    for work, model, own in [
        ("count 10 queens", queens, (10, 10, slopes)),
        (
            "count the Latin squares of order 5",
            latin_squares,
            (25, 5, [(x, [0] * 5) for x in lines(5)]),
        ),
    ]:
        ours, theirs = race(
            lambda model=model: count_solutions(CSP(*model())),
            lambda own=own: count(*own),
            rounds=5 if model is queens else 1,
        )
        yield row(work, ours, name, theirs)


def csp_facile(args):
    return against_compiled("facile", by_facile)


def csp_nucs(args):
    return against_compiled("NuCS", by_nucs)


BENCHMARKS = [csp_python_constraint, csp_cp_sat, csp_facile, csp_nucs]
