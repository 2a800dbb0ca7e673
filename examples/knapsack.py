"""Pack the most value under a weight limit, by branch and bound.

python examples/knapsack.py [CAPACITY WEIGHT:VALUE ...]
"""

import sys
from typing import NamedTuple

from lazytree import Tree, branch_and_bound


class Bag(NamedTuple):
    decided: int
    room: int
    value: int
    packed: tuple


def ever_better(capacity, items):
    items = sorted(items, key=lambda item: item[0] / item[1])  # the best value for weight first

    def children(bag):
        weight, value = item = items[bag.decided]
        if weight <= bag.room:
            yield Bag(bag.decided + 1, bag.room - weight, bag.value + value, (*bag.packed, item))
        yield bag._replace(decided=bag.decided + 1)

    def hope(bag):
        """What the bag could be worth if items could be cut."""
        room, worth = bag.room, bag.value
        for weight, value in items[bag.decided :]:
            if weight > room:
                return worth + value * room / weight
            room, worth = room - weight, worth + value
        return worth

    # Lowest is best, so values are negated.
    tree = Tree(Bag(0, capacity, 0, ()), children, lambda bag: bag.decided == len(items))
    return branch_and_bound(tree, lambda bag: -bag.value, bound=lambda bag: -hope(bag))


if __name__ == "__main__":
    capacity, *words = sys.argv[1:] or ["50", "10:60", "20:100", "30:120", "25:90", "5:15"]
    for bag in ever_better(int(capacity), [tuple(map(int, word.split(":"))) for word in words]):
        print(f"value {bag.value}:", *(f"{weight}:{value}" for weight, value in bag.packed))
