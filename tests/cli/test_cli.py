import os
import signal
import subprocess
import sys

import pytest
from helpers import HARD, HARD_SOLVED, SEVERAL, cli

from lazytree import count_solutions, solutions
from lazytree.cli import main

NONE = "11" + "." * 79
COVER = "| a comment\na b c | x\na b x:red\nc x:red\nc x:blue\n// another\na \\\n b c\n"
COMMAND = [sys.executable, "-m", "lazytree"]


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run in this process. With `text`, the last argument is a file that holds it."""
    monkeypatch.chdir(tmp_path)

    def run(*args, text=None):
        if text is not None:
            (tmp_path / "in.txt").write_text(text)
        try:
            status = main([*args, *["in.txt"] * (text is not None)])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return status, out.splitlines(), err

    return run


def test_one_line_a_puzzle_and_the_exit_status(run):
    text, first = f"{HARD}\n{NONE}\n{SEVERAL}\n", str(next(solutions(SEVERAL)))
    clash = "the clues r1c1=1 and r1c2=1 clash; lazytree convert shows what was read"
    note = f"lazytree: in.txt, line 2: {clash}\n"
    for workers in [(), ("--workers", "2")]:
        assert run("solve", *workers, text=text) == (1, [HARD_SOLVED, "none", first], note)
        assert run("count", "--limit", "7", *workers, text=text) == (1, ["1", "0", "7"], note)
        status, lines, _ = run("check", *workers, text=text)
        assert (status, [line.split()[0] for line in lines]) == (1, ["unique", "none", "many"])
    assert run("solve", HARD.replace("0", "-")[::-1])[:2] == (0, [HARD_SOLVED[::-1]])
    assert cli("solve", stdin=HARD).stdout == HARD_SOLVED + "\n"


def test_all_nth_and_limit(run):
    expected = [*map(str, solutions(SEVERAL))]
    assert (
        run("solve", "--all", SEVERAL)[1]
        == run("solve", "--all", "--workers", "2", SEVERAL)[1]
        == expected
    )
    assert run("solve", "--limit", "3", SEVERAL)[1] == expected[:3]
    assert run("solve", "--nth", "2", SEVERAL)[1] == expected[1:2]
    assert run("solve", "--nth", "2", HARD)[:2] == (1, ["none"])


@pytest.mark.parametrize(
    "strategy", ["bfs", "iddfs", "fair", "best-first", "astar", "idastar", "restarts", "wfc"]
)
def test_strategies(run, strategy):
    status, lines, err = run("solve", HARD, "--strategy", strategy, "--seed", "1", "--stats")
    assert (status, lines) == (0, [HARD_SOLVED]) and "visited" in err


def test_bad_input_stops_or_keeps_its_place(run):
    text = f"{HARD}\n{HARD[1:]}\n{HARD}\n"
    message = "lazytree: in.txt, line 2: 80 cells, and a 9×9 puzzle has 81\n"
    assert run("count", text=text) == (2, ["1"], message)
    assert run("count", "--keep-going", text=text) == (2, ["1", "error", "1"], message)
    assert run("count", "--keep-going", "--workers", "2", text=text) == (
        2,
        ["1", "error", "1"],
        message,
    )


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["solve", "missing.txt"], "missing.txt: No such file"),
        (["solve", HARD[1:]], "80 cells"),
        (["solve", "--nth", "0", HARD], "from 1 up"),
        (["solve", "--nth", "1", "--all", HARD], "do not go together"),
        (["solve", "--encoding", "rot13", HARD], "no text encoding"),
        (["solve", "--box", "2x3", HARD], "does not fit"),
        (["count", "--checkpoint", "c", HARD, HARD], "one puzzle"),
        (["generate", "--box", "2x2", "--difficulty", "hard"], "no 4×4 puzzle"),
        (["solve", "\x1b[2J"], r"\x1b[2J"),
    ],
)
def test_one_line_messages(run, args, cause):
    status, lines, err = run(*args)
    assert (status, lines, err.count("\n")) == (2, [], 1) and cause in err


def test_a_timeout_keeps_its_place(run):
    assert run("count", "--timeout", "0.1", "." * 81, HARD)[:2] == (3, ["timeout", "1"])


def test_an_assumed_box_is_named(run):
    puzzle = "1....." + "..1..." + "." * 24
    assert "assumed 2x3 box" in run("solve", puzzle)[2]
    assert run("solve", "--box", "3x2", puzzle)[0] == 0


def test_evidence(run):
    assert run("check", NONE)[1] == ["none\tconflict: r1c1=1 r1c2=1"]
    assert run("check", "--minimal", "--grade", HARD)[1] == [
        f"unique\t{HARD_SOLVED}\tgrade: expert\tminimal\thardest: trial"
    ]
    assert "r1c2=1" in run("check", "--minimal", "81" + HARD[2:])[1][0]


def test_checkpoints_and_estimates(run):
    total = str(count_solutions(SEVERAL))
    assert run("count", "--checkpoint", "c.json", SEVERAL)[:2] == (0, [total])
    assert "another problem" in run("count", "--checkpoint", "c.json", HARD)[2]
    assert float(run("count", "--estimate", "." * 16)[1][0].split()[0]) == pytest.approx(
        288, rel=0.1
    )


@pytest.mark.parametrize("form", ["line", "grid", "json", "csv", "html"])
def test_generated_puzzles_read_back(run, form):
    lines = run("generate", "-n", "3", "--seed", "1", "--format", form)[1]
    assert run("count", text="\n".join(lines)) == (0, ["1"] * 3, "")


@pytest.mark.thorough
@pytest.mark.parametrize("box", ["3x3", "3x4"])
def test_c_changes_no_puzzle(box):
    args = "generate", "-n", 3, "--seed", 5, "--box", box
    pure = {**os.environ, "LAZYTREE_PURE": "1"}
    assert len(cli(*args).stdout.split()) == 3
    assert cli(*args).stdout == cli(*args, env=pure).stdout
    assert "pure Python" in cli("--version", env=pure).stdout


def test_cover(run):
    assert run("cover", "--count", text=COVER)[:2] == (0, ["2"])
    assert sorted(run("cover", "--all", text=COVER)[1]) == ["a b c", "a b x:red | c x:red"]
    assert len(run("cover", text=COVER)[1]) == 1
    assert run("cover", text="a b\na\n")[:2] == (1, ["none"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a b\na z\n", "line 2: 'z' is not among"),
        ("a a\na\n", "line 1: item 'a' is listed twice"),
        ("a\na:red\n", "line 2: 'a' is primary"),
        ("a\n\na a\n", "line 3: 'a' is in this option twice"),
        ("a\na \\", "line 2: the file ends"),
        ("", "no items"),
    ],
)
def test_bad_cover_files(run, text, cause):
    status, _, err = run("cover", text=text)
    assert status == 2 and cause in err


@pytest.mark.thorough
def test_a_piped_watch_is_a_plain_log(run):
    status, lines, _ = run("watch", HARD, "--gif", "hard.gif")
    assert status == 0 and lines[-1].startswith("solution") and lines[-1].endswith(HARD_SOLVED)
    assert {line.split()[0] for line in lines} == {"enter", "reject", "backtrack", "solution"}
    assert run("watch", NONE)[0] == 1


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(("ending", "status"), [("close", 0), ("interrupt", 130)])
def test_an_early_end_is_quiet(ending, status):
    pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "solve", "--all", "." * 81], **pipes) as process:
        process.stdout.readline()
        if ending == "close":
            process.stdout.close()
        else:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        assert (process.stderr.read(), process.wait()) == (b"", status)


def test_answers_come_while_the_input_is_still_open():
    pipes = dict.fromkeys(["stdin", "stdout"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "solve"], text=True, bufsize=1, **pipes) as process:
        print(HARD, file=process.stdin)
        assert process.stdout.readline() == HARD_SOLVED + "\n"
