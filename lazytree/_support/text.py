"""Users' text on its way in and out."""

import io
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import TextIO, TypeAlias

Source: TypeAlias = str | os.PathLike[str] | TextIO

MAX_LINE = 20_000_000  # characters; a whole collection may be one line of JSON
NOT_TEXT = "this is not UTF-8 text; save it as text, or name its encoding (--encoding, encoding=)"


def opened(source: Source, encoding: str) -> AbstractContextManager[TextIO]:
    """Open a path. Bytes that do not decode stay in the text, since a title may hold them."""
    if isinstance(source, str | os.PathLike):
        return open(source, encoding=encoding, errors="surrogateescape")
    return nullcontext(source)


def name_of(source: Source) -> str:
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "<input>")
    return printable(str(name))


def numbered_lines(file: TextIO) -> Iterator[tuple[int, str]]:
    """Each line with its number, without byte order marks. Errors start with "line N: "."""
    if isinstance(file, io.RawIOBase | io.BufferedIOBase):
        raise TypeError("open the file in text mode")
    number = 0
    try:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE + 1), ""), 1):
            if "\0" in line:
                raise ValueError(f"line {number}: {NOT_TEXT}")
            if len(line) > MAX_LINE:
                raise ValueError(f"line {number}: longer than the limit of {MAX_LINE:,} characters")
            yield number, line.lstrip("\ufeff")
    except UnicodeError as error:
        raise ValueError(f"line {number + 1}: {error}; try another --encoding") from None


def undecoded(text: str) -> bool:
    return not text.isascii() and any("\udc80" <= char <= "\udcff" for char in text)


def printable(text: str) -> str:
    """The text on one line, with nothing in it that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def clipped(text: str, width: int = 40) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."
