"""Checking, grading and generating puzzles."""

import pickle
import random
from itertools import combinations, count, product

import pytest
from definitions import holds, some_rules
from helpers import HARD, HARD_SOLVED, SEVERAL, brute_sudoku, groups_of, random_rows
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import take

from lazytree import count_solutions, dfs, solutions
from lazytree.sudoku import Difficulty, Grid, Report, check, generate, grade, redundant_clues
from lazytree.sudoku._solving._lazy import constraints_of

GROUPS = groups_of(9, (3, 3))


def of_clues(clues):
    values = {(r, c): value for r, c, value in clues}
    return [[values.get((r, c), 0) for c in range(4)] for r in range(4)]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(1, 4)), max_size=7))
def test_verdicts_and_their_evidence(clues):
    rows, groups = of_clues(clues), groups_of(4, (2, 2))
    report, expected = check(Grid.parse(rows)), brute_sudoku(rows, groups)
    assert report.verdict == ["none", "unique", "many"][min(len(expected), 2)]
    assert len({g.rows for g in report.solutions} & set(expected)) == min(len(expected), 2)
    if not expected:
        assert all(rows[r][c] == value for r, c, value in report.conflict)
        assert not brute_sudoku(of_clues(report.conflict), groups)
        for fewer in combinations(report.conflict, len(report.conflict) - 1):
            assert brute_sudoku(of_clues(fewer), groups)


def test_evidence_on_nine_by_nine():
    assert [str(grid) for grid in check(Grid.parse(HARD)).solutions] == [HARD_SOLVED]
    report = check(Grid.parse(SEVERAL))
    first, second = report.solutions
    assert set(report.differences) == {
        (r, c) for r, c in product(range(9), repeat=2) if first[r][c] != second[r][c]
    }
    assert (0, 1, 1) in redundant_clues(Grid.parse(HARD).place(0, 1, 1))
    assert (0, 1, 2) in check(Grid.parse(HARD).place(0, 1, 2)).conflict


def finishes(grid, level):
    """Human techniques on sets, written out plainly."""
    marks = {
        (r, c): {grid[r][c]} - {0} or set(range(1, 10)) for r, c in product(range(9), repeat=2)
    }
    before = None
    while before != (before := sum(map(len, marks.values()))):
        for unit in GROUPS:
            for size in range(1, 4 if level == 2 else 2):
                for some in combinations(unit, size):
                    own = set().union(*(marks[x] for x in some))
                    others = [x for x in unit if x not in some]
                    hidden = own.difference(*(marks[x] for x in others))
                    for x in others if len(own) == size else []:
                        marks[x] -= own
                    for x in some if len(hidden) == size else []:
                        marks[x] &= hidden
            for value in range(1, 10) if level else []:
                places = {x for x in unit if value in marks[x]}
                for x in {x for other in GROUPS if places.issubset(other) for x in other} - places:
                    marks[x].discard(value)
    return before == 81


@pytest.mark.parametrize("difficulty", Difficulty)
def test_difficulty_is_the_weakest_technique_that_finishes(difficulty):
    rank = list(Difficulty).index(difficulty)
    for grid in take(3, generate(seed=1, difficulty=difficulty)):
        assert grade(grid) == difficulty
        assert [finishes(grid, level) for level in range(3)] == [
            level >= rank for level in range(3)
        ]


def test_puzzles_are_unique_and_minimal():
    for grid in take(5, generate(seed=2)):
        assert len(take(2, dfs(grid))) == 1
        clues = [(r, c) for r, c in product(range(9), repeat=2) if grid[r][c]]
        assert all(len(take(2, dfs(grid.place(r, c, 0)))) == 2 for r, c in clues)


@pytest.mark.parametrize(
    ("symmetry", "image"),
    [
        ("rotational", lambda r, c: (8 - r, 8 - c)),
        ("mirror", lambda r, c: (r, 8 - c)),
        ("diagonal", lambda r, c: (c, r)),
    ],
)
def test_symmetry(symmetry, image):
    grid = next(generate(seed=3, symmetry=symmetry, difficulty="medium"))
    assert {image(*cell) for cell in grid.empty_cells()} == set(grid.empty_cells())
    assert count_solutions(grid) == 1


@pytest.mark.parametrize("box", [(2, 2), (2, 3), (3, 2), (2, 5), (4, 3), (4, 4)])
def test_any_box(box):
    state = random.getstate()
    grid = next(generate(box, seed=4))
    assert (grid.box, count_solutions(grid, 2)) == (box, 1)
    assert len(grid.empty_cells()) > len(grid) ** 2 / 2
    assert random.getstate() == state


@pytest.mark.parametrize(
    "options",
    [
        {"box": (2, 2), "difficulty": "hard"},
        {"box": (7, 7)},
        {"symmetry": "wavy"},
        {"difficulty": "evil"},
    ],
)
def test_impossible_requests_are_refused_at_the_call(options):
    with pytest.raises(ValueError):
        generate(**options)


def killer(box, seed=0):
    """A solved grid, and cages of up to three cells that cover it."""
    full = random_rows(random.Random(seed), box, 1)
    free, cages, choose = {*product(range(len(full)), repeat=2)}, [], random.Random(seed).choice
    while free:
        cells = [min(free)]
        for _ in range(2):
            (r, c), values = cells[-1], {full[r][c] for r, c in cells}
            near = {(r + 1, c), (r, c + 1), (r, c - 1)} & free
            cells += [
                (r, c) for r, c in [choose(sorted(near) or cells)] if full[r][c] not in values
            ]
        free -= {*cells}
        cages.append((sum(full[r][c] for r, c in cells), cells))
    return full, cages


