"""Published pencil puzzles of six kinds, against CP-SAT with one worker. Models are timed too.

A puzzle is a line of JSON with its `kind`, and its `puzzle` and `solution` as rows of words.
For each kind, `ours` gives a CSP and `theirs` solves with CP-SAT. Both name their variables
alike, so that one function checks either answer against the published solution.
"""

import gc
import json
from collections import defaultdict
from functools import partial
from itertools import product
from math import inf
from operator import truediv
from pathlib import Path
from statistics import median
from time import process_time

from measure import need, package, remark, row, rows_under, seconds

from lazytree import OutOfBudget, is_unique, solutions
from lazytree.csp import CSP, Connected, Count, If, Loop, Predicate, Sum

TIMEOUT = 10  # seconds; a run that is unfinished by then counts as this long
ENOUGH = 1  # seconds, after which a puzzle gets no more rounds
STEPS = {"n": (-1, 0), "s": (1, 0), "e": (0, 1), "w": (0, -1)}
SEA = "sea"


def add_arguments(parser):
    parser.add_argument("--pencil", type=Path, metavar="FILE", help="pencil puzzles, one a line")


def cells_of(rows):
    return {(r, c): word for r, line in enumerate(rows) for c, word in enumerate(line.split())}


def step(cell, way, times=1):
    return cell[0] + times * STEPS[way][0], cell[1] + times * STEPS[way][1]


def lattice(cells):
    """Each cell's neighbours."""
    return {cell: [to for way in STEPS if (to := step(cell, way)) in cells] for cell in cells}


def edges_of(cells):
    return [(cell, to) for cell in cells for way in "se" if (to := step(cell, way)) in cells]


def edge(cell, way, distance=1):
    """The first or second edge that leads away from a cell, as `edges_of` names it."""
    near, far = step(cell, way, distance - 1), step(cell, way, distance)
    return (near, far) if way in "se" else (far, near)


def squares(cells):
    """The blocks of two cells by two."""
    return [[*product((r, r + 1), (c, c + 1))] for r, c in cells if (r + 1, c + 1) in cells]


def grouped(cells, key):
    groups = defaultdict(list)
    for cell in cells:
        groups[key(cell)].append(cell)
    return [*groups.values()]


def flood(start, neighbours, inside, limit=inf):
    """The cells inside that are at most `limit` steps from the start, and how far each is."""
    distance, queue = {start: 0}, [start]
    for cell in queue:
        for other in neighbours[cell] if distance[cell] < limit else ():
            if other not in distance and inside(other):
                distance[other] = distance[cell] + 1
                queue.append(other)
    return distance


