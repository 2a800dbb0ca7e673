"""Saved searches and checkpoints: one format, which docs/formats.md describes."""

import json
import os
from contextlib import suppress
from hashlib import sha256
from itertools import chain, islice
from random import Random
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

from lazytree._text import name_of
from lazytree.scale._estimate import probe
from lazytree.scale._pieces import Piece, require_places
from lazytree.search import Search
from lazytree.strategies._depth_first import DepthFirst, fastest
from lazytree.tree import Problem, Tree, _as_tree

S = TypeVar("S")

VERSION = 1
MAX_BYTES = 500_000_000
_EVERY = 1.0  # seconds between checkpoints
_SAMPLED = 400  # states, at the start of a tree and again along random descents


class Ledger(NamedTuple):
    """What has been counted, and the pieces that hold all the rest."""

    solutions: int = 0
    nodes: int = 0
    pending: tuple[Piece, ...] = (Piece(),)


def save(search: Search[Any]) -> str:
    """Write down where a depth-first search is, as JSON.

    >>> from lazytree import dfs
    >>> tree = Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2)
    >>> search = dfs(tree)
    >>> next(search), next(search), list(resume(tree, save(search)))
    (1, 2, [4, 5, 3, 6, 7])
    """
    if not isinstance(search, DepthFirst):
        raise TypeError("only dfs(), and solutions() without workers, can be saved")
    if search._failure is not None:
        raise ValueError("this search was closed, or broken by an exception: its place is lost")
    tree, place, stats = require_places(search._searched()), search._place(), search.stats
    pending = () if place is None else (Piece(place),)
    return _dumps("search", _fingerprint(tree), Ledger(stats.solutions, stats.visited, pending))


def resume(
    problem: Problem[S], text: str, *, max_nodes: int | None = None, timeout: float | None = None
) -> Search[S]:
    """Go on with a search from where it was saved.

    >>> from lazytree import dfs
    >>> tree = Tree(0, lambda n: [n + 1], lambda n: n == 3)
    >>> next(resume(tree, save(dfs(tree))))
    3

    Text that is damaged, or was saved from another problem, raises `ValueError`.
    """
    tree = require_places(_as_tree(problem))
    ledger = _loads(text, "search", _fingerprint(tree), "the saved search")
    search = fastest(tree, *ledger.pending[0]) if ledger.pending else fastest(tree, (0,), (0,))
    search._meter.solutions = ledger.solutions
    search._granted += ledger.nodes
    search.set_budget(max_nodes=max_nodes, timeout=timeout)
    return search


class Checkpoint:
    def __init__(self, path: str | os.PathLike[str], tree: Tree[Any]) -> None:
        self._path, self._name = os.path.realpath(path), f"checkpoint {name_of(path)}"
        self._problem = _fingerprint(tree)
        self._kept: Ledger | None = None
        self._due = 0.0

    def load(self) -> Ledger:
        if not os.path.exists(self._path):
            return Ledger()
        if not os.path.isfile(self._path) or os.path.getsize(self._path) > MAX_BYTES:
            raise ValueError(f"{self._name} is not a file of up to {MAX_BYTES:,} bytes")
        with open(self._path, encoding="utf-8-sig", errors="replace") as file:
            self._kept = _loads(file.read(), "count", self._problem, self._name)
        return self._kept

    def keep(self, ledger: Ledger, now: bool = False) -> None:
        """Replace the file in one step, so that a crash or a full disk leaves the old one."""
        if ledger == self._kept or not (now or perf_counter() >= self._due):
            return
        draft = f"{self._path}.tmp"
        try:
            with open(draft, "w", encoding="utf-8") as file:
                file.write(_dumps("count", self._problem, ledger) + "\n")
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, self._path)
        except OSError as error:
            raise OSError(error.errno, f"cannot write {self._name}: {error.strerror}") from None
        finally:
            with suppress(OSError):
                os.remove(draft)
        self._kept, self._due = ledger, perf_counter() + _EVERY


def _digest(data: object) -> str:
    return sha256(json.dumps(data, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _dumps(kind: str, problem: dict[str, Any], ledger: Ledger) -> str:
    data = {"format": "lazytree", "version": VERSION, "kind": kind, "problem": problem}
    data |= ledger._asdict()
    return json.dumps(data | {"checksum": _digest(data)})


def _loads(text: str, kind: str, problem: dict[str, Any], name: str) -> Ledger:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError(f"{name} is damaged: it is not JSON") from None
    if not isinstance(data, dict) or data.get("format") != "lazytree":
        raise ValueError(f"{name} is damaged, or was not written by lazytree")
    if data.get("version") != VERSION:
        found = data.get("version")
        raise ValueError(f"{name} has format version {found!r}; this release reads {VERSION}")
    if data.pop("checksum", None) != _digest(data):
        raise ValueError(f"{name} is damaged: its checksum does not match")
    if data["kind"] != kind:
        raise ValueError(f"{name} holds a {data['kind']}, not a {kind}")
    if data["problem"] != problem:
        raise ValueError(f"{name} is from another problem, or another branching of it")
    pending = (Piece(tuple(start), stop and tuple(stop)) for start, stop in data["pending"])
    return Ledger(data["solutions"], data["nodes"], tuple(pending))


def _fingerprint(tree: Tree[Any]) -> dict[str, Any]:
    """A model is known by its data. Functions have none, so they are known by what they do."""
    model: Any = tree._model() if tree._model else ["tree", 0]
    sample = None if tree._pristine else _sample(tree)
    return {"model": model[0], "branching": model[1], "digest": _digest([model[2:], sample])}


def _sample(tree: Tree[Any]) -> object:
    steps = islice(DepthFirst(tree).steps(), _SAMPLED)
    first = [(step.kind, step.depth, _plain(step.state, 4)) for step in steps]
    random = Random(0)
    guesses = islice(chain.from_iterable(probe(tree, random) for _ in range(20)), _SAMPLED)
    return tree._limit, first, [[n % 2**61 for n in guess] for guess in guesses if guess]


def _plain(state: Any, levels: int) -> object:
    """As much of a state as is sure to look the same in every run."""
    if isinstance(state, int):
        return state % 2**61
    if isinstance(state, str):
        return state[:1000]
    if levels and isinstance(state, list | tuple):
        return [_plain(part, levels - 1) for part in state[:100]]
    return None
