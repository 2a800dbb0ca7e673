import io
import json
from itertools import product
from urllib.parse import quote

import pytest
from helpers import brute_sudoku, groups_of

from lazytree import count_solutions, solutions
from lazytree.cli import main
from lazytree.sudoku import Grid, read
from lazytree.sudoku.io._formats import FORMATS
from lazytree.sudoku.io._lzstring import compress

EMPTY = "." * 16
ALL = brute_sudoku([[0] * 4] * 4, groups_of(4, (2, 2)))
CELLS = [*product(range(4), repeat=2)]
PAIRS = [(a, b) for a in CELLS for b in CELLS if a < b and abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1]
FIRST = ((0, 0), (0, 1))
NO_REGIONS = {cell: {"region": None} for cell in CELLS}
PILL = [{"cells": ["R1C1", "R1C2"], "lines": [["R1C2", "R1C3", "R1C4"]]}]


def puzzle(cells=(), size=4, **fields):
    grid = [[dict(cells).get((r, c), {}) for c in range(size)] for r in range(size)]
    return {"size": size, "grid": grid, **fields}


def payload(data):
    return compress(json.dumps(data))


def link(data):
    return "https://www.f-puzzles.com/?load=" + payload(data)


def line(*cells, **more):
    return [{"lines": [[*cells]], **more}]


def unmarked(g, *marked):
    return [sorted([g[a[0]][a[1]], g[b[0]][b[1]]]) for a, b in PAIRS if (a, b) not in marked]


@pytest.mark.parametrize(
    ("fields", "holds"),
    [
        ({"diagonal+": True}, lambda g: len({g[i][3 - i] for i in range(4)}) == 4),
        ({"thermometer": line("R1C2", "R1C1", "R2C1")}, lambda g: g[0][1] < g[0][0] < g[1][0]),
        ({"whispers": line("R1C1", "R1C2")}, lambda g: abs(g[0][0] - g[0][1]) >= 2),
        ({"whispers": line("R1C1", "R1C2", value="3")}, lambda g: abs(g[0][0] - g[0][1]) == 3),
        (
            {"arrow": line("R1C1", "R1C2", "R2C3", cells=["R1C1"])},
            lambda g: g[0][0] == g[0][1] + g[1][2],
        ),
        ({"slowthermometer": line("R2C3", "R1C2")}, lambda g: g[1][2] <= g[0][1]),
        ({"zipperline": line("R1C1", "R1C2", "R2C3")}, lambda g: g[0][0] + g[1][2] == g[0][1]),
        ({"entropicline": line("R1C1", "R1C2")}, lambda g: {*g[0][:2]} != {2, 3}),
        ({"modularline": line("R1C1", "R1C2")}, lambda g: {*g[0][:2]} != {1, 4}),
        ({"nabner": line("R1C2", "R2C3")}, lambda g: abs(g[0][1] - g[1][2]) > 1),
        (
            {"lockout": line("R1C1", "R1C2", "R1C3")},
            lambda g: ({g[0][0], g[0][2]}, g[0][1]) in [({1, 3}, 4), ({2, 4}, 1)],
        ),
        ({"rowindexer": [{"cells": ["R1C2"]}]}, lambda g: g[g[0][1] - 1][1] == 1),
        ({"columnindexer": [{"cells": ["R1C2"]}]}, lambda g: g[0][g[0][1] - 1] == 2),
        ({"boxindexer": [{"cells": ["R2C1"]}]}, lambda g: (g[0][:2] + g[1][:2])[g[1][0] - 1] == 3),
        ({"littlekillersum": [{"cell": "R0C3", "direction": "DL", "value": "0"}]}, lambda g: True),
        ({"triggereffect": [{"trigger": {"type": "cellvalue", "cell": "R1C1"}}]}, lambda g: True),
        ({"cells": {(0, 0): {"highlightArray": ["#FFA0A0"]}, (0, 1): {"region": "0"}}}, bool),
        ({"killercage": [{"cells": ["R1C1", "R2C3"]}]}, lambda g: g[0][0] != g[1][2]),
        ({"killercage": [{"cells": ["R1C1", "R1C2"], "value": "3"}]}, lambda g: sum(g[0][:2]) == 3),
        (
            {"littlekillersum": [{"cell": "R0C3", "direction": "DL", "value": "3"}]},
            lambda g: g[0][1] + g[1][0] == 3,
        ),
        ({"xsum": [{"cell": "R2C5", "value": "5"}]}, lambda g: sum(g[1][::-1][: g[1][3]]) == 5),
        ({"skyscraper": [{"cell": "R5C1", "value": "1"}]}, lambda g: g[3][0] == 4),
        (
            {"sandwichsum": [{"cell": "R1C0", "value": "0"}, {"cell": "R0C1"}]},
            lambda g: abs(g[0].index(1) - g[0].index(4)) == 1,
        ),
        (
            {"odd": [{"cell": "R1C2"}], "even": [{"cell": "R2C1"}]},
            lambda g: g[0][1] % 2 > g[1][0] % 2,
        ),
        (
            {"minimum": [{"cell": "R1C1"}, {"cell": "R1C2"}]},
            lambda g: g[0][0] < g[1][0] and g[0][1] < min(g[1][1], g[0][2]),
        ),
        ({"maximum": [{"cell": "R1C1"}]}, lambda g: g[0][0] > max(g[0][1], g[1][0])),
        ({"clone": [{"cells": ["R1C1"], "cloneCells": ["R3C2"]}]}, lambda g: g[0][0] == g[2][1]),
        (
            {"extraregion": [{"cells": ["R2C2", "R2C3", "R3C2", "R3C3"]}]},
            lambda g: len({*g[1][1:3], *g[2][1:3]}) == 4,
        ),
        (
            {"quadruple": [{"cells": ["R2C2", "R2C3", "R3C2", "R3C3"], "values": [1, 1]}]},
            lambda g: [*g[1][1:3], *g[2][1:3]].count(1) == 2,
        ),
        (
            {"difference": [{"cells": ["R1C1", "R1C2"], "value": "2"}]},
            lambda g: abs(g[0][0] - g[0][1]) == 2,
        ),
        (
            {"ratio": [{"cells": ["R1C1", "R1C2"], "value": "3"}], "negative": ["ratio"]},
            lambda g: {*g[0][:2]} == {1, 3} and [1, 3] not in unmarked(g, FIRST),
        ),
        ({"xv": [{"cells": ["R1C1", "R1C2"], "value": "V"}]}, lambda g: sum(g[0][:2]) == 5),
        ({"negative": ["xv"]}, lambda g: 5 not in map(sum, unmarked(g))),
        ({"negative": ["ratio"]}, lambda g: all(2 * a != b for a, b in unmarked(g))),
        ({"cells": {(0, 1): {"givenPencilMarks": [1, 4]}}}, lambda g: g[0][1] in (1, 4)),
        (
            {"cells": {(0, 1): {"value": 2, "given": True}, (0, 0): {"value": 1}}},
            lambda g: g[0][1] == 2,
        ),
    ],
)
def test_a_rule_means_what_it_means_there_and_is_written_back(fields, holds):
    grid = Grid.parse(link(puzzle(**fields)))
    expected = {tuple(map(tuple, g)) for g in ALL if holds([*map(tuple, g)])}
    assert {each.rows for each in solutions(grid)} == expected
    assert Grid.parse(FORMATS["fpuzzles"](grid)) == grid


