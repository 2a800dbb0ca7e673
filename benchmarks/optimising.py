"""Any solution of a hard problem, and the best one, against CP-SAT with one worker.

Times are processor times, and include making the model.
"""

from functools import partial
from itertools import combinations, pairwise, product
from pathlib import Path
from time import process_time

from constraints import magic_squares
from measure import need, package, row
from more_itertools import chunked, last

from lazytree import solutions
from lazytree.csp import CSP, AllDifferent, Count, If, Predicate, Sum, minimize


def add_arguments(parser):
    parser.add_argument("--job-shops", type=Path, metavar="FILE", help="job shops, with optima")


def cp_sat():
    return package("ortools.sat.python.cp_model")


def solved(model):
    """CP-SAT's objective value, which is zero for a model that has none."""
    solver = cp_sat().CpSolver()
    solver.parameters.num_workers = 1
    if solver.solve(model) != cp_sat().OPTIMAL:
        raise AssertionError("CP-SAT found no solution")
    return round(solver.objective_value)


def compared(work, ours, theirs, answer=0):
    """Each side's best of up to five runs, for as long as it has taken less than a second."""
    cp_sat()
    times = [], []
    for _ in range(5):
        for runner, own in zip([ours, theirs], times, strict=True):
            if sum(own) < 1:
                began = process_time()
                if (found := runner()) != answer:
                    raise AssertionError(f"{work}: {found} is not {answer}")
                own.append(process_time() - began)
    return row(work, min(times[0]), "CP-SAT", min(times[1]))


def any_solution(model):
    next(solutions(CSP(*model()), ordered=False))
    return 0


def their_magic_square(n):
    domains, (_, *sums) = magic_squares(n)
    model = cp_sat().CpModel()
    cells = [model.new_int_var(1, n * n, "") for _ in domains]
    model.add_all_different(cells)
    for line in sums:
        model.add(sum(cells[i] for i in line.variables) == line.total)
    return solved(model)


def golfers(groups=5, size=3, weeks=5):
    """Each golfer has a group in each week, and no two meet twice. The first week is given."""
    players = range(groups * size)
    domains = {(w, p): range(groups) if w else [p // size] for w in range(weeks) for p in players}
    rules = [
        Count([(w, p) for p in players], group, size)
        for w, group in product(range(weeks), range(groups))
    ]
    for p, q in combinations(players, 2):
        meetings = [("meet", w, p, q) for w in range(weeks)]
        domains |= dict.fromkeys(meetings, (0, 1))
        rules.append(Sum(meetings, at_most=1))
        rules += [
            Predicate([(w, p), (w, q), meet], lambda a, b, meet: meet == (a == b))
            for w, meet in enumerate(meetings)
        ]
    return domains, rules


def their_golfers(groups=5, size=3, weeks=5):
    model, players = cp_sat().CpModel(), range(groups * size)
    plays = {key: model.new_bool_var("") for key in product(range(weeks), players, range(groups))}
    model.add_bool_and(plays[0, p, p // size] for p in players)
    for w in range(weeks):
        for p in players:
            model.add_exactly_one(plays[w, p, g] for g in range(groups))
        for g in range(groups):
            model.add(sum(plays[w, p, g] for p in players) == size)
    for p, q in combinations(players, 2):
        meetings = [model.new_bool_var("") for _ in range(weeks)]
        model.add_at_most_one(meetings)
        for (w, meet), g in product(enumerate(meetings), range(groups)):
            model.add_bool_or(~plays[w, p, g], ~plays[w, q, g], meet)
    return solved(model)


def any_order(args):
    ours = partial(any_solution, partial(magic_squares, 7))
    yield compared("a magic square of order 7", ours, partial(their_magic_square, 7))
    yield compared("15 golfers in threes, 5 weeks", partial(any_solution, golfers), their_golfers)


def golomb(marks, length):
    """A variable for each distance. Of a ruler and its mirror image, only one is allowed."""
    pairs = [*combinations(range(marks), 2)]
    rules = [Sum([(0, i), (i, j), (0, j)], 0, [1, 1, -1]) for i, j in pairs if i]
    rules.append(Sum([(0, 1), (marks - 2, marks - 1)], weights=[1, -1], at_most=-1))
    return CSP(dict.fromkeys(pairs, range(1, length)), [AllDifferent(pairs), *rules])


def our_ruler(marks, length):
    return last(minimize(golomb(marks, length), (0, marks - 1)))[0, marks - 1]


def their_ruler(marks, length):
    model = cp_sat().CpModel()
    apart = {pair: model.new_int_var(1, length - 1, "") for pair in combinations(range(marks), 2)}
    model.add_all_different(apart.values())
    for i, j in combinations(range(1, marks), 2):
        model.add(apart[0, i] + apart[i, j] == apart[0, j])
    model.add(apart[0, 1] < apart[marks - 2, marks - 1])
    model.minimize(apart[0, marks - 1])
    return solved(model)


def rulers(args):
    for marks, shortest in (8, 34), (9, 44), (10, 55):
        for length in marks * marks, 1000:
            runners = (partial(each, marks, length) for each in (our_ruler, their_ruler))
            yield compared(f"a Golomb ruler of {marks}, within {length:,}", *runners, shortest)


def read_job_shops(path):
    """Each one's name, its optimum, and its jobs as lists of (machine, duration)."""
    for block in need(path, "--job-shops").read_text("utf-8").strip().split("\n\n"):
        (name, optimum), *jobs = map(str.split, block.splitlines())
        yield name, int(optimum), [[*chunked(map(int, job), 2)] for job in jobs]


def job_shop(jobs):
    """A variable for the start of each task, and for the order of two tasks on one machine."""
    tasks = {(j, t): task for j, job in enumerate(jobs) for t, task in enumerate(job)}
    horizon = sum(duration for _, duration in tasks.values())

    def before(task, later):
        return Sum([later, task], weights=[1, -1], at_least=tasks[task][1])

    domains, rules = dict.fromkeys([*tasks, "end"], range(horizon + 1)), []
    for j, job in enumerate(jobs):
        rules += [before(*pair) for pair in pairwise([*((j, t) for t in range(len(job))), "end"])]
    for a, b in combinations(tasks, 2):
        if tasks[a][0] == tasks[b][0]:
            domains[a, b] = (0, 1)
            rules += [If((a, b), 1, before(a, b)), If((a, b), 0, before(b, a))]
    return CSP(domains, rules)


def our_schedule(jobs):
    return last(minimize(job_shop(jobs), "end"))["end"]


def their_schedule(jobs):
    model, machines = cp_sat().CpModel(), {}
    horizon = sum(duration for job in jobs for _, duration in job)
    end = model.new_int_var(0, horizon, "")
    for job in jobs:
        ready = 0
        for machine, duration in job:
            start = model.new_int_var(0, horizon, "")
            model.add(start >= ready)
            ready = start + duration
            task = model.new_fixed_size_interval_var(start, duration, "")
            machines.setdefault(machine, []).append(task)
        model.add(end >= ready)
    for tasks in machines.values():
        model.add_no_overlap(tasks)
    model.minimize(end)
    return solved(model)


def job_shops(args):
    for name, optimum, jobs in read_job_shops(args.job_shops):
        runners = (partial(each, jobs) for each in (our_schedule, their_schedule))
        yield compared(f"the job shop {name}", *runners, optimum)


BENCHMARKS = [any_order, rulers, job_shops]
