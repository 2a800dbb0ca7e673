"""Saved searches and checkpoints: one format, which docs/formats.md describes."""

import json
import os
from contextlib import suppress
from hashlib import sha256
from itertools import chain, islice
from random import Random
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

from lazytree._meter import Meter
from lazytree._spec import Model, Spec, spec_of
from lazytree._support.functions import identity
from lazytree._support.text import name_of
from lazytree.scale._estimate import probe
from lazytree.scale._spans import Span, require_positions
from lazytree.search import Search
from lazytree.strategies._engines import search_at
from lazytree.tree import Problem

S = TypeVar("S")

VERSION = 1
MAX_BYTES = 500_000_000
_EVERY = 1.0  # seconds between checkpoints
_SAMPLED = 400  # states, at the start of a tree and again along random descents


class Ledger(NamedTuple):
    """What has been counted, and the spans that hold all the rest."""

    solutions: int = 0
    nodes: int = 0
    pending: tuple[Span, ...] = (Span(),)


def save(search: Search[Any]) -> str:
    """Write down where a depth-first search is, as JSON.

    >>> from lazytree import Tree, dfs
    >>> tree = Tree(1, lambda n: [2 * n, 2 * n + 1]).limit_depth(2)
    >>> search = dfs(tree)
    >>> next(search), next(search), list(resume(tree, save(search)))
    (1, 2, [4, 5, 3, 6, 7])
    """
    if isinstance(search, Search) and search.status in ("closed", "broken"):
        raise ValueError("this search was closed, or broken by an exception: its position is lost")
    if not isinstance(search, Search) or search._cursor is None:
        raise TypeError("only dfs(), and solutions() without workers, can be saved")
    tree, position, stats = require_positions(search._spec), search._cursor.position(), search.stats
    pending = () if position is None else (Span(position),)
    return _dumps("search", _fingerprint(tree), Ledger(stats.solutions, stats.visited, pending))


def resume(
    problem: Problem[S], text: str, *, max_nodes: int | None = None, timeout: float | None = None
) -> Search[S]:
    """Go on with a search from where it was saved.

    >>> from lazytree import Tree, dfs
    >>> tree = Tree(0, lambda n: [n + 1], lambda n: n == 3)
    >>> next(resume(tree, save(dfs(tree))))
    3

    Text that is damaged, or was saved from another problem, raises `ValueError`.
    """
    tree = require_positions(spec_of(problem))
    tree, _, ledger = _loads(text, "search", tree, "the saved search")
    meter = Meter()
    meter.solutions, meter.granted = ledger.solutions, meter.granted + ledger.nodes
    search = search_at(tree, meter, ledger.pending[0].start if ledger.pending else None)
    search.set_budget(max_nodes=max_nodes, timeout=timeout)
    return search


class Checkpoint:
    def __init__(self, path: str | os.PathLike[str], tree: Spec) -> None:
        self._path, self._name = os.path.realpath(path), f"checkpoint {name_of(path)}"
        self._tree = tree
        self._kept: Ledger | None = None
        self._due = 0.0

    def load(self) -> tuple[Spec, Ledger]:
        """The tree that the file's positions are in, and its ledger."""
        if not os.path.exists(self._path):
            self._problem = _fingerprint(self._tree)
            return self._tree, Ledger()
        if not os.path.isfile(self._path) or os.path.getsize(self._path) > MAX_BYTES:
            raise ValueError(f"{self._name} is not a file of up to {MAX_BYTES:,} bytes")
        with open(self._path, encoding="utf-8-sig", errors="replace") as file:
            tree, self._problem, self._kept = _loads(file.read(), "count", self._tree, self._name)
        return tree, self._kept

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


def _loads(text: str, kind: str, tree: Spec, name: str) -> tuple[Spec, dict[str, Any], Ledger]:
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
    tree = tree.branched(data["problem"]["branching"])
    if data["problem"] != _fingerprint(tree):
        raise ValueError(f"{name} is from another problem, or another branching of it")
    pending = (Span(tuple(start), stop and tuple(stop)) for start, stop in data["pending"])
    return tree, data["problem"], Ledger(data["solutions"], data["nodes"], tuple(pending))


def _fingerprint(tree: Spec) -> dict[str, Any]:
    """A model is known by its data. Functions have none, so they are known by what they do."""
    model = tree.model or Model("tree", list, {}, transforms=(identity,))
    digest = _digest([model.data(), _sample(tree) if model.transforms else None])
    return {"model": model.name, "branching": model.branching, "digest": digest}


def _sample(tree: Spec) -> object:
    steps = islice(search_at(tree, Meter()).steps(), _SAMPLED)
    first = [(step.kind, step.depth, _plain(step.state, 4)) for step in steps]
    random = Random(0)
    guesses = islice(chain.from_iterable(probe(tree, random) for _ in range(20)), _SAMPLED)
    return tree.limit, first, [[n % 2**61 for n in guess] for guess in guesses if guess]


def _plain(state: Any, levels: int) -> object:
    """As much of a state as is sure to look the same in every run."""
    if isinstance(state, int):
        return state % 2**61
    if isinstance(state, str):
        return state[:1000]
    if levels and isinstance(state, list | tuple):
        return [_plain(part, levels - 1) for part in state[:100]]
    return None
