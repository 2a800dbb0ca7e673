"""The law of the reader, and the files that could lose a puzzle or swap it for its solution."""

import io
import json
import tracemalloc
from random import Random

import pytest
from helpers import HARD, HARD_SOLVED, random_rows
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import ilen, sliced

from lazytree import solutions
from lazytree.sudoku import Grid, read
from lazytree.sudoku.io._formats import FORMATS

P, S = HARD.replace("0", "."), HARD_SOLVED
LINES = [*sliced(P, 9)]
NINE = "\n".join(LINES)
Q, PLAYED, EMPTY = P[::-1], S[:20] + P[20:], "." * 81
ROWS = [[*map(int, row)] for row in sliced(HARD, 9)]
BRACES = json.dumps(ROWS).translate(str.maketrans("[]", "{}"))


def grids(text, **options):
    return list(read(io.StringIO(text), **options))


def rows_of(puzzle, start="", between="", end=""):
    return "\n".join(start + between.join(row) + end for row in sliced(puzzle, 9))


# A header, and a record from a number, a puzzle and its solution.
WRITERS = [
    ("", lambda n, p, s: p),
    ("", lambda n, p, s: f"Puzzle #{n}: {p}"),
    ("", lambda n, p, s: f"#{n} {p} // 50%"),
    ("", lambda n, p, s: f"https://example.org/#/play/{p}"),
    ("", lambda n, p, s: f"{p} {s}"),
    ("", lambda n, p, s: f"{s},{p}"),
    ("", lambda n, p, s: f"{n}\t{p}\t{s}\t3.5"),
    ("", lambda n, p, s: f"[Level {n}]\n{p}\n[Solution]\n{s}"),
    ("name,puzzle,solution", lambda n, p, s: f"Daily #{n},{p},{s}"),
    ("name;answer;board", lambda n, p, s: f"% {n};{s};{' '.join(p)}"),
    ("id,puzzle", lambda n, p, s: f'{n},"{rows_of(p)}"'),
    ("id," + ",".join(f"c{i}" for i in range(81)), lambda n, p, s: f"{n},{','.join(p)}"),
    ("| n | puzzle |\n|---|---|", lambda n, p, s: f"| {n} | {p} |"),
    ("", lambda n, p, s: f"Grid {n}\n{rows_of(p)}"),
    ("", lambda n, p, s: rows_of(p, "| ", " | ", " |") + "\n"),
    ("", lambda n, p, s: rows_of(p, "", ";") + "\n"),
    ("", lambda n, p, s: json.dumps({"grid": s, "puzzle": p, "id": n})),
    ("", lambda n, p, s: json.dumps({"ok": True, "data": {"full": s, "task": p}})),
    ("", lambda n, p, s: f"<sudoku>\n{rows_of(p, '<row>', '', '</row>')}\n</sudoku>"),
]
files = given(
    st.integers(),
    st.sampled_from(WRITERS),
    st.sampled_from(".0-_?"),
    st.sampled_from(["", "# by Ann, 2024\n", "My puzzles\n\n", "3\n"]),
)


def written(seed, writer, blank):
    for number in range(1, 4):
        solution = "".join(
            str(v) for row in random_rows(Random(seed + number), (3, 3), 1) for v in row
        )
        random = Random(seed + number)
        puzzle = "".join(v if random.random() < 0.4 else "0" for v in solution)
        text = puzzle.replace("0", blank)
        yield (
            Grid.parse(puzzle),
            lambda cut=0, n=number, p=text, s=solution: writer(n, p[: 40 - cut] + p[40:], s),
        )


@files
def test_the_reader_gives_exactly_the_puzzles_that_were_written(seed, layout, blank, title):
    puzzles, records = zip(*written(seed, layout[1], blank), strict=True)
    assert grids("\n".join([title + layout[0], *(record() for record in records)])) == [*puzzles]


@files
def test_a_damaged_puzzle_is_refused_on_its_own_lines(seed, layout, blank, title):
    puzzles, records = zip(*written(seed, layout[1], blank), strict=True)
    damaged = seed % 3
    parts = [
        title + layout[0],
        *(r(Random(seed).randint(1, 5) * (i == damaged)) for i, r in enumerate(records)),
    ]
    found = read(io.StringIO("\n".join(parts)))
    assert [next(found) for _ in range(damaged)] == [*puzzles[:damaged]]
    with pytest.raises(ValueError, match="line") as raised:
        next(found)
    start = "\n".join(parts[: damaged + 1]).count("\n") + 2
    line = int(str(raised.value).split("line ")[1].split(":")[0])
    assert start <= line <= start + parts[damaged + 1].count("\n")


