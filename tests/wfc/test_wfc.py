from collections import Counter
from contextlib import suppress
from itertools import count, product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import collapse
from PIL import Image

import lazytree
from lazytree import OutOfBudget, bfs, count_solutions, restarts, solutions
from lazytree.wfc import Wave

SAMPLE = "......\n.###..\n.#.#..\n.###..\n......\n......"


def differ(a, b, axis):
    return a != b


def test_a_published_count():
    assert count_solutions(Wave("rgb", differ, (4, 4))) == 7812


@given(
    st.integers(),
    st.sampled_from([(1,), (4,), (1, 3), (2, 3), (2, 1, 2)]),
    st.booleans(),
    st.booleans(),
)
def test_against_brute_force(seed, shape, periodic, pinned):
    random = Random(seed)
    pairs = {key for key in product("abc", "abc", range(3)) if random.random() < 0.65}
    cells = list(product(*map(range, shape)))
    fixed = {random.choice(cells): "a"} if pinned else {}
    edges = [
        (cell, (*cell[:axis], (cell[axis] + 1) % size, *cell[axis + 1 :]), axis)
        for cell in cells
        for axis, size in enumerate(shape)
        if periodic or cell[axis] + 1 < size
    ]
    fillings = (dict(zip(cells, tiles, strict=True)) for tiles in product("abc", repeat=len(cells)))
    expected = [
        tuple(f.values())
        for f in fillings
        if fixed.items() <= f.items() and all((f[a], f[b], axis) in pairs for a, b, axis in edges)
    ]
    wave = Wave("abc", lambda *key: key in pairs, shape, fixed=fixed, periodic=periodic, seed=seed)
    for search in [solutions(wave), bfs(wave), restarts(wave, seed=seed)]:
        assert sorted(tuple(collapse(grid)) for grid in search) == expected


def test_an_impossible_wave_is_proved_so():
    assert list(restarts(Wave("ab", differ, (5, 5), periodic=True), seed=1)) == []


@pytest.mark.parametrize("strategy", [solutions, lambda wave: restarts(wave, seed=5)])
def test_frequencies_follow_the_weights(strategy):
    wave = Wave("abc", lambda *_: True, (60, 60), weights={"a": 6, "b": 3, "c": 1}, seed=1)
    counts = Counter(collapse(next(strategy(wave))))
    assert [counts[tile] / 3600 for tile in "abc"] == pytest.approx([0.6, 0.3, 0.1], abs=0.03)


def test_seeds():
    first, again, other = (next(solutions(Wave("rgb", differ, (6, 6), seed=s))) for s in [1, 1, 2])
    assert first == again != other


def windows(rows, n, wrap):
    height, width = len(rows), len(rows[0])
    corners = product(
        range(height if wrap else height - n + 1), range(width if wrap else width - n + 1)
    )
    return {
        tuple(rows[(r + i) % height][(c + j) % width] for i, j in product(range(n), repeat=2))
        for r, c in corners
    }


@pytest.mark.parametrize(("wrap", "periodic"), [(False, False), (True, False), (True, True)])
def test_every_window_comes_from_the_sample(wrap, periodic):
    rows = next(
        restarts(Wave.from_sample(SAMPLE, 2, (12, 18), wrap=wrap, periodic=periodic), seed=1)
    )
    assert (len(rows), len(rows[0])) == (12, 18)
    assert windows(rows, 2, periodic) <= windows(SAMPLE.split(), 2, wrap)


def test_a_picture_as_the_sample():
    image = Image.new("RGB", (3, 3), "red")
    image.putpixel((1, 1), (0, 0, 255))
    rows = next(solutions(Wave.from_sample(image, 2, (5, 5), seed=1)))
    assert {pixel for row in rows for pixel in row} == {(255, 0, 0, 255), (0, 0, 255, 255)}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Wave("aa", differ, (2,)), "twice"),
        (lambda: Wave("ab", differ, (0, 2)), "at least 1"),
        (lambda: Wave("ab", differ, (10**5, 10**5)), "limit"),
        (lambda: Wave("ab", differ, (2,), weights=[1, 0]), "above 0"),
        (lambda: Wave("ab", differ, (2,), weights={"a": 1}), "'b'"),
        (lambda: Wave("ab", differ, (2, 2), fixed={(2, 0): "a"}), "outside"),
        (lambda: Wave("ab", differ, (2, 2), fixed={(0, 0): "c"}), "not a tile"),
        (lambda: Wave.from_sample("abc\nab", 2, (4, 4)), "line 2 has 2 cells"),
        (lambda: Wave.from_sample("ab\nba", 3, (4, 4)), "n must be"),
    ],
)
def test_malformed_waves_are_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_blank_lines_around_a_sample_are_cells_only_at_its_width():
    assert list(solutions(Wave.from_sample(" \nab\n  \n     \n", 2, (2, 2)))) == [
        (("a", "b"), (" ", " "))
    ]


@pytest.mark.parametrize("name", ["dfs", "bfs", "fair", "astar", "best_first", "restarts"])
def test_a_timeout_reaches_into_one_propagation(name, monkeypatch):
    """With a clock that ticks once a look, the root and its first child each outlast a timeout."""
    monkeypatch.setattr("lazytree._core.meter.perf_counter", count().__next__)
    wave = Wave("ab", lambda a, b, axis: a != b, (150, 150), seed=1)
    options = {"best_first": {"score": len}, "restarts": {"seed": 1}}.get(name, {})
    search, stops = getattr(lazytree, name)(wave, **options), []
    while search.last is None:
        search.set_budget(timeout=5)
        with suppress(OutOfBudget):
            next(search)
        stops.append(search.stats.visited)
    assert stops.count(0) > 2 and stops.count(1) > 2
    assert search.last == next(getattr(lazytree, name)(wave, **options))
