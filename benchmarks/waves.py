"""Wave function collapse: how it grows with the map, and how often it succeeds."""

from contextlib import suppress
from functools import partial
from math import prod
from pathlib import Path

from measure import megabytes, peak_bytes, race, remark, row

from lazytree import OutOfBudget, dfs, restarts
from lazytree.wfc import Wave

SAMPLE = (Path(__file__).parent.parent / "examples/rooms.txt").read_text()


def rooms(side, seed):
    return Wave.from_sample(SAMPLE, 3, (side, side), seed=seed)


def growth(args):
    def grow(side, seeds):
        for seed in seeds:
            next(restarts(rooms(side, seed), seed=seed))

    work, cells = "WFC 200×200, 9.8 times the cells", [200, 64]
    large, small = race(*(partial(grow, side, range(3)) for side in cells), rounds=1)
    yield row(work, large / 3, "64×64", small / 3)
    large, small = (peak_bytes(partial(grow, side, [0])) for side in cells)
    yield row("its memory", large, "64×64", small, megabytes)


def pipes_meet(a, b, axis):
    """Each tile is a T, named by the one side that it has no pipe on."""
    return (a == ("down", "right")[axis]) == (b == ("up", "left")[axis])


def success(args):
    """On a torus the last row must meet the first, which a greedy filling often fails."""
    shape, seeds = (32, 32), range(100)
    budget = 10 * prod(shape)
    for name, tiles, allowed in [
        ("T-pipes", ["up", "down", "left", "right"], pipes_meet),
        ("3-colouring", "rgb", lambda a, b, axis: a != b),
    ]:
        wins = dict.fromkeys(["no backtracking", "`dfs`", "`restarts`"], 0)
        for seed in seeds:
            wave = Wave(tiles, allowed, shape, periodic=True, seed=seed)
            with suppress(OutOfBudget):
                next(plain := dfs(wave, max_nodes=budget))
                wins["`dfs`"] += 1
                wins["no backtracking"] += plain.stats.visited == plain.stats.max_depth + 1
            with suppress(OutOfBudget):
                next(restarts(wave, seed=seed, max_nodes=budget))
                wins["`restarts`"] += 1
        for way, count in wins.items():
            yield remark(f"{name} on a 32×32 torus, {way}", f"{count} of {len(seeds)} seeds")


BENCHMARKS = [growth, success]