def mistyped(cages):
    number = next(i for i, (total, cells) in enumerate(cages) if len(cells) == 3 and total > 6)
    return [(total - (i == number), cells) for i, (total, cells) in enumerate(cages)]


@pytest.mark.parametrize("seed", range(25))
def test_a_conflict_of_clues_and_rules_is_minimal(seed):
    chance, regions = random.Random(seed), "aabbaabbccddccdd"
    every = brute_sudoku(of_clues([]), groups_of(4, (2, 2)))
    rows, rules = random_rows(chance, (2, 2), 0.15), []

    def solvable(clues, rules):
        fitting = (full for full in every if all(full[r][c] == v for r, c, v in clues))
        return any(all(holds(rule, full, regions) for rule in rules) for full in fitting)

    while solvable([(r, c, v) for r, c in product(range(4), repeat=2) if (v := rows[r][c])], rules):
        name = chance.choice(["cage", "thermo", "sum", "only", "white_dot", "anti_knight"])
        rules += some_rules(name, chance, chance.choice(every), regions)
    grid = Grid.parse(rows, rules=rules)
    verdict, _, clues, _ = report = check(grid, patience=60)
    clashing = [rule.to_json() for rule in report.rules]
    assert (verdict, report.minimal, report.puzzle) == ("none", True, grid)
    assert {*report.rules} <= {*grid.rules} and all(rows[r][c] == v for r, c, v in clues)
    assert not solvable(clues, clashing)
    assert all(solvable({*clues} - {clue}, clashing) for clue in clues)
    assert all(solvable(clues, [r for r in clashing if r != rule]) for rule in clashing)


def test_a_dot_still_excuses_its_cells_when_the_conflict_leaves_it_out():
    rules = [{"rule": "all_v"}, {"rule": "v", "cells": [(0, 0), (0, 1)]}]
    report = check(Grid.parse("14.... ...... ...... ...... ...... ....23", rules=rules))
    assert [rule.name for rule in report.rules] == ["all_v"]
    assert report.conflict == ((5, 4, 2), (5, 5, 3))


def test_clues_are_not_blamed_when_the_rules_alone_clash():
    cages = [(3, [(0, 0), (0, 1)]), (3, [(1, 0), (1, 1)]), (4, [(3, 3)])]
    report = check(Grid.parse("." * 15 + "1", cages=cages))
    assert (report.conflict, [cage.total for cage in report.rules]) == ((), [3, 3])


def test_diagonals_and_regions_are_named():
    report = check(Grid.parse("1... .... .... ...1", diagonal=True))
    assert [*map(str, report.rules)] == ["the diagonal at r1c1 r2c2 r3c3 r4c4"]
    report = check(Grid.parse("." * 16, regions="abab aabb ccdd ccdd"), patience=60)
    assert not report.conflict and [str(rule)[:10] for rule in report.rules] == ["the region"] * 2


@pytest.mark.parametrize("box", [(3, 3), (3, 4)])
def test_a_setters_slips_need_no_long_search(box):
    side, (height, width) = box[0] * box[1], box
    empty, (_, cages) = [[0] * side] * side, killer(box)
    regions = [[r // height * side + c // width for c in range(side)] for r in range(side)]
    regions[0][width - 1 : width + 1] = [1, 0]
    for grid in [Grid.parse(empty, cages=mistyped(cages)), Grid.parse(empty, regions=regions)]:
        assert check(grid, timeout=30, patience=0).verdict == "none"
    assert check(Grid.parse(empty, cages=cages), timeout=30).verdict != "none"


@pytest.mark.parametrize("seed", range(6))
def test_the_law_of_leftovers_loses_no_solution(seed):
    chance = random.Random(seed)
    full, regions = random_rows(chance, (2, 3), 1), [i // 12 * 2 + i % 6 // 3 for i in range(36)]
    for value in chance.sample(range(1, 7), 3):  # cells with equal values can trade regions
        a, b = chance.sample([i for i in range(36) if full[i // 6][i % 6] == value], 2)
        regions[a], regions[b] = regions[b], regions[a]
    rows = [[value * (chance.random() < 0.25) for value in row] for row in full]
    by_cover = Grid.parse(rows, regions=regions)
    by_constraints = Grid.parse(rows, regions=regions, cages=[(None, [(0, 0)])])
    assert "Automaton" in repr(constraints_of(by_constraints._rules).network.constraints)
    assert sorted(map(str, solutions(by_constraints))) == sorted(map(str, solutions(by_cover)))


def test_the_verdict_outlasts_the_time_for_its_conflict(monkeypatch):
    grid = Grid.parse("." * 36, cages=mistyped(killer((2, 3))[1]))
    hasty, patient = check(grid, patience=0), check(grid, patience=60)
    assert (hasty.verdict, hasty.minimal, hasty.rules) == ("none", False, grid.rules)
    assert patient.minimal and len(patient.rules) < len(grid.rules)
    assert not count_solutions(Grid.parse("." * 36, rules=patient.rules))

    classic = Grid.parse(HARD).place(0, 1, 2)
    assert check(classic, patience=0).minimal
    monkeypatch.setattr("lazytree.sudoku._conflict.perf_counter", count().__next__)
    report = check(classic, timeout=40)
    assert (report.verdict, report.minimal) == ("none", False)
    assert (0, 1, 2) in report.conflict


def test_a_report_is_still_four_fields():
    report = check(Grid.parse("2" + "." * 15, cages=[(4, [(0, 0), (0, 1)])]))
    assert report == ("none", (), ((0, 0, 2),), ()) == Report(*report)
    assert pickle.loads(pickle.dumps(report)).rules == report.rules != ()


def test_many_gives_the_first_two_solutions():
    grid = Grid.parse("." * 36, cages=killer((2, 3))[1][:4])
    assert check(grid).solutions == tuple(take(2, dfs(grid.tree())))
