"""Counting, indexing and sampling, against `functools.cache` and our own plain count."""

import os
import subprocess
import sys
from functools import cache, partial
from itertools import product
from tempfile import TemporaryFile
from unittest.mock import patch

from covers import problems
from measure import megabytes, package, peak_bytes, race, remark, row, seconds
from more_itertools import ilen, take

from lazytree import Tree, cheapest, count_solutions, indexed, solutions
from lazytree.cover import ExactCover

SIDE = 12
SPARSE = "2....3..1......3.8....2....6....2..772..9......1...9...4..8.5.9.......1.........4"


def lay_dominoes(state):
    """A state is the next cell, and which cells from there on are covered."""
    cell, covered = state
    if covered & 1:
        yield cell + 1, covered >> 1
        return
    if cell % SIDE < SIDE - 1 and not covered & 2:
        yield cell + 1, (covered | 2) >> 1
    if cell < SIDE * (SIDE - 1):
        yield cell + 1, (covered | 1 << SIDE) >> 1


def is_tiled(state):
    return state[0] == SIDE * SIDE


def take_a_part(state):
    left, most = state
    return [(left - part, part) for part in range(1, min(left, most) + 1)]


def by_cache(root, children, is_goal):
    @cache
    def count(state):
        return 1 if is_goal(state) else sum(map(count, children(state)))

    return count(root)


def by_key(*tree):
    return indexed(Tree(*tree), key=lambda state: state).size


def by_cover():
    cells = dict.fromkeys(product(range(SIDE), repeat=2))
    options = [[(r, c), x] for r, c in cells for x in [(r, c + 1), (r + 1, c)] if x in cells]
    return indexed(ExactCover(options)).size


def sharing(args):
    board = (0, 0), lay_dominoes, is_tiled
    keyed, cover, theirs = race(partial(by_key, *board), by_cover, partial(by_cache, *board))
    yield row("`indexed(tree, key).size`, 12×12 dominoes", keyed, "`@cache`", theirs)
    yield row("`indexed(ExactCover).size`, the same", cover, "`@cache`", theirs)
    # Here nearly every visit is to a known key, which `@cache` answers without leaving C.
    parts = (200, 200), take_a_part, lambda state: not state[0]
    keyed, theirs = race(partial(by_key, *parts), partial(by_cache, *parts))
    yield row("`indexed(tree, key).size`, partitions of 200", keyed, "`@cache`", theirs)
    space = indexed(Tree(*board), key=lambda state: state)
    (drawing,) = race(lambda: take(1000, space.samples(0)))
    yield remark("a uniform sample of the tilings, once counted", seconds(drawing / 1000))


def no_gain_from_sharing(args):
    for name, options, secondary in problems():
        problem = ExactCover(options, secondary=secondary)

        def size(problem=problem):
            return indexed(problem).size

        def plainly(problem=problem):
            with patch("lazytree.api.may_share", return_value=False):
                return count_solutions(problem)

        ours, theirs = race(size, plainly, rounds=3)
        yield row(f"`indexed(ExactCover).size`, {name}", ours, "no attempt at sharing", theirs)
    yield remark("its memory, on the last", megabytes(peak_bytes(size)))


def far_sudoku(args):
    empty, n = "." * 81, 3_000_000
    runners = lambda: indexed(empty)[n], partial(count_solutions, empty, n)
    ours, theirs = race(*runners, rounds=3, agree=False)
    yield row('`indexed("." * 81)[3_000_000]`', ours, "`count_solutions` to there", theirs)

    def to_a_file():
        with TemporaryFile() as file:
            command = [sys.executable, "-m", "lazytree", "solve", "--all", SPARSE]
            subprocess.run(command, stdout=file, check=True)
            return file.seek(0, os.SEEK_END) // len(SPARSE + os.linesep)

    ours, theirs = race(to_a_file, lambda: ilen(solutions(SPARSE)))
    work = f"`solve --all`, {count_solutions(SPARSE):,} solutions to a file, with start-up"
    yield row(work, ours, "iterating", theirs)


def all_cheapest_paths(args):
    nx = package("networkx")
    graph, start, end = nx.grid_2d_graph(150, 150), (0, 0), (149, 149)
    tree = Tree(start, graph.neighbors, end.__eq__, key=tuple)

    def by_predecessors():
        before, ways = nx.dijkstra_predecessor_and_distance(graph, start)[0], {}
        for cell in sorted(before, key=sum):
            ways[cell] = sum(ways[p] for p in before[cell]) or 1
        return ways[end]

    ours, theirs = race(lambda: cheapest(tree).size, by_predecessors, rounds=3)
    yield row("`cheapest(tree).size`, 150×150 grid", ours, "networkx's predecessors", theirs)


BENCHMARKS = [sharing, no_gain_from_sharing, far_sudoku, all_cheapest_paths]
