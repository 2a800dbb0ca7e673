"""Hints, true candidates and new puzzles, each against the nearest plain use of the library."""

from itertools import islice
from statistics import mean
from time import process_time

from measure import race, remark, row, seconds

from lazytree import count_solutions, solutions
from lazytree.sudoku import Difficulty, Grid, generate, hints, true_candidates
from lazytree.sudoku.rules import AntiKnight, Thermo


def one_at_a_time(grid):
    return {
        cell: tuple(
            v for v in grid.candidates(*cell) if count_solutions(grid.place(*cell, v), limit=1)
        )
        for cell in grid.empty_cells()
    }


def explaining(args):
    puzzles = list(islice(generate(seed=1, difficulty="expert"), 30))
    first, every, solved = race(
        lambda: [next(hints(grid)) for grid in puzzles],
        lambda: [list(hints(grid)) for grid in puzzles],
        lambda: [next(solutions(grid)) for grid in puzzles],
        rounds=3,
        agree=False,
    )
    yield row("the first hint of an expert 9×9", first / 30, "solving it", solved / 30)
    yield row("all its hints", every / 30, "solving it", solved / 30)
    thermos = [Thermo([(r, c) for c in range(r % 3, r % 3 + 5)]) for r in range(0, 9, 2)]
    grids = {
        "the empty 9×9": Grid.parse("." * 81),
        "a unique 9×9": puzzles[0],
        "five thermometers, anti-knight": Grid.parse("." * 81, rules=[*thermos, AntiKnight()]),
    }
    for name, grid in grids.items():
        ours, theirs = race(
            lambda grid=grid: true_candidates(grid), lambda grid=grid: one_at_a_time(grid), rounds=3
        )
        yield row(f"true candidates of {name}", ours, "a count for each candidate", theirs)


def times_to_generate(count, **options):
    puzzles, times = generate(seed=1, **options), []
    for _ in range(count):
        began = process_time()
        next(puzzles)
        times.append(process_time() - began)
    return times


def setting(args):
    template = Grid.parse("." * 81, rules=[Thermo([(0, c) for c in range(4)]), AntiKnight()])
    kinds = {
        "killer": {"kind": "killer"},
        "jigsaw": {"kind": "jigsaw"},
        "puzzle on a template": {"template": template},
    }
    for difficulty in None, *Difficulty:
        classic = mean(times_to_generate(20, difficulty=difficulty))
        for name, options in kinds.items():
            times = times_to_generate(20, difficulty=difficulty, **options)
            work = f"generate a 9×9 {name}, {difficulty or 'any grade'}"
            yield row(work, mean(times), "a classic", classic)
            yield remark("the slowest of those 20", seconds(max(times)))


BENCHMARKS = [explaining, setting]
