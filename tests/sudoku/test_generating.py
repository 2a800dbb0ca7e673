"""Killers, jigsaws and puzzles on a template."""

import json
from itertools import combinations, product

import pytest
from helpers import brute_sudoku, groups_of
from more_itertools import all_unique, collapse, take

from lazytree import count_solutions, is_unique, solutions
from lazytree.cli import main
from lazytree.sudoku import Grid, generate, grade
from lazytree.sudoku.rules import Thermo

CELLS = [*product(range(6), repeat=2)]
TEMPLATE = Grid.parse("." * 35 + "2", rules=[Thermo([(0, 0), (0, 1), (1, 2)]), "anti_knight"])


def is_connected(cells):
    reached = {min(cells)}
    for _ in cells:
        reached |= {(r, c) for r, c in cells for y, x in reached if abs(r - y) + abs(c - x) == 1}
    return reached == {*cells}


def regions_in(jigsaw):
    return json.loads(jigsaw.to_json())["regions"]


def added_clues(puzzle, template):
    return sorted({*template.empty_cells()} - {*puzzle.empty_cells()})


def test_a_killer_is_covered_by_cages_and_has_no_clues():
    for killer in take(4, generate((2, 3), seed=1, kind="killer")):
        assert killer.empty_cells() == CELLS and is_unique(killer)
        assert sorted(cell for cage in killer.rules for cell in cage.cells) == CELLS
        assert all(is_connected(cage.cells) for cage in killer.rules)
        assert len(killer.rules) < 18


def test_a_jigsaws_regions_are_new_and_connected():
    layouts = []
    for jigsaw in take(4, generate((2, 3), seed=1, kind="jigsaw")):
        labels = [*collapse(regions_in(jigsaw))]
        houses = groups_of(6, regions=labels)
        assert all(map(is_connected, houses))
        assert len(brute_sudoku([*map(list, jigsaw)], houses)) == 1
        layouts.append(tuple(labels))
    assert all_unique(layouts)


def test_a_template_is_kept_and_no_added_clue_can_go():
    puzzles = take(4, generate(template=TEMPLATE, seed=1))
    assert all_unique(puzzles)
    for puzzle in puzzles:
        assert (puzzle.rules, puzzle[5][5], count_solutions(puzzle)) == (TEMPLATE.rules, 2, 1)
        assert not any(is_unique(puzzle.place(r, c, 0)) for r, c in added_clues(puzzle, TEMPLATE))


@pytest.mark.parametrize("difficulty", ["easy", "medium"])
@pytest.mark.parametrize(
    "options", [{"kind": "killer"}, {"kind": "jigsaw"}, {"template": TEMPLATE}], ids=str
)
def test_each_clue_is_needed_for_uniqueness_or_the_grade(options, difficulty):
    template = options.get("template", Grid.parse("." * 36))
    for puzzle in take(2, generate((2, 3), seed=2, difficulty=difficulty, **options)):
        assert grade(puzzle) == difficulty
        for r, c in added_clues(puzzle, template):
            fewer = puzzle.place(r, c, 0)
            assert not is_unique(fewer) or grade(fewer) != difficulty


def test_symmetry_holds_for_clues_and_cages():
    def turned(cells):
        return frozenset((5 - r, 5 - c) for r, c in cells)

    killer = next(generate((2, 3), seed=3, kind="killer", symmetry="rotational"))
    cages = {frozenset(cage.cells) for cage in killer.rules}
    assert {*map(turned, cages)} == cages
    for options in {"kind": "jigsaw"}, {"template": TEMPLATE}:
        empty = next(generate((2, 3), seed=3, symmetry="rotational", **options)).empty_cells()
        assert turned(empty) == {*empty}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"kind": "samurai"}, "kind is"),
        ({"kind": "killer", "box": (5, 5)}, "at most 16"),
        ({"kind": "killer", "box": (2, 2), "difficulty": "hard"}, "needs a larger grid"),
        ({"kind": "jigsaw", "template": TEMPLATE}, "keeps its own boxes"),
        ({"box": (3, 3), "template": TEMPLATE}, "other boxes"),
        ({"template": Grid.parse("11" + "." * 14)}, "no solution"),
        ({"template": Grid.parse("1... ..2. .3.. ...4"), "difficulty": "hard"}, "already easier"),
    ],
)
def test_an_impossible_request_is_refused_at_the_call(options, cause):
    with pytest.raises(ValueError, match=cause):
        generate(**options)