@pytest.mark.parametrize(
    ("fields", "names"),
    [
        ({}, {"non_consecutive"}),
        ({"ratio": [{"cells": ["R1C1", "R1C2"]}]}, {"all_white_dots", "black_dot"}),
        ({"negative": ["ratio"]}, {"all_dots"}),
    ],
)
def test_a_dot_lifts_the_non_consecutive_rule(fields, names):
    grid = Grid.parse(link(puzzle(nonconsecutive=True, **fields)))
    assert {rule.name for rule in grid.rules} == names
    assert Grid.parse(FORMATS["fpuzzles"](grid)) == grid


@pytest.mark.parametrize(
    "write",
    [
        link,
        json.dumps,
        payload,
        lambda data: json.dumps(data, indent=1),
        lambda data: "https://f-puzzles.com/?load=" + quote(payload(data), safe=""),
        lambda data: f"https://sudokupad.app/fpuzzles{payload(data)}?setting-nogrid=1",
        lambda data: f"https://app.crackingthecryptic.com/sudoku/?puzzleid=fpuzzles{payload(data)}",
        lambda data: f"Title\t1234341221434321\t{link(data)}",
        lambda data: json.dumps([{"title": "x", "url": link(data)}]),
    ],
)
def test_wherever_a_puzzle_is_taken(write):
    text = write(puzzle({(0, 0): {"value": 3, "given": True}}, antiknight=True))
    expected = Grid.parse("3" + EMPTY[1:], rules=["anti_knight"])
    assert list(read(io.StringIO(f"{text}\n{text}\n"))) == [expected] * 2


