"""Solve an 8- or 15-puzzle in the fewest moves. The goal is 0 1 2 ..., where 0 is the blank.

python examples/sliding_tiles.py [TILE ...]
"""

import sys
from itertools import combinations
from math import isqrt

from lazytree import Tree, idastar


def solve(tiles):
    """The shortest path, or None. IDA* needs no table of states, so a 15-puzzle fits in memory."""
    n, places = isqrt(len(tiles)), range(len(tiles))
    distance = [[abs(a // n - b // n) + abs(a % n - b % n) for b in places] for a in places]
    beside = [[b for b in places if distance[a][b] == 1] for a in places]

    # Each move swaps two tiles and moves the blank by one, so these two parities stay together.
    if (sum(a > b for a, b in combinations(tiles, 2)) + distance[0][tiles.index(0)]) % 2:
        return None

    def moves(state):
        """A state is the tiles, where the blank was last, and how far the tiles are from home."""
        tiles, last, far = state
        blank = tiles.index(0)
        for place in beside[blank]:
            if place != last:
                tile, slid = tiles[place], list(tiles)
                slid[blank], slid[place] = tile, 0
                yield tile, (slid, blank, far + distance[tile][blank] - distance[tile][place])

    far = sum(distance[tile][place] for place, tile in enumerate(tiles) if tile)
    tree = Tree.from_moves((tiles, None, far), moves, lambda state: state[2] == 0)
    return next(idastar(tree, lambda state: state[2]).paths())


if __name__ == "__main__":
    tiles = [int(tile) for tile in " ".join(sys.argv[1:]).split()] or [8, 0, 6, 5, 4, 7, 2, 3, 1]
    if sorted(tiles) != list(range(isqrt(len(tiles)) ** 2)):
        sys.exit("give each of the tiles 0 to 8, or 0 to 15, once")
    path = solve(tiles)
    print(f"{path.cost} moves: {' '.join(map(str, path.moves))}" if path else "no solution")
