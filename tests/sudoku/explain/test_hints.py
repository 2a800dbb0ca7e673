"""Hints against the solution, and their sentences against the candidates that they show."""

import pickle
import re
import time
from itertools import islice, pairwise, product
from random import Random
from xml.etree import ElementTree

import pytest
from definitions import some_rules
from helpers import HARD, SEVERAL, groups_of, random_rows

from lazytree import OutOfBudget, dfs, is_unique, solutions
from lazytree.csp import Predicate
from lazytree.sudoku import Grid, generate, grade, hints
from lazytree.sudoku.explain import _hints
from lazytree.sudoku.explain._needed import hardest_technique
from lazytree.sudoku.explain._techniques import TECHNIQUES
from lazytree.sudoku.rules import Arrow, Cage, Only, Thermo
from lazytree.sudoku.rules._base import NAMED

CLASSIC = """
4....1....3.......2...561..5...436...8.......1.4..9.23.627..9.1....35.......9.... naked single
59.7....6.7.19....4...6...17....2....1.......2.9.....5.......3...63..8..15...8.29 hidden single
......9737.9.48.....1.........756.2....49..5..3.2............9...8....459...7...8 locked candidates
..58.6.9....52...1....9...3.3.........4...9...7...5.86.....9..8..6..871.5..1623.. naked pair
.1......6.....78....9.15.7..2.3......8..96...7..4...8......941....85.62...5...... hidden pair
.5..1..87..93.........6...56..78..2...7..28..9....6..4.2...7.1..6....3........... naked triple
..1..8...9.31..2........7.96.9....5.23.8...71...3...9.....14....18.5....3......2. hidden triple
.7.5.........84.3...13.27...34....56.........19.2.3..........733..9.5...2.9...6.. X-wing
6.....259.7.........5...3...32.5...8..46..13....8...2...6.7....9..4.68..1......9. swordfish
.5....42........7..9.6.2.....48..2.......1..387.....1451........3...95....25.89.. XY-wing
..563.9124.3.2.5.....15....2...9...3......6.....4.1.2.1.2....9...4...8..35.....7. simple colouring
3....5.........417.847..6.37..9....4..6...78..3.2..........417..1..6...8.....2... trial
"""
NEEDING = {line[82:]: Grid.parse(line[:81]) for line in CLASSIC.strip().splitlines()} | {
    "naked quad": Grid.parse(
        ".6.1...7.87.4..6.24......3..1...37....9..8................2..16.4..1.3.....57.8..",
        rules=[Only([(5, c) for c in (1, 3, 4, 5, 7)], [1, 2, 5, 6, 8])],
    ),
    "hidden quad": Grid.parse(
        ".42.86.....69.....5.34....2..............4..94...6..1.......5..6.9..127..5..2.8..",
        rules=[Only([(3, c) for c in (0, 1, 3, 5, 7)], [1, 2, 5, 6, 9])],
    ),
    "rule": Grid.parse("..4...26.......5.........3.........4", rules=["anti_knight"]),
    "common peer": Grid.parse("4.....1.........6......2.....5..5...", rules=["anti_knight"]),
    "combinations": Grid.parse(
        "......5....2........42.53......2..6.", rules=[Arrow([(0, 0), (0, 1), (0, 2), (1, 2)])]
    ),
    "innies and outies": Grid.parse(
        "...6..........3.2.4.....3.......1..6",
        cages=[(5, [(0, 0), (0, 1)]), (13, [(0, 2), (0, 3), (0, 4)])],
    ),
}
ORDER = [*TECHNIQUES, "trial"]


def solved_soundly(grid):
    """The steps, once they are seen to fill each cell once, and to remove only wrong candidates."""
    steps, solution = list(hints(grid)), next(solutions(grid))
    placed = sorted(each for step in steps for each in step.placed)
    assert placed == [(r, c, solution[r][c]) for r, c in grid.empty_cells()]
    for step in steps:
        assert bool(step.placed) != bool(step.removed)
        assert [*step.candidates] == step.grid.empty_cells()
        for r, c, value in step.removed:
            assert value != solution[r][c] and value in step.candidates[r, c]
        assert all(f"r{r + 1}c{c + 1}" in str(step) for r, c, _ in step.placed + step.removed)
    for step, following in pairwise(steps):
        assert not any(value in following.candidates[r, c] for r, c, value in step.removed)
    assert max((step.technique for step in steps), key=ORDER.index) == hardest_technique(grid)
    return steps


