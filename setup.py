"""The engines in C. They are optional: if they do not compile, the install goes on without them."""

from glob import glob

from setuptools import Extension, setup

engines = [
    Extension(
        f"lazytree._native._{name}",
        sorted(glob(f"lazytree/_native/*{name}*.c")),
        depends=sorted(glob(f"lazytree/_native/*{name}*.h")),
        # A fused multiply-add would round differently from Python, and so change the tree.
        extra_compile_args=["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno"],
        optional=True,
    )
    for name in ["cover", "csp", "sudoku9"]
]
setup(ext_modules=engines)