class Peer:
    """A CP-SAT model, and the ways to state loops and regions in it."""

    def __init__(self, timeout=TIMEOUT):
        self.sat = package("ortools.sat.python.cp_model")
        self.model, self.deadline = self.sat.CpModel(), process_time() + timeout
        self.checks = []  # functions that add cuts against an answer, and say whether they did

    def booleans(self, names):
        return {name: self.model.new_bool_var("") for name in names}

    def solve(self, variables):
        """The values of the variables, or None if time runs out."""
        while (left := self.deadline - process_time()) > 0:
            solver = self.sat.CpSolver()
            solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, left
            solver.parameters.linearization_level = 0  # linear programming only slows these
            if solver.solve(self.model) != self.sat.OPTIMAL:
                break
            if not sum(check(solver.value) for check in self.checks):
                return {name: solver.value(each) for name, each in variables.items()}
        return None

    def loop(self, edges):
        """A variable for each edge, with a circuit over both directions of each."""
        used, points = self.booleans(edges), {point: None for pair in edges for point in pair}
        number = {point: i for i, point in enumerate(points)}
        unused, touching = self.booleans(points), defaultdict(list)
        arcs = [(i, i, unused[point]) for point, i in number.items()]
        for (u, v), on in used.items():
            there, back = self.booleans("tb").values()
            arcs += [(number[u], number[v], there), (number[v], number[u], back)]
            self.model.add_exactly_one(there, back, ~on)
            touching[u].append(on)
            touching[v].append(on)
        for point, around in touching.items():  # this is implied, and speeds CP-SAT up
            self.model.add(sum(around) + 2 * unused[point] == 2)
        self.model.add_circuit(arcs)
        return used

    def by_depths(self, inside, neighbours, roots, size):
        """The cells that are inside are one piece: each but one of `roots` has a nearer one."""
        model, is_root = self.model, self.booleans(roots)
        depth = {cell: model.new_int_var(0, size - 1, "") for cell in inside}
        model.add_exactly_one(is_root.values())
        for cell, on in inside.items():
            parents = self.booleans(other for other in neighbours[cell] if other in inside)
            model.add_bool_or(~on, *parents.values(), is_root.get(cell, False))
            for other, is_parent in parents.items():
                model.add_implication(is_parent, inside[other])
                model.add(depth[other] < depth[cell]).only_enforce_if(is_parent)

    def by_cuts(self, inside, neighbours, roots, size):
        """The same, by ruling out each stray piece that an answer has."""

        def check(value):
            chosen, pieces = {cell for cell, on in inside.items() if value(on)}, []
            while chosen:
                start = next((cell for cell in roots if cell in chosen), min(chosen))
                pieces.append(flood(start, neighbours, chosen.__contains__))
                chosen -= pieces[-1].keys()
            for piece in pieces if len(pieces) > 1 else ():
                rim = {other for cell in piece for other in neighbours[cell]} - piece.keys()
                escapes = [inside[cell] for cell in sorted(rim & inside.keys())]
                other = next(iter(pieces[piece is pieces[0]]))
                for cell in piece:
                    self.model.add_bool_or(~inside[cell], ~inside[other], *escapes)
            return len(pieces) > 1

        self.checks.append(check)
        for cell, on in inside.items() if size > 1 else ():  # no cell stands alone
            around = [inside[other] for other in neighbours[cell] if other in inside]
            self.model.add_bool_or(~on, *around)


class Kind:
    def __init__(self, puzzle):
        self.puzzle, self.cells = puzzle, cells_of(puzzle["puzzle"])
        self.clues = {cell: word for cell, word in self.cells.items() if word != "-"}
        self.published = cells_of(puzzle["solution"])

    def ways(self):
        """The models that CP-SAT gets. The quickest counts."""
        return [self.theirs]

    def marked(self, cell):
        return self.published.get(cell) == "x"

    def is_right(self, answer):
        return all(answer[cell] == self.marked(cell) for cell in self.cells)


class Lines(Kind):
    def is_right(self, answer):
        drawn = {
            edge(cell, way) for cell, ways in self.published.items() for way in {*ways} - {"-"}
        }
        return drawn == {each for each in edges_of(self.cells) if answer[each]}


class Regions(Kind):
    def ways(self):
        return [partial(self.theirs, Peer.by_cuts), partial(self.theirs, Peer.by_depths)]


class Slitherlink(Kind):
    def edges(self):
        height, width = max(self.cells)
        return edges_of(dict.fromkeys(product(range(height + 2), range(width + 2))))

    def sides(self, cell):
        far = cell[0] + 1, cell[1] + 1
        return [edge(cell, "e"), edge(cell, "s"), edge(far, "n"), edge(far, "w")]

    def ours(self):
        edges = self.edges()
        clues = [Sum(self.sides(cell), int(clue)) for cell, clue in self.clues.items()]
        return CSP(dict.fromkeys(edges, (0, 1)), [Loop({each: each for each in edges}), *clues])

    def theirs(self, peer):
        used = peer.loop(self.edges())
        for cell, clue in self.clues.items():
            peer.model.add(sum(used[side] for side in self.sides(cell)) == int(clue))
        return peer.solve(used)

    def is_right(self, answer):
        def parts(u, v):  # the two cells on either side of an edge
            return self.marked(u) != self.marked(step(u, "n" if u[0] == v[0] else "w"))

        return all(answer[each] == parts(*each) for each in self.edges())


