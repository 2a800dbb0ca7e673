import pickle
import tracemalloc
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from helpers import queens_options
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from lazytree import bfs, count_solutions, dfs, iddfs, restarts, solutions
from lazytree.cover import Colored, ExactCover, _counts, _tree

entries = st.sampled_from([None, None, "red", "blue"])
options = st.builds(
    lambda primary, secondary: [
        *primary,
        *(Colored(i, c) if c else i for i, c in secondary.items()),
    ],
    st.sets(st.integers(0, 4), max_size=3),
    st.dictionaries(st.sampled_from("xy"), entries),
)


def brute_cover(options):
    needed = sorted({e for option in options for e in option if isinstance(e, int)})
    useful = [i for i, option in enumerate(options) if any(isinstance(e, int) for e in option)]
    for size in range(6):
        for chosen in combinations(useful, size):
            used = [e for i in chosen for e in options[i]]
            shares = [[e for e in used if getattr(e, "item", e) == item] for item in "xy"]
            agreed = all(
                len(s) < 2 or (len(set(s)) == 1 and isinstance(s[0], Colored)) for s in shares
            )
            if agreed and sorted(e for e in used if isinstance(e, int)) == needed:
                yield chosen


@given(st.lists(options, max_size=12))
def test_against_brute_force(options):
    problem, expected = ExactCover(options, secondary="xy"), sorted(brute_cover(options))
    assert list(solutions(problem)) == list(dfs(problem))
    for search in [dfs(problem), bfs(problem), iddfs(problem), restarts(problem, seed=0)]:
        assert sorted(search) == expected
    assert count_solutions(problem) == len(expected)


@given(st.lists(options, max_size=16), st.sampled_from([2, 64]))
def test_the_form_for_large_problems_walks_the_same_tree(options, long):
    small = list(dfs(ExactCover(options, secondary="xy")).steps())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_tree, "MAX_ENTRIES", -1)
        patch.setattr(_counts, "LONG_LIST", long)
        assert list(dfs(ExactCover(options, secondary="xy")).steps()) == small
        assert sorted(bfs(ExactCover(options, secondary="xy"))) == sorted(brute_cover(options))


@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        (ExactCover([["a"]]), [(0,)]),
        (ExactCover.from_matrix(np.eye(3)), [(0, 1, 2)]),
        (ExactCover(["c", "ab", "bc"], primary="abc"), [(0, 1)]),
        (ExactCover(["ab"], primary={"a": 1, "b": None}), [(0,)]),
        (ExactCover(["a"], primary={"a": {0}}), [(0,)]),
        (ExactCover([[], ["a"]]), [(1,)]),
        (ExactCover(["a", "a"]), [(0,), (1,)]),
        (ExactCover(["a"], primary="ab"), []),
        (ExactCover.from_matrix([[1, 0]]), []),
        (ExactCover([]), [()]),
        (ExactCover([[None, frozenset()], [0]]), [(0, 1)]),
    ],
)
def test_trivial_cases(problem, expected):
    assert list(solutions(problem)) == list(dfs(problem)) == expected


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: ExactCover(["aa"]), "twice"),
        (lambda: ExactCover(["ab"], primary="a"), "undeclared"),
        (lambda: ExactCover(["a"], primary="a", secondary="a"), "both"),
        (lambda: ExactCover([[Colored("a", 1)]]), "not secondary"),
        (lambda: ExactCover.from_matrix([[1, 0], [1]]), "columns"),
        (lambda: ExactCover.from_matrix([[2]]), "0 and 1"),
        (lambda: ExactCover.from_matrix(sparse.coo_array(([1, 1], ([0, 0], [0, 0])))), "0 and 1"),
        (lambda: ExactCover.from_matrix(pd.DataFrame({"a": [1, None]})), "row 1"),
        (lambda: ExactCover.from_matrix(pd.DataFrame({"a": [1]}), secondary="b"), "column 'b'"),
        (lambda: ExactCover(["a"], primary={"a": 2}), "multiplicities"),
        (lambda: ExactCover(["a"], primary={"a": (0, 1)}), "multiplicities"),
        (lambda: ExactCover(["ax"], secondary={"x": range(3)}), "multiplicities"),
    ],
)
def test_malformed_problems_are_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_queens():
    options, diagonals = queens_options(9)
    problem = ExactCover(options, secondary=diagonals)
    assert count_solutions(problem) == 352
    assert list(solutions(pickle.loads(pickle.dumps(problem.tree())))) == list(solutions(problem))


@pytest.mark.thorough
def test_a_hundred_thousand_sparse_options():
    tracemalloc.start()
    problem = ExactCover([[i // 2] for i in range(100_000)])
    assert next(solutions(problem)) == next(dfs(problem)) == tuple(range(0, 100_000, 2))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000_000


def test_arguments_that_would_be_misread_are_refused():
    with pytest.raises(TypeError, match="values"):
        ExactCover({"A": [1, 2], "B": [2]})
    with pytest.raises(TypeError, match="collection"):
        ExactCover([["a", "x1"], ["b", "x1"]], secondary="x1")


ROWS = [[1, 0, 1, 0], [0, 0, 0, 0], [1, 1, 0, 1], [0, 1, 0, 1], [0, 0, 1, 0], [0, 1, 0, 0]]


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize(
    "form",
    [
        np.matrix,
        sparse.csr_matrix,
        sparse.csc_array,
        sparse.dok_array,
        lambda rows: sparse.bsr_array(np.array(rows), blocksize=(2, 2)),  # which stores zeros
        pd.DataFrame,
        lambda rows: pd.DataFrame(rows, index=list("uvwxyz"), columns=list("abcd"), dtype=bool),
        lambda rows: pd.DataFrame(rows).astype(pd.SparseDtype(int, 0)),
        lambda rows: pd.DataFrame(rows).astype(pd.SparseDtype(int, 1)),
    ],
)
def test_the_matrices_of_other_libraries(form):
    matrix = form(ROWS)
    assert sorted(solutions(ExactCover.from_matrix(matrix))) == [(0, 3), (2, 4)]
    assert count_solutions(ExactCover.from_matrix(matrix, secondary=[3])) == 3


def test_secondary_columns_of_a_frame_go_by_label():
    for labels in ["abcd", [1, 2, 3, 0]]:
        frame = pd.DataFrame(ROWS, columns=list(labels))
        assert count_solutions(ExactCover.from_matrix(frame, secondary=[labels[3]])) == 3


def test_a_sparse_matrix_is_neither_made_dense_nor_changed():
    matrix = sparse.csr_array(([1, 0, 1], [5, 7, 9], [0, 2, 3]), shape=(2, 10))
    ExactCover.from_matrix(matrix)
    assert matrix.nnz == 3
    assert count_solutions(ExactCover.from_matrix(sparse.eye(100_000))) == 1  # 80 GB if dense


@pytest.mark.parametrize(
    ("option", "others"),
    [(["a"], []), (["a", "b"], [["a"], ["b"], ["b"]]), (["a", Colored("x", 1)], [])],
)
def test_the_children_of_a_long_branch_share_its_work(option, others):
    """If each passed over the others, this would take many minutes in Python."""
    problem = ExactCover([option] * 40_000 + others, secondary="x")
    assert count_solutions(problem, timeout=60) == 40_000 + 2 * bool(others)