@pytest.mark.parametrize(
    ("side", "options"),
    [
        (6, {"box": (3, 2), "diagonal": True}),
        (12, {}),
        (4, {"regions": "aaab cabb ccdb cddd"}),
        (7, {"regions": [(r + c // 6) % 7 for r in range(7) for c in range(7)]}),
        (9, {"cages": [(None, [(0, 0), (1, 1)])], "rules": ["anti_king", "disjoint_groups"]}),
    ],
)
@pytest.mark.parametrize("form", ["json", "fpuzzles"])
def test_shapes_are_written_back(side, options, form):
    grid = Grid.parse("1" + "." * (side**2 - 1), **options)
    assert Grid.parse(FORMATS[form](grid)) == grid


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (link(puzzle(doublearrow=line("R1C1", "R1C2"))), "rule 'doublearrow' is not supported"),
        (link(puzzle(negative=["nabner"])), "'negative nabner' is not supported"),
        (link(puzzle(odd=[{"cell": 3}])), "rule 'odd' is malformed"),
        (link(puzzle(thermometer=[{"cells": ["R1C1", "R1C2"]}])), "unknown field 'cells'"),
        (link(puzzle(killercage=[{"cells": ["R1C1"], "sum": 3}])), "unknown field 'sum'"),
        (link(puzzle({(0, 0): {"parity": "odd"}})), "unknown field 'parity'"),
        (link(puzzle(metadata={"antiknight": True})), "'antiknight' gives a rule"),
        (link(puzzle(arrow=[{"cells": ["R1C1"], "lines": [["R1C2", "R1C3"]]}])), "malformed"),
        (link(puzzle(ratio=[{"cells": ["R1C1", "R1C2"], "value": "0"}])), "malformed"),
        (link(puzzle(thermometer=line("R1C1", "R1C5"))), "thermo has cell"),
        (link(puzzle({(0, 0): {"region": None}})), "region 0 has 3 cells"),
        (link(puzzle(NO_REGIONS, disjointgroups=True)), "needs every cell to be in a region"),
        (link(puzzle(size=12, arrow=PILL)), "has a pill, and above 9×9"),
        (link(puzzle())[:-20], "damaged or cut short"),
        ("https://f-puzzles.com/?load=" + "A" * 30_000, "limit of 20,000"),
        ("https://f-puzzles.com/?id=yabc1234", "a short link holds no puzzle"),
        (f"{link(puzzle())}\nhttps://sudokupad.app/a1b2c3d4e5\n", "line 2: a short link"),
        ("https://sudokupad.app/scl" + "N4Ig" * 20, "SudokuPad's own format, scl"),
        ("https://sudokupad.app/scf" + "aB3x" * 6, "SudokuPad's own format, scf"),
        ("https://sudokupad.app/?puzzleid=scf" + "aB3x" * 6, "SudokuPad's own format, scf"),
        ("https://sudokumaker.app/?puzzle=" + payload({"puzzle": {}}), "SudokuMaker's own format"),
    ],
    ids=lambda text: text[-20:],
)
def test_refusals(text, message):
    with pytest.raises(ValueError, match=message):
        list(read(io.StringIO(text)))


def test_cells_in_no_region():
    assert count_solutions(Grid.parse(link(puzzle(NO_REGIONS)))) == 576  # the Latin squares
    bend = [(0, 0), (0, 1), (1, 1), (1, 2)]
    grid = Grid.parse(link(puzzle(NO_REGIONS | {cell: {"region": 2} for cell in bend})))
    expected = brute_sudoku([[0] * 4] * 4, [*groups_of(4, regions="aaaabbbbccccdddd"), bend])
    assert sorted(each.rows for each in solutions(grid)) == expected


def test_a_pill_is_read_up_to_9x9():
    [arrow] = Grid.parse(link(puzzle(size=9, arrow=PILL))).rules
    assert arrow.digits == 2


def test_a_link_inflates_only_so_far(monkeypatch):
    monkeypatch.setattr("lazytree.sudoku.io._links.MAX_INFLATED", 10_000)
    with pytest.raises(ValueError, match="inflates past"):
        Grid.parse(link(puzzle(title="a" * 10_000)))


def test_a_short_link_beside_a_grid_names_its_source():
    assert Grid.parse(f"https://sudokupad.app/abc\n1{EMPTY[1:]}\n") == Grid.parse("1" + EMPTY[1:])


def test_what_was_ignored_is_told_only_if_the_puzzle_is_not_unique(capsys):
    more = {"ruleset": "Lines are odd.", "line": line("R1C1", "R1C2")}
    main(["count", link(puzzle(**more))])
    out, err = capsys.readouterr()
    assert (out, "drawn marks, rules text" in err) == ("288\n", True)
    givens = {(r, c): {"value": ALL[0][r][c], "given": True} for r, c in CELLS[1:]}
    main(["count", link(puzzle(givens, **more)), link(puzzle())])
    assert capsys.readouterr() == ("1\n288\n", "")


def test_rules_text_is_told_wherever_it_is_unless_it_says_only_what_was_read(capsys):
    ours = Grid.parse(EMPTY, rules=["anti_knight"])
    edited = "\n\n".join([*ours.rules_text().splitlines(), "Corners are odd."])
    for text, told in [
        (link(puzzle(metadata={"rules": "Corners are odd."})), True),
        (link(puzzle(antiknight=True, ruleset=edited)), True),
        (ours.link(), False),
    ]:
        main(["count", text])
        assert ("rules text" in capsys.readouterr().err) == told
