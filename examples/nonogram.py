"""Paint a grid so that each row and column has the given runs of black, with one automaton a line.

python examples/nonogram.py ["ROWS" "COLUMNS"]     such as "1 1 / 3 / 1" "2 / 2 / 2"; 0 is no run
"""

import re
import sys
from itertools import islice, product

from lazytree import solutions
from lazytree.csp import CSP, Automaton

ROWS = "2 2 / 4 4 / 9 / 9 / 7 / 5 / 3 / 1"
COLUMNS = "3 / 5 / 6 / 6 / 6 / 6 / 6 / 5 / 3"


def has_runs(cells, runs):
    """The runs 2 and 1 make the pattern ".##.#.", whose dots may repeat. A state is a place."""
    pattern = "." + "".join("#" * run + "." for run in runs if run)

    def step(place, paint):
        if pattern[place + 1 : place + 2] == paint:
            return place + 1
        return place if pattern[place] == paint == "." else None

    return Automaton(cells, 0, step, lambda place: place >= len(pattern) - 2)


def model(rows, columns):
    down, across = range(len(rows)), range(len(columns))
    lines = [has_runs([(r, c) for c in across], runs) for r, runs in enumerate(rows)]
    lines += [has_runs([(r, c) for r in down], runs) for c, runs in enumerate(columns)]
    return CSP(dict.fromkeys(product(down, across), "#."), lines)


def clues(text):
    return [[*map(int, re.findall(r"\d+", line))] for line in re.split("[/\n]", text.strip("/ \n"))]


if __name__ == "__main__":
    given = sys.argv[1:] or [ROWS, COLUMNS]
    if len(given) != 2 or not all(re.fullmatch(r"[\d\s,/]+", text) for text in given):
        sys.exit('expected the rows and the columns, such as "1 1 / 3 / 1" "2 / 2 / 2"')
    rows, columns = map(clues, given)
    found = list(islice(solutions(model(rows, columns)), 2))
    for r in range(len(rows)) if found else ():
        print(*(found[0][r, c] for c in range(len(columns))))
    print(["no solution", "the only solution", "one of several solutions"][len(found)])
