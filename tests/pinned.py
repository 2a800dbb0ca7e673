"""The trees that saved positions and seeds depend on, and the program that pins them.

A position is a list of child indices, so it means something only while its tree propagates
exactly as much as it did. For each problem here, data/trees/ holds a file that the first release
with that tree wrote. To pin a new kind of constraint or rule, add a problem and run this module.
It writes only the files that are missing: a file never changes.
"""

import json
import operator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from itertools import combinations, islice, pairwise, product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from constraint_problems import Rising, latin_squares, lattice, lines, magic_squares, queens
from definitions import MARKS, WHOLE_GRID, cells_of, some_rules
from more_itertools import take

from lazytree import OutOfBudget, count_solutions, dfs, restarts, save, solutions
from lazytree.csp import (
    CSP,
    AllDifferent,
    Automaton,
    Connected,
    Count,
    If,
    Loop,
    Predicate,
    Sum,
    Table,
)
from lazytree.sudoku import Grid, rules

FOLDER = Path(__file__).parent / "data" / "trees"
MOST_COUNTED = 3000


def different_with_sum(values, size, total):
    names = range(size)
    rising = [Predicate(pair, int.__lt__) for pair in pairwise(names)]
    constraints = [AllDifferent(names), Sum(names, total), *rising]
    return CSP(dict.fromkeys(names, range(1, values + 1)), constraints)


def pair_with_sum(values):
    sums = [Sum("xy", range(20, 60, 7), [3, -2]), Sum("yz", range(9, 40, 5), [1, 2])]
    return CSP(dict.fromkeys("xyz", range(values)), sums)


def weighted_sums():
    sums = [Sum("abcde", 17, [1, 2, 3, -1, 4]), Sum("aabc", range(12, 3, -2), [1, 1, 0, 2])]
    return CSP(dict.fromkeys("abcde", (-2, 0, 1, 3, 4, 7)), sums)


def roster():
    cells = product(range(4), repeat=2)
    rows, columns = lines(4)[:4], lines(4)[4:]
    sums = [Sum(row, range(1, 4)) for row in rows] + [Sum(column, 1) for column in columns]
    return CSP(dict.fromkeys(cells, (0, 1)), sums)


def spread(*values):
    return sum(value * value for value in values) % 97 == 1 and max(values) % 3 == 0


def predicate(*sizes):
    names = range(len(sizes))
    return CSP(dict(zip(names, map(range, sizes), strict=True)), [Predicate(names, spread)])


def no_three_alike(state, value):
    last, run = state
    run = run + 1 if value == last else 1
    return (value, run) if run < 3 else None


def automata():
    constraints = [
        Automaton(range(7), (None, 0), no_three_alike, lambda state: state[0] == "b"),
        Automaton([6, 0, 2, 0, 4], (None, 0), no_three_alike),
        *map(AllDifferent, combinations([1, 3, 5], 2)),
    ]
    return CSP(dict.fromkeys(range(7), "abc"), constraints)


def grid_with_own_constraints():
    top, left = lines(4)[0], lines(4)[4]
    own = [
        AllDifferent([(0, 0), (2, 2)]),
        Sum(top[:3], range(3, 16), [1, 2, 3]),
        Predicate(left[1:3], operator.lt),
        Automaton([(0, 3), (1, 1), (3, 0)], (None, 0), no_three_alike),
    ]
    return Grid.parse("." * 16, rules=own)


def bounded_sums():
    sums = [Sum("abcd", weights=[3, -2, 1, 2], at_least=9, at_most=11), Sum("ace", at_most=6)]
    return CSP(dict.fromkeys("abcde", range(5)), [*sums, Sum("de", range(0, 9, 2), at_least=3)])


def counts():
    rules = [Count(range(5), "a", 2), Count([2, 3, 3, 6], "b", range(2, 4))]
    return CSP(dict.fromkeys(range(7), "abc"), [*rules, Count(range(3, 7), "c", range(0, 5, 3))])


def balanced_counts():
    rows, columns = lines(4)[:4], lines(4)[4:]
    rules = [Count(row, 1, range(1, 4)) for row in rows] + [Count(each, 1, 1) for each in columns]
    return CSP(dict.fromkeys(product(range(4), repeat=2), (0, 1)), rules)


def tables(values, rows):
    random = Random(values)
    triples = [random.choices(range(values), k=3) for _ in range(rows)]
    pairs = [random.choices(range(values), k=2) for _ in range(rows)]
    rules = [Table("abc", triples), Table("cde", triples), Table("ef", pairs)]
    return CSP(dict.fromkeys("abcdef", range(values)), rules)


