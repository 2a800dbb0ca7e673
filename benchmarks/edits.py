"""How often a file notices that its model has been edited, where that changes the answer."""

import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from unittest.mock import patch

from measure import remark

from lazytree import OutOfBudget, Tree, count_solutions, resume, save, solutions


def subsets(numbers):
    """The last number is the total, and the others are the weights."""
    *weights, total = numbers

    def children(state):
        index, so_far = state
        if index < len(weights):
            yield from ((index + 1, so_far + weights[index]), (index + 1, so_far))

    return Tree((0, 0), children, lambda state: state == (len(weights), total))


def queens(numbers):
    """Ten queens, with one square barred in each row. A state does not show the bars."""

    def children(rows):
        for c in range(10):
            if c != numbers[len(rows)] % 10 and all(
                abs(c - q) not in (0, len(rows) - r) for r, q in enumerate(rows)
            ):
                yield (*rows, c)

    return Tree((), children, lambda rows: len(rows) == 10)


def colourings(numbers):
    """Four colours for a path of 12 vertices, with more edges between each pair of numbers."""
    edges = [sorted((a % 12, b % 12)) for a, b in zip(numbers[::2], numbers[1::2], strict=True)]
    before = [{v - 1, *(a for a, b in edges if a < b == v)} - {-1} for v in range(12)]

    def children(colours):
        taken = {colours[v] for v in before[len(colours)]}
        return [(*colours, colour) for colour in range(4) if colour not in taken]

    return Tree((), children, lambda colours: len(colours) == 12)


def rare(numbers):
    """A few solutions among 131,072 leaves, and only the goal reads the numbers."""

    def is_goal(bits):
        return len(bits) == 17 and int(bits, 2) in numbers

    return Tree("", lambda bits: (bits + "0", bits + "1") if len(bits) < 17 else (), is_goal)


MODELS = {
    "subset sums": (subsets, [*range(3, 20), 60]),
    "barred queens": (queens, [3, 1, 4, 1, 5, 9, 2, 6, 5, 3]),
    "colourings": (colourings, [0, 5, 2, 7, 3, 11, 4, 9, 6, 10, 1, 8]),
    "rare goals": (rare, [*range(1000, 130_000, 16_001)]),
}


def refuses(call, *args, **options):
    try:
        with patch("lazytree.scale._witnesses.sleep"):  # these models read no clock
            call(*args, **options)
    except OutOfBudget:
        return False
    except ValueError:
        return True
    return False


def first_half(tree, nodes):
    search, found = solutions(tree, max_nodes=nodes // 2), []
    with suppress(OutOfBudget):
        found.extend(search)
    return search, found


def caught(model, numbers, edits, folder):
    """Change one number at a time. Return the edits that mattered, and those refused, by file."""
    tree, random, mattered, refused = model(numbers), Random(0), Counter(), Counter()
    whole = solutions(tree)
    expected, nodes = list(whole), whole.stats.visited
    for name, most in [("half a count", nodes // 2), ("a finished count", None)]:
        with suppress(OutOfBudget):
            count_solutions(tree, checkpoint=Path(folder, name), max_nodes=most)
    search, early = first_half(tree, nodes)
    text = save(search)
    for _ in range(edits):
        edited = list(numbers)
        edited[random.randrange(len(edited))] += random.choice([-3, -2, -1, 1, 2, 3, 40])
        tree = model(edited)
        search, found = first_half(tree, nodes)
        search.set_budget()
        # An edit beyond what was searched does no harm.
        names = ["half a count", "a saved search"] * (found != early)
        for name in names + ["a finished count"] * (found + list(search) != expected):
            mattered[name] += 1
            if name == "a saved search":
                refused[name] += refuses(resume, tree, text)
            else:
                path = shutil.copy(Path(folder, name), Path(folder, "copy"))
                refused[name] += refuses(count_solutions, tree, checkpoint=path, max_nodes=0)
    return mattered, refused


def add_arguments(parser):
    parser.add_argument("--edits", type=int, default=10, help="random edits of each model (10)")


def edits(args):
    for title, (model, numbers) in MODELS.items():
        with tempfile.TemporaryDirectory() as folder:
            mattered, refused = caught(model, numbers, args.edits, folder)
        for name in sorted(mattered):
            yield remark(f"edits caught, {title}, {name}", f"{refused[name]} of {mattered[name]}")


BENCHMARKS = [edits]
