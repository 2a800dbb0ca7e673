"""Draw one loop along the lines of a grid, so that each clue has that many of its sides on it.

python examples/slitherlink.py ["ROWS" | FILE]     such as "33 / .."; . or - is a cell with no clue
"""

import re
import sys
from itertools import islice, pairwise, product
from os.path import isfile
from pathlib import Path

from lazytree import solutions
from lazytree.csp import CSP, Count, Loop

PUZZLE = "3.1..3.. / ...1...2 / .2.213.. / ..2..2.. / 1212.3.. / 3.....2."


def sides(r, c):
    """The four edges around a cell. An edge is named by its two ends, the lesser first."""
    corners = [(r, c), (r, c + 1), (r + 1, c + 1), (r + 1, c), (r, c)]
    return [tuple(sorted(ends)) for ends in pairwise(corners)]


def model(rows):
    cells = {(r, c): clue for r, row in enumerate(rows) for c, clue in enumerate(row)}
    edges = {edge: edge for cell in cells for edge in sides(*cell)}
    clues = [Count(sides(*cell), 1, int(clue)) for cell, clue in cells.items() if clue.isdigit()]
    return CSP(dict.fromkeys(edges, (0, 1)), [Loop(edges), *clues])


def picture(rows, drawn):
    """A point is at an even row and a column that divides by four, and a clue between points."""
    canvas = [[" "] * (4 * len(rows[0]) + 1) for _ in range(2 * len(rows) + 1)]
    for r, c in product(range(len(rows) + 1), range(len(rows[0]) + 1)):
        canvas[2 * r][4 * c] = "+"
        if drawn.get(((r, c), (r, c + 1))):
            canvas[2 * r][4 * c + 1 : 4 * c + 4] = "---"
        if drawn.get(((r, c), (r + 1, c))):
            canvas[2 * r + 1][4 * c] = "|"
    for r, row in enumerate(rows):
        for c, clue in enumerate(row):
            canvas[2 * r + 1][4 * c + 2] = clue if clue.isdigit() else " "
    return "\n".join("".join(line).rstrip() for line in canvas)


def rows_of(text):
    """Rows end at a slash or a line's end. Spaces and commas between cells mean nothing."""
    lines = (re.sub(r"[\s,]", "", line) for line in re.split("[/\n]", text))
    rows = [line for line in lines if line]
    for row in rows:
        if not re.fullmatch(r"[0-4.-]+", row):
            sys.exit(f"expected a clue from 0 to 4, or . or - for none, in the row {row!r}")
    if len(set(map(len, rows))) != 1:
        sys.exit("expected rows of one length; write . for a cell with no clue")
    return rows


if __name__ == "__main__":
    given = " ".join(sys.argv[1:]) or PUZZLE
    rows = rows_of(Path(given).read_text("utf-8-sig") if isfile(given) else given)
    found = list(islice(solutions(model(rows)), 2))
    if found:
        print(picture(rows, found[0]))
    print(["no solution", "the only solution", "one of several solutions"][len(found)])
