"""The one format of saved searches and checkpoints, which docs/long-searches.md describes."""

import json
from dataclasses import replace
from hashlib import sha256
from itertools import chain, islice
from random import Random
from typing import Any

from lazytree._core.meter import Meter
from lazytree._core.spec import Model, Spec
from lazytree.scale._estimate import probe
from lazytree.scale._spans import Ledger, Span
from lazytree.scale._witnesses import Evidence, Witness, gather
from lazytree.strategies._depth_first import search_at

VERSION = 2
_SAMPLED = 400  # states, at the start of a tree and again along random descents
_ADVICE = "; to start again, delete it"
_FUNCTIONS = Model("tree", list, {}, needs_witnesses=True)


def fingerprint(tree: Spec, version: int = VERSION) -> dict[str, Any]:
    """What is known of a problem without witnesses: a model's data, and a depth limit."""
    model = tree.model or _FUNCTIONS
    rest: object
    if model.known_by_data:
        rest = None
    elif version == 1:
        rest = _sample(tree)
    else:
        rest = tree.limit
    digest = _digest([model.data(), rest])
    return {"model": model.name, "branching": model.branching, "digest": digest}


def evidence(tree: Spec, ledger: Ledger, states: int) -> Evidence | None:
    """Witnesses, for a tree that calls the user's functions. A model is known by its data."""
    model = tree.model or _FUNCTIONS
    return None if model.known_by_data else gather(tree, ledger, states)


def dumps(kind: str, problem: dict[str, Any], ledger: Ledger, seen: Evidence | None) -> str:
    data = {"format": "lazytree", "version": VERSION, "kind": kind, "problem": problem}
    data |= {"solutions": ledger.solutions, "nodes": ledger.nodes, "pending": ledger.pending}
    data |= {"witnesses": None if seen is None else _evidence_to_json(seen)}
    return json.dumps(data | {"checksum": _digest(data)})


def loads(text: str, kind: str, tree: Spec, name: str) -> tuple[Spec, Ledger]:
    """The tree that the text's positions are in, and its ledger."""
    data = _checked(text, kind, name)
    tree = tree.branched(data["problem"]["branching"])
    if data["problem"] != fingerprint(tree, data["version"]):
        raise ValueError(f"{name} is from another problem, or the problem has changed{_ADVICE}")
    stored = data.get("witnesses")
    seen = _evidence_from_json(stored) if stored else Evidence(None, [], [])
    if not seen.fits(tree):
        raise ValueError(
            f"{name} is from another problem: the tree has changed, "
            f"or a set gives its children another order in each run{_ADVICE}"
        )
    pending = (
        Span(tuple(start), None if stop is None else tuple(stop)) for start, stop in data["pending"]
    )
    marks = (witness.start for witness in seen.marked)
    return tree, Ledger(data["solutions"], data["nodes"], tuple(pending), tuple(marks))


def _evidence_to_json(seen: Evidence) -> dict[str, Any]:
    """The shapes have a field of their own, which the first readers of version 2 pass over."""
    return {
        "layers": seen.layers,
        "marked": [(each.start, each.length, each.digest) for each in seen.marked],
        "others": [(each.start, each.length, each.digest) for each in seen.others],
        "shapes": {each.digest: each.shape for each in [*seen.marked, *seen.others]},
    }


def _evidence_from_json(stored: dict[str, Any]) -> Evidence:
    shapes = stored.get("shapes", {})

    def witnesses(group: str) -> list[Witness]:
        return [
            Witness(tuple(start), length, digest, shapes.get(digest))
            for start, length, digest in stored[group]
        ]

    return Evidence(stored["layers"], witnesses("marked"), witnesses("others"))


def _checked(text: str, kind: str, name: str) -> dict[str, Any]:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError(f"{name} is damaged: it is not JSON") from None
    if not isinstance(data, dict) or data.get("format") != "lazytree":
        raise ValueError(f"{name} is damaged, or was not written by lazytree")
    if (found := data.get("version")) not in range(1, VERSION + 1):
        raise ValueError(f"{name} has format version {found!r}; this release reads up to {VERSION}")
    if data.pop("checksum", None) != _digest(data):
        raise ValueError(f"{name} is damaged: its checksum does not match")
    if data["kind"] != kind:
        raise ValueError(f"{name} holds a {data['kind']}, not a {kind}")
    return data


def _digest(data: object) -> str:
    return sha256(json.dumps(data, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _sample(tree: Spec) -> object:
    """What version 1 knew a tree of functions by. Files depend on it, so it never changes."""
    steps = islice(search_at(tree, Meter()).steps(), _SAMPLED)
    first = [(step.kind, step.depth, _plain(step.state, 4)) for step in steps]
    random = Random(0)
    unpaused = replace(tree, prepare=None)
    guesses = islice(chain.from_iterable(probe(unpaused, random) for _ in range(20)), _SAMPLED)
    return tree.limit, first, [[n % 2**61 for n in guess] for guess in guesses if guess]


def _plain(state: Any, levels: int) -> object:
    if isinstance(state, int):
        return state % 2**61
    if isinstance(state, str):
        return state[:1000]
    if levels and isinstance(state, list | tuple):
        return [_plain(part, levels - 1) for part in state[:100]]
    return None