@pytest.mark.parametrize(
    "text",
    [
        f"#tag,{P}\n# {P[::-1]}\n#{P[::-1]},{S}\n",
        f"[Puzzle]\n{NINE}\n[State]\n{S}\n[Pencil Marks]\n1,2,3\n",
        f"puzzle,progress\n{P},{S[:9]}{P[9:]}\n",
        f"Puzzle,Givens,Solution\n7,{P},{S}\n",
        f"[State Championship]\nSee https://tinyurl.com/x\nEasy\n{NINE}\n",
        f'<games><comment>{S}</comment><game\n id="{"1" * 9}"\n data="{P}"/></games>',
        f"a,b\n{P},1\na,b\n",
        str(ROWS).replace("],", "]\n").replace(",", ""),
        f"grid,masked\n{S},{P}\n",
        f"p17,{','.join(P)}\n",
        json.dumps({"grid": P, "title": "Thermo", "rating": 3, "type": "Classic", "antiking": 0}),
        json.dumps({"puzzle": {"0": P}, "solution": {"0": S}}),
        json.dumps({"columns": ["solution", "puzzle"], "index": [0], "data": [[S, P]]}),
        json.dumps(
            {c: dict(enumerate(column)) for c, column in enumerate(zip(*ROWS, strict=True))}
        ),
        json.dumps([dict(enumerate(row)) for row in ROWS]),
        json.dumps(dict(enumerate(LINES, 1))),
        json.dumps({"board": {"grids": [{"value": ROWS, "solution": S}], "results": 1}}),
        f"int grid[9][9] = {BRACES};",
        f"static int[][] board = new int[][] {{ // mine\n{BRACES[1:]};",
        f"vector<vector<int>> board{BRACES};",
        f"const game = {{name: 'x', /* [ */ board: {ROWS}, solution: null,}};",
        "String p =\n" + " +\n".join(f'  "{line}"' for line in LINES) + ";",
        str(ROWS).replace("0", "-1"),
        "\n".join(f"Row {n}: {' '.join(line)}" for n, line in enumerate(LINES, 1)),
        "| |1|2|3|4|5|6|7|8|9|\n"
        + "|---" * 10
        + "|\n"
        + "".join(
            f"|**{n}**|{'|'.join(x)}|\n" for n, x in zip("ABCDEFGHI", LINES, strict=True)
        ).replace(".", " "),
        "|   " * 9 + "|\n" + "|:-:" * 9 + "|\n" + rows_of(P.replace(".", " "), "| ", " | ", " |"),
        "0,1,2,3,4,5,6,7,8\n" + rows_of(P, "", ",").replace(".", ""),
        f"<puzzles><entry><grid>{P}</grid><solution>{S}</solution></entry></puzzles>",
        "<grid>"
        + "".join(f"<row>{''.join(f'<cell>{v}</cell>' for v in row)}</row>" for row in ROWS)
        + "</grid>",
        '<opensudoku><game data="version: 1&#10;'
        + "".join(f"{s}|-|{int(p == '.')}|" for p, s in zip(P, S, strict=True))
        + '"/></opensudoku>',
        f"<sudoku><puzzle>{P}</puzzle><grid>{S}</grid></sudoku>",
        f"<sudoku><grid>{rows_of(S, '<row>', '', '</row>')}</grid><puzzle>{P}</puzzle></sudoku>",
        *(
            "<grid>"
            + "".join(f'<cell value="{s}" {marks[p == "."]}/>' for p, s in zip(P, S, strict=True))
            + "</grid>"
            for marks in [("", 'given="false"'), ('fixed="1"', ""), ("", 'editable="true"')]
        ),
        *(json.dumps({"board": PLAYED, name: P}) for name in ["initial", "clues", "initialBoard"]),
        json.dumps({"puzzle": P, "input": EMPTY, "history": [PLAYED, S], "id": "1" + "0" * 15}),
        json.dumps({"grid": P, "mask": "".join(str(int(p != ".")) for p in P)}),
        json.dumps({"grid": P, "mode": "zen", "category": "X-Wing", "minimum": 17, "x": 1}),
        json.dumps({"grid": P, "meta": {"symmetry": "diagonal"}, "stats": {"naked_quads": 1}}),
        f"id,board,initial\n1,{PLAYED},{P}\n",
        f"id,puzzle\n1,{P}\nThanks, Ann\n",
        f"1,{P}\n2024\n",
        json.dumps(
            {"grid": P, "ref": "12345678-1234-1234-1234-123456789012", "meta": {"region": "EU"}}
        ),
        f"[Puzzle]\n{P}\n[State]\n{PLAYED}\n[Colours]\n{rows_of(Q)}\n[Solutions]\n{S}\n{S}\n",
        f"#Uhttp://x.org/?p={P}\n#solution: {S}\n#TODO check {Q}\n//old = '{Q}'\n{P}\n",
        f"{rows_of(HARD)}\n\n2024\n",
        "note|puzzle\nhard, but fair|" + P,
        f"export default {ROWS};",
        f"export default {json.dumps({'solution': S, 'grid': ROWS}, indent=1)};",
        "Monday 3 March 2024,,,,,,,,\n" + rows_of(HARD, "", ","),
        f"puzzle_string\n{P}\n",
        f"Try `{P}`\n",
        "Puzzle\n"
        + "\t\n".join(
            rows_of(band, "\t", " ", "\n").replace("\n\n", "\n") for band in sliced(P, 27)
        )
        + f"Solution\n{rows_of(S)}",
    ],
    ids=lambda text: text[:25],
)
def test_the_puzzle_is_found(text):
    assert grids(text) == [Grid.parse(HARD)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"puzzle,solution\n,{S}\n", "line 2: this record has no puzzle"),
        (f"solution,puzzle\n{S},n/a\n", "line 2: this record has no puzzle, only 'n/a'"),
        (f'puzzle,solution\n"{P.replace(".", " ")}",{S}\n', "line 2: this record has no puzzle"),
        (f"puzzle,solution\n{P.replace('.', '@')},{S}\n", "line 2: .*'@'"),
        (f",{S}\n", "line 1: this record has no puzzle"),
        (f"lost,{S}\n{P},{S}\n", "line 1: this record has no puzzle"),
        (f"{P} {S}\n{S}\n", "line 2: this record has no puzzle"),
        (f"Monday,{P}\nTuesday,none\n", "line 2: this record has no puzzle"),
        (f"1,,hard\n2,{P},easy\n", "line 2: the record before"),
        (f"puzzle,variant\n{P},diagonal\n", "line 2: the column 'variant'"),
        (f"7,{','.join(P)}\n", "line 1: 82 cells"),
        (f"{NINE}\n\n.........\n....\n", "line 1[12]"),
        (f"{NINE}\n\n8..\n", "line 11: 3 cells"),
        (f"{HARD}\n{HARD[:5]}", "line 2: 5 cells"),
        ("1000\n0020\n0300\n0004\n\n1000\n0020\n", "line 6: 2 rows"),
        (json.dumps({"puzzle": "", "grid": S}), "no puzzle"),
        (json.dumps({"task": P[1:], "full": S}), "80 cells"),
        (json.dumps({"task": [["n/a", *ROWS[0][1:]], *ROWS[1:]], "full": S}), "'n/a'"),
        (f"id,puzzle\n1,{P},{P[::-1]}\n", "line 2: several puzzles"),
        (f"{S};{P[:30]}\n", "line 1: 30 cells"),
        ("\n".join(map(" ".join, LINES)) + "\n\n8 . .\n", "line 11: 3 cells"),
        (json.dumps({"solution": S}), "no puzzle"),
        (f'{{"grid": "{P}", "grid": "{S}"}}', "twice"),
        (json.dumps({"grid": P, "antiknight": 1}), "'antiknight'"),
        (json.dumps({"grid": P, "isKillerSudoku": "yes"}), "'isKillerSudoku'"),
        (json.dumps({"grid": P, "thermo": "r1c1r1c2"}), "'thermo'"),
        (json.dumps({"grid": P, "variant": "diagonal", "box": [3, 3]}), "'variant'"),
        (json.dumps({"grid": P, "diagonal": True, "rules": "X and anti-king"}), "'rules'"),
        (json.dumps({"type": "windoku", "data": {"grid": P}}), "'type'"),
        (f"<sudoku><grid>{P}</grid><cage>1 2</cage></sudoku>", "'cage'"),
        *(
            (json.dumps({"grid": P, **stated, name: value}), f"unknown option '{name}'")
            for name, value, stated in [
                ("variant", "diagonal", {"rules": [{"rule": "anti_knight"}]}),
                ("variant", "antiking", {"rules": ["anti_knight"]}),
                ("variant", "Killer X", {"cages": [[8, [[0, 0]]]]}),
                ("rules", "Adjacent cells may not sum to 5", {"diagonal": True}),
                *((name, "diagonal", {}) for name in ["variantType", "mode", "extra_rules"]),
                *((name, "r1c1", {}) for name in ["minimum", "maximum", "different"]),
                ("variant_name", "Frame", {}),
                ("sudokuX", 1, {}),
                ("meta", {"variant": "diagonal"}, {}),
                ("metadata", {"antiknight": True}, {}),
            ]
        ),
        (json.dumps({"data": {"puzzle": P}, "config": {"diagonal": True}}), "'config'"),
        (f"<sudoku><puzzle>{P}</puzzle><variant>diagonal</variant></sudoku>", "'variant'"),
        (f"puzzle,variant\n{P},X\n", "line 2: the column 'variant'"),
        (f"solution,puzzle\n{S},{P}\n{S}", "line 3: this record has no puzzle"),
        (f"puzzle,solution\n{S}\n{P},{S}", "line 2: this record has no puzzle"),
        (f"\t{S}\n{P}\t{S}", "line 1: this record has no puzzle"),
        (json.dumps([{"p": P, "s": S}, {"p": "", "s": S}]), "no puzzle.*item 2"),
        (json.dumps({"board": PLAYED, "initial": P[1:]}), "80 cells|another grid"),
        (json.dumps({"puzzle": P, "others": [P, Q]}), "'others' is another grid"),
        (json.dumps({"easy": P, "start": Q}), "'easy' is another grid"),
        (json.dumps({"easy": P, "two_solutions": Q}), "'two_solutions' is another grid"),
        (json.dumps({"Easy": P, "easy": Q}), "twice"),
        (f"{{easy: '{P}', easy: '{Q}'}}", "twice"),
        (f'{{"grid": "{P}", "rules": ["anti_king"], "rules": []}}', "twice"),
        (f"puzzle,board\n{P},{P}\n{P},{Q}\n", "line 3: 'board' is another grid"),
        (f"id,puzzle,solution\n1,{P},{S}\n2,N/A\n3,{P},{S}", "line 3: this record has no"),
        (f"name, puzzle\nfoo, {P}\nbar, missing\nbaz, {P}", "line 3: this record has no"),
        (f"name, puzzle\nfoo, {P}\nbar, missing\n", "line 3: this record has no"),
        (f"<puzzles>\n<puzzle>{P}</puzzle>\n<puzzle></puzzle>\n</puzzles>", "line 3: .*no puzzle"),
        (f"Grid 01\n{rows_of(HARD)}\nGrid 02\n520006\n", "line 12: 6 cells"),
        (f'["{P}"] {Q}', "more follows"),
        (f"name;puzzle\nOne;{P}\nTwo, the hard one;\n", "line 3: this record has no puzzle"),
        (f"name\tpuzzle\tsolution\nOne, easy\t\t{S}\n", "line 2: this record has no puzzle"),
    ],
    ids=lambda text: text[:25],
)
def test_what_would_be_misread_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        grids(text)


