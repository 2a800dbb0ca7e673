"""A hint's conclusion follows from what its words state, with no look at the candidates."""

import re
from functools import cache
from itertools import islice, product
from random import Random

import pytest
from definitions import holds, some_rules
from helpers import HARD, dug, groups_of, random_rows
from more_itertools import all_unique

from lazytree import count_solutions, dfs
from lazytree.csp import CSP, AllDifferent
from lazytree.sudoku import Grid, generate, hints
from lazytree.sudoku.explain import _innies
from lazytree.sudoku.rules import BlackDot, Sum
from lazytree.sudoku.rules._base import NAMED

CELLS = [*product(range(6), repeat=2)]
BOXES = [(r // 2, c // 3) for r, c in CELLS]
HOUSES = groups_of(6, (2, 3))
VALUES = {*range(1, 7)}
BEYOND_THEIR_CELLS = ("minimum", "maximum", "row_indexer", "column_indexer", "box_indexer")
MAKE_GROUPS = ("cage", "different", "renban", "nabner")  # their cells see each other too
NAMES = r"r\dc\d(?:(?:, | and | or )r\dc\d)*"
CLAIM = rf"({NAMES}) (is|are|must be|cannot be) (\d(?:(?:, | or )\d)*)"


def cells_in(text):
    return [(int(r) - 1, int(c) - 1) for r, c in re.findall(r"r(\d)c(\d)", text)]


def claims(text):
    """The values that the text leaves to each cell that it speaks of."""
    found = {}
    for names, verb, listed in re.findall(CLAIM, text):
        values = {*map(int, re.findall(r"\d", listed))}
        found |= dict.fromkeys(cells_in(names), VALUES - values if verb == "cannot be" else values)
    return found


def fillings(cells, premises):
    domains = (premises.get(cell, VALUES) for cell in cells)
    return [dict(zip(cells, values, strict=True)) for values in product(*domains)]


@cache
def ways_to_keep(rule):
    cells, data = sorted({*rule.cells, *getattr(rule, "copy", ())}), rule.to_json()

    def keeps(way):
        return holds(data, [[way.get((r, c), 0) for c in range(6)] for r in range(6)], BOXES)

    return [*filter(keeps, fillings(cells, {}))]


def repeats(way):
    """Do two cells of one house have the same value?"""
    return any(not all_unique(way[cell] for cell in house if cell in way) for house in HOUSES)


def is_possible(rule, grid, allowed, text):
    """Can the rule hold, by itself, if some cells have only these values?"""
    no_repeat = "with no repeat" in text
    cells = {*getattr(rule, "cells", CELLS), *getattr(rule, "copy", ())}
    if len(cells) > 4 or rule.name in BEYOND_THEIR_CELLS:  # too many fillings to list
        constraints = [*rule._constraints(grid._rules)]
        cells = {cell for each in constraints for cell in each.variables}
        constraints += [AllDifferent(cells.intersection(house)) for house in HOUSES if no_repeat]
        domains = {cell: sorted(allowed.get(cell, VALUES)) for cell in sorted(cells)}
        return count_solutions(CSP(domains, constraints), 1) > 0
    fitting = (
        way for way in ways_to_keep(rule) if all(way[x] in allowed.get(x, VALUES) for x in way)
    )
    return any(not (no_repeat and repeats(way)) for way in fitting)


def assert_follows_by_its_rule(step, grid):
    before, conclusion = str(step).split(" means that ")
    premises, concluded = claims(before.partition(str(step.rule))[0]), claims(conclusion)
    for cell, values in premises.items():
        assert {*step.candidates.get(cell, [step.grid[cell[0]][cell[1]]])} <= values
    assert all(value not in concluded[r, c] for r, c, value in step.removed)
    for cell, values in concluded.items():
        otherwise = premises | {cell: premises.get(cell, VALUES) - values}
        assert not is_possible(step.rule, grid, otherwise, before), str(step)


def assert_its_need_follows(step, grid):
    given, value = re.search(r": (.*) must hold the value (\d)", str(step)).groups()
    named = [rule for rule in grid.rules if str(rule) in given]
    premises = claims(given.partition(str(named[0]))[0])
    without = {cell: premises.get(cell, VALUES) - {int(value)} for cell in CELLS}
    if hasattr(named[0], "cells"):
        assert not all(is_possible(rule, grid, without, str(step)) for rule in named), str(step)


@pytest.mark.parametrize("name", sorted(NAMED.keys() - {"only"}))
def test_what_a_rule_is_said_to_mean_follows_from_the_premises(name):
    random, checked = Random(name), 0
    for _ in range(3):
        rows = random_rows(random, (2, 3), 1)
        rules = [rule for _ in range(2) for rule in some_rules(name, random, rows, BOXES)]
        empty = Grid.parse("." * 36, rules=rules)
        for solved in islice(dfs(empty.tree().shuffled(random.randrange(99))), 1):
            grid = dug(solved, random)
            for step in hints(grid):
                if step.technique == "rule" or (step.rule and name not in MAKE_GROUPS):
                    assert_follows_by_its_rule(step, grid)
                    checked += 1
                elif "must hold the value" in str(step):
                    assert_its_need_follows(step, grid)
    assert checked


def test_a_value_that_is_gone_for_another_reason_is_not_left_out():
    grid = Grid.parse(HARD, rules=[BlackDot([(2, 6), (1, 6)])])
    step = next(step for step in hints(grid) if step.rule)
    assert 4 not in step.candidates[1, 6]
    assert str(step) == (
        "Rule: given that r3c7 is 2, the black dot at r3c7 r2c7 means that r2c7 must be 1 or 4."
    )


def test_a_sum_says_when_it_relies_on_its_cells_being_different():
    template = Grid.parse("." * 36, rules=[Sum([(0, 0), (0, 1), (0, 2)], 7)])
    grid = next(generate(template=template, seed=1))
    steps = [step for step in hints(grid) if step.rule]
    assert steps
    for step in steps:
        assert_follows_by_its_rule(step, grid)


def area_of(name):
    kind, *numbers = re.findall(r"rows?|columns?|boxes|box|\d", name)
    numbers = [int(number) - 1 for number in numbers]
    if kind == "boxes":
        top, left, bottom, right = numbers
        return [(r, c) for r, c in CELLS if top <= r <= bottom and left <= c <= right]
    number_of = {"r": lambda r, c: r, "c": lambda r, c: c, "b": lambda r, c: r // 2 * 2 + c // 3}
    return [cell for cell in CELLS if numbers[0] <= number_of[kind[0]](*cell) <= numbers[-1]]


def test_innies_show_arithmetic_that_is_right():
    pattern = (
        r"Innies and outies: the total of (.*) is (.*), and that of the cages? at (.*) is (.*)\. "
        r"So (.*) = (\d+) - (\d+) = (-?\d+)\. (.*) means that (.*)\."
    )
    grids = islice(generate((2, 3), seed=0, kind="killer"), 2)
    steps = [step for grid in grids for step in hints(grid) if "Innies" in str(step)]
    assert len(steps) > 8
    for step in steps:
        area, whole, corners, taken, terms, *numbers, given, conclusion = re.fullmatch(
            pattern, str(step)
        ).groups()
        more, less, total = map(int, numbers)
        cage_at = {min(cage.cells): cage for cage in step.grid.rules}
        cages = [cage_at[corner] for corner in cells_in(corners)]
        totals = [cage.total for cage in cages]
        assert taken.partition(" = ")[0] == " + ".join(map(str, totals))
        assert int(whole.split()[-1]) == len(area_of(area)) // 6 * 21
        assert {more, less} == {int(whole.split()[-1]), int(taken.split()[-1])}
        assert (more - less, int(taken.split()[-1])) == (total, sum(totals))

        inside, caged = {*area_of(area)}, {cell for cage in cages for cell in cage.cells}
        added, _, subtracted = terms.partition(" - ")
        plus, minus = {*cells_in(added)}, {*cells_in(subtracted)}
        assert (total, plus, minus) in [
            (len(inside) // 6 * 21 - sum(totals), inside - caged, caged - inside),
            (sum(totals) - len(inside) // 6 * 21, caged - inside, inside - caged),
        ]
        for way in fillings([*plus, *minus], claims(given)):
            if "with no repeat" in given and repeats(way):
                continue
            if sum(map(way.get, plus)) - sum(map(way.get, minus)) == total:
                assert all(way[cell] in values for cell, values in claims(conclusion).items())


def test_innies_take_many_cages_together(monkeypatch):
    monkeypatch.setattr(_innies, "_MOST_NAMED", 1)
    pattern = r"total of (.*) is .*, and that of the (\d+) cages wholly inside.*? is (\d+)"
    grid = next(generate((2, 3), seed=0, kind="killer"))
    found = [match for step in hints(grid) if (match := re.search(pattern, str(step)))]
    assert found
    for area, count, total in (match.groups() for match in found):
        inside = [cage.total for cage in grid.rules if {*cage.cells} <= {*area_of(area)}]
        assert (len(inside), sum(inside)) == (int(count), int(total))


def test_a_subset_says_only_what_it_shows():
    grids = islice(generate(seed=1, difficulty="hard"), 4)
    steps = [step for grid in grids for step in hints(grid)]
    subsets = [step for step in steps if step.technique.endswith(("pair", "triple"))]
    assert {step.technique.split()[0] for step in subsets} == {"naked", "hidden"}
    for step in subsets:
        before, conclusion = str(step).split(", so ")
        values = {*re.findall(r"\b\d\b", before.partition(" in ")[0])}
        shown = {*"123456789"} - values if step.technique.startswith("naked") else values
        for _, verb, listed in re.findall(CLAIM, conclusion):
            said = {*re.findall(r"\d", listed)}
            assert shown <= said if verb == "must be" else not shown & said
