"""Big tables, a rule of the user's own, and how the cost of a problem grows with its size."""

import re
from itertools import combinations, groupby, pairwise, product
from pathlib import Path
from random import Random
from string import ascii_lowercase
from time import perf_counter

from measure import need, package, race, remark, row, seconds
from more_itertools import map_reduce

from lazytree import OutOfBudget, count_solutions, is_unique, solutions
from lazytree.csp import CSP, AllDifferent, Constraint, Sum, Table

SIDE, TIMEOUT = 15, 20


def add_arguments(parser):
    parser.add_argument("--words", type=Path, metavar="FILE", help="a word list, one to a line")


def slots_of(white):
    rows = [[(r, c) for c in range(SIDE)] for r in range(SIDE)]
    runs = (groupby(line, white.__contains__) for line in [*rows, *zip(*rows, strict=True)])
    return [list(run) for line in runs for is_white, run in line if is_white]


def american_grid(seed, longest, most_black):
    """The slots of a symmetric grid, in which every letter is in two words of three or more."""
    random = Random(seed)
    while True:
        white = set(product(range(SIDE), repeat=2))
        for _ in range(300):
            slots = slots_of(white)
            if not (too_long := [slot for slot in slots if len(slot) > longest]):
                return slots
            r, c = random.choice(random.choice(too_long))
            fewer = white - {(r, c), (SIDE - 1 - r, SIDE - 1 - c)}
            # A run that has become too short turns black too.
            while short := {cell for slot in slots_of(fewer) if len(slot) < 3 for cell in slot}:
                fewer -= short
            if len(white) - len(fewer) <= 6 and len(fewer) >= SIDE**2 - most_black:
                white = fewer


def our_fill(slots, words, ordered):
    cells = dict.fromkeys(sorted({cell for slot in slots for cell in slot}), ascii_lowercase)
    problem = CSP(cells, [Table(slot, words[len(slot)]) for slot in slots])
    try:
        return next(solutions(problem, ordered=ordered, timeout=TIMEOUT))
    except OutOfBudget:
        return None


def cp_sat_fill(slots, words):
    peer = package("ortools.sat.python.cp_model")
    model, solver = peer.CpModel(), peer.CpSolver()
    cells = {cell: None for slot in slots for cell in slot}
    letters = {cell: model.new_int_var(ord("a"), ord("z"), "") for cell in cells}
    codes = {length: [(*word.encode(),) for word in words[length]] for length in words}
    for slot in slots:
        model.add_allowed_assignments([letters[cell] for cell in slot], codes[len(slot)])
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, TIMEOUT
    # With linear programming, probing and presolve, CP-SAT is several times slower here.
    solver.parameters.linearization_level = solver.parameters.cp_model_probing_level = 0
    solver.parameters.symmetry_level = 0
    solver.parameters.cp_model_presolve = False
    if solver.solve(model) != peer.OPTIMAL:
        return None
    return {cell: chr(solver.value(letter)) for cell, letter in letters.items()}


def crosswords(args):
    text = need(args.words, "--words").read_text("utf-8")
    words = map_reduce(re.findall(r"^[a-z]{3,8}$", text, re.MULTILINE), len)
    for (longest, most_black), seed in product([(6, 60), (8, 44)], range(2)):
        slots, times, notes = american_grid(seed, longest, most_black), [], []
        for name, fill in [
            ("in order", lambda slots: our_fill(slots, words, True)),
            ("any order", lambda slots: our_fill(slots, words, False)),
            ("CP-SAT", lambda slots: cp_sat_fill(slots, words)),
        ]:
            began = perf_counter()
            letters = fill(slots)
            times.append(perf_counter() - began)
            if letters is None:
                notes.append(name)
            else:
                assert all("".join(map(letters.get, slot)) in words[len(slot)] for slot in slots)
        work = f"a crossword of {len(slots)} slots of up to {longest} letters"
        yield row(f"{work}, in order", times[0], "CP-SAT, one worker", times[2])
        yield row(f"{work}, any order", times[1], "CP-SAT, one worker", times[2])
        if notes:
            yield remark("", f"stopped unfinished: {', '.join(notes)}")


def big_table(args):
    random = Random(0)
    words = ["".join(random.choices(ascii_lowercase, k=8)) for _ in range(100_000)]
    for slots in (1, 20):
        cells = [[(slot, place) for place in range(8)] for slot in range(slots)]
        began = perf_counter()
        domains = {cell: ascii_lowercase for slot in cells for cell in slot}
        next(solutions(CSP(domains, [Table(slot, words) for slot in cells])))
        work = f"a first solution of {slots} slots that share 100,000 random words of 8 letters"
        yield remark(work, seconds(perf_counter() - began))


class Anything(Constraint):
    def __init__(self, variables):
        self.variables = tuple(variables)

    def narrow(self, candidates):
        return candidates


def golomb_rulers(extra, marks=8, length=34):
    pairs = list(combinations(range(marks), 2))
    domains = dict.fromkeys(range(marks), range(length + 1)) | {0: [0]}
    domains |= dict.fromkeys(pairs, range(1, length + 1))
    gaps = [Sum([j, i, (i, j)], 0, [1, -1, -1]) for i, j in pairs]
    return count_solutions(CSP(domains, [AllDifferent(pairs), *gaps, *extra]))


def own_constraint(args):
    every = [*range(8), *combinations(range(8), 2)]
    for name, variables in [("2 marks", [1, 2]), ("8 marks", range(8)), ("36 variables", every)]:
        ours, plain = race(
            lambda variables=variables: golomb_rulers([Anything(variables)]),
            lambda: golomb_rulers([]),
        )
        yield row(f"Golomb rulers of 8, with a narrow on {name}", ours, "without it", plain)


def chain_is_unique(size):
    links = map(AllDifferent, pairwise(range(size)))
    return is_unique(CSP(dict.fromkeys(range(size), "rgb"), links))


def csp_growth(args):
    large, small = race(lambda: chain_is_unique(50_000), lambda: chain_is_unique(5000))
    yield row("is_unique on a chain of 50,000", large, "a chain of 5,000", small)


BENCHMARKS = [crosswords, big_table, own_constraint, csp_growth]