def dug(solved, random):
    for r, c in random.sample([*product(range(len(solved)), repeat=2)], len(solved) ** 2):
        if is_unique(fewer := solved.place(r, c, 0)):
            solved = fewer
    return solved


@pytest.mark.parametrize("name", ORDER)
def test_each_technique_has_a_puzzle_that_needs_it(name, monkeypatch):
    grid = NEEDING[name]
    assert hardest_technique(grid) == name
    solved_soundly(grid)
    simpler = dict(islice(TECHNIQUES.items(), ORDER.index(name)))
    monkeypatch.setattr(_hints, "TECHNIQUES", simpler)
    assert "trial" in (step.technique for step in hints(grid))


@pytest.mark.parametrize("box", [(2, 2), (2, 3), (2, 4), (3, 3)])
def test_generated_puzzles_get_a_single_whenever_there_is_one(box):
    houses = groups_of(box[0] * box[1], box)
    for grid in islice(generate(box, seed=17), 12):
        steps = solved_soundly(grid)
        assert steps[0].candidates == {at: grid.candidates(*at) for at in grid.empty_cells()}
        for step in steps:
            naked = any(len(values) == 1 for values in step.candidates.values())
            marks = [[v for at in house for v in step.candidates.get(at, ())] for house in houses]
            hidden = any(each.count(v) == 1 for each in marks for v in each)
            assert (step.technique == "naked single") == naked
            assert (step.technique == "hidden single") == (hidden and not naked)


