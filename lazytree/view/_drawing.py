"""The explored part of a tree, as text, Graphviz DOT and SVG."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from itertools import islice
from typing import Any, TypeVar

from more_itertools import ilen

from lazytree._core.walk import BACKTRACK, ENTER, REJECT, SOLUTION, Link
from lazytree._support.text import clipped, printable
from lazytree.search import OutOfBudget, Search
from lazytree.view._scenes import latest_link
from lazytree.view._watch import require_search

S = TypeVar("S")

_LONGEST = 40  # characters of a label
_FILLS = {
    "": "#ffffff",
    "solution": "#b7e4c7",
    "dead end": "#f8c9c4",
    "duplicate": "#e0e0e0",
    "unexplored": "#ffffff",
}


@dataclass(eq=False)
class _Spot:
    label: str
    mark: str = ""
    children: list[_Spot] = field(default_factory=list)


def draw(
    search: Search[S], max_nodes: int = 200, *, label: Callable[[S], object] | None = None
) -> Drawing:
    """Run a search for up to `max_nodes` more states, and picture what it explored.

    >>> from lazytree import Tree, dfs
    >>> tree = Tree(1, lambda n: [2 * n, 2 * n + 1], lambda n: n == 5, is_valid=lambda n: n != 4)
    >>> print(draw(dfs(tree), max_nodes=4))
    1
    ├── 2
    │   ├── 4  [dead end]
    │   └── 5  [solution]
    └── ...  [unexplored]

    A state is shown as `label(state)`. By default that is its text or, if that is long, the
    move that led to it. Each round of a strategy that starts afresh is a tree of its own.
    """
    require_search(search)
    if operator.index(max_nodes) < 1:
        raise ValueError(f"max_nodes must be at least 1, got {max_nodes}")
    steps, tree, top = search.steps(), search._spec, _Spot("")
    spots: dict[int, tuple[Any, _Spot]] = {id(None): (None, top)}
    expanded: dict[int, int] = {}  # with their depths
    left, earlier = set(), 0

    def add(link: Link, text: str, mark: str = "") -> None:
        spots[id(link)] = link, _Spot(printable(clipped(text, 100 if label else _LONGEST)), mark)
        spots[id(link.parent)][1].children.append(spots[id(link)][1])

    with suppress(OutOfBudget):
        for step in steps:
            link = latest_link(search)
            if step.kind is BACKTRACK:
                left.add(id(link))
                continue
            if id(link.parent) not in spots:  # visited before this call
                earlier += 1
                spots[id(link.parent)] = link.parent, _Spot(f"(earlier, at depth {step.depth - 1})")
                top.children.append(spots[id(link.parent)][1])
            text = str(label(step.state) if label else step.state)
            if not label and len(text) > _LONGEST and tree.labelled and not tree.in_place:
                text = str(link.edge[0]) if step.depth else "start"
            add(link, text, {ENTER: "", REJECT: "dead end"}.get(step.kind, step.kind))
            if step.kind is ENTER or (step.kind is SOLUTION and tree.expand_goals):
                expanded[id(link)] = step.depth
            if len(spots) - earlier > max_nodes:
                break
    for key, depth in expanded.items():
        link, spot = spots[key]
        shown = len(spot.children)
        if depth == tree.limit or tree.in_place:
            more = depth != tree.limit and key not in left
        else:  # a round that is cut short backtracks too, so ask the tree
            more = ilen(islice(tree.edges(link.node), shown + 1)) > shown
        if more:
            spot.children.append(_Spot("...", "unexplored"))
        elif not shown and not spot.mark:
            spot.mark = "dead end"
    return Drawing(top.children)


class Drawing:
    """A picture of a search. `str()` gives it as text, and Jupyter shows it as SVG."""

    def __init__(self, _roots: list[_Spot], /) -> None:
        self._roots = _roots

    def _spots(self) -> Iterator[tuple[_Spot, _Spot | None, int]]:
        """Each spot with its parent and depth, in reading order."""
        stack: list[tuple[_Spot, Any, int]] = [(root, None, 0) for root in reversed(self._roots)]
        while stack:
            spot, _, depth = entry = stack.pop()
            yield entry
            stack += [(child, spot, depth + 1) for child in reversed(spot.children)]

    def __str__(self) -> str:
        lines, rails = [], list[str]()
        for spot, parent, depth in self._spots():
            fork = ""
            if parent:
                last = spot is parent.children[-1]
                fork = "".join(rails[: depth - 1]) + ("└── " if last else "├── ")
                rails[depth - 1 :] = ["    " if last else "│   "]
            lines.append(f"{fork}{spot.label}{spot.mark and f'  [{spot.mark}]'}")
        return "\n".join(lines)

    __repr__ = __str__

    def dot(self) -> str:
        """The picture in Graphviz's DOT language.

        >>> from lazytree import Tree, dfs
        >>> print(draw(dfs(Tree("a", lambda s: []))).dot())
        digraph search {
          node [shape=box, style="rounded,filled", fontname="sans-serif", height=0.3];
          0 [label="a", fillcolor="#b7e4c7", tooltip="solution"];
        }
        """
        lines = ['node [shape=box, style="rounded,filled", fontname="sans-serif", height=0.3];']
        numbers: dict[_Spot | None, int] = {}
        for spot, parent, _ in self._spots():
            numbers[spot] = len(numbers)
            # Graphviz reads backslash escapes and HTML entities in a label.
            text = spot.label.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
            dashed = "style=dashed" * (spot.mark == "unexplored")
            looks = f'fillcolor="{_FILLS[spot.mark]}", tooltip="{spot.mark or "entered"}"'
            lines.append(f'{numbers[spot]} [label="{text}", {looks}{dashed and ", "}{dashed}];')
            if parent:
                lines.append(f"{numbers[parent]} -> {numbers[spot]}{dashed and f' [{dashed}]'};")
        return "digraph search {\n" + "".join(f"  {line}\n" for line in lines) + "}"

    def svg(self) -> str:
        """The picture as SVG, growing from left to right.

        >>> from lazytree import Tree, dfs
        >>> draw(dfs(Tree("a", lambda s: []))).svg()[:4]
        '<svg'
        """
        spots = list(self._spots())
        legend = [_Spot(mark, mark) for mark in _FILLS if mark]
        widths = {
            spot: 12 + round(7.3 * len(spot.label)) for spot in [*legend, *(s for s, _, _ in spots)]
        }
        lefts = [4] * (2 + max((depth for _, _, depth in spots), default=0))
        for spot, _, depth in sorted(spots, key=operator.itemgetter(2)):
            lefts[depth + 1] = max(lefts[depth + 1], lefts[depth] + widths[spot] + 28)
        leaves = [spot for spot, _, _ in spots if not spot.children]
        ys = {spot: 48.0 + 24 * row for row, spot in enumerate(leaves)}
        for spot, _, _ in reversed(spots):
            if spot.children:
                ys[spot] = (ys[spot.children[0]] + ys[spot.children[-1]]) / 2
        parts = [_box(spot, 4 + 92 * i, 14, widths[spot]) for i, spot in enumerate(legend)]
        for spot, parent, depth in spots:
            x, y = lefts[depth], ys[spot]
            if parent:
                start = f"M{lefts[depth - 1] + widths[parent]} {ys[parent]}"
                parts.append(f'<path d="{start}H{x - 14}V{y}H{x}" fill="none" stroke="#888"/>')
            parts.append(_box(spot, x, y, widths[spot]))
        size = f'width="{max(lefts[-1] - 24, 372)}" height="{40 + 24 * len(leaves)}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="monospace" '
            f'font-size="12"><rect {size} fill="#fff"/>{"".join(parts)}</svg>'
        )

    _repr_svg_ = svg


def _box(spot: _Spot, x: float, y: float, width: int) -> str:
    dashes = ' stroke-dasharray="3"' * (spot.mark == "unexplored")
    return (
        f'<rect x="{x}" y="{y - 9}" width="{width}" height="18" rx="4" fill="{_FILLS[spot.mark]}" '
        f'stroke="#666"{dashes}/><text x="{x + 6}" y="{y + 4}">{escape(spot.label)}</text>'
    )
