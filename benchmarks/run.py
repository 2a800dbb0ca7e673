"""Measure lazytree against its peers, each ratio within one run. An absent peer is skipped."""

import argparse
import os
import platform
from importlib import import_module
from pathlib import Path

from measure import Absent

# A module lists its groups in BENCHMARKS, and may ask for inputs in add_arguments(parser).
MODULES = [
    import_module(path.stem)
    for path in sorted(Path(__file__).parent.glob("*.py"))
    if path.stem != "run"
]
GROUPS = {
    group.__name__: group for module in MODULES for group in getattr(module, "BENCHMARKS", [])
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"any of {', '.join(GROUPS)} (all)")
    for module in MODULES:
        getattr(module, "add_arguments", id)(parser)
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
