"""The C twins. They are optional: if they do not compile, the install goes on without them."""

from glob import glob

from setuptools import Extension, setup

twins = Extension(
    "lazytree._native._twins",
    sorted(glob("lazytree/_native/*.c")),
    depends=sorted(glob("lazytree/_native/*.h")),
    # A fused multiply-add would round differently from Python, and so change the tree.
    extra_compile_args=["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno"],
    optional=True,
)
setup(ext_modules=[twins])
