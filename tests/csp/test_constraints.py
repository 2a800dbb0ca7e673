"""Each kind of constraint: its definition, how much it propagates, and its arguments."""

import pickle
import tracemalloc
import warnings
from itertools import combinations, product
from random import Random

import networkx
import pytest
from constraint_problems import (
    Rising,
    brute_force,
    lattice,
    random_graph_problem,
    random_problem,
)
from machine import check_any_mix

from lazytree import count_solutions, dfs, is_unique, solutions
from lazytree._native import csp as native
from lazytree.csp import (
    CSP,
    AllDifferent,
    Automaton,
    Connected,
    Count,
    If,
    Loop,
    Predicate,
    Sum,
    Table,
)
from lazytree.csp.constraints import _table
from lazytree.sudoku import Grid


def values_of(problem):
    return sorted((*each.values(),) for each in solutions(problem))


def left_at_root(domains, *constraints):
    root = CSP(domains, constraints).tree().root
    return {variable: list(root.candidates(variable)) for variable in domains}


def test_loops_and_pieces_agree_with_brute_force():
    found = 0
    for seed in range(300):
        domains, constraints = random_graph_problem(seed, 9)
        problem, expected = CSP(domains, constraints), brute_force(domains, constraints)
        assert values_of(problem) == expected, seed
        assert list(dfs(problem)) == list(solutions(problem)), seed
        assert count_solutions(problem) == len(expected), seed
        found += len(expected) > 1
    assert found > 80


def test_given_less_no_constraint_leaves_more():
    """This is why the order in which propagators run cannot change the tree."""
    for seed in range(1200):
        random = Random(seed)
        domains, constraints = random_graph_problem(seed, 16) if seed % 3 else random_problem(seed)
        fewer = {
            variable: [value for value in values if random.random() < 0.8] or values
            for variable, values in domains.items()
        }
        # A predicate on one variable takes values away, and leaves the other filters as they were.
        cuts = [Predicate([variable], fewer[variable].__contains__) for variable in domains]
        more, less = CSP(domains, constraints), CSP(domains, [*constraints, *cuts])
        if next(dfs(less).steps()).kind == "reject":
            continue
        cut_first = CSP(domains, [*cuts, *constraints]).tree().root
        assert next(dfs(more).steps()).kind != "reject", seed
        wide, narrow = more.tree().root, less.tree().root
        for variable in domains:
            assert narrow.candidates(variable) == cut_first.candidates(variable), seed
            assert {*narrow.candidates(variable)} <= {*wide.candidates(variable)}, seed


@pytest.mark.parametrize(
    ("side", "cycles"),
    [(2, 1), (3, 13), (4, 213), pytest.param(6, 1_222_363, marks=pytest.mark.thorough)],
)
def test_the_cycles_of_a_lattice(side, cycles):
    if side > 4 and not native:
        pytest.skip("needs the C engines")
    edges = lattice(side)
    assert count_solutions(CSP(dict.fromkeys(edges, (0, 1)), [Loop(edges)])) == cycles


def test_the_connected_subsets_of_a_grid():
    """A059525 counts them but for the empty one."""
    for side, subsets in [(2, 13), (3, 218), (4, 11_506)][: 3 if native else 2]:
        graph = networkx.grid_2d_graph(side, side)
        problem = CSP(dict.fromkeys(graph, "#."), [Connected(graph.adj, "#")])
        assert count_solutions(problem) == subsets + 1


def test_a_graph_may_be_far_deeper_than_the_stack():
    n = 20_000
    ring = {i: (i, (i + 1) % n) for i in range(n)}
    assert is_unique(CSP(dict.fromkeys(ring, (0, 1)) | {0: [1]}, [Loop(ring)]))
    path = {i: [i + 1] for i in range(n)}
    problem = CSP(dict.fromkeys(path, (0, 1)) | {0: [1], n - 1: [1]}, [Connected(path, 1)])
    assert is_unique(problem)
    assert len(problem.tree().root) == n