@pytest.mark.parametrize(
    ("header", "labels"),
    [(True, "012345678"), (True, "123456789"), (True, "ABCDEFGHI"), (False, "012345678")],
)
def test_labels_are_no_clues_where_the_last_column_is_empty(header, labels):
    rows = [line[:8] + "." for line in LINES]
    lines = [
        ",".join(label + row).replace(".", "") for label, row in zip(labels, rows, strict=True)
    ]
    text = "\n".join([",".join(["", *labels])] * header + lines)
    assert grids(text) == [Grid.parse("".join(rows))]


def test_every_collection_in_an_object_is_read():
    text = json.dumps({"easy": [P, P[::-1]], "hard": [P], "solutions": [S]})
    assert [*map(str, grids(text))] == [P, P[::-1], P]


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"[Easy]\n{P}\n[{title}]\n{grid}"
            for title in ["Puzzle 2 - 3 solutions", "Unique solution", "Not solved yet", "Colors"]
            for grid in (Q, rows_of(Q))
        ),
        f"[Puzzle]\n{P}\n[Solution]\n{S}\n\nPuzzle 2\n{Q}",
        f"[Puzzle]\n{NINE}\n[State]\n{rows_of(PLAYED)}\n{rows_of(Q)}",
        f"[Puzzle]\n{NINE}\n[Colours]\n{rows_of(EMPTY)}\n{rows_of(Q)}",
        f"#A1 {P}\nA2 {Q}",
        f"#easy-1: {P}\n//x.org/?p={Q}\n# easy-3: {P}",
        f"id,board,initial\n1,{P},{P}\n2,{PLAYED[::-1]},{Q}\n",
        json.dumps({"p1": P, "s1": S, "p2": Q, "s2": S[::-1]}),
    ],
    ids=lambda text: text[:12],
)
def test_no_title_or_label_drops_a_puzzle(text):
    assert [*map(str, grids(text))] == [P, Q]