@pytest.mark.parametrize("name", sorted(NAMED))
def test_each_rule_is_used_soundly_and_named(name):
    random, boxes = Random(name), [(r // 2, c // 3) for r in range(6) for c in range(6)]
    named = 0
    for _ in range(4):
        rows = random_rows(random, (2, 3), 1)
        rules = [rule for _ in range(3) for rule in some_rules(name, random, rows, boxes)]
        empty = Grid.parse("." * 36, rules=rules)
        nouns = [str(rule) for rule in empty.rules if rule.name == name]
        for solved in islice(dfs(empty.tree().shuffled(random.randrange(99))), 1):
            for step in solved_soundly(dug(solved, random)):
                assert (step.technique in ("rule", "combinations")) == (step.rule is not None)
                assert step.rule is None or str(step.rule) in str(step)
                named += any(noun in str(step) for noun in nouns)
    assert named or name == "only"  # pencil marks take no step


@pytest.mark.parametrize(
    "options", [{"diagonal": True}, {"regions": "aaaabb aacbbb ccccbd ecdddd eeefdf eeffff"}]
)
def test_other_houses(options):
    solved = next(solutions(Grid.parse("." * 36, **options)))
    for seed in range(8):
        solved_soundly(dug(solved, Random(seed)))


def test_a_trial_can_be_followed_word_for_word():
    kinds = ("row", "column", "box")
    houses = {f"{kind} {i}": set() for kind in kinds for i in range(1, 10)}
    for r, c in product(range(9), repeat=2):
        for kind, i in zip(kinds, (r, c, r // 3 * 3 + c // 3), strict=True):
            houses[f"{kind} {i + 1}"].add(f"r{r + 1}c{c + 1}")
    puzzles = islice(generate(seed=2, difficulty="expert"), 8)
    trials = [step for grid in puzzles for step in hints(grid) if step.technique == "trial"]
    assert len(trials) > 10
    for step in trials:
        marks = {f"r{r + 1}c{c + 1}": {*map(str, v)} for (r, c), v in step.candidates.items()}
        cell, value, chain = re.search(r"that (\w+) is (\d)\. Then (.*)\. That", str(step)).groups()
        *links, fault = chain.split("; ")
        for link in [None, *links]:
            if link:
                cell, value, house = re.fullmatch(r"(\w+)=(\d)(?: .* in (.*)\))?", link).groups()
                places = {at for at in houses.get(house, ()) if value in marks.get(at, ())}
                assert places == {cell} if house else marks[cell] == {value}
            for peer in set().union(*(house for house in houses.values() if cell in house)):
                marks.get(peer, set()).discard(value)
            marks[cell] = {value}
        house, _, value = fault.partition(" has no place for ")
        places = [at for at in houses.get(house, ()) if value in marks.get(at, ())]
        assert not (places if value else marks[fault.removesuffix(" has no candidate left")])


def test_where_no_chain_is_enough_it_says_that_it_searched():
    said = [str(step) for step in solved_soundly(Grid.parse(HARD))]
    assert any("a search of every case" in each for each in said)


def test_sentences_of_rules():
    def first(rule):
        return str(next(hints(Grid.parse(HARD, rules=[rule]))))

    assert first(Cage([(0, 1), (0, 2)], 3)) == (
        "Rule: given that r1c3 cannot be 1, the 3 cage at r1c2 r1c3 allows only {1,2}, "
        "which means that r1c2 must be 1; r1c3 must be 2."
    )
    assert first(Thermo([(0, 0), (0, 8)])) == (
        "Rule: given that r1c1 is 8, the thermometer at r1c1 r1c9 means that r1c9 must be 9."
    )


def test_pencil_marks_are_where_it_starts_and_parity_is_a_rule():
    solved = next(solutions(HARD))
    cells = [*product(range(9), repeat=2)]
    marks = [Only([(r, c)], [solved[r][c]] + [1, 2] * (r == c > 0)) for r, c in cells]
    first = next(hints(Grid.parse("." * 81, rules=marks)))
    assert str(first) == "Naked single: r1c1 is not marked 1, 2, 3, 4, 5, 6, 7 or 9, so r1c1 is 8."
    odd = Grid.parse(HARD, rules=[Only([(0, 1)], [1, 3, 5, 7, 9])])
    assert str(next(hints(odd))).endswith("at r1c2 (odd) means that r1c2 must be 1.")


def test_a_users_own_constraint_is_named():
    grid = Grid.parse(HARD, rules=[Predicate([(0, 1), (0, 2)], lambda a, b: 2 * a == b)])
    assert "the Predicate constraint at r1c2 r1c3 means that" in str(next(hints(grid)))


def test_symbols_are_the_grids_own_and_stay_text():
    hint = next(hints(Grid.parse("{... ..<. .&.. ...}", symbols="{<&}")))
    assert str(hint) == "Naked single: r1c4 sees {, < and }, so r1c4 is &."
    assert "sees {, < and }" in "".join(ElementTree.fromstring(hint._repr_svg_()).itertext())
    assert {pickle.loads(pickle.dumps(hint))} == {hint}


def test_the_first_hint_takes_one_step(monkeypatch):
    monkeypatch.setattr(_hints, "trial", None)
    assert next(hints(NEEDING["trial"])).placed
    assert not list(hints(next(solutions(HARD))))


@pytest.mark.parametrize(("text", "verdict"), [(SEVERAL, "many"), ("11" + "." * 79, "none")])
def test_a_puzzle_that_is_not_unique_is_refused_at_once(text, verdict):
    for function in hints, grade:
        with pytest.raises(ValueError, match=f"the verdict is {verdict}"):
            function(Grid.parse(text))
    with pytest.raises(TypeError, match=r"Grid\.parse"):
        hints(text)


def test_hints_that_ran_out_of_time_do_not_look_finished(monkeypatch):
    steps = hints(NEEDING["trial"], timeout=60)
    next(steps)
    monkeypatch.setattr("lazytree._core.meter.perf_counter", lambda: time.perf_counter() + 61)
    for _ in range(2):
        with pytest.raises(OutOfBudget):
            next(steps)


def test_grades():
    graded = {level: set() for level in ("easy", "medium", "hard", "expert")}
    for name, grid in NEEDING.items():
        graded[grade(grid)].add(name)
    assert graded["easy"] == {"naked single", "hidden single", "rule"}
    assert graded["medium"] == {"locked candidates", "innies and outies"}
    subsets = {f"{kind} {size}" for kind in ("naked", "hidden") for size in ("pair", "triple")}
    assert graded["hard"] == {*subsets, "combinations"}