def black_pearl(n, s, e, w, nn, ss, ee, ww):
    return n != s and e != w and nn >= n and ss >= s and ee >= e and ww >= w


def white_pearl(n, s, e, w, nn, ss, ee, ww):
    return n == s != e == w and not (n and nn and ss) and not (e and ee and ww)


class Masyu(Lines):
    def arms(self, cell):
        return [edge(cell, way, distance) for distance in (1, 2) for way in STEPS]

    def ours(self):
        edges, rule = edges_of(self.cells), {"b": black_pearl, "w": white_pearl}
        pearls = [Predicate(self.arms(cell), rule[clue]) for cell, clue in self.clues.items()]
        outside = {each: (0,) for pearl in pearls for each in pearl.variables}
        domains = outside | dict.fromkeys(edges, (0, 1))
        return CSP(domains, [Loop({each: each for each in edges}), *pearls])

    def theirs(self, peer):
        model, used = peer.model, peer.loop(edges_of(self.cells))
        never = model.new_constant(0)
        for cell, clue in self.clues.items():
            n, s, e, w, nn, ss, ee, ww = (used.get(each, never) for each in self.arms(cell))
            model.add_exactly_one(n, s if clue == "b" else e)
            model.add_exactly_one(w, e if clue == "b" else s)
            if clue == "b":
                for near, far in (n, nn), (s, ss), (e, ee), (w, ww):
                    model.add_implication(near, far)
            else:
                model.add(n == s)
                model.add_bool_or(~n, ~nn, ~ss)
                model.add_bool_or(~e, ~ee, ~ww)
        return peer.solve(used)


class Numberlink(Lines):
    """Joining the end of each line to the start of the next makes them all one loop."""

    def joins(self):
        lines = grouped(self.clues, self.clues.get)
        return [(lines[i - 1][1], ("join", i)) for i in range(len(lines))] + [
            (("join", i), line[0]) for i, line in enumerate(lines)
        ]

    def touching(self, cell):
        return [edge(cell, way) for way in STEPS if step(cell, way) in self.cells]

    def ours(self):
        edges, joins, labels = edges_of(self.cells), self.joins(), sorted({*self.clues.values()})
        domains = dict.fromkeys(edges, (0, 1)) | dict.fromkeys(joins, (1,))
        domains |= {
            cell: [self.clues[cell]] if cell in self.clues else labels for cell in self.cells
        }
        rules = [Loop({each: each for each in edges + joins})]
        rules += [Sum(self.touching(cell), 1 if cell in self.clues else 2) for cell in self.cells]
        rules += [If(each, 1, Predicate(each, str.__eq__)) for each in edges]
        return CSP(domains, rules)

    def ways(self):
        return [partial(self.theirs, False), partial(self.theirs, True)]

    def theirs(self, with_circuit, peer):
        """Without the circuit, the model allows stray cycles, but it may be quicker."""
        model, edges, joins = peer.model, edges_of(self.cells), self.joins()
        used = peer.loop(edges + joins) if with_circuit else peer.booleans(edges + joins)
        model.add_bool_and(used[each] for each in joins)
        labels = {cell: peer.booleans(sorted({*self.clues.values()})) for cell in self.cells}
        for cell, own in labels.items():
            model.add_exactly_one(own.values())
            model.add(sum(used[each] for each in self.touching(cell)) == 2 - (cell in self.clues))
        model.add_bool_and(labels[cell][clue] for cell, clue in self.clues.items())
        for u, v in edges:
            for here, there in zip(labels[u].values(), labels[v].values(), strict=True):
                model.add_bool_or(~used[u, v], ~here, there)
                model.add_bool_or(~used[u, v], here, ~there)
        return peer.solve(used)