def test_a_loop_drops_bridges_other_blocks_and_early_closings():
    def unused(edges, used):
        edges = {name: tuple(name) for name in edges.split()}
        left = left_at_root(dict.fromkeys(edges, (0, 1)) | dict.fromkeys(used, (1,)), Loop(edges))
        return {name for name, values in left.items() if values == [0]}

    assert unused("ab bc ca cd de ef fd", []) == {"cd"}
    assert unused("ab bc ca ax xb bx cd de ec", ["bc"]) == {"cd", "de", "ec"}
    complete = " ".join(map("".join, combinations("abcdef", 2)))
    assert unused(complete, ["ab", "bc", "de"]) == {"ac", "bd", "be", "bf"}


def test_a_piece_forces_cut_vertices_and_drops_what_is_too_far():
    def drawn(text, size=None):
        domains = {i: "#." if char == "?" else char for i, char in enumerate(text)}
        left = left_at_root(domains, Connected({i: [i + 1] for i in domains}, "#", size))
        return "".join("?" if len(values) > 1 else values[0] for values in left.values())

    assert drawn("?#??#?.??") == "?####?..."
    assert drawn("????#????", 3) == "..??#??.."
    assert drawn("?#??????", 5) == "?####?.."
    assert drawn("??.????", 3) == "...????"


def test_if_propagates_both_ways():
    domains, small = {"c": "ab", "x": range(3, 9)}, Sum("x", at_most=2)
    assert left_at_root(domains, If("c", "a", small)) == {"c": ["b"], "x": [*range(3, 9)]}
    assert left_at_root(domains | {"c": "a"}, If("c", "a", Sum("x", at_most=4)))["x"] == [3, 4]
    assert left_at_root({"x": [1, 2], "y": [1]}, If("x", 1, AllDifferent("xy")))["x"] == [2]


def test_values_that_differ_only_under_a_condition_are_compared_by_value():
    problem = CSP({"c": [1], "x": "ab", "y": "bc"}, [If("c", 1, AllDifferent("xy"))])
    assert values_of(problem) == [(1, "a", "b"), (1, "a", "c"), (1, "b", "c")]


def test_counts_by_row_and_by_column_balance():
    cells = [*product(range(6), range(14))]
    days = [Count([(person, day) for person in range(6)], 1, 2) for day in range(14)]
    people = [Count([(person, day) for day in range(14)], 1, range(5)) for person in range(6)]
    assert count_solutions(CSP(dict.fromkeys(cells, (0, 1)), days + people), max_nodes=1) == 0


@pytest.mark.parametrize("widest", [0, 256], ids=["rows", "diagram"])
def test_a_table_leaves_just_the_values_of_the_rows_that_fit(widest, monkeypatch):
    monkeypatch.setattr(_table, "_MAX_VALUES", widest)
    for seed in range(150):
        random = Random(seed)
        names = "wxyz"[: random.randint(1, 4)]
        domains = {name: sorted(random.sample(range(-70, 70), 100)) for name in names}
        rows = [random.choices(range(-70, 70, 9), k=len(names)) for _ in range(40)]
        fit = {(*r,) for r in rows if all(v in domains[n] for n, v in zip(names, r, strict=True))}
        assert values_of(CSP(domains, [Table(names, rows)])) == sorted(fit)
        columns = [sorted({*column}) for column in zip(*fit, strict=True)]
        assert [*left_at_root(domains, Table(names, rows)).values()] == columns


def test_slots_that_share_a_table_compile_it_once(monkeypatch):
    made, layers = [], _table._layers

    def counted(columns):
        made.append(columns)
        return (yield from layers(columns))

    monkeypatch.setattr(_table, "_layers", counted)
    words = ["bat", "are", "ten", "bar", "tea"]
    cells = [*product(range(3), repeat=2)]
    slots = [cells[i : i + 3] for i in (0, 3, 6)] + [cells[i::3] for i in range(3)]
    domains = dict.fromkeys(cells, "abenrt") | {(0, 0): "b", (2, 2): "n"}
    problem = CSP(domains, [Table(slot, words) for slot in slots])
    assert values_of(problem) == [(*"batareten",)]
    assert len(made) == 1


def test_a_table_is_not_changed_with_the_list_that_it_came_from():
    rows = [[1, 2]]
    table = Table("xy", rows)
    rows[0][0] = 2
    rows.append([1, 1])
    assert values_of(CSP(dict.fromkeys("xy", (1, 2)), [table])) == [(1, 2)]


