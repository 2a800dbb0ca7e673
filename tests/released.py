"""The problems behind data/v1-grids.pickle and data/v1-results.json, which 0b98d31 wrote."""

from helpers import SEVERAL, queens

from lazytree.sudoku import Grid
from lazytree.wfc import Wave

CAGES = [(7, [(0, 0), (0, 1)]), (10, [(1, 0), (2, 0), (2, 1)]), (5, [(5, 4), (5, 5)])]
GRIDS = {
    "classic": Grid.parse(SEVERAL),
    "killer": Grid.parse("." * 36, cages=CAGES),
    "jigsaw": Grid.parse("." * 16, regions="aaab cabb ccdb cddd"),
    "diagonal": Grid.parse("b" + "." * 35, diagonal=True, symbols="abcdef", box=(3, 2)),
}
TREES = {
    **{
        f"{name} {branching}": grid.tree(branching)
        for name, grid in GRIDS.items()
        for branching in ["propagate", "fewest", "first"]
    },
    "killer pruned": GRIDS["killer"].tree().prune(lambda grid: grid[3][3] == 1),
    "killer shuffled": GRIDS["killer"].tree().shuffled(5),
    "queens": queens(8),
    "wave": Wave("rgb", lambda a, b, axis: a != b, (3, 3), weights=[1, 2, 3], seed=1).tree(),
}