def one_island(a, b):
    return a == b or SEA in (a, b)


class Nurikabe(Regions):
    """A cell is sea, or belongs to the island of a clue that is near enough."""

    def islands(self, neighbours):
        """For each clue, its size and the cells that it can reach without touching another."""
        for home, clue in self.clues.items():
            barred = {
                c for other in self.clues if other != home for c in [other, *neighbours[other]]
            }
            reach = flood(home, neighbours, lambda c, barred=barred: c not in barred, int(clue) - 1)
            yield home, int(clue), reach

    def ours(self):
        neighbours = lattice(self.cells)
        domains = {cell: [] if cell in self.clues else [SEA] for cell in self.cells}
        rules = [Connected(neighbours, SEA)]
        for home, size, reach in self.islands(neighbours):
            rules.append(Connected({cell: neighbours[cell] for cell in reach}, home, size))
            for cell in reach:
                domains[cell].append(home)
        rules += [Predicate(pair, one_island) for pair in edges_of(self.cells)]
        rules += [Count(block, SEA, range(4)) for block in squares(self.cells)]
        rules.append(Count(self.cells, SEA, len(self.cells) - sum(map(int, self.clues.values()))))
        return CSP(domains, rules)

    def theirs(self, connect, peer):
        model, neighbours, sea = peer.model, lattice(self.cells), peer.booleans(self.cells)
        owners = {cell: [on] for cell, on in sea.items()}
        for home, size, reach in self.islands(neighbours):
            island = peer.booleans(reach)
            model.add_bool_and(island[home])
            model.add(sum(island.values()) == size)
            connect(peer, island, neighbours, [home], size)
            for cell, on in island.items():
                owners[cell].append(on)
                for other in neighbours[cell]:
                    model.add_bool_or(~on, sea[other], island.get(other, False))
        for each in owners.values():
            model.add_exactly_one(each)
        for block in squares(self.cells):
            model.add_bool_or(~sea[cell] for cell in block)
        surely = [cell for cell, each in owners.items() if len(each) == 1]
        water = len(self.cells) - sum(map(int, self.clues.values()))
        connect(peer, sea, neighbours, surely[:1] or [*self.cells], water)
        return peer.solve(sea)

    def is_right(self, answer):
        return all((answer[cell] in (SEA, 1)) == self.marked(cell) for cell in self.cells)


class Hitori(Regions):
    def repeats(self):
        """The cells of one line that have the same number."""
        lines = (grouped(self.cells, lambda c, i=i: (c[i], self.cells[c])) for i in (0, 1))
        return [group for groups in lines for group in groups if len(group) > 1]

    def ours(self):
        rules = [Count(group, 0, range(2)) for group in self.repeats()]
        rules += [Count(pair, 1, range(2)) for pair in edges_of(self.cells)]
        return CSP(dict.fromkeys(self.cells, (0, 1)), [*rules, Connected(lattice(self.cells), 0)])

    def theirs(self, connect, peer):
        shaded = peer.booleans(self.cells)
        for group in self.repeats():
            peer.model.add_at_most_one(~shaded[cell] for cell in group)
        for u, v in edges_of(self.cells):
            peer.model.add_at_most_one(shaded[u], shaded[v])
        white = {cell: ~on for cell, on in shaded.items()}
        connect(peer, white, lattice(self.cells), [(0, 0), (0, 1)], len(white))
        return peer.solve(shaded)


class StarBattle(Kind):
    def units(self):
        keys = [lambda cell: cell[0], lambda cell: cell[1], self.cells.get]
        return [unit for key in keys for unit in grouped(self.cells, key)]

    def ours(self):
        rules = [Sum(unit, self.puzzle["stars"]) for unit in self.units()]
        rules += [Sum(block, at_most=1) for block in squares(self.cells)]
        return CSP(dict.fromkeys(self.cells, (0, 1)), rules)

    def theirs(self, peer):
        star = peer.booleans(self.cells)
        for unit in self.units():
            peer.model.add(sum(star[cell] for cell in unit) == self.puzzle["stars"])
        for block in squares(self.cells):
            peer.model.add_at_most_one(star[cell] for cell in block)
        return peer.solve(star)