def test_weights_by_variable():
    weights, domains = {"b": 7, "a": 5, "unused": 1}, dict.fromkeys("ab", range(3))
    assert values_of(CSP(domains, [Sum({"a", "b"}, 17, weights)])) == [(2, 1)]


def test_a_dict_of_numbers_without_weights_warns_and_means_its_keys():
    with pytest.warns(UserWarning, match="only the keys") as caught:
        assert Sum({"a": 5, "b": 7}, 5) == Sum("ab", 5)
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        Sum({"a": range(3)}, 5)
        Sum({"a": 5}, 5, {"a": 5})


EACH_KIND = [
    AllDifferent("xy"),
    Sum("xy", 3),
    Sum(range(30), range(1, 9, 2), range(30), at_least=0, at_most=7),
    Sum("xy", at_most=0),
    Predicate("xy", max),
    Automaton("xy", (0, "a"), max, min),
    Count("xyx", "a", range(2)),
    Table("xy", ["ab", (1, 2)] * 20),
    If("x", None, If("y", 2, Sum("xy", 3))),
    Loop({"x": (0, 1), "y": (1, 0)}),
    Connected({"x": ["y", "z"], "y": []}, "#", 2),
]


@pytest.mark.parametrize("constraint", EACH_KIND, ids=lambda each: type(each).__name__)
def test_a_repr_says_all_of_a_constraint(constraint):
    assert eval(repr(constraint)) == constraint == pickle.loads(pickle.dumps(constraint))
    assert EACH_KIND.count(constraint) == 1
    assert hash(eval(repr(constraint))) == hash(constraint)


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Sum("xy"), TypeError, "needs a total, at_least or at_most"),
        (lambda: Sum("xy", at_most=2.5), TypeError, "an integer as at_most"),
        (lambda: Sum("xy", 3, {"x": 1}), ValueError, "no weight for 'y'"),
        (lambda: Count("xy", [1], 1), TypeError, "one hashable value"),
        (lambda: Count("xy", 1, [1, 2]), TypeError, "an integer or a range as times"),
        (lambda: Table("xy", ["ab", "abc"]), ValueError, "3 values for 2 variables: 'abc'"),
        (lambda: Table("x", [1, 2]), TypeError, "rows of hashable values"),
        (lambda: Table("xy", [{1, 2}]), TypeError, "in the order of its variables"),
        (lambda: Table("xy", [{"x": 1, "y": 2}]), TypeError, "in the order of its variables"),
        (lambda: Table("x", "ab"), TypeError, "a list of rows"),
        (lambda: Table({"x", "y"}, []), TypeError, "order"),
        (lambda: If("x", 1, [Sum("x", 1)]), TypeError, "a constraint is"),
        (lambda: CSP({"x": [1]}, [If("c", 1, Sum("x", 1))]), ValueError, "unknown variable, 'c'"),
        (lambda: CSP({"x": "a"}, [If("x", 1, Sum("x", 1))]), TypeError, "adds up integers"),
        (lambda: Loop({"x": (1, 1)}), ValueError, "from a point to itself: 'x'"),
        (lambda: Loop({"x": (1, 2, 3)}), ValueError, "two hashable points for 'x'"),
        (lambda: Loop({"x": ([1], [2])}), TypeError, "two hashable points for 'x'"),
        (lambda: Loop([(1, 2)]), TypeError, "takes a dict"),
        (lambda: Connected(["x"], 1), TypeError, "takes a dict"),
        (lambda: Connected({"x": 5}, 1), TypeError, "neighbours of 'x'"),
        (lambda: Connected({"x": []}, 1, 2.0), TypeError, "as size"),
        (lambda: Connected({"x1": "x2", "x2": []}, 1), TypeError, "neighbours of 'x1'"),
        (lambda: Connected({(0,): [], (1,): (0,)}, 1), TypeError, "a list of variables"),
        (lambda: CSP({"x": [1]}, [If("x", range(2), Sum("x", 1))]), TypeError, "one value"),
        (lambda: CSP({"x": [1]}, [Count("x", range(2), 1)]), TypeError, "one value"),
        (lambda: CSP({"x": [1]}, [Connected({"x": []}, range(2))]), TypeError, "one value"),
    ],
)
def test_bad_arguments_are_refused_at_the_call(make, error, message):
    with pytest.raises(error, match=message):
        make()


