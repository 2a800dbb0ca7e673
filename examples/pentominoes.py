"""Tile a rectangle of 60 squares with the twelve pentominoes, and draw it in colour.

python examples/pentominoes.py [ROWS COLUMNS]
"""

import sys
from itertools import product

from rich import print

from lazytree import solutions
from lazytree.cover import ExactCover

PIECES = {
    "F": ".## ##. .#.",
    "I": "#####",
    "L": "#### #...",
    "N": "###. ..##",
    "P": "### ##.",
    "T": "### .#. .#.",
    "U": "#.# ###",
    "V": "#.. #.. ###",
    "W": "#.. ##. .##",
    "X": ".#. ### .#.",
    "Y": "#### .#..",
    "Z": "##. .#. .##",
}
COLORS = dict(zip(PIECES, [203, 215, 227, 155, 78, 87, 75, 141, 213, 250, 180, 109], strict=True))


def orientations(picture):
    rows, seen = picture.split(), set()
    for _ in range(4):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
        seen |= {tuple(rows), tuple(reversed(rows))}
    return sorted(seen)


def placements(height, width):
    """An option is a piece's name, then the five squares that it covers."""
    return [
        [
            name,
            *(
                (top + r, left + c)
                for r, row in enumerate(rows)
                for c, x in enumerate(row)
                if x == "#"
            ),
        ]
        for name, picture in PIECES.items()
        for rows in orientations(picture)
        for top, left in product(range(height - len(rows) + 1), range(width - len(rows[0]) + 1))
    ]


if __name__ == "__main__":
    height, width = map(int, sys.argv[1:] or [6, 10])
    options = placements(height, width)
    items = [*PIECES, *product(range(height), range(width))]
    tiling = height * width == 60 and next(solutions(ExactCover(options, primary=items)), None)
    if not tiling:
        sys.exit("no tiling")
    piece_on = {square: options[i][0] for i in tiling for square in options[i][1:]}
    for r in range(height):
        names = (piece_on[r, c] for c in range(width))
        print("".join(f"[black on color({COLORS[name]})]{name} [/]" for name in names))
