"""A cluster in simulated time, under the real `count_solutions` and its real scheduling.

Only the workers, the network and the clock are pretended. A tree is known by the size of each
subtree, so a worker can tell where a slice would end without walking there.
"""

import pickle
from collections import deque
from concurrent.futures import Executor, Future
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count
from queue import Empty
from unittest.mock import patch

from measure import remark

from lazytree import Tree, count_solutions
from lazytree.scale._spans import Outcome

RATE = 1e6  # nodes a second, for one worker
COST = 0.0075  # seconds that a Dask client and scheduler together spend on a span; see `spans`
LATENCY = 0.01  # seconds for a message, each way
NAP = 0.5  # seconds that an idle coordinator oversleeps; a handicap that makes the simulation quick
OVERHEAD = 0.002  # seconds that a worker spends on a span besides searching


def shares(size, weights):
    """The sizes of the subtrees under a node, which with the node itself add up to `size`."""
    whole = sum(weights)
    sizes = [int((size - 1) * weight / whole) for weight in weights]
    sizes[0] += size - 1 - sum(sizes)
    return [*filter(None, sizes)]


def ragged(size):
    primes = [97, 89, 83, 79, 73, 71, 67, 61][: 2 + size % 7]
    return shares(size, [1 + (size % prime) ** 3 for prime in primes])


SHAPES = {
    "an even binary tree": lambda size: shares(size, [1, 1]),
    "a tree that forks nine to one": lambda size: shares(size, [9, 1]),
    "one that forks one to nine": lambda size: shares(size, [1, 9]),
    "a ragged tree": ragged,
    "60 children a node": lambda size: shares(size, [1] * 60),
}


class Cluster(Executor):
    """Idle workers take spans from one queue. It is also the coordinator's inbox and clock."""

    def __init__(self, workers, shape, size):
        self.shape, self.size = lru_cache(100_000)(shape), size
        self.ranks = {}
        self.now = self.searching = 0.0
        self.spans = self.parcels = 0
        self.free = [(0.0, worker) for worker in range(workers)]
        self.have_the_tree, self.replies, self.inbox, self.ticket = set(), [], deque(), count()

    def rank(self, position):
        """The nodes that come before a position."""
        if position in self.ranks:
            return self.ranks[position]
        size, before = self.size, 0
        for index in position:
            sizes = self.shape(size)
            before += 1 + sum(sizes[:index])
            if index >= len(sizes):
                break
            size = sizes[index]
        self.ranks[position] = before
        return before

    def position(self, rank, grain):
        """Where that node is; or the top of its subtree, if that has under `grain` nodes."""
        size, position = self.size, []
        while rank and size > grain:
            rank, index, sizes = rank - 1, 0, self.shape(size)
            while rank >= sizes[index]:
                rank, index = rank - sizes[index], index + 1
            position.append(index)
            size = sizes[index]
        return tuple(position), rank

    def submit(self, _, nonce, name, parcel, span, seconds, quota, max_nodes):
        self.now += COST
        self.spans, self.parcels = self.spans + 1, self.parcels + bool(parcel)
        free, worker = heappop(self.free)
        if parcel:
            self.have_the_tree.add(worker)
        nodes, reply = self.run(span, seconds) if worker in self.have_the_tree else (0, None)
        done = max(free, self.now + LATENCY) + OVERHEAD + nodes / RATE
        self.searching += nodes / RATE
        heappush(self.free, (done, worker))
        heappush(self.replies, (done + LATENCY, next(self.ticket), future := Future(), reply))
        return future

    def run(self, span, seconds):
        first, end = self.rank(span.start), self.rank(span.stop) if span.stop else self.size
        nodes, position = int(seconds * RATE), None
        if first + nodes < end:
            position, unvisited = self.position(first + nodes, nodes // 100)
            nodes -= unvisited
            self.ranks[position] = first + nodes
        else:
            nodes = end - first
        return nodes, pickle.dumps(Outcome(nodes, nodes, 0, position))  # each is a solution

    def put(self, future):
        self.inbox.append(future)

    def empty(self):
        while self.replies and self.replies[0][0] <= self.now:
            _, _, future, reply = heappop(self.replies)
            future.set_result(reply)
        return not self.inbox

    def get(self, timeout=None):
        if self.empty() and self.replies:
            self.now = self.replies[0][0] + NAP
        if self.empty():
            raise Empty
        return self.inbox.popleft()


def simulate(workers, shape, seconds):
    """Count a tree that would keep the workers busy for so long. Return the cluster afterwards."""
    cluster = Cluster(workers, shape, int(workers * seconds * RATE))
    with patch.multiple(
        "lazytree.scale._parallel", perf_counter=lambda: cluster.now, SimpleQueue=lambda: cluster
    ):
        found = count_solutions(Tree(0, range), workers=workers, executor=cluster)
    if found != cluster.size:
        raise AssertionError(f"counted {found} of {cluster.size}")
    cluster.busy = cluster.searching / (workers * cluster.now)
    return cluster


def simulated(args):
    runs = [(name, 60) for name in SHAPES] + [("a ragged tree", 5), ("a ragged tree", 1)]
    for name, minutes in runs:
        cluster = simulate(256, SHAPES[name], 60 * minutes)
        told = f"{cluster.busy:.1%} busy; {cluster.spans:,} spans, {cluster.parcels} with the tree"
        yield remark(f"256 simulated Dask workers, {minutes} min of {name}", told)


BENCHMARKS = [simulated]
