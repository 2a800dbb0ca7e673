"""Each rule against its definition, and everything that takes a grid against its rules."""

import copy
import json
import pickle
import re
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from random import Random

import pytest
from definitions import holds, some_rules
from helpers import brute_sudoku, groups_of, random_rows
from machine import check_any_mix
from more_itertools import take

from lazytree import count_solutions, dfs, is_unique, resume, save, solutions
from lazytree.csp import AllDifferent, Automaton, Predicate, Sum
from lazytree.sudoku import Grid
from lazytree.sudoku import rules as public
from lazytree.sudoku._solving._cover import matrix_of
from lazytree.sudoku.rules import AntiKnight, Renban, Thermo, Whisper
from lazytree.sudoku.rules._base import NAMED

JIGSAW = "aaabcabbccdbcddd"
SEVEN = "aaaabbb aaacbbb dcccceb ddcceee dddfeee dfffggg fffgggg"


def boxes(rows, columns):
    side = range(rows * columns)
    return [(r // rows, c // columns) for r in side for c in side]


def loose_puzzle(random, kind):
    """Clues, options, regions, and all the solutions that they have before any rule."""
    box = (2, 3) if kind == "6x6" else (2, 2)
    regions = JIGSAW if kind == "jigsaw" else boxes(*box)
    rows = random_rows(random, box, {"6x6": 0.3, "4x4": 0.05, "jigsaw": 0}[kind])
    if kind == "6x6":  # exact cover, which its own tests hold to brute force, is quicker
        while len(every := sorted(g.rows for g in take(60, solutions(rows)))) == 60:
            r, c = random.choices(range(6), k=2)
            rows[r][c] = every[0][r][c]
    else:
        rows[0][0] = rows[0][0] or (kind == "jigsaw") * random.randint(1, 4)
        every = brute_sudoku(rows, groups_of(4, regions=regions))
    return rows, {"regions": JIGSAW} if kind == "jigsaw" else {}, regions, every


def agrees_with_the_definitions(random, kind, names):
    rows, options, regions, every = loose_puzzle(random, kind)
    target = random.choice(every)
    rules = [rule for name in names for rule in some_rules(name, random, target, regions)]
    try:
        grid = Grid.parse(rows, rules=rules, **options)
    except ValueError as error:
        assert "twice" in str(error)
        return 0
    expected = [full for full in every if all(holds(r, full, regions, rules) for r in rules)]
    assert [g.rows for g in dfs(grid.tree("first"))] == expected
    assert sorted(g.rows for g in dfs(grid.tree("fewest"))) == expected
    assert sorted(g.rows for g in solutions(grid)) == expected
    assert count_solutions(grid) == len(expected)
    for full in random.sample(every, min(len(every), 5)) + expected[:1]:
        solved = Grid.parse(full, rules=rules, **options)
        assert solved.is_valid() == (full in expected)
        r, c = random.choices(range(len(rows)), k=2)
        if (last := solved.place(r, c, 0)).is_valid():
            assert last.candidates(r, c) == (full[r][c],) * (full in expected)
    assert Grid.parse(json.dumps({"grid": rows, **grid._options()})) == grid
    return len(expected) < len(every)


@pytest.mark.parametrize("name", sorted(NAMED))
def test_each_rule_against_its_definition(name):
    random = Random(name)
    kinds = ["4x4", "jigsaw", "6x6", "6x6"]
    assert sum(agrees_with_the_definitions(random, kind, [name]) for kind in kinds)


@pytest.mark.parametrize("seed", range(12))
def test_mixes_against_their_definitions(seed):
    random = Random(seed)
    names = random.sample(sorted(NAMED), 2) + random.choices(["cage", "sum", "different"], k=4)
    agrees_with_the_definitions(random, ["4x4", "jigsaw", "6x6"][seed % 3], names)


@pytest.mark.parametrize("seed", range(8))
def test_implied_sums_lose_no_solution(seed):
    """Sums all over the grid, which overlap, give many innies and outies."""
    random = Random(seed)
    rows, options, regions, every = loose_puzzle(random, ["4x4", "jigsaw", "6x6", "6x6"][seed % 4])
    target, rules = random.choice(every), []
    for r, c in random.sample([*product(range(len(rows) - 1), repeat=2)], 2 * len(rows) - 3):
        cells = random.sample(
            [(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)], random.randint(2, 4)
        )
        rules.append({"rule": "sum", "cells": cells, "total": sum(target[r][c] for r, c in cells)})
    expected = [full for full in every if all(holds(rule, full, regions) for rule in rules)]
    assert sorted(g.rows for g in solutions(Grid.parse(rows, rules=rules, **options))) == expected


@pytest.mark.thorough
@pytest.mark.parametrize("box", [(3, 3), (3, 4), (4, 5)])
def test_every_rule_at_larger_sizes(box):
    full, regions, random = random_rows(Random(0), box, 1), boxes(*box), Random(1)
    names = [name for name, kind in NAMED.items() if "cells" in kind.__dataclass_fields__]
    rules = [rule for name in names for rule in some_rules(name, random, full, regions, tries=40)]
    rules = [rule for rule in rules if holds(rule, full, regions)]
    rows = [[value * (random.random() < 0.85) for value in row] for row in full]
    solution = next(solutions(Grid.parse(rows, rules=rules)))
    assert len(rules) > 8 and all(holds(rule, solution.rows, regions) for rule in rules)


@pytest.mark.parametrize("name", ["sandwich", "x_sum"])
def test_outside_clues_on_large_grids(name):
    full = random_rows(Random(2), (4, 5), 1)
    rules = [{"rule": name, "cells": [(0, c) for c in range(20)], "total": n} for n in range(211)]
    [right] = [rule for rule in rules if holds(rule, full, None)]
    for rule, count in [(right, 1), (right | {"total": right["total"] + 1}, 0)]:
        assert count_solutions(Grid.parse([[0] * 20, *full[1:]], rules=[rule])) == count


def test_the_plain_engines_never_take_a_grid_with_rules():
    solved = next(solutions("." * 81))
    falling = Thermo(sorted([(0, 0), (0, 1)], key=lambda cell: -solved[0][cell[1]]))
    for options in [{"rules": [falling]}, {"cages": [(None, [(0, 0), (1, solved[1].index(1))])]}]:
        grid = Grid.parse(solved.place(8, 8, 0), **options)
        assert (count_solutions(grid), is_unique(grid), [*solutions(grid)]) == (0, False, [])
        with pytest.raises(TypeError, match="cannot express"):
            matrix_of(grid._rules)


def test_cages_overlap_lack_sums_and_read_any_number():
    pair, bend = [(0, 0), (0, 1)], [(0, 1), (1, 1), (1, 2)]
    cages = [(7, pair), (None, bend)]
    expected = [
        full
        for full in brute_sudoku([[0] * 4] * 4, [*groups_of(4, (2, 2)), bend])
        if full[0][0] + full[0][1] == 7
    ]
    grid = Grid.parse("." * 16, cages=cages)
    for branching in ["propagate", "fewest", "first"]:
        assert sorted(g.rows for g in dfs(grid.tree(branching))) == expected
    assert sorted(g.rows for g in dfs(grid.tree().shuffled(1))) == expected
    for seven in [7.0, "7"]:
        assert Grid.parse("." * 16, cages=[(None, bend), (seven, pair)]) == grid
    assert Grid.parse("." * 16, rules=grid.rules) == grid


def test_a_cage_may_add_up_in_millions_of_ways():
    full = random_rows(Random(0), (6, 6), 1)
    cage = (sum(full[0][:18]), [(0, c) for c in range(18)])
    grid = Grid.parse([[0] * 36, *full[1:]], cages=[cage])
    assert grid.candidates(0, 0) == (full[0][0],)
    assert [*next(dfs(grid.tree().shuffled(1))).rows] == [*map(tuple, full)]


def test_a_jigsaw_of_side_seven():
    line = Renban([(0, 0), (1, 1), (2, 2)])
    rows = next(solutions(Grid.parse("." * 49, regions=SEVEN, rules=[line]))).rows
    groups = groups_of(7, regions=SEVEN.replace(" ", ""))
    assert all(len({rows[r][c] for r, c in group}) == 7 for group in groups)
    assert holds(line.to_json(), rows, None)


def rising_pairs(last, value):
    return value if not last else 0 if value > last else None


def product_is_even(*values):
    return any(value % 2 == 0 for value in values)


OWN = [
    AllDifferent([(0, 0), (3, 3)]),
    Sum([(1, 1), (2, 2)], range(4, 7)),
    Predicate([(0, 3), (3, 0), (1, 2)], product_is_even),
    Automaton([(2, c) for c in range(4)], 0, rising_pairs),
]
VARIANT = Grid.parse(
    "." * 16, rules=[Whisper([(0, 0), (1, 1), (1, 2)], 2), Thermo([(3, 0), (3, 1)])]
)


def test_constraints_of_ones_own():
    expected = [
        g
        for g in brute_sudoku([[0] * 4] * 4, groups_of(4, (2, 2)))
        if g[0][0] != g[3][3] and 4 <= g[1][1] + g[2][2] < 7
        if g[0][3] * g[3][0] * g[1][2] % 2 == 0 and g[2][0] < g[2][1] and g[2][2] < g[2][3]
    ]
    grid = Grid.parse("." * 16, rules=OWN)
    assert expected and [g.rows for g in dfs(grid.tree("first"))] == expected
    assert sorted(g.rows for g in solutions(grid)) == expected
    assert grid == Grid.parse(grid) == pickle.loads(pickle.dumps(grid))
    with pytest.raises(ValueError, match="no JSON form"):
        grid.rules[0].to_json()


def test_a_function_is_asked_afresh_for_each_grid():
    allowed = {1}
    rule = Predicate([(0, 0)], allowed.__contains__)
    assert count_solutions(Grid.parse("." * 16, rules=[rule])) == 72
    allowed.add(2)
    assert count_solutions(Grid.parse("." * 16, rules=[rule])) == 144


def test_a_grid_with_rules_is_a_value():
    copies = [pickle.loads(pickle.dumps(VARIANT)), eval(repr(VARIANT)), copy.deepcopy(VARIANT)]
    copies.append(Grid.parse("." * 16, rules=2 * VARIANT.rules[::-1]))
    assert len({VARIANT, *copies}) == 1
    assert Grid.parse("." * 16, rules=VARIANT.rules[:1]) != VARIANT
    assert Grid.parse("." * 16, rules=[], cages=[]) == Grid.parse("." * 16)


def test_moves_are_labelled():
    path = next(dfs(VARIANT.tree()).paths())
    assert all(path.states[i][r][c] == v for i, (r, c, v) in enumerate(path.moves, 1))


def test_budgets_saving_and_checkpoints():
    check_any_mix(VARIANT.place(0, 0, 1), "variant")


def test_workers_obey_the_rules():
    with ProcessPoolExecutor(2) as executor:
        for grid in [VARIANT, Grid.parse("." * 16, rules=OWN)]:
            assert count_solutions(grid, executor=executor) == count_solutions(grid) < 288


@pytest.mark.parametrize("branching", ["propagate", "first"])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ([], [AntiKnight()]),
        ([Whisper([(0, 0), (0, 1)], 2)], [Whisper([(0, 0), (0, 1)], 3)]),
        ([Predicate([(0, 0)], lambda v: v < 3)], [Predicate([(0, 0)], lambda v: v < 4)]),
    ],
)
def test_a_saved_search_knows_its_rules(branching, one, other):
    trees = [Grid.parse("." * 16, rules=rules).tree(branching) for rules in (one, one, other)]
    search = solutions(trees[0])
    take(3, search)
    text = save(search)
    assert [*resume(trees[1], text)] == [*search]
    with pytest.raises(ValueError):
        resume(trees[2], text)