KINDS = {
    "slitherlink": Slitherlink,
    "masyu": Masyu,
    "nurikabe": Nurikabe,
    "hitori": Hitori,
    "star battle": StarBattle,
    "numberlink": Numberlink,
}


def read_puzzles(path):
    """The puzzles of each kind."""
    puzzles = defaultdict(list)
    for puzzle in map(json.loads, need(path, "--pencil").read_text("utf-8").splitlines()):
        puzzles[puzzle["kind"]].append(KINDS[puzzle["kind"]](puzzle))
    return puzzles


def timed(run, is_right):
    """Processor time, or TIMEOUT if that runs out. A wrong answer is an error."""
    gc.collect()
    began = process_time()
    try:
        answer = run()
    except OutOfBudget:
        return TIMEOUT
    took = process_time() - began
    if not is_right(answer):
        raise AssertionError(f"a wrong answer: {str(answer)[:500]}")
    return took


def our_time(puzzle, ordered=False):
    def first():
        return next(solutions(puzzle.ours(), ordered=ordered, timeout=TIMEOUT))

    return timed(first, puzzle.is_right)


def time_to_prove_unique(puzzle):
    return timed(lambda: is_unique(puzzle.ours(), timeout=TIMEOUT), bool)


def their_time(puzzle):
    """The time of CP-SAT's quickest model. Each may take only as long as the best before it."""
    best = TIMEOUT
    for way in puzzle.ways():
        gc.collect()
        began = process_time()
        if (answer := way(Peer(best))) and puzzle.is_right(answer):
            best = min(best, process_time() - began)
    return best


def best_times(puzzle):
    """The two sides take turns for up to three rounds, and each one's best time counts."""
    rounds = []
    while len(rounds) < 3 and sum(map(sum, rounds)) < ENOUGH:
        rounds.append((our_time(puzzle), their_time(puzzle)))
    return [*map(min, zip(*rounds, strict=True))]


def compared(kind, puzzles):
    """Rows for one kind, and both totals. Every second puzzle was kept out of the tuning."""
    ours, theirs = zip(*map(best_times, puzzles), strict=True)
    ratios = [*map(truediv, ours, theirs)]
    yield row(f"{kind}, any solution: all {len(puzzles)}", sum(ours), "CP-SAT", sum(theirs))
    halves = f"tuned half {median(ratios[::2]):.2f}, other half {median(ratios[1::2]):.2f}"
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    yield remark(kind, f"median ratio {median(ratios):.2f} ({spread}); {halves}")
    return sum(ours), sum(theirs)


def pencil(args):
    package("ortools.sat.python.cp_model")
    totals = []
    for kind, puzzles in read_puzzles(args.pencil).items():
        totals.append((yield from compared(kind, puzzles)))
        in_order = max(our_time(each, ordered=True) for each in puzzles)
        unique = max(map(time_to_prove_unique, puzzles))
        yield remark(kind, f"slowest in order {seconds(in_order)}, `is_unique` {seconds(unique)}")
    ours, theirs = map(sum, zip(*totals, strict=True))
    yield row("the whole file, any solution", ours, "CP-SAT", theirs)


def loops_without_c(args):
    package("ortools.sat.python.cp_model")
    need(args.pencil, "--pencil")
    return rows_under({"LAZYTREE_PURE": "1"}, _loops, args)


def _loops(args):
    puzzles = read_puzzles(args.pencil)
    for kind in "slitherlink", "masyu":
        yield from compared(f"{kind} without C", puzzles[kind])


BENCHMARKS = [pencil, loops_without_c]
