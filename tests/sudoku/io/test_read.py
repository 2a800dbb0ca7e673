import io
import json
from itertools import product
from random import Random

import pytest
from helpers import HARD, HARD_SOLVED, random_rows
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import chunked

from lazytree import solutions
from lazytree.sudoku import Grid, read
from lazytree.sudoku.io._formats import FORMATS
from lazytree.sudoku.io._sheet import Entry, pages

DOTS = HARD.replace("0", ".")
LINES = [DOTS[i : i + 9] for i in range(0, 81, 9)]
NINE = "\n".join(LINES) + "\n"


def sheet(grids):
    return "\n".join(pages([Entry(grid, [grid.svg()]) for grid in grids], puzzles_first=True))


def rows_in(text, **options):
    return [[list(row) for row in grid] for grid in read(io.StringIO(text), **options)]


def framed(table, box, bar, rule, gap=" ", outer=True):
    width = max(len(cell) for row in table for cell in row)
    lines = []
    for r, row in enumerate(table):
        boxes = [
            gap + gap.join(c.rjust(width) for c in part) + gap for part in chunked(row, box[1])
        ]
        line = bar * outer + bar.join(boxes) + bar * outer
        ruled = "".join(rule[1] if char == bar else rule[0] for char in line)
        lines += [ruled] * (not r % box[0] and (outer or r > 0)) + [line]
    return "\n".join(lines + [ruled] * outer)


def banded(table, box):
    return "\n\n".join("\n".join(" ".join(row) for row in band) for band in chunked(table, box[0]))


def flat(table):
    return ("" if all(len(c) == 1 for row in table for c in row) else " ").join(
        c for row in table for c in row
    )


LAYOUTS = {
    "line": lambda t, box: flat(t),
    "commas on a line": lambda t, box: ",".join(c for row in t for c in row),
    "spaces": lambda t, box: "\n".join(" ".join(row) for row in t),
    "bands": banded,
    "double spaced": lambda t, box: "\n\n".join(" ".join(row) for row in t) + "\n",
    "ascii": lambda t, box: framed(t, box, "|", "-+"),
    "inner frame": lambda t, box: framed(t, box, "|", "-+", outer=False),
    "box drawing": lambda t, box: framed(t, box, "│", "─┼"),
    "commas": lambda t, box: "\n".join(",".join(row) for row in t),
    "quoted": lambda t, box: "\n".join(";".join(f'"{c}"' for c in row) for row in t),
    "tabs": lambda t, box: "\n".join("\t".join(row) for row in t),
    "cell bars": lambda t, box: "\n".join("|" + "|".join(row) + "|" for row in t),
}
ROOMY = ["ascii", "box drawing", "inner frame", "cell bars"]
TITLES = [
    "",
    "Grid 01",
    "# 17 clues, 2024",
    "Puzzle 3 (rated 7.2)",
    "EASY",
    "12",
    "2024-01-15",
    "// 9 9",
]


@given(
    st.integers(),
    st.sampled_from([(2, 2), (2, 3), (3, 3), (3, 3), (3, 4), (4, 4), (5, 5)]),
    st.sampled_from(list(LAYOUTS)),
    st.sampled_from([".", "0", "-", "*", "_", "x", "+", ""]),
    st.sampled_from(TITLES),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
    st.integers(1, 3),
)
def test_any_layout_reads_back(seed, box, layout, blank, title, newline, letters, count):
    random, side = Random(seed), box[0] * box[1]
    grids = [random_rows(random, box, random.uniform(0.3, 0.7)) for _ in range(count)]
    if not blank and layout not in ("commas", "quoted", "tabs"):
        blank = " " if layout in ROOMY else "."
    symbols = [blank, *("123456789ABCDEFGHIJKLMNOP" if letters else map(str, range(1, side + 1)))]
    tables = [[[symbols[v] for v in row] for row in rows] for rows in grids]
    text = "".join(f"{title}\n{LAYOUTS[layout](table, box)}\n\n" for table in tables)
    assert rows_in("\ufeff" + text.replace("\n", newline)) == grids


