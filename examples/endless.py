"""Pythagorean triples, from a tree that is endlessly wide.

    python examples/endless.py [HOW MANY]

Depth first would try a = 1 with every b for ever. `fair` gives each branch its turn.
"""

import sys
from itertools import count, islice
from math import hypot

from lazytree import Tree, fair


def children(legs):
    """Choose a, then any greater b."""
    if len(legs) < 2:
        for n in count(max(legs, default=0) + 1):
            yield (*legs, n)


def is_right(legs):
    return len(legs) == 2 and hypot(*legs).is_integer()


if __name__ == "__main__":
    for a, b in islice(fair(Tree((), children, is_right)), int(sys.argv[1]) if sys.argv[1:] else 8):
        print(a, b, int(hypot(a, b)))
