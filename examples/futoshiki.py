"""Make a new Futoshiki: a Latin square, with just enough signs and digits to have one solution.

python examples/futoshiki.py [SIDE [SEED]]
"""

import sys
from itertools import pairwise
from operator import lt

from lazytree import restarts
from lazytree.csp import CSP, AllDifferent, Count, Predicate, minimal_clues


def futoshiki(side, seed=None):
    """The marks of a puzzle by place. Cells have even places, and signs lie between them."""
    places = range(0, 2 * side, 2)
    rows = [[(r, c) for c in places] for r in places]
    lines = [*rows, *zip(*rows, strict=True)]
    digits = {cell: range(1, side + 1) for row in rows for cell in row}
    square = CSP(digits, map(AllDifferent, lines))
    answer = next(restarts(square, seed=seed))

    marks = {Count([cell], digit, 1): (cell, digit) for cell, digit in answer.items()}
    for a, b in (pair for line in lines for pair in pairwise(line)):
        signs = "<>" if a[0] == b[0] else "^v"
        between = (a[0] + b[0]) // 2, (a[1] + b[1]) // 2
        marks[Predicate(sorted([a, b], key=answer.get), lt)] = between, signs[answer[a] > answer[b]]
    kept = minimal_clues(square, marks, seed=seed)
    return dict.fromkeys(digits, ".") | dict(marks[clue] for clue in kept)


if __name__ == "__main__":
    if len(sys.argv) > 3 or not all(map(str.isdecimal, sys.argv[1:])):
        sys.exit("expected a side and perhaps a seed, such as 5 1")
    side, *seed = map(int, sys.argv[1:] or [5])
    if not 1 <= side <= 9:
        sys.exit("the side must be from 1 to 9")
    marks, places = futoshiki(side, *seed), range(2 * side - 1)
    for r in places:
        print(" ".join(str(marks.get((r, c), " ")) for c in places).rstrip())