@pytest.fixture
def printed(capsys):
    def printed(*args):
        assert main(["generate", "--seed", "1", *args]) == 0
        return capsys.readouterr().out.splitlines()

    return printed


def test_several_grades_share_no_solution(printed):
    puzzles = [*map(Grid.parse, printed("-n", "6", "--difficulty", "easy,medium"))]
    assert [*map(grade, puzzles)] == ["easy"] * 6 + ["medium"] * 6
    assert all_unique(next(solutions(puzzle)) for puzzle in puzzles)
    # There are only 288 solved 4×4 grids, so 60 random ones would hardly all differ.
    small = printed("-n", "30", "--box", "2x2", "--difficulty", "easy,easy")
    assert len({next(solutions(line)) for line in small}) == 60


def test_the_command_writes_a_variant_with_its_rules(printed, capsys):
    [line] = printed("--kind", "killer", "--box", "2x3")
    assert Grid.parse(line) == next(generate((2, 3), seed=1, kind="killer"))
    [line] = printed("--template", TEMPLATE.to_json())
    assert Grid.parse(line) == next(generate(seed=1, template=TEMPLATE))
    assert main(["generate", "--kind", "jigsaw", "--box", "2x2", "--format", "line"]) == 2
    assert "json can" in capsys.readouterr().err


# What the released code gives for an 8×8 with the seed 7.
RELEASED = {
    None: ".....71.....3..8..75.4.26.2..1....5.7......28....14..5.........3",
    "easy": ".....71.....3..8..75.4.26.2..1....5.7......28....14..5.........3",
    "medium": "..71.5..5.....7..342.....7...284.......171.8....1..4...6....4812",
    "hard": "..857..3....46.........2...1.465..7.....28......1..6.3...4......",
    "expert": "...1.5..5.....7..34......7...28........171.8...........6....4812",
}


@pytest.mark.parametrize("difficulty", RELEASED)
def test_a_seed_gives_what_it_always_gave(difficulty):
    assert str(next(generate((2, 4), seed=7, difficulty=difficulty))) == RELEASED[difficulty]


def test_a_hard_jigsaw_of_side_four_is_refused_at_once():
    with pytest.raises(ValueError, match="no 4×4 jigsaw is hard"):
        generate((2, 2), kind="jigsaw", difficulty="hard")


def tilings(cells):
    """Every way to cut these cells into connected pieces of four."""
    if not cells:
        yield frozenset()
        return
    first, *others = sorted(cells)
    for more in combinations(others, 3):
        if is_connected(piece := frozenset([first, *more])):
            yield from (rest | {piece} for rest in tilings(cells - piece))


def images(tiling):
    for _ in range(4):
        tiling = frozenset(frozenset((c, 3 - r) for r, c in piece) for piece in tiling)
        yield tiling
        yield frozenset(frozenset((c, r) for r, c in piece) for piece in tiling)


def fewest_clues(solution, others):
    """The minimal sets of cells that tell the solution from each of the others."""
    sets = {frozenset()}
    for other in others:
        differing = {cell for cell in range(16) if solution[cell] != other[cell]}
        kept = {clues for clues in sets if clues & differing}
        grown = {clues | {cell} for clues in sets - kept for cell in differing}
        sets = kept | {clues for clues in grown if not any(each <= clues for each in kept)}
    return sets


def with_clues(solution, clues, regions):
    cells = [int(value) if cell in clues else 0 for cell, value in enumerate(solution)]
    return Grid.parse(cells, regions=regions)


@pytest.mark.thorough
def test_no_jigsaw_of_side_four_is_hard():
    """A clue never makes a puzzle harder, so we add clues to the minimal ones that are expert."""
    square = [*product(range(4), repeat=2)]
    layouts = {frozenset(images(tiling)): tiling for tiling in tilings({*square})}
    assert len(layouts) == 22  # up to symmetry
    grades = set()
    for tiling in layouts.values():
        label = {cell: number for number, piece in enumerate(tiling) for cell in piece}
        regions = [label[cell] for cell in square]
        filled = [*map(str, solutions(Grid.parse("." * 16, regions=regions)))]
        for solution in (each for each in filled if each.startswith("1234")):
            layer = fewest_clues(solution, {*filled} - {solution})
            while layer:
                levels = {clues: grade(with_clues(solution, clues, regions)) for clues in layer}
                grades.update(levels.values())
                expert = [clues for clues in layer if levels[clues] == "expert"]
                layer = {clues | {cell} for clues in expert for cell in {*range(16)} - clues}
    assert grades == {"easy", "medium", "expert"}
