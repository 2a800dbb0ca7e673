"""Free the car AA in the fewest moves.

    python examples/rush_hour.py [36 CELLS]

A board is six rows of six: a capital for each vehicle, x for a wall, and o or . for a space.
"""

import sys

from lazytree import Tree, bfs


def moves(board):
    """Each vehicle slides any distance along its length."""
    for car in sorted(set(board) - set("ox")):
        first, last = board.index(car), board.rindex(car)
        along, ways = (1, ["left", "right"]) if last - first < 6 else (6, ["up", "down"])
        lane = range(first - first % 6, first - first % 6 + 6) if along == 1 else range(36)
        for way, step, front, back in zip(
            ways, [-along, along], [first, last], [last, first], strict=True
        ):
            cells, far = list(board), 0
            while (front := front + step) in lane and cells[front] == "o":
                cells[front], cells[back] = car, "o"
                back, far = back + step, far + 1
                yield f"{car} {way} {far}", "".join(cells)


def solve(board):
    """Moves can be undone, so without `key` the search would go round in circles."""
    tree = Tree.from_moves(board, moves, lambda board: board.rindex("A") % 6 == 5, key=str)
    return next(bfs(tree).paths(), None)


if __name__ == "__main__":
    board = "".join(sys.argv[1:]).replace(".", "o") or "BBoooCDooEoCDAAEoCDooEooFoooGGFoHHHo"
    if len(board) != 36 or "AA" not in board:
        sys.exit(__doc__)
    path = solve(board)
    print(f"{len(path.moves)} moves: {', '.join(path.moves)}" if path else "no solution")
