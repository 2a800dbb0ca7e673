"""`--nth`, `--sample`, the shared `cover --count`, and the status of an estimate."""

from decimal import Decimal
from itertools import product

import pytest
from helpers import HARD, HARD_SOLVED
from more_itertools import take

from lazytree import indexed, solutions
from lazytree.cli import main

EMPTY, CLASH = "." * 16, "11" + "." * 79


@pytest.fixture
def run(capsys):
    def run(*args):
        status = main([*map(str, args)])
        out, err = capsys.readouterr()
        return status, out.splitlines(), err

    return run


@pytest.fixture
def dlx(tmp_path):
    def dlx(options):
        items = dict.fromkeys(item for option in options for item in option)
        (tmp_path / "in.dlx").write_text("\n".join(map(" ".join, [items, *options])))
        return tmp_path / "in.dlx"

    return dlx


def dominoes(side):
    across = [[(r, c), (r, c + 1)] for r, c in product(range(side), range(side - 1))]
    down = [[(c, r) for r, c in pair] for pair in across]
    return [[f"{r}_{c}" for r, c in pair] for pair in sorted(across + down)]


@pytest.mark.parametrize(
    "options",
    [[], ["--seed", 3], ["--branching", "first"], ["--strategy", "bfs"], ["--workers", 2]],
)
def test_the_nth_is_that_line_of_all(run, options):
    every = run("solve", "--all", EMPTY, *options)[1]
    status, lines, err = run("solve", "--nth", 200, "--stats", EMPTY, *options)
    assert (status, lines) == (0, [every[199]]) and "solutions 200," in err
    status, lines, err = run("solve", "--nth", 289, EMPTY, *options)
    assert (status, lines) == (1, ["none"]) and "only 288 solutions" in err


def test_samples_of_a_sudoku(run):
    expected = [*map(str, take(5, indexed(EMPTY).samples(7)))]
    assert run("solve", "--sample", 5, "--seed", 7, EMPTY) == (0, expected, "")
    assert set(run("solve", "--sample", 50, EMPTY)[1]) < set(map(str, solutions(EMPTY)))
    assert run("solve", "--sample", 2, HARD, CLASH)[:2] == (1, [HARD_SOLVED] * 2 + ["none"])
    assert run("solve", "--sample", 1, "--timeout", 0.05, "." * 81)[:2] == (3, ["timeout"])


def test_nth_and_samples_of_a_cover(run, dlx):
    path = dlx(dominoes(4))
    every = run("cover", path, "--all")[1]
    assert run("cover", path, "--nth", 36) == (0, every[35:], "")
    assert run("cover", path, "--nth", 37) == (1, ["none"], "lazytree: only 36 solutions\n")
    _, samples, _ = first = run("cover", path, "--sample", 400, "--seed", 0)
    assert len(samples) == 400 and set(samples) == set(every)
    assert run("cover", path, "--sample", 400, "--seed", 0) == first
    assert run("cover", dlx(dominoes(3)), "--sample", 2) == (1, ["none"], "")


def test_a_count_of_covers_shares(run, dlx):
    path = dlx(dominoes(10))
    for limit, expected in [(10**11, 10**11), (10**12, 258_584_046_368)]:
        assert run("cover", path, "--count", "--limit", limit, "--timeout", 60)[1] == [
            f"{expected}"
        ]
    assert run("cover", path, "--count", "--timeout", 0)[0] == 3
    path = dlx([[f"i{n // 4}"] for n in range(4 * 7200)])
    assert run("cover", path, "--count", "--timeout", 60)[:2] == (0, [str(Decimal(4**7200))])


def test_an_estimate_has_status_1_only_where_no_solution_is_proved(run, dlx):
    assert run("count", "--estimate", CLASH)[0] == run("count", "--estimate", "12....3..4......")[0]
    assert run("count", "--estimate", CLASH)[0] == 1
    assert run("cover", "--estimate", dlx(dominoes(3)))[0] == 1
    assert run("cover", "--estimate", dlx(dominoes(4)))[0] == 0
    pigeons = [[f"p{p}", f"h{h}"] for p, h in product(range(11), range(10))]
    status, (line,), _ = run("cover", "--estimate", dlx(pigeons))
    assert status == 0 and line.startswith("0 +- 0 solutions")


@pytest.mark.parametrize(
    "args",
    [
        ["solve", "--sample", 1, "--all", EMPTY],
        ["solve", "--sample", 1, "--nth", 1, EMPTY],
        ["solve", "--sample", 1, "--strategy", "bfs", EMPTY],
        ["solve", "--sample", 1, "--workers", 2, EMPTY],
        ["cover", "--seed", 0],
        ["cover", "--nth", 1, "--count"],
        ["cover", "--sample", 1, "--workers", 2],
    ],
)
def test_no_option_is_ignored(run, args):
    status, lines, err = run(*args)
    assert (status, lines) == (2, []) and "--" in err
