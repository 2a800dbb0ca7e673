"""Paths across a weighted grid, against a hand-written heap, NoGraphs and networkx."""

from functools import partial
from heapq import heappop, heappush
from itertools import islice, product
from random import Random

from measure import megabytes, package, peak_bytes, race, row

from lazytree import Tree, astar, best_paths


def weighted_grid(side, weight=Random.randint):
    """The `moves` and `is_goal` of a walk from one corner to the other."""
    random, corner = Random(1), (side - 1, side - 1)
    weights = [[weight(random, 1, 9) for _ in range(side)] for _ in range(side)]

    def moves(cell):
        r, c = cell
        for name, y, x in ("N", r - 1, c), ("S", r + 1, c), ("W", r, c - 1), ("E", r, c + 1):
            if 0 <= y < side and 0 <= x < side:
                yield name, (y, x), weights[y][x]

    return moves, lambda cell: cell == corner


def path_by_hand(moves, is_goal):
    costs, parents, heap = {(0, 0): 0}, {(0, 0): None}, [(0, (0, 0))]
    while heap:
        cost, cell = heappop(heap)
        if is_goal(cell):
            path = [cell]
            while (cell := parents[cell]) is not None:
                path.append(cell)
            return cost
        if cost == costs[cell]:
            for _, child, price in moves(cell):
                if child not in costs or cost + price < costs[child]:
                    costs[child], parents[child] = cost + price, cell
                    heappush(heap, (cost + price, child))


def distances_by_hand(moves):
    costs, heap = {(0, 0): 0}, [(0, (0, 0))]
    while heap:
        cost, cell = heappop(heap)
        if cost == costs[cell]:
            for _, child, price in moves(cell):
                if child not in costs or cost + price < costs[child]:
                    costs[child] = cost + price
                    heappush(heap, (cost + price, child))
    return costs


def by_lazytree(moves, is_goal):
    return next(astar(Tree.from_moves((0, 0), moves, is_goal, key=tuple)).paths()).cost


def against_a_heap(kind, moves, is_goal):
    tree = Tree.from_moves((0, 0), moves, key=tuple)
    for work, ours, theirs in [
        (
            "`astar`, a path across 300×300",
            partial(by_lazytree, moves, is_goal),
            partial(path_by_hand, moves, is_goal),
        ),
        (
            "`dict(astar(tree).costs())`",
            lambda: dict(astar(tree).costs()),
            partial(distances_by_hand, moves),
        ),
    ]:
        times = race(ours, theirs, rounds=9)
        yield row(f"{work}, {kind}", times[0], "hand-written heap", times[1])
        yield row("its memory", peak_bytes(ours), "the same", peak_bytes(theirs), megabytes)


def dijkstra(args):
    yield from against_a_heap("integer costs", *weighted_grid(300))
    yield from against_a_heap("float costs", *weighted_grid(300, Random.uniform))


def nographs(args):
    peer, (moves, is_goal) = package("nographs"), weighted_grid(300)

    def theirs():
        traversal = peer.TraversalShortestPaths(lambda v, _: ((w, c) for _, w, c in moves(v)))
        traversal.start_from((0, 0), build_paths=True)
        traversal.paths[next(filter(is_goal, traversal))]
        return traversal.distance

    times = race(lambda: by_lazytree(moves, is_goal), theirs)
    yield row("`astar`, a path across 300×300", times[0], "NoGraphs", times[1])


def networkx(args):
    nx, (moves, is_goal) = package("networkx"), weighted_grid(30)
    graph, tree = nx.DiGraph(), Tree.from_moves((0, 0), moves, is_goal, key=tuple)
    for cell in product(range(30), repeat=2):
        graph.add_weighted_edges_from((cell, child, cost) for _, child, cost in moves(cell))
    for n in 1, 100:

        def theirs(n=n):
            paths = islice(nx.shortest_simple_paths(graph, (0, 0), (29, 29), "weight"), n)
            return [nx.path_weight(graph, path, "weight") for path in paths]

        times = race(lambda n=n: [p.cost for p in islice(best_paths(tree), n)], theirs, rounds=3)
        yield row(f"the first {n} of `best_paths`, 30×30", times[0], "networkx", times[1])


BENCHMARKS = [dijkstra, nographs, networkx]
