"""Hints against the solution, and their sentences against the candidates that they show."""

import pickle
import re
import time
from itertools import islice, pairwise, product
from random import Random
from xml.etree import ElementTree

import pytest
from definitions import some_rules
from helpers import HARD, SEVERAL, dug, groups_of, random_rows

from lazytree import OutOfBudget, dfs, solutions
from lazytree.csp import Predicate
from lazytree.sudoku import Grid, generate, grade, hints
from lazytree.sudoku.draw._marked import HOUSE_PAPER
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
    # A hint prefers a box's hidden single, even where naked singles would be enough.
    used = max((step.technique for step in steps), key=ORDER.index)
    assert used == hardest_technique(grid) or used == "hidden single"
    assert all(len(str(step)) < 700 for step in steps)
    return steps


@pytest.mark.parametrize("name", ORDER)
def test_each_technique_has_a_puzzle_that_needs_it(name, monkeypatch):
    grid = NEEDING[name]
    assert hardest_technique(grid) == name
    solved_soundly(grid)
    simpler = dict(islice(TECHNIQUES.items(), ORDER.index(name)))
    monkeypatch.setattr(_hints, "TECHNIQUES", simpler)
    if name.endswith("single"):
        monkeypatch.setattr(_hints, "hidden_single_in_a_box", lambda notes: ())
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
            in_a_box = any(each.count(v) == 1 for each in marks[2 * len(grid) :] for v in each)
            assert ("no other place in box" in str(step)) == in_a_box
            assert (step.technique == "naked single") == (naked and not in_a_box)
            assert step.technique.endswith("single") == (hidden or naked)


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
        cell, value = re.search(r"suppose that (\w+) is (\d)", str(step)).groups()
        *links, fault = step.chain
        numbered = "; ".join(f"({n}) {link}" for n, link in enumerate(step.chain, 1))
        assert numbered in str(step) or f"after {len(links)} steps" in str(step)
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
        return next(str(step) for step in hints(Grid.parse(HARD, rules=[rule])) if step.rule)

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
    assert first.placed == ((0, 0, 8),) and "it is no candidate in r1c2, " in str(first)
    odd = Grid.parse(HARD, rules=[Only([(0, 1)], [1, 3, 5, 7, 9])])
    assert str(next(hints(odd))).endswith("at r1c2 (odd) means that r1c2 cannot be 2, 4 or 6.")


def test_a_users_own_constraint_is_named():
    grid = Grid.parse(HARD, rules=[Predicate([(0, 1), (0, 2)], lambda a, b: 2 * a == b)])
    assert "the Predicate constraint at r1c2 r1c3 means that" in str(next(hints(grid)))


def test_symbols_are_the_grids_own_and_stay_text():
    hint = next(hints(Grid.parse("{... ..<. .&.. ...}", symbols="{<&}")))
    assert str(hint).endswith("< has no other place in box 1 (see the < in r2c3), so r1c2 is <.")
    assert "< has no other" in "".join(ElementTree.fromstring(hint._repr_svg_()).itertext())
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


def test_a_rules_last_place_for_a_value_is_a_placement():
    arrows = [Arrow([(r, 0), (r, 1), (r + 1, 2), (r + 1, 3)]) for r in (0, 3)]
    grid = Grid.parse("...6.....2......3...........5..5....", rules=arrows)
    [step] = [step for step in solved_soundly(grid) if "Its only place there" in str(step)]
    assert (step.technique, step.placed) == ("locked candidates", ((4, 2, 2),))
    assert str(step).endswith("must hold the value 2. Its only place there is r5c3, so r5c3 is 2.")


def test_a_long_reason_is_cut_into_several_steps(monkeypatch):
    grid = NEEDING["combinations"]
    whole = solved_soundly(grid)
    monkeypatch.setattr(_hints, "_LONGEST_REASON", 0)
    cut = solved_soundly(grid)
    assert len(cut) > len(whole)
    assert all(len({(r, c) for r, c, _ in step.removed}) <= 1 for step in cut)


def test_a_long_trial_is_summed_up_and_its_picture_has_every_step(monkeypatch):
    monkeypatch.setattr("lazytree.sudoku.explain._trial._LONGEST_CHAIN", 0)
    step = next(step for step in hints(NEEDING["trial"]) if step.chain)
    assert f"after {len(step.chain) - 1} steps of singles and rules, {step.chain[-1]}" in str(step)
    written = [each.text for each in ElementTree.fromstring(step.svg()).iter() if each.text]
    assert all(f"({n}) {link}" in " ".join(written) for n, link in enumerate(step.chain, 1))


def test_a_picture_names_rows_and_columns_shades_the_house_and_numbers_a_trial():
    steps = list(hints(NEEDING["trial"]))
    assert "in box 3 " in str(steps[0]) and ">r9<" in steps[0].svg() and ">c9<" in steps[0].svg()
    box = {*product(range(3), range(6, 9))}
    assert {*_hints.drawn(steps[0]).houses} == box
    marked = {*steps[0].cells, steps[0].placed[0][:2]}
    assert steps[0].svg().count(HOUSE_PAPER) == len(box - marked)

    trial = next(step for step in steps if step.chain)
    badges = re.findall(r'fill="#ffffff" font-weight[^>]*><text[^>]*>([\d,]+)<', trial.svg())
    assert {*",".join(badges).split(",")} >= {str(n) for n in range(1, len(trial.chain))}
    for (r, c), numbers in _hints.drawn(trial).numbers.items():
        assert all(trial.chain[n - 1].startswith(f"r{r + 1}c{c + 1}") for n in numbers)


def test_hints_go_on_from_a_players_values_and_first_name_the_wrong_ones():
    grid = NEEDING["naked pair"]
    right = [step.placed[0] for step in islice(hints(grid), 3)]
    solution = next(solutions(grid))
    wrong = [(r, c, solution[r][c] % 9 + 1) for r, c in grid.empty_cells()[:2]]
    mistake, *steps = hints(grid, entered=right + wrong)
    assert (mistake.technique, mistake.removed, mistake.placed) == ("mistake", (*wrong,), ())
    assert all(f"the {v} in r{r + 1}c{c + 1}" in str(mistake) for r, c, v in wrong)
    assert steps == list(hints(grid, entered=right)) == list(hints(grid))[3:]
    with pytest.raises(ValueError, match="r1c3, which holds 5"):
        hints(grid, entered=[(0, 2, 1)])
