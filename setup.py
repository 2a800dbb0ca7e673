"""The engines in C. They are optional: if one does not compile, the install goes on without it.

Set LAZYTREE_REQUIRE_NATIVE=1 to make that an error.
"""

import os
import sysconfig
from glob import glob

from setuptools import Extension, setup

MSVC = sysconfig.get_platform().startswith("win")

# A fused multiply-add would round differently from Python, and so change a model's tree.
FLAGS = ["/std:c11"] if MSVC else ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno"]

names = []
if not sysconfig.get_config_var("Py_GIL_DISABLED"):  # it relies on the GIL
    names += ["walks"]
if not MSVC:  # these need the vector types and built-in functions of GCC or Clang
    names += ["cover", "csp", "sudoku9"]


def files(name, suffix):
    """An engine's files have its name in theirs, or are in a folder of that name."""
    patterns = [f"lazytree/_native/*{name}*{suffix}", f"lazytree/_native/{name}/*{suffix}"]
    return sorted(path for pattern in patterns for path in glob(pattern))


engines = [
    Extension(
        f"lazytree._native._{name}",
        files(name, ".c"),
        depends=files(name, ".h"),
        extra_compile_args=FLAGS,
        optional=os.environ.get("LAZYTREE_REQUIRE_NATIVE", "") in ("", "0"),
    )
    for name in names
]
setup(ext_modules=engines)
