"""Count the partitions of a number, take a far one, and draw one fairly.

python examples/partitions.py [N [SEED]]
"""

import sys

from lazytree import Tree, indexed

n = int(sys.argv[1]) if len(sys.argv) > 1 else 300
seed = int(sys.argv[2]) if len(sys.argv) > 2 else None

# A partition writes n as a sum, largest part first: 4 is 4, 3+1, 2+2, 2+1+1 or 1+1+1+1. To build
# one, keep taking a part that fits in what is left, and is no larger than the part before.


def future(state):
    """What is left, and the largest part that may come next."""
    left, parts = state
    return left, min(left, parts[-1]) if parts else left


def children(state):
    (left, largest), parts = future(state), state[1]
    for part in range(largest, 0, -1):
        yield left - part, (*parts, part)


partitions = Tree((n, ()), children, is_goal=lambda state: state[0] == 0)

# That tree has a leaf for every partition, and for 300 no machine could visit them all. But the
# ways to finish do not depend on how we began: only on `future`. Given that as a key, `indexed`
# counts the ways from each future once, and there are only some n * n / 4 of those.

space = indexed(partitions, key=future)
print(f"{n} has {space.size:,} partitions")

# The counts also say which child holds any given solution, so reaching it is one walk down the
# tree. The states on that walk are the real ones, and so it ends with all of its own parts.

middle = space.size // 2
print(f"number {middle:,} is", *space[middle][1])

# Taking a random part at each step would favour the partitions with few parts. A random index
# favours none, and shows what a typical partition is like: a few large parts and a long tail.

print("a uniform one is", *next(space.samples(seed))[1])