@pytest.mark.parametrize(
    ("options", "notes"),
    [
        ({"diagonal": True}, {"variant": "Sudoku X", "meta": {"diagonal": True}}),
        ({"diagonal": True}, {"rules": "Normal rules apply. No digit repeats on a diagonal."}),
        ({"cages": [[8, [[0, 0]]]]}, {"type": "Killer", "num_cages": 1}),
        ({"cages": [[8, [[0, 0]]]]}, {"variant": "Sum Doku"}),
        ({"rules": ["anti_knight"]}, {"variant": "antiknight"}),
    ],
)
def test_a_variant_may_be_named_beside_its_option(options, notes):
    assert grids(json.dumps({"grid": P, **options, **notes})) == [Grid.parse(P, **options)]


def test_an_empty_puzzle_goes_before_its_game_in_play():
    assert grids(json.dumps({"board": P, "puzzle": EMPTY})) == [Grid.parse(EMPTY)]


def test_a_mapping_is_told_what_a_problem_is():
    with pytest.raises(ValueError, match="a Tree, a CSP, or a Sudoku"):
        solutions({"x": range(3)})


@pytest.mark.parametrize("form", ["line", "grid", "csv", "json"])
@pytest.mark.parametrize("symbols", ["!?()", "%abc", "[]{}", "+-=*", "<svg", "♠♥♦♣", "a bb ccc dd"])
def test_our_output_reads_back_in_any_symbols(form, symbols):
    for rows in [random_rows(Random(seed), (2, 2), keep) for seed in range(5) for keep in (0.5, 1)]:
        grid = Grid.parse(rows, symbols=symbols)
        assert grids(f"{FORMATS[form](grid)}\n" * 2, symbols=symbols) == [grid] * 2