def conditions():
    rules = [
        If("a", 0, Sum("bcd", 9)),
        If("a", 1, AllDifferent("bcde")),
        If("b", 2, If("c", 1, Table("de", [(0, 1), (3, 3)]))),
        If("e", 3, Count("abce", 3, 3)),
        If("d", 1, Predicate("ac", operator.lt)),
        If("c", 0, Automaton("abd", (None, 0), no_three_alike, lambda state: state[1] == 2)),
    ]
    return CSP(dict.fromkeys("abcde", range(4)), rules)


def loop():
    edges = lattice(5)
    some = sorted(edges)[::5]
    return CSP(dict.fromkeys(sorted(edges), (0, 1)), [Loop(edges), Count(some, 1, 6)])


def loop_in_blocks():
    """Three cliques, of which two share a point and the third hangs on a bridge."""
    edges = [u + v for clique in ("abcd", "defg", "gh", "hijk") for u, v in combinations(clique, 2)]
    return CSP(dict.fromkeys(edges, (0, 1)), [Loop({edge: edge for edge in edges})])


def piece_among_islands():
    near = {i: [i + 1] if i not in (1, 7) else [] for i in range(12)}
    return CSP(dict.fromkeys(near, "#."), [Connected(near, "#", range(3, 6))])


def piece(size, far_corner):
    cells = list(product(range(4), range(5)))
    near = {(r, c): [(r + 1, c), (r, c + 1)] for r, c in cells}
    fixed = {(0, 0): "#", (3, 4): far_corner, (1, 1): ".", (1, 3): ".", (2, 1): "."}
    return CSP(dict.fromkeys(cells, "#.") | fixed, [Connected(near, "#", size)])


def own_constraint():
    return CSP(dict.fromkeys("abcde", range(6)), [Rising("abcd"), Sum("bde", 9)])


# Each pair of sizes lies on the two sides of a limit at which the propagator changes.
CONSTRAINTS = {
    "all_different": partial(latin_squares, 4),
    "sum_magic": partial(magic_squares, 3),
    "sum_weighted": weighted_sums,
    "sum_balanced": roster,
    "sum_of_600_sets": partial(different_with_sum, 13, 5, range(19, 35)),
    "sum_of_601_sets": partial(different_with_sum, 14, 5, range(30, 37)),
    "sum_of_12870_subsets": partial(different_with_sum, 16, 8, 45),
    "sum_of_more_subsets": partial(different_with_sum, 17, 8, 45),
    "sum_pair_32": partial(pair_with_sum, 32),
    "sum_pair_33": partial(pair_with_sum, 33),
    "predicate_pairs": partial(queens, 7),
    "predicate_pair_256": partial(predicate, 256, 256),
    "predicate_pair_257": partial(predicate, 256, 257),
    "predicate_10000": partial(predicate, 20, 20, 25),
    "predicate_10400": partial(predicate, 20, 20, 26),
    "automaton": automata,
    "own_in_a_grid": grid_with_own_constraints,
    "sum_bounded": bounded_sums,
    "count": counts,
    "count_balanced": balanced_counts,
    "table_narrow": partial(tables, 6, 20),
    "table_wide": partial(tables, 300, 400),
    "if": conditions,
    "loop": loop,
    "loop_in_blocks": loop_in_blocks,
    "connected_among_islands": piece_among_islands,
    "connected": partial(piece, None, "#"),
    "connected_with_size": partial(piece, range(7, 10), "#."),
    "narrow": own_constraint,
}


def filled(random, side, **options):
    empty = Grid.parse("." * side**2, **options)
    return next(restarts(empty, seed=random.getrandbits(30))).rows


