"""Builds the extension. The rest of the packaging is in pyproject.toml."""

import os
import sysconfig
from pathlib import Path

from setuptools import Extension, setup

WINDOWS = os.name == "nt"
# A free-threaded interpreter has no stable ABI: it gets a wheel of its own.
FREE_THREADED = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))


def files(pattern: str) -> list[str]:
    other_system = "posix_" if WINDOWS else "windows_"
    found = Path("src").rglob(pattern)
    return sorted(path.as_posix() for path in found if not path.name.startswith(other_system))


macros: list[tuple[str, str | None]] = [
    ("Py_GIL_DISABLED", "1") if FREE_THREADED else ("Py_LIMITED_API", "0x030A0000"),
    ("_CRT_SECURE_NO_WARNINGS", "1") if WINDOWS else ("_GNU_SOURCE", "1"),
]
GCC_FLAGS = ["-std=c11", "-fvisibility=hidden", "-Wall", "-Wextra", "-Wshadow", "-Wconversion"]
if not any(flag.startswith("-O") for flag in os.environ.get("CFLAGS", "").split()):
    # Most of the code runs once, so its size counts for more than the interpreter's -O3 would gain.
    GCC_FLAGS.append("-O2")

setup(
    ext_modules=[
        Extension(
            "cuda_pathfinder._core",
            sources=files("*.c"),
            depends=[*files("*.h"), "cuda_pathfinder/include/cuda_pathfinder.h"],
            include_dirs=["src"],
            define_macros=macros,
            extra_compile_args=["/std:c11", "/W3"] if WINDOWS else GCC_FLAGS,
            libraries=[] if WINDOWS else ["dl", "pthread"],
            py_limited_api=not FREE_THREADED,
        )
    ],
    options={} if FREE_THREADED else {"bdist_wheel": {"py_limited_api": "cp310"}},
)