@pytest.mark.parametrize(
    "text",
    [
        f"id,puzzle,solution,rating\n7,{HARD},{HARD_SOLVED},3.5\n",
        f'"Solution";"Puzzle"\n"{HARD_SOLVED}";"{DOTS}"\n',
        f"0a1b2c3d4e5f {HARD}  7.2",
        f"1\n{DOTS} # from 2012, 21 clues",
        f"{DOTS}:1:{HARD_SOLVED}",
        f"Hard ones\n{'-' * 81}\n{DOTS}\n{'=' * 80}",
        "/".join(LINES),
        f"9 9\n{NINE}",
        f"#A Somebody\n[Puzzle]\n{NINE}[State]\n{NINE.replace('.', '1')}",
        "\n".join(f"{line[:3]}!{line[3:6]}!{line[6:]}" for line in LINES),
        "  1 2 3 4 5 6 7 8 9\n"
        + "".join(f"{n} {' '.join(x)}\n" for n, x in zip("ABCDEFGHI", LINES, strict=True)),
        ",0,1,2,3,4,5,6,7,8\n"
        + "".join(f"{n},{','.join(x.replace('.', '0'))}\n" for n, x in enumerate(LINES)),
        "My puzzle,,,,,,,,\n,,,,,,,,\n"
        + "".join(",".join(x).replace(".", "") + "\n" for x in LINES),
        "".join(",".join(x) + ",,\n" for x in LINES),
        "".join(",".join(x).replace(".", "") + ",\n" for x in LINES),
        f'<?xml version="1.0"?>\n<opensudoku><name>1</name>\n<game data="{HARD}"/></opensudoku>',
        json.dumps([[int(c) or None for c in x.replace(".", "0")] for x in LINES], indent=2),
        json.dumps([HARD]),
        json.dumps(LINES),
        json.dumps({"name": "x", "puzzle": HARD, "solution": HARD_SOLVED}),
        f"const board = {json.dumps(LINES)};",
        "\n".join(" ".join(f"{int(c):.18e}" for c in x.replace(".", "0")) for x in LINES),
        NINE.translate({ord(digit): ord(digit) + 0xFEE0 for digit in "123456789"}),
        f"# mine\nboard = {[list(line) for line in LINES]}",
        "\n".join(str([int(c) for c in x.replace(".", "0")]) for x in LINES),
    ],
)
def test_as_people_save_it(text):
    assert list(read(io.StringIO(text))) == [Grid.parse(text)] == [Grid.parse(HARD)]


@pytest.mark.parametrize(
    ("alphabet", "blank"),
    [
        ("123456789ABCDEFG", "0"),
        ("0123456789ABCDEF", "."),
        ("ABCDEFGHIJKLMNOP", "."),
        ("0123456789abcdef", "*"),
    ],
)
def test_answers_are_in_the_puzzles_own_symbols(alphabet, blank):
    rows = random_rows(Random(1), (4, 4), 0.8)
    grid = Grid.parse("\n".join("".join((blank + alphabet)[v] for v in row) for row in rows))
    assert grid == Grid.parse(rows)
    assert set(str(next(solutions(grid)))) == set(alphabet)


@pytest.mark.parametrize("count", [2, 9, 10])
@pytest.mark.parametrize(("above", "below"), [(0, 1), (1, 0), (0, 2)])
def test_empty_rows_between_the_grids_of_a_spreadsheet(count, above, below):
    grids = [random_rows(Random(seed), (3, 3), 0.5) for seed in range(count)]
    grids[1][4] = empty = [0] * 9
    table = [row for rows in grids for row in [empty] * above + rows + [empty] * below]
    assert rows_in("\n".join(",".join(str(v or "") for v in row) for row in table)) == grids


@pytest.mark.parametrize(("top", "left"), list(product(range(5), repeat=2)))
def test_a_grid_anywhere_in_a_spreadsheet(top, left):
    table = [[""] * 9] * top + [[cell.strip(".") for cell in line] for line in LINES]
    assert Grid.parse("\n".join(",".join([""] * left + row) for row in table)) == Grid.parse(HARD)


@pytest.mark.parametrize("layout", ROOMY)
@pytest.mark.parametrize("box", [(2, 2), (2, 3), (3, 3), (3, 4)])
@pytest.mark.parametrize("keep", [0, 0.1, 0.3])
def test_sparse_grids_with_spaces_for_blanks(layout, box, keep):
    grids = [random_rows(Random(seed), box, share) for seed, share in enumerate([0.6, keep, 0.6])]
    tables = [[[str(v or " ") for v in row] for row in rows] for rows in grids]
    assert rows_in("".join(f"2024\n{LAYOUTS[layout](table, box)}\n\n" for table in tables)) == grids


