"""Variant Sudoku against Interactive-Sudoku-Solver (ISS): parse, and count to 2, in one call.

A set is NAME.jsonl, with NAME.iss beside it: the same puzzles, line for line, as ISS takes them.
The two solvers take turns on each puzzle, and each one's best time counts.
"""

import json
import os
import subprocess
from contextlib import contextmanager
from math import inf, isqrt
from operator import truediv
from pathlib import Path
from statistics import median
from time import perf_counter

from measure import need, remark, row, rows_under

from lazytree import OutOfBudget, count_solutions
from lazytree.sudoku import Grid

SETS = ["everyday", "killers", "hard"]
ROUNDS, ENOUGH = 10, 0.3  # a puzzle gets no more rounds once it has taken this many seconds in all
TIMEOUT = 3 if os.environ.get("LAZYTREE_PURE") else 30

# For each puzzle on its standard input, this prints the count and the seconds.
DRIVER = """
import { createInterface } from "node:readline";
globalThis.self = globalThis;
self.VERSION_PARAM = "";
const { SimpleSolver } = await import(process.argv[1]);
for await (const line of createInterface({ input: process.stdin })) {
    const began = performance.now();
    const count = new SimpleSolver().countSolutions(line, 2);
    console.log(count, (performance.now() - began) / 1000);
}
"""


def add_arguments(parser):
    parser.add_argument("--iss", type=Path, help="a checkout of Interactive-Sudoku-Solver")
    parser.add_argument("--variants", type=Path, help=f"a folder with the sets {', '.join(SETS)}")


@contextmanager
def iss(args):
    solver = need(args.iss, "--iss").resolve() / "js/sandbox/simple_solver.js"
    command = ["node", "--input-type=module", "-e", DRIVER, solver.as_uri()]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as node:

        def theirs(text):
            print(text, file=node.stdin)
            count, took = node.stdout.readline().split()
            return int(count), float(took)

        for _, text in 2 * puzzles(args, "everyday"):  # so that Node has compiled it
            theirs(text)
        yield theirs


def ours(puzzle):
    began = perf_counter()
    grid = Grid.parse(puzzle["grid"], cages=puzzle.get("cages"), rules=puzzle.get("rules"))
    try:
        return count_solutions(grid, limit=2, timeout=TIMEOUT), perf_counter() - began
    except OutOfBudget:
        return None, TIMEOUT


def puzzles(args, name):
    stem = need(args.variants, "--variants") / name
    lines = (stem.with_suffix(end).read_text("utf-8").splitlines() for end in [".jsonl", ".iss"])
    return [(json.loads(puzzle), text) for puzzle, text in zip(*lines, strict=True)]


def best_times(puzzle, text, theirs, rounds):
    best, spent = [inf, inf], 0
    for _ in range(rounds):
        counts, times = zip(ours(puzzle), theirs(text), strict=True)
        if {*counts} - {None, puzzle["solutions"]}:
            raise AssertionError(f"{puzzle['name']}: the counts are {counts}")
        best = [*map(min, best, times)]
        if (spent := spent + sum(times)) > ENOUGH:
            break
    return best


def compared(work, pairs, theirs, rounds=ROUNDS):
    mine, others = zip(*(best_times(*pair, theirs, rounds) for pair in pairs), strict=True)
    ratios = [*map(truediv, mine, others)]
    yield row(f"{work}: all {len(pairs)}", sum(mine), "ISS", sum(others))
    summary = f"median ratio {median(ratios):.2f}, worst {max(ratios):.1f}"
    yield remark(work, summary + f", {mine.count(TIMEOUT)} unfinished" * (TIMEOUT in mine))


def variants(args):
    with iss(args) as theirs:
        everyday = puzzles(args, "everyday")
        yield from compared("everyday, with only ISS warm", everyday, theirs, rounds=1)
        for name in SETS:
            yield from compared(name, puzzles(args, name), theirs)


def variants_turned(args):
    """Each puzzle is rotated or mirrored, by each of the seven ways in turn."""
    with iss(args) as theirs:
        for name in SETS:
            copies = [turned(p, 1 + n % 7) for n, (p, _) in enumerate(puzzles(args, name))]
            yield from compared(f"{name}, turned", [(p, for_iss(p)) for p in copies], theirs)


def variants_without_c(args):
    return rows_under({"LAZYTREE_PURE": "1"}, _everyday, args)


def _everyday(args):
    with iss(args) as theirs:
        yield from compared("everyday, without C", puzzles(args, "everyday"), theirs, rounds=1)


def turned(puzzle, way):
    """The three bits of `way` flip the rows, flip the columns, and transpose."""
    side = isqrt(len(puzzle["grid"]))
    if side != 9:  # transposing would change the boxes
        way &= 3

    def moved(r, c):
        r, c = side - 1 - r if way & 1 else r, side - 1 - c if way & 2 else c
        return (c, r) if way & 4 else (r, c)

    clues = sorted((moved(*divmod(cell, side)), x) for cell, x in enumerate(puzzle["grid"]))
    return puzzle | {
        "grid": "".join(x for _, x in clues),
        "cages": [(total, [moved(*c) for c in cells]) for total, cells in puzzle.get("cages", [])],
        "rules": [
            rule | {"cells": [moved(*c) for c in rule["cells"]]} if "cells" in rule else rule
            for rule in puzzle.get("rules", [])
        ],
    }


ISS_NAMES = {
    "different": "AllDifferent",
    "region_sum": "RegionSumLine",
    "non_consecutive": "AntiConsecutive",
    "all_dots": "StrictKropki",
    "all_xv": "StrictXV",
    "disjoint_groups": "DisjointSets",
}


def for_iss(puzzle):
    side = isqrt(len(puzzle["grid"]))
    clues = [
        {"rule": "only", "cells": [divmod(cell, side)], "values": [x]}
        for cell, x in enumerate(puzzle["grid"])
        if x != "."
    ]
    cages = [{"rule": "cage", "total": total, "cells": cells} for total, cells in puzzle["cages"]]
    rules = [_iss_rule(**rule) for rule in [*clues, *cages, *puzzle["rules"]]]
    return f".Shape~{side}x{side}" + "".join("." + "~".join(map(str, each)) for each in rules)


def _iss_rule(rule, cells=(), values=(), digits=1, **numbers):
    name = ISS_NAMES.get(rule, rule.title().replace("_", ""))
    ids, numbers = [f"R{r + 1}C{c + 1}" for r, c in cells], [*numbers.values()]
    if rule == "only":
        return ["", *("_".join([each, *map(str, values)]) for each in ids)]
    if rule == "quad":
        return [name, min(ids), *values]
    if digits > 1:  # its own pills are read from the top left
        weights = [-(10**n) for n in range(digits)][::-1] + [1] * (len(ids) - digits)
        return ["Sum", "0_=_" + "_".join(map(str, weights)), *ids]
    if rule in ("sandwich", "x_sum", "skyscraper"):
        line = ids[0][:2] if cells[0][0] == cells[1][0] else ids[0][2:]
        if rule == "sandwich":
            return [name, *numbers, line]
        return [name, line, *([*numbers, ""] if cells[0] < cells[1] else ["", *numbers])]
    return [name, *numbers, *ids]


BENCHMARKS = [variants, variants_turned, variants_without_c]
