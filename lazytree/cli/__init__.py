"""The command line: one module a command."""

import argparse
import errno
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import lazytree
from lazytree._native import sudoku9, walks
from lazytree._support.text import printable
from lazytree.cli._options import BAD_INPUT, FINE, OUT_OF_BUDGET
from lazytree.search import OutOfBudget

__all__ = ["main"]

_COMMANDS = {
    "solve": "solve Sudoku",
    "count": "count the solutions of Sudoku",
    "check": "say whether each Sudoku is unique, with evidence",
    "hint": "give the next step in solving a Sudoku, and its reason",
    "convert": "write each Sudoku as it was read, unsolved, in any format",
    "generate": "make new Sudoku",
    "watch": "animate the search for a Sudoku's solution",
    "cover": "solve an exact cover problem in DLX format",
    "wfc": "grow a picture or text from a sample, by wave function collapse",
}
_STATUSES = (
    "exit status: 0 fine, 1 no solution (check, hint: not unique), 2 bad input, 3 out of budget, "
    "130 interrupted"
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {printable(message)}; see {self.prog} --help\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status.

    >>> main(["count", "1... ..2. .3.. ...4"])
    1
    0
    """
    # argparse would take a puzzle that starts with a dash for an option.
    words = sys.argv[1:] if argv is None else argv
    words = [f" {word}" if re.fullmatch(r"-[-\dA-Z]{15,}", word) else word for word in words]
    _prepare_stdout()
    try:
        try:
            args = _parser(words).parse_args(words)
            return int(args.run(args))
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except OutOfBudget as error:
        return _fail(error, OUT_OF_BUDGET)
    except OSError as error:
        if _is_closed_pipe(error):  # its reader has all it wants
            # Python flushes stdout once more at exit, and that must not fail.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return FINE
        cause = error.strerror or error
        return _fail(f"{error.filename}: {cause}" if error.filename else cause)
    except (ValueError, ImportError) as error:
        return _fail(error)
    except import_module("concurrent.futures").BrokenExecutor as error:  # slow to import
        return _fail(error)


def _prepare_stdout() -> None:
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    terminal = sys.stdout.isatty()
    sys.stdout.reconfigure(
        # A file or a pipe gets UTF-8, as we read it. A narrow code page would lose symbols.
        encoding=sys.stdout.encoding if terminal else "utf-8",
        errors="replace",
        # Commands flush before they wait, so a write for each line would only be slow.
        line_buffering=terminal,
        write_through=False,
    )


def _is_closed_pipe(error: OSError) -> bool:
    """Windows may report one as EINVAL; `subprocess` allows for the same."""
    is_invalid_write = error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid_write)


def _fail(cause: object, status: int = BAD_INPUT) -> int:
    print(f"lazytree: {printable(str(cause))}", file=sys.stderr)
    return status


def _engines() -> str:
    if sudoku9:
        return f"native, {sudoku9.in_use()}"
    return "native strategies, models in Python" if walks else "pure Python"


def _parser(words: list[str]) -> argparse.ArgumentParser:
    parser = _Parser("lazytree", description="Backtracking search.", epilog=_STATUSES)
    version = f"lazytree {lazytree.__version__} ({_engines()})"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, epilog=_STATUSES)
        if name in words[:1]:  # the others need not be loaded
            module = import_module(f"lazytree.cli._{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
