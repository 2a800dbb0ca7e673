"""The manual's trees pass strict mypy, once their functions are annotated as users would."""

from pathlib import Path

import pytest

PROGRAM = """
from collections.abc import Generator, Iterable, Iterator
from typing import assert_type

from lazytree import Path, Tree, astar, best_paths, bfs, branch_and_bound, solutions

Queens = tuple[int, ...]

def children(queens: Queens) -> Iterator[Queens]:
    yield (*queens, 1)

def is_full(queens: Queens) -> bool:
    return len(queens) == 8

def moves(queens: Queens) -> Iterator[tuple[str, Queens, int]]:
    yield "add", (*queens, 1), 2

def steps(queens: Queens) -> list[tuple[str, Queens]]:
    return [("add", (*queens, 1))]

def program() -> Generator[Iterable[int], int, str]:
    return str((yield range(3)))

tree = Tree((), children, lambda queens: len(queens) == 8)
assert_type(next(solutions(tree)), Queens)
assert_type(next(bfs(Tree((), children, is_full, key=len)).paths()), Path[Queens])
assert_type(next(solutions(tree.prune(lambda queens: 2 in queens).map(len))), int)
assert_type(branch_and_bound(tree, sum).last, Queens | None)
assert_type(dict(astar(Tree.from_moves((), moves, is_full)).costs()), dict[Queens, float])
assert_type(next(best_paths(Tree.from_moves((), steps))), Path[Queens])
assert_type(next(solutions(Tree.from_generator(program))), str)
def doubled(n: int) -> list[int]:
    return [2 * n]

assert_type(next(solutions(Tree(1, doubled, lambda n: n == 4))), int)
four: int = next(solutions(Tree.from_moves(1, lambda n: [("up", n + 1)], lambda n: n == 4)))
"""


@pytest.mark.thorough
def test_annotated_examples_type_check(tmp_path, monkeypatch):
    mypy = pytest.importorskip("mypy.api")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MYPYPATH", str(Path(__file__).parents[1]))
    report, errors, status = mypy.run(["--follow-imports=silent", "--strict", "-c", PROGRAM])
    assert status == 0, report + errors
