"""Oracles and random problems. The oracles share no code with the library."""

import subprocess
import sys
from itertools import count, product
from random import Random

from hypothesis import strategies as st

from lazytree import OutOfBudget, Tree, is_unique

HARD = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"
HARD_SOLVED = "812753649943682175675491283154237896369845721287169534521974368438526917796318452"
SEVERAL = HARD[:-3] + "000"


def recursive(state, children, is_goal, is_valid=lambda s: True, expand=False):
    if is_valid(state):
        if is_goal(state):
            yield state
        if expand or not is_goal(state):
            for child in children(state):
                yield from recursive(child, children, is_goal, is_valid, expand)


class RandomTree:
    """A state is its own path from the root."""

    def __init__(self, seed, expand=False, depth=5):
        self.seed, self.expand, self.depth = seed, expand, depth

    def __repr__(self):
        return f"RandomTree({self.seed}, {self.expand})"

    def roll(self, state, what):
        return Random(f"{self.seed}{state}{what}").random()

    def children(self, state):
        width = int(self.roll(state, "width") * 4) + (len(state) < 2)
        return [(*state, i) for i in range(width if len(state) < self.depth else 0)]

    def is_goal(self, state):
        return self.roll(state, "goal") < 0.06 * (1 + len(state))

    def is_valid(self, state):
        return self.roll(state, "valid") < 0.9

    def tree(self):
        return Tree(
            (), self.children, self.is_goal, is_valid=self.is_valid, expand_goals=self.expand
        )

    def in_place(self):
        def moves(path):
            for child in self.children(tuple(path)):
                yield (lambda s, i=child[-1]: s.append(i)), list.pop

        return Tree.in_place(
            list,
            moves,
            lambda s: self.is_goal(tuple(s)),
            snapshot=tuple,
            is_valid=lambda s: self.is_valid(tuple(s)),
            expand_goals=self.expand,
        )

    def expected(self):
        return list(recursive((), self.children, self.is_goal, self.is_valid, self.expand))


random_trees = st.builds(RandomTree, st.integers(0, 10**6), st.booleans())


def queens(n):
    def children(rows):
        for c in range(n):
            if all(c != q and abs(c - q) != len(rows) - r for r, q in enumerate(rows)):
                yield (*rows, c)

    return Tree((), children, lambda rows: len(rows) == n)


def queens_options(n):
    options = [
        [("r", r), ("c", c), ("/", r + c), ("\\", r - c)] for r, c in product(range(n), repeat=2)
    ]
    return options, {item for option in options for item in option[2:]}


def in_instalments(search, cursor, nodes):
    """All that a cursor yields, when its search is stopped every few nodes."""
    results = []
    search.set_budget(max_nodes=nodes)
    for _ in count():
        try:
            results.append(next(cursor))
        except OutOfBudget:
            search.set_budget(max_nodes=nodes)
        except StopIteration:
            return results


def groups_of(side, box=None, diagonal=False, regions=None):
    cells = list(product(range(side), repeat=2))
    keys = [lambda r, c: r, lambda r, c: c]
    keys.append(
        (lambda r, c: regions[r * side + c]) if regions else lambda r, c: (r // box[0], c // box[1])
    )
    groups = [[x for x in cells if key(*x) == k] for key in keys for k in {key(*x) for x in cells}]
    if diagonal:
        groups += [[(i, i) for i in range(side)], [(i, side - 1 - i) for i in range(side)]]
    return groups


def obeys(rows, groups, cages=()):
    sums = all(sum(rows[r][c] for r, c in cells) == total for total, cells in cages)
    every = [*groups, *(cells for _, cells in cages)]
    return sums and all(len({rows[r][c] for r, c in g} - {0}) == len(g) for g in every)


def brute_sudoku(rows, groups, cages=()):
    """Every solution, in lexicographic order."""
    rows = [list(row) for row in rows]
    cells = list(product(range(len(rows)), repeat=2))
    peers = {x: {y for g in groups if x in g for y in g} - {x} for x in cells}

    def fill(i):
        if i == len(cells):
            if obeys(rows, groups, cages):
                yield tuple(map(tuple, rows))
            return
        r, c = cells[i]
        clue = rows[r][c]
        for value in [clue] if clue else range(1, len(rows) + 1):
            if all(rows[pr][pc] != value for pr, pc in peers[r, c]):
                rows[r][c] = value
                yield from fill(i + 1)
        rows[r][c] = clue

    return list(fill(0))


def random_rows(random, box, keep):
    """Some of the cells of a solved grid."""
    rows, columns = box
    side = rows * columns
    names = random.sample(range(1, side + 1), side)
    down = [
        b * rows + i
        for b in random.sample(range(columns), columns)
        for i in random.sample(range(rows), rows)
    ]
    across = [
        s * columns + i
        for s in random.sample(range(rows), rows)
        for i in random.sample(range(columns), columns)
    ]
    return [
        [
            names[(r % rows * columns + r // rows + c) % side] * (random.random() < keep)
            for c in across
        ]
        for r in down
    ]


def cli(*args, stdin="", **options):
    command = [sys.executable, "-m", "lazytree", *map(str, args)]
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, timeout=120, **options
    )


def dug(solved, random):
    """A minimal puzzle with this solution."""
    for r, c in random.sample([*product(range(len(solved)), repeat=2)], len(solved) ** 2):
        if is_unique(fewer := solved.place(r, c, 0)):
            solved = fewer
    return solved
