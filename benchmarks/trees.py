"""The core against the loops that users write by hand, and against other libraries."""

import sys
from collections import deque
from functools import partial
from heapq import heappop, heappush
from itertools import count
from statistics import median

from measure import lines_printed, megabytes, package, peak_bytes, race, row, rows_under
from more_itertools import ilen
from paths import dijkstra

from lazytree import Tree, astar, bfs, dfs, explore

START, GOAL = (8, 6, 7, 2, 5, 4, 3, 0, 1), (1, 2, 3, 4, 5, 6, 7, 8, 0)
DISTANCE = [[abs(a // 3 - b // 3) + abs(a % 3 - b % 3) for b in range(9)] for a in range(9)]
BESIDE = [[b for b in range(9) if DISTANCE[a][b] == 1] for a in range(9)]


def bitmask_queens(n):
    """The root, `children` and `is_goal`. A state is the attacked columns and diagonals."""
    full = (1 << n) - 1

    def children(state):
        columns, left, right = state
        free = full & ~(columns | left | right)
        while free:
            bit = free & -free
            free ^= bit
            yield columns | bit, (left | bit) << 1, (right | bit) >> 1

    return (0, 0, 0), children, lambda state: state[0] == full


def plain_shape(root, children, is_goal):
    """A shape is a tree, and a function that starts the recursive generator for it."""

    def by_hand(state):
        if is_goal(state):
            yield state
        else:
            for child in children(state):
                yield from by_hand(child)

    return Tree(root, children, is_goal), partial(by_hand, root)


def labelled_shape(root, children, is_goal):
    def moves(state):
        for child in children(state):
            yield child[0], child

    def by_hand(state):
        if is_goal(state):
            yield state
        else:
            for _, child in moves(state):
                yield from by_hand(child)

    return Tree.from_moves(root, moves, is_goal), partial(by_hand, root)


def pruned_shape(root, children, is_goal):
    def bad(state):
        return state[0] == 3

    def by_hand(state):
        if bad(state):
            return
        if is_goal(state):
            yield state
        else:
            for child in children(state):
                yield from by_hand(child)

    return Tree(root, children, is_goal).prune(bad), partial(by_hand, root)


def subsets_shape():
    def supersets(items):
        for item in range(items[-1] + 1 if items else 0, 16):
            yield (*items, item)

    def by_hand(items):
        yield items
        for child in supersets(items):
            yield from by_hand(child)

    return Tree((), supersets), partial(by_hand, ())


def longer(word):
    for letter in "abcdefghijklmnopqrstuvwxyz":
        yield word + letter


def against_recursion(name, tree, by_hand):
    plain, timed, theirs = race(
        lambda: ilen(dfs(tree)),
        lambda: ilen(dfs(tree, timeout=3600)),
        lambda: ilen(by_hand()),
        rounds=25,
    )
    yield row(f"`dfs`, {name}", plain, "recursive generator", theirs)
    yield row("under a timeout", timed, "the same, with none", theirs)


def queens(args):
    yield from against_recursion("10 queens", *plain_shape(*bitmask_queens(10)))


def other_trees(args):
    words = plain_shape("", longer, lambda word: len(word) == 3)
    for name, shape in [
        ("10 queens by `from_moves`", labelled_shape(*bitmask_queens(10))),
        ("10 queens, pruned", pruned_shape(*bitmask_queens(10))),
        ("subsets of 16: every node is a solution", subsets_shape()),
        ("words of three letters: shallow, nearly all solutions", words),
    ]:
        yield from against_recursion(name, *shape)


def depth_memory(args):
    tree, by_hand = plain_shape(0, lambda n: [n + 1], lambda n: n == 500)
    ours, theirs = peak_bytes(lambda: next(dfs(tree))), peak_bytes(lambda: next(by_hand()))
    yield row("memory of `dfs`, 500 deep", ours, "recursive generator", theirs, megabytes)


def programs(args):
    def free(rows):
        return [
            c
            for c in range(9)
            if all(abs(c - q) not in (0, len(rows) - r) for r, q in enumerate(rows))
        ]

    def program():
        rows = ()
        while len(rows) < 9:
            rows += ((yield free(rows)),)
        return rows

    tree = Tree((), lambda rows: ((*rows, c) for c in free(rows)), lambda rows: len(rows) == 9)
    times = race(lambda: list(dfs(Tree.from_generator(program))), lambda: list(dfs(tree)))
    yield row("`from_generator`, 9 queens", times[0], "the same rule as a `Tree`", times[1])


def slides(tiles):
    blank = tiles.index(0)
    for place in BESIDE[blank]:
        slid = list(tiles)
        slid[blank], slid[place] = slid[place], 0
        yield tuple(slid)


def is_home(tiles):
    return tiles == GOAL


def manhattan(tiles):
    return sum(DISTANCE[place][tile - 1] for place, tile in enumerate(tiles) if tile)


def moves_to(state, parents):
    moves = 0
    while (state := parents[state]) is not None:
        moves += 1
    return moves


def bfs_by_hand():
    parents, queue = {START: None}, deque([START])
    while queue:
        state = queue.popleft()
        for child in slides(state):
            if child not in parents:
                parents[child] = state
                if is_home(child):
                    return moves_to(child, parents)
                queue.append(child)


def astar_by_hand():
    parents, costs, ticks = {START: None}, {START: 0}, count(0, -1)
    heap = [(manhattan(START), next(ticks), 0, START)]
    while heap:
        _, _, cost, state = heappop(heap)
        if is_home(state):
            return moves_to(state, parents)
        if cost == costs[state]:
            for child in slides(state):
                if child not in costs or cost + 1 < costs[child]:
                    parents[child], costs[child] = state, cost + 1
                    heappush(heap, (cost + 1 + manhattan(child), next(ticks), cost + 1, child))


def by_lazytree(strategy, *heuristic):
    return next(strategy(Tree(START, slides, is_home, key=tuple), *heuristic).paths()).cost


def eight_puzzle(args):
    for name, ours, theirs, rounds in [
        ("bfs", partial(by_lazytree, bfs), bfs_by_hand, 9),
        ("astar", partial(by_lazytree, astar, manhattan), astar_by_hand, 40),
    ]:
        times = race(ours, theirs, rounds=rounds)
        yield row(f"`{name}`, 8-puzzle", times[0], "hand-written loop", times[1])
        yield row("its memory", peak_bytes(ours), "the same", peak_bytes(theirs), megabytes)


def trees_without_c(args):
    for group in queens, other_trees, eight_puzzle, dijkstra:
        for work, *figures in rows_under({"LAZYTREE_PURE": "1"}, group, args):
            yield f"without C: {work}", *figures


class Queue(deque):
    pop = deque.popleft


def exploring(args):
    times = race(partial(by_lazytree, explore, Queue), partial(by_lazytree, bfs), rounds=7)
    yield row("`explore` with a queue, 8-puzzle", times[0], "`bfs`", times[1])


def astar_package(args):
    find_path = package("astar").find_path
    ours, theirs = race(
        partial(by_lazytree, astar, manhattan),
        lambda: ilen(find_path(START, GOAL, slides, False, lambda s, _: manhattan(s))) - 1,
        rounds=3,
    )
    yield row("`astar`, 8-puzzle", ours, "the `astar` package", theirs)


def simpleai(args):
    search = package("simpleai.search")

    class Puzzle(search.SearchProblem):
        actions = staticmethod(lambda state: list(slides(state)))
        result = staticmethod(lambda state, action: action)
        is_goal, heuristic = staticmethod(is_home), staticmethod(manhattan)

    ours, theirs = race(
        partial(by_lazytree, astar, manhattan),
        lambda: search.astar(Puzzle(START), graph_search=True).depth,
        rounds=2,
    )
    yield row("`astar`, 8-puzzle", ours, "simpleai", theirs)


def importing(args):
    def cost(module):
        code = f"from time import perf_counter as now; t = now(); import {module}; print(now() - t)"
        return float(*lines_printed(sys.executable, "-c", code))

    pairs = [(cost("lazytree"), cost("more_itertools")) for _ in range(20)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    yield row("`import lazytree`", ours, "`import more_itertools`", theirs)


BENCHMARKS = [
    queens,
    other_trees,
    depth_memory,
    programs,
    eight_puzzle,
    trees_without_c,
    exploring,
    astar_package,
    simpleai,
    importing,
]
