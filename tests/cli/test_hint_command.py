"""`lazytree hint`, and what `check` says of techniques and candidates."""

import json
import re
import sys

import pytest
from helpers import HARD, HARD_SOLVED

from lazytree.cli import main
from lazytree.sudoku import Grid, generate, hints

EASY, MANY, NONE = "1.....2..3.....4", "12.......1......", "11.............."
STEPS = [*map(str, hints(Grid.parse(EASY)))]


@pytest.fixture
def run(capsys):
    def run(*args):
        status = main(args)
        out, err = capsys.readouterr()
        return status, out.splitlines(), err

    return run


def test_the_next_step_or_all(run):
    assert run("hint", EASY) == (0, STEPS[:1], "")
    assert run("hint", "--all", EASY) == (0, STEPS, "")
    assert "one puzzle at a time" in run("hint", "--all", EASY, EASY)[2]
    assert run("hint", "--timeout", "0", HARD)[:2] == (3, ["timeout"])


@pytest.mark.parametrize("workers", [(), ("--workers", "2")])
def test_each_puzzle_has_its_line(run, workers):
    status, lines, err = run("hint", *workers, MANY, EASY, NONE, HARD_SOLVED)
    assert (status, lines) == (1, ["many", STEPS[0], "none", "solved"])
    assert "several solutions" in err and "no solution" in err


def test_pictures(run):
    assert "\n".join(run("hint", "--all", "--format", "html", EASY)[1]).count("single:") >= 12
    assert "The values that" in "".join(run("check", "--candidates", "--format", "svg", MANY)[1])


def test_a_terminal_also_gets_the_candidates(run, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for command in ["hint", EASY], ["check", "--candidates", MANY]:
        _, *drawing = run(*command)[1]
        assert len(drawing) == 7 and "34" in "".join(drawing)


def test_the_hardest_technique_follows_the_released_fields(run):
    fields = run("check", "--grade", "--minimal", HARD)[1][0].split("\t")
    assert fields == ["unique", HARD_SOLVED, "grade: expert", "minimal", "hardest: trial"]
    killer = json.dumps({"grid": EASY, "cages": [[3, [[0, 0], [0, 1]]]]})
    assert run("check", "--grade", killer)[1][0].endswith("grade: easy\thardest: naked single")


def test_true_candidates_are_drawn_under_the_verdict(run):
    status, (verdict, *drawing), _ = run("check", "--candidates", MANY)
    assert status == 1 and verdict.startswith("many\t")
    assert drawing[2].replace("|", "").split() == ["34", "34", "12", "12"]
    assert run("check", "--candidates", NONE)[1] == ["none\tconflict: r1c1=1 r1c2=1"]


def test_the_steps_up_to_the_next_digit(run):
    killer = next(generate((2, 3), seed=1, kind="killer"))
    steps = list(hints(killer))
    first_digit = next(number for number, step in enumerate(steps) if step.placed)
    assert first_digit > 1
    assert run("hint", "--to-digit", killer.to_json())[1] == [*map(str, steps[: first_digit + 1])]
    assert run("hint", "--to-digit", EASY)[1] == STEPS[:1]


def test_it_goes_on_from_a_players_digits(run):
    def played(*digits):
        rows = [[{"value": v, "given": True} if v else {} for v in row] for row in Grid.parse(EASY)]
        for r, c, value in digits:
            rows[r][c] = {"value": value}
        return json.dumps({"size": 4, "grid": rows})

    assert run("hint", played((0, 1, 2)))[1] == STEPS[1:2]
    mistake = "Mistake: the 1 in r4c1 is wrong."
    assert run("hint", played((0, 1, 2), (3, 0, 1)))[1] == [f"{mistake} {STEPS[1]}"]
    assert run("hint", "--all", played((3, 0, 1)))[1] == [mistake, *STEPS]
    every_digit = [step.placed[0] for step in hints(Grid.parse(EASY))]
    assert run("hint", played(*every_digit))[1] == ["solved"]


@pytest.mark.parametrize("width", [80, 60])
def test_a_killers_hint_fits_the_terminal(run, monkeypatch, width):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", str(width))
    killer = next(generate(seed=1, kind="killer"))
    lines = [re.sub(r"\x1b\[[\d;]*m", "", line) for line in run("hint", killer.to_json())[1]]
    assert str(next(hints(killer))) in " ".join(" ".join(lines).split())
    assert len(lines) > 19 and max(map(len, lines)) <= width