def test_numbers_padded_with_zeros():
    text = "01 00 00 00\n00 00 02 00\n00 03 00 00\n00 00 00 04\n\n"
    assert list(read(io.StringIO(text * 2))) == [Grid.parse("1... ..2. .3.. ...4")] * 2


def test_symbols_of_ones_own():
    assert (
        str(next(solutions(Grid.parse("w... ..o. .r.. ...d", symbols="word"))))
        == "wodrrdowdrwoowrd"
    )
    assert Grid.parse("0... ..1. .2.. ...3", symbols="0123") == Grid.parse("1... ..2. .3.. ...4")


def test_bars_show_the_box():
    assert Grid.parse(Grid.parse(random_rows(Random(0), (3, 2), 0.5), box=(3, 2)).pretty()).box == (
        3,
        2,
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HARD}\n{HARD[1:]}\n", "line 2: 80 cells"),
        (f"{HARD}\n{HARD}0\n", "line 2: 82 cells"),
        (f"{HARD}\n{HARD[:30]}\n", "line 2: 30 cells"),
        (f"q,s\n{HARD[1:]},{HARD_SOLVED}\n", "line 2: 80 cells"),
        (f"id,puzzle\n1,{HARD}\n2,\n3,{HARD}\n", "line 3: this record has no puzzle"),
        (f"id,puzzle\n1,n/a\n2,{HARD}\n", "line 2: this record has no puzzle"),
        ("2024\n1...\n..2.\n....\n...4\n", "line 1: 5 rows of 4"),
        ("| 4 | 1 | 3 |   |\n" * 6, "line 1"),
        (",,,,,\n" * 2 + ",,1,,,\n,,,,2,\n,,,3,,\n,,,,,4\n", "line 1: .*may be a margin"),
        (json.dumps({"grid": HARD, "digonal": True}), "unknown option"),
        (json.dumps({"grid": HARD, "variant": "diagonal"}), "unknown option"),
        (json.dumps({"grid": HARD, "thermos": [[0, 1]]}), "unknown option"),
        (f"1,{HARD},easy\n2,,hard\n", "line 2: this record has no puzzle"),
        (f"{HARD}\n?{HARD[1:]}\n", r"line 2: .*'\?'"),
        (f"{HARD} {DOTS[::-1]}", "line 1: several puzzles"),
        (NINE[10:] + "\n" + NINE, "line 1: 8 rows of 9"),
        (NINE[10:] + NINE, "line 1: 17 rows of 9"),
        (NINE + "\n" + NINE.replace(LINES[4], LINES[4][1:]), "line 15: a row of 8"),
        (NINE.replace("45", "4?"), r"line 5: row 5, column 6: '\?'"),
        ("quizzes,solutions\n4.30021E+78,8.64371E+80\n", "line 2: a spreadsheet"),
        ("\n".join(map(",".join, chunked(HARD, 9))).replace("8", "inf", 1), "column 1: 'inf'"),
        ("1 23 4 1\n" * 4, "line 1"),
        ("Nothing here\n", "no puzzle"),
        ("", "no puzzle"),
        ("[[1, 2], [3", "line 1: a bracket"),
        ("[" * 100_000, "line 1: nested deeper"),
        ("1" * 200_000, "line 1: longer than"),
        (json.dumps({"grid": HARD, "diagonals": True}), "unknown option"),
        ('<?xml version="1.0"?><!DOCTYPE x [<!ENTITY a "b">]><x/>', "entities"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_name_file_line_and_cause(tmp_path, text, message):
    path = tmp_path / "puzzles.txt"
    path.write_text(text)
    with pytest.raises(ValueError, match=rf"puzzles\.txt, .*{message}"):
        list(read(path))


@given(
    st.integers(),
    st.sampled_from([name for name in LAYOUTS if "line" not in name]),
    st.integers(0, 100),
)
def test_a_missing_row_is_never_borrowed(seed, layout, which):
    random = Random(seed)
    grids = [random_rows(random, (3, 3), 0.4) for _ in range(3)]
    blocks = [
        LAYOUTS[layout]([[str(v) for v in row] for row in rows], (3, 3)).split("\n")
        for rows in grids
    ]
    rows = [i for i, line in enumerate(blocks[1]) if any(map(str.isdigit, line))]
    gone = rows[which % 9]
    del blocks[1][gone : gone + 1 + (layout == "double spaced")]
    puzzles = read(io.StringIO("\n\n".join(map("\n".join, blocks))))
    assert next(puzzles) == Grid.parse(grids[0])
    with pytest.raises(ValueError, match="row"):
        next(puzzles)


def test_encodings(tmp_path):
    path = tmp_path / "puzzle"
    path.write_text(f"Rätsel\n{NINE}", encoding="cp1252")
    assert list(read(path)) == [Grid.parse(HARD)]
    path.write_text(NINE, encoding="utf-16")
    assert list(read(path, encoding="utf-16")) == [Grid.parse(HARD)]
    with pytest.raises(ValueError, match="--encoding"):
        list(read(path))


@pytest.mark.parametrize("text", [HARD + "\n", "1.....2..3.....4\n", NINE + "\n"])
def test_files_stream(text):
    file = io.StringIO(text * 1000)
    next(read(file))
    assert file.tell() < 1000


fragments = [
    "\n",
    "\n",
    "1",
    "0",
    ".",
    "|",
    "-",
    ",",
    " ",
    "[",
    "]",
    "{",
    "}",
    '"',
    '"grid":',
    "A",
    "x",
    "<",
    "#",
]


@given(
    st.text()
    | st.lists(st.sampled_from([*fragments, HARD, NINE, *LINES, "1234", "[Puzzle]"])).map("".join)
)
def test_any_text_gives_puzzles_or_a_value_error(text):
    try:
        assert all(isinstance(grid, Grid) for grid in read(io.StringIO(text)))
    except ValueError as error:
        assert "line " in str(error)


@given(
    st.integers(),
    st.sampled_from([(2, 2), (2, 3), (3, 3), (2, 5), (4, 4), (6, 6)]),
    st.sampled_from([0.4, 1]),
)
def test_what_we_write_we_read_back(seed, box, keep):
    grids = [Grid.parse(random_rows(Random(seed + i), box, keep)) for i in range(2)]
    for write in FORMATS.values():
        assert list(read(io.StringIO("\n".join(map(write, grids))))) == grids
    assert list(read(io.StringIO(sheet(grids)))) == grids


def test_json_and_html_keep_the_rules_and_symbols():
    options = {
        "regions": "aaab acbb ccdb cddd",
        "cages": [(3, [(0, 0), (0, 1)])],
        "symbols": "<&=>",
    }
    grid = Grid.parse([[1, 0, 0, 0]] + [[0] * 4] * 3, diagonal=True, **options)
    for text in [FORMATS["json"](grid), sheet([grid])]:
        assert (Grid.parse(text), str(Grid.parse(text))) == (grid, "<" + "." * 15)
    assert FORMATS["csv"](grid.place(0, 0, 3)).startswith("'=,")


@pytest.mark.parametrize("side", [5, 7, 11])
@pytest.mark.parametrize("layout", ["line", "spaces", "commas", "cell bars"])
def test_jigsaws_of_any_side(side, layout):
    regions = [(r + c // (side - 1)) % side for r in range(side) for c in range(side)]
    rows = [[(r + c) % side + 1 if r * c % 3 else 0 for c in range(side)] for r in range(side)]
    text = LAYOUTS[layout]([[*map(str, row)] for row in rows], None)
    assert rows_in(f"{text}\n\n" * 2, regions=regions) == [rows] * 2


def test_a_puzzle_after_a_child_element_is_not_dropped():
    with pytest.raises(ValueError, match="follows <br>"):
        list(read(io.StringIO(f"<puzzles><puzzle>{HARD}<br/>{HARD}</puzzle></puzzles>")))


def test_a_spreadsheet_s_empty_rows_are_no_records():
    text = f"id,puzzle,note\n1,{HARD},a\n,,\n2,{HARD},b\n,,\n,,\n"
    assert list(read(io.StringIO(text))) == [Grid.parse(HARD)] * 2
