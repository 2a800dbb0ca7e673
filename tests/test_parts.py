"""A part of the package uses another through its interface, and not through private names."""

import ast
from collections import defaultdict
from pathlib import Path

import lazytree

PACKAGE = Path(lazytree.__file__).parent

# Each belongs to a public class, where a public name would be a promise to users.
SHARED = {
    "_spec": "what a Tree, or the tree of a Search, is to the parts above the core",
    "_of": "makes a Tree of a model's Spec",
    "_meter": "a Search's counters and latest event, for progress and pictures",
    "_cursor": "a depth-first Search's position, for saving",
    "_halted": "keeps a Search still while its position is read from another thread",
}
STANDARD_LIBRARY = {"_replace", "_asdict", "_fields", "_make", "_exit"}


def private_names():
    """For each part, the private names that it defines; and those that it takes from others."""
    own, used = defaultdict(set), defaultdict(set)
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.FunctionDef):
                own[part].add(node.name)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                own[part].add(node.id)
            elif isinstance(node, ast.Attribute):
                mine = isinstance(node.value, ast.Name) and node.value.id in ("self", "cls")
                (own if mine else used)[part].add(node.attr)
            elif isinstance(node, ast.ImportFrom) and node.module.split(".")[1:2] != [part]:
                module = PACKAGE.parent.joinpath(*node.module.split("."))
                used[part] |= {alias.name for alias in node.names if not module.is_dir()}
    return {
        name
        for part, names in used.items()
        for name in names - own[part] - STANDARD_LIBRARY
        if name.startswith("_") and not name.startswith("__")
    }


def test_few_private_names_cross_between_parts():
    assert private_names() == SHARED.keys()
    assert len(SHARED) <= 5