def boxes(side):
    height, width = Grid.parse("." * side**2).box
    return [(r // height, c // width) for r, c in product(range(side), repeat=2)]


def with_rule(name, random):
    rows = filled(random, 6, rules=[name] if name in WHOLE_GRID - MARKS.keys() else None)
    made = [some_rules(name, random, rows, boxes(6), tries=5000) for _ in range(3)]
    return rows, {"rules": [rule for some in made for rule in some]}


def long_region_sum(random):
    """Its last runs are filled first, so that how they bound each other shows."""
    cells = [(8, 8), (8, 7), (7, 4), (7, 5), (6, 1), (7, 1), (4, 7), (3, 7), (4, 4), (3, 4)]
    cells += [(3, 1), (4, 1), (0, 0), (0, 1), (1, 1), (0, 3), (0, 4), (1, 4)]
    options = {"rules": [{"rule": "region_sum", "cells": cells}]}
    return filled(random, 9, **options), options


def killer(side, size, random):
    """Cages that wind over the boxes, so that innies and outies follow from them."""
    rows = filled(random, side)
    free, cages = cells_of(rows), []
    while free:
        cage = [free.pop(0)]
        for _ in range(random.randrange(1, size)):
            near = [
                (r, c)
                for r, c in free
                if any(abs(r - y) + abs(c - x) == 1 for y, x in cage)
                and all(rows[r][c] != rows[y][x] for y, x in cage)
            ]
            if near:
                cage.append(random.choice(near))
                free.remove(cage[-1])
        cages.append((sum(rows[r][c] for r, c in cage), cage))
    return rows, {"cages": random.sample(cages, len(cages) * 3 // 4)}


def jigsaw(random):
    regions = """aaaabbccc aaabbbccc aabbbbcfc dddeeecff ddeeeefff
                 dddeeffif gdghhhiii ggghhhhii gggghhiii"""
    options = {"regions": regions, "rules": [{"rule": "thermo", "cells": [(0, 0), (0, 1)]}]}
    return filled(random, 9, **options), options


def diagonal(random):
    options = {"diagonal": True, "cages": [(7, [(0, 1), (0, 2)])]}
    return filled(random, 6, **options), options


RULE_NAMES = [getattr(rules, name).name for name in rules.__all__ if name != "Rule"]
SUDOKUS = {
    **{f"rule_{name}": partial(with_rule, name) for name in RULE_NAMES},
    "rule_region_sum_long": long_region_sum,
    "killer_6": partial(killer, 6, 5),
    "killer_9": partial(killer, 9, 5),
    "killer_9_large_cages": partial(killer, 9, 7),
    "jigsaw": jigsaw,
    "diagonal": diagonal,
}


def puzzle_for(name):
    """The arguments of `Grid.parse`, with clues enough to leave a few dozen solutions."""
    for attempt in range(20):
        random = Random(f"{name} {attempt}")
        rows, options = SUDOKUS[name](random)
        clues = [[0] * len(rows) for _ in rows]
        for r, c in random.sample(cells_of(rows), len(rows) ** 2):
            if (found := count_solutions(Grid.parse(clues, **options), 60)) < 60:
                break
            clues[r][c] = rows[r][c]
        if found > 3:
            break
    return json.loads(json.dumps({"clues": clues, "options": options}))


def problem_of(name, puzzle):
    return Grid.parse(puzzle["clues"], **puzzle["options"]) if puzzle else CONSTRAINTS[name]()


def texts(n, states):
    return [*map(str, take(n, states))]


def shape(problem):
    """A digest of the first steps. A CSP's states also say which values are left."""
    variables = next(solutions(problem)) if isinstance(problem, CSP) else ()
    seen = []
    for kind, state, depth in islice(dfs(problem).steps(), 300):
        left = [state.candidates(variable) for variable in variables if kind == "enter"]
        seen.append((kind, depth, str(state), left))
    return sha256(repr(seen).encode()).hexdigest()[:16]


def shape_without_clues(puzzle):
    """The same for a Sudoku's rules alone, where the units leave them most to do."""
    if puzzle is None:
        return None
    empty = Grid.parse("." * len(puzzle["clues"]) ** 2, **puzzle["options"])
    return shape(empty.tree().sorted(lambda grid: sha256(str(grid).encode()).digest()))


def seeded_orders(problem):
    return [texts(2, solutions(problem.tree().shuffled(1))), texts(1, restarts(problem, seed=2))]


def half_counted(problem, total):
    """The text of a checkpoint, about half way through the count."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "count.json")
        while True:
            with suppress(OutOfBudget):
                count_solutions(problem, checkpoint=path, max_nodes=total // 8 + 3)
            if 2 * json.loads(path.read_text())["solutions"] >= total - 1:
                return path.read_text()


def pin(name):
    puzzle = puzzle_for(name) if name in SUDOKUS else None
    problem = problem_of(name, puzzle)
    total = count_solutions(problem, MOST_COUNTED)
    assert 0 < total < MOST_COUNTED, (name, total)
    search = solutions(problem)
    take(total // 2, search)
    return {
        "puzzle": puzzle,
        "solutions": total,
        "shape": shape(problem),
        "shape_without_clues": shape_without_clues(puzzle),
        "seeded": seeded_orders(problem),
        "checkpoint": half_counted(problem, total),
        "saved": save(search),
        "next": texts(2, search),
    }


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in [*CONSTRAINTS, *SUDOKUS]:
        if not (path := FOLDER / f"{name}.json").exists():
            print(name, flush=True)
            path.write_text(json.dumps(pin(name)) + "\n")
