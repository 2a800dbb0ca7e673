"""Wave function collapse: how it grows with the map, and how often it succeeds."""

from contextlib import suppress
from functools import partial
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
    large, small = race(*(partial(grow, side, range(5)) for side in cells), rounds=1)
    yield row(work, large / 5, "64×64", small / 5)
    large, small = (peak_bytes(partial(grow, side, [0])) for side in cells)
    yield row("its memory", large, "64×64", small, megabytes)


def success(args):
    side, seeds = 64, range(100)
    budget = 10 * side * side
    wins = {"no backtracking": 0, "`dfs`": 0, "`restarts`": 0}
    for seed in seeds:
        wave = rooms(side, seed)
        plain = dfs(wave, max_nodes=budget)
        with suppress(OutOfBudget):
            next(plain)
            wins["`dfs`"] += 1
            wins["no backtracking"] += plain.stats.visited == plain.stats.max_depth + 1
        with suppress(OutOfBudget):
            next(restarts(wave, seed=seed, max_nodes=budget))
            wins["`restarts`"] += 1
    for name, count in wins.items():
        yield remark(f"WFC 64×64 within {budget:,} nodes, {name}", f"{count} of {len(seeds)}")


BENCHMARKS = [growth, success]
