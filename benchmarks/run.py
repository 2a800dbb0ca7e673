"""Measure lazytree against its peers, each ratio within one run. An absent peer is skipped."""

import argparse
import os
import platform
from pathlib import Path

import covers
import long_searches
import sudoku
import trees
import waves
from measure import Absent

GROUPS = {
    function.__name__: function
    for module in (sudoku, trees, covers, waves, long_searches)
    for function in module.BENCHMARKS
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"any of {', '.join(GROUPS)} (all)")
    add("--sets", nargs="+", type=Path, default=[], metavar="FILE", help="unique 9×9 puzzles")
    add("--sixteens", type=Path, metavar="FILE", help="ordinary 16×16 puzzles")
    add("--large", nargs="+", type=Path, default=[], metavar="FILE", help="hard large puzzles")
    add("--tdoku", metavar="LIBRARY", help="tdoku, built for this processor")
    add("--tdoku-avx2", metavar="LIBRARY", help="tdoku, built for AVX2")
    add("--norvig", metavar="FILE", help="Norvig's sudoku.py")
    args = parser.parse_args()
    for name in set(args.names) - GROUPS.keys():
        parser.error(f"there is no benchmark {name!r}")
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores\n")
    print("| work | ours | against | theirs | ours / theirs |\n| --- | ---: | --- | ---: | ---: |")
    for name in args.names or GROUPS:
        try:
            for row in GROUPS[name](args):
                print("|", " | ".join(row), "|", flush=True)
        except Absent as missing:
            print(f"| {name} | | skipped: needs {missing} | | |")
