"""Knuth's DLX text format: a line of items, then an option on each line."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from lazytree._support.text import (
    NOT_TEXT,
    Source,
    clipped,
    name_of,
    numbered_lines,
    opened,
    undecoded,
)
from lazytree.cover._model import Colored, ExactCover


def read_dlx(source: Source, encoding: str) -> tuple[ExactCover, list[str]]:
    """The problem, and each of its options as it was written."""
    try:
        with opened(source, encoding) as file:
            lines = [*numbered_lines(file)]
        return _as_knuth_reads_it(lines) or _parse(_statements(lines))
    except ValueError as error:
        raise ValueError(f"{name_of(source)}, {error}") from None


def _as_knuth_reads_it(lines: list[tuple[int, str]]) -> tuple[ExactCover, list[str]] | None:
    """The problem, if its options use an item whose name would start a comment or join lines."""
    names = next(_statements(lines, knuth=True), (0, []))[1]
    if odd := {name for name in names if name.startswith("//") or name.endswith("\\")}:
        with suppress(ValueError):  # then they are no items
            problem, options = _parse(_statements(lines, knuth=True))
            if odd & {word.partition(":")[0] for option in options for word in option.split()}:
                return problem, options
    return None


def _statements(
    lines: Iterable[tuple[int, str]], knuth: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """The words of each line that is no comment. Knuth has no `//`, and joins no lines."""
    start, words = 0, list[str]()
    for number, line in lines:
        text = f" {line.strip()}".expandtabs(1)
        text = (text if knuth else text.partition(" //")[0]).strip()
        if not words and text.startswith("|"):
            continue
        if undecoded(text) and not knuth:
            raise ValueError(f"line {number}: {NOT_TEXT}")
        start = start if words else number
        # After a colon, a backslash is a colour.
        continued = text.endswith("\\") and not text.endswith(":\\") and not knuth
        words += (text[:-1] if continued else text).split()
        if words and not continued:
            yield start, words
            words = []
    if words:
        raise ValueError(f"line {start}: the file ends in the middle of a continued line")


def _parse(statements: Iterator[tuple[int, list[str]]]) -> tuple[ExactCover, list[str]]:
    first, names = next(statements, (1, []))
    if not names:
        raise ValueError("line 1: there are no items in this file")
    for name in filter(re.compile(r"\d+(:\d+)?\|.").match, names):
        raise ValueError(f"line {first}: {clipped(name)!r} has a multiplicity, which is not read")
    is_primary: dict[str, bool] = {}
    barred = False
    for name in " ".join(names).replace("|", " | ").split():
        if name == "|" and not barred:
            barred = True
        elif name == "|" or ":" in name:
            raise ValueError(f"line {first}: {clipped(name)!r} cannot name an item")
        elif name in is_primary:
            raise ValueError(f"line {first}: item {clipped(name)!r} is listed twice")
        else:
            is_primary[name] = not barred
    options, written = [], []
    for number, words in statements:
        option: dict[str, object] = {}
        for word in words:
            name, colon, color = word.partition(":")
            where = f"line {number}: {clipped(name)!r}"
            if name not in is_primary:
                raise ValueError(f"{where} is not among the items, which are on line {first}")
            if name in option:
                raise ValueError(f"{where} is in this option twice")
            if colon and (is_primary[name] or not color):
                raise ValueError(f"{where} {'is primary, so takes' if color else 'has'} no colour")
            option[name] = Colored(name, color) if colon else name
        options.append(option.values())
        written.append(" ".join(words))
    primary = [name for name in is_primary if is_primary[name]]
    return ExactCover(options, primary=primary, secondary=is_primary.keys() - primary), written
