"""Options that several commands share, and the exit statuses."""

from __future__ import annotations

import codecs
import io
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from lazytree._support.extras import extra
from lazytree._support.text import Source

if TYPE_CHECKING:
    from concurrent.futures import Executor

FINE, NO_SOLUTION, BAD_INPUT, OUT_OF_BUDGET = 0, 1, 2, 3
MAX_PER_PAGE = 24
_CONNECTING = 10  # seconds to reach a scheduler, or to find a lost one again


def at_least(least: int) -> Callable[[str], int]:
    return partial(_whole, least)


def _whole(least: int, text: str) -> int:
    if not re.fullmatch(r"[0-9_]{1,4000}", text) or int(text) < least:
        raise ArgumentTypeError(f"expected a whole number from {least} up, got {text!r}")
    return int(text)


def amount(text: str) -> float:
    if not re.fullmatch(r"(\d+\.?\d*|\.\d+)(e-?\d+)?", text):
        raise ArgumentTypeError(f"expected a number from 0 up, got {text!r}")
    return float(text)


def pair(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,9}) ?[xX×,] ?(\d{1,9})", text)):
        raise ArgumentTypeError(f"expected two numbers such as 2x3, got {text!r}")
    return int(match[1]), int(match[2])


def _encoding(text: str) -> str:
    try:
        "".encode(text)
    except LookupError:
        raise ArgumentTypeError(f"there is no text encoding {text!r}") from None
    return codecs.lookup(text).name


def add_encoding(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", type=_encoding, default="utf-8", help="of the input (utf-8)")


def add_timeout(parser: ArgumentParser) -> None:
    parser.add_argument("--timeout", type=amount, metavar="SECONDS", help="for each problem")


def add_workers(parser: ArgumentParser) -> None:
    parser.add_argument("--workers", type=at_least(1), metavar="N", help="use N processes")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="use this Dask cluster")


def add_sheet(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--per-page", type=at_least(1), metavar="N", help="pictures on a page of --format html")
    add("--sheet-title", metavar="TEXT", help="the heading of those pages (Sudoku)")


def check_sheet(args: Namespace) -> None:
    """Refuse options for a sheet that cannot be kept, before any work is done."""
    if (args.per_page or args.sheet_title) and args.format != "html":
        raise ValueError("--per-page and --sheet-title need --format html")
    if (args.per_page or 0) > MAX_PER_PAGE:
        raise ValueError(f"--per-page is at most {MAX_PER_PAGE}, got {args.per_page}")


def add_counting(parser: ArgumentParser) -> None:
    parser.add_argument("--checkpoint", metavar="FILE", help="keep the count here, and resume it")
    parser.add_argument("--estimate", action="store_true", help="estimate the count by probes")


def source(argument: str, encoding: str) -> Source:
    """The path of a file, or stdin for "-"."""
    if argument != "-":
        return argument
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding=encoding, errors="surrogateescape", newline=None)
    return sys.stdin


def refuse_with(args: Namespace, name: str, *others: str) -> None:
    """Refuse the option `name` together with any of the `others`, rather than ignore one."""
    if not getattr(args, name):
        return
    for other in others:
        value = getattr(args, other)
        if value is not None and value is not False:  # 0 is a value that was given
            raise ValueError(f"--{name} and --{other} do not go together")


@contextmanager
def cluster(args: Namespace) -> Iterator[tuple[int | None, Executor | None]]:
    """The `workers` and `executor` that the options ask for."""
    if args.scheduler is None:
        yield args.workers, None
        return
    import logging

    # Dask logs a traceback for a fault that it also raises, and that we put in one line.
    logging.disable()
    try:
        with extra("distributed", "dask").Client(args.scheduler, timeout=_CONNECTING) as client:
            workers = args.workers or sum(client.nthreads().values()) or 1
            yield workers, client.get_executor(pure=False)
    finally:
        logging.disable(logging.NOTSET)