@pytest.mark.parametrize("variables", ["wxyz", "xyzx"])
def test_a_long_table_pauses_often_while_it_compiles(monkeypatch, variables):
    monkeypatch.setattr(_table, "_BATCH", 5)
    rows = Random(1).sample([*product(range(8), repeat=4)], 1000)
    domains, rules = dict.fromkeys("wxyz", range(8)), [Table(variables, rows)]
    problem = CSP(domains, rules)
    assert len([*problem._network.compile()]) > len(rows) // 5
    assert sorted((*each.values(),) for each in dfs(problem)) == brute_force(domains, rules)


def test_a_sum_that_creeps_over_wide_domains_returns_on_the_way():
    odd = CSP(dict.fromkeys("xy", range(1000)), [Sum("xy", 1, [2, -2])])
    network = odd._network
    assert all(network.propagators[0].filter.narrow(network.masks))
    search = dfs(odd)
    assert not list(search) and search.stats.visited == 1


def test_a_range_may_be_a_value():
    shifts = dict.fromkeys("xy", (range(8), range(8, 16)))
    assert count_solutions(CSP(shifts, [Count("xy", range(8), 1)])) == 2


def test_a_dataframe_is_not_read_as_its_labels():
    frame = pytest.importorskip("pandas").DataFrame({"c1": [0, 1], "c2": [1, 2]})
    with pytest.raises(TypeError, match="DataFrame"):
        Table("xy", frame)
    assert Table("xy", frame.to_numpy()) == Table("xy", [(0, 1), (1, 2)])


def test_a_problem_shows_what_it_was_given():
    domains, constraints = {"x": [3, 1], "y": range(200), "z": iter("ab")}, [Sum("xy", 3)]
    problem = CSP(domains, iter(constraints))
    domains["x"].append(2)
    assert problem.domains == {"x": (3, 1), "y": range(200), "z": ("a", "b")}
    assert problem.constraints == (*constraints,)
    assert count_solutions(CSP(problem.domains, problem.constraints)) == 4
    with pytest.raises(TypeError):
        problem.domains["x"] = [1]
    with pytest.raises(AttributeError):
        problem.constraints = ()


def test_every_kind_may_be_a_rule_of_a_sudoku():
    cells = [*product(range(4), repeat=2)]
    near = {(r, c): [(r + 1, c), (r, c + 1), (r + 1, c + 1)] for r, c in cells[:8]}
    rules = [
        Count([(0, 0), (1, 2), (2, 1)], 1, range(2)),
        If((3, 3), 2, Table(cells[:3], [(1, 2, 3), (2, 3, 4), (4, 1, 3)])),
        If((3, 3), 3, Connected(near, 9, 0)),
        Rising(cells[12:14]),
    ]
    expected = [
        grid
        for grid in solutions("." * 16)
        if [grid[0][0], grid[1][2], grid[2][1]].count(1) < 2
        and (grid[3][3] != 2 or grid[0][:3] in [(1, 2, 3), (2, 3, 4), (4, 1, 3)])
        and grid[3][0] < grid[3][1]
    ]
    puzzle = Grid.parse("." * 16, rules=rules)
    for branching in ["propagate", "fewest"]:
        assert sorted(map(str, solutions(puzzle.tree(branching)))) == sorted(map(str, expected))


@pytest.mark.thorough
def test_any_mix():
    edges = lattice(3)
    first, second, *others = edges
    rules = [Loop(edges), If(first, 1, Count(others, 1, range(5))), Rising([first, second])]
    check_any_mix(CSP(dict.fromkeys(edges, (0, 1)), rules), 2)


def test_wide_ranges_cost_the_constructor_a_mask_and_no_list():
    tracemalloc.start()
    CSP({i: range(i, i + 65_536) for i in range(20)})
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 500_000  # the values of one such range would take 2 MB