PAIR = [[0, 0], [0, 1]]


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"rule": "thermo", "cells": [[0, 0], [0, 4]]}, r"thermo has cell \(0, 4\), outside"),
        ({"rule": "thermo", "cells": [[0, -1]]}, "thermo has cell .* outside"),
        ({"rule": "thermo", "cells": [[0, 0], [0, 0]]}, "thermo has cell .* twice"),
        ({"rule": "thermo", "cells": ["11", "12"]}, "thermo: cells must be a list of"),
        ({"rule": "thermo", "cells": []}, "thermo has 0 cells"),
        ({"rule": "whisper", "cells": PAIR}, "whisper needs 'gap'"),
        ({"rule": "sum", "cells": PAIR, "totl": 3}, "sum has no field 'totl' and needs 'total'"),
        ({"rule": "sum", "cells": PAIR, "total": 3.5}, "sum: total must be a whole number"),
        ({"rule": "sum", "cells": PAIR, "total": True}, "sum: total must be a whole number"),
        ({"rule": "sum", "cells": PAIR, "total": 10**400}, "sum: total must be .* to 1,000,000"),
        ({"rule": "whisper", "cells": PAIR, "gap": -2}, "whisper: gap must be .* from 0"),
        ({"rule": "x", "cells": [*PAIR, [1, 1]]}, "x has 3 cells, and needs 2"),
        ({"rule": "arrow", "cells": PAIR, "digits": 2}, "arrow has 2 digits"),
        ({"rule": "only", "cells": PAIR, "values": [5]}, "only has the value 5"),
        ({"rule": "clone", "cells": PAIR, "copy": [[3, 3]]}, "clone has 2 cells, and its copy"),
        ({"rule": "anti_knight", "cells": PAIR}, "anti_knight has no field 'cells'"),
        ({"rule": "yin_yang", "cells": PAIR}, "unknown rule 'yin_yang'"),
        ({"rule": "nabner", "cells": [*PAIR, [1, 1], [2, 2], [3, 3]]}, "nabner has 5 cells"),
        ({"cells": PAIR}, 'no "rule" field'),
        (AllDifferent([(0, 0), (4, 4)]), r"AllDifferent.* has \(4, 4\)"),
        (7, "7 is neither a rule"),
    ],
)
def test_a_bad_rule_is_named(rule, cause):
    with pytest.raises(ValueError, match=f"rule 1: .*{cause}"):
        Grid.parse("." * 16, rules=[AntiKnight(), rule])


def test_the_manual_gives_every_rule():
    page = (Path(__file__).parents[3] / "docs/rules.md").read_text("utf-8")
    listed = dict(re.findall(r"^\| `(\w+)` \| `(\{.*?\})`", page, re.MULTILINE))
    assert {*listed} == {*public.__all__} - {"Rule"} == {kind.__name__ for kind in NAMED.values()}
    for name, text in listed.items():
        cells = {"cells": PAIR} if "cells" in getattr(public, name).__dataclass_fields__ else {}
        [rule] = Grid.parse("." * 16, rules=[json.loads(text) | cells]).rules
        assert type(rule).__name__ == name and str(rule).startswith("the ")