@pytest.mark.parametrize("symbols", ["#abc", "w,rd"])
def test_symbols_that_could_not_read_back_are_refused(symbols):
    with pytest.raises(ValueError, match="cannot be a symbol"):
        Grid.parse([[0] * 4] * 4, symbols=symbols)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("start", "record", "end"),
    [
        ("id,puzzle\n", f"1,{P}\n", ""),
        ("", NINE + "\n\n", ""),
        ("<games>", f'<game data="{P}"/>\n', "</games>"),
    ],
    ids=["table", "grids", "xml"],
)
def test_memory_stays_flat(start, record, end):
    def peak(count):
        file = io.StringIO(start + record * count + end)
        file.readline(), file.seek(0)
        tracemalloc.start()
        assert ilen(read(file)) == count
        return (tracemalloc.get_traced_memory()[1], tracemalloc.stop())[0]

    assert peak(100) + 100_000 > peak(500)


def test_grids_with_nothing_between_them_stream():
    file = io.StringIO(f"{NINE}\n" * 1000)
    assert next(read(file)) == Grid.parse(P)
    assert file.readline()


def test_small_puzzles_in_a_list_are_not_rows():
    small = ["1.....2..3.....4", "2.....1..3.....4"] * 8
    assert [*map(str, grids(json.dumps(small)))] == small
