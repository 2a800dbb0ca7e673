"""Timing, and the rows of the report."""

import gc
import importlib
import multiprocessing
import os
import subprocess
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from operator import truediv
from statistics import median
from time import perf_counter
from unittest.mock import patch


class Absent(Exception):
    """A peer or an input was not supplied."""


def need(thing, name):
    if not thing:
        raise Absent(name)
    return thing


def package(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        raise Absent(f"the package {name}") from None


def race(*runners, rounds=5, agree=True):
    """A time for each runner: the last one's median, times the median ratio within a round.

    The runners take turns, so that a busy spell of the machine hits them alike.
    """
    times, answers = [[] for _ in runners], []
    for _ in range(rounds):
        for runner, own in zip(runners, times, strict=True):
            gc.collect()
            began = perf_counter()
            answers.append(runner())
            own.append(perf_counter() - began)
    if agree and any(answer != answers[0] for answer in answers):
        raise AssertionError(f"the answers differ: {str(answers)[:500]}")
    return [median(map(truediv, own, times[-1])) * median(times[-1]) for own in times]


def peak_bytes(runner):
    tracemalloc.start()
    try:
        runner()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def rows_under(variables, benchmark, args):
    """Run a benchmark in a fresh process, for settings that lazytree reads on import."""
    spawn = multiprocessing.get_context("spawn")
    with patch.dict(os.environ, variables), ProcessPoolExecutor(1, spawn) as pool:
        return pool.submit(_listed, benchmark, args).result()


def _listed(benchmark, args):
    return list(benchmark(args))


def lines_printed(*command, stdin=os.devnull):
    with open(stdin) as file:
        return subprocess.check_output(command, stdin=file, text=True).split()


def seconds(value):
    size, unit = next((pair for pair in [(1, "s"), (1e-3, "ms")] if value >= pair[0]), (1e-6, "µs"))
    return f"{value / size:.3g} {unit}"


def megabytes(value):
    return f"{value / 1e6:.3g} MB"


def row(work, ours, peer, theirs, unit=seconds):
    ratio = f"{ours / theirs:.3g}" + f" (1/{theirs / ours:.1f})" * (ours < 0.8 * theirs)
    return work, unit(ours), peer, unit(theirs), ratio


def remark(work, text):
    return work, text, "", "", ""
